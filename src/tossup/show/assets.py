"""What an output carries besides its words: style sheets, scripts, and data for the scripts.

Scripts are JavaScript modules. An output in a notebook has no address to import from, so
`bundle` joins a module and all that it imports into one text. The modules then share a scope: they
may import only by name, and two that are bundled together cannot define the same name.
"""

import json
import posixpath
import re
from functools import cache
from importlib.resources import files

from tossup._document.svg import unchecked
from tossup._progress import reader_is_present

# What every page of the site loads. The paths start from this folder.
SCRIPTS = ("sliders/slider.js", "player/player.js", "practice/box.js")
SHEETS = (
    "static/outputs.css",
    "static/controls.css",
    "player/player.css",
    "practice/box.css",
    "static/site.css",
)

_IMPORT = re.compile(r'^import \{[^{}]*\} from "(.+)";\n', re.MULTILINE)
_NOT_NEEDED = re.compile(r"^ *//.*\n|^export |^ +|^\n", re.MULTILINE)


@cache
def asset(path: str) -> str:
    """A script or style sheet, by its path from this folder. A bare name is in static/."""
    return (files("tossup.show") / (path if "/" in path else f"static/{path}")).read_text("utf-8")


def styles(*names: str) -> str:
    """Style sheets to go inside an output, since JupyterLab loads none of ours."""
    css = re.sub(r"/\*.*?\*/", "", "".join(map(asset, names)), flags=re.DOTALL)
    return unchecked("<style>" + " ".join(css.split()) + "</style>")


def data_block(name: str, data: object) -> str:
    """JSON for a script to read. No text in it can end the element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    text = text.replace("</", "<\\/").replace("<!", "\\u003c!").replace("<svg", "\\u003csvg")
    return f'<script type="application/json" class="{name}">{text}</script>'


@cache
def bundle(path: str) -> str:
    """A module after all that it imports, without their comment lines and indentation."""
    modules: dict[str, str] = {}

    def add(path: str) -> None:
        source = asset(path)
        for imported in _IMPORT.findall(source):
            add(posixpath.normpath(posixpath.join(posixpath.dirname(path), imported)))
        modules.setdefault(path, _NOT_NEEDED.sub("", _IMPORT.sub("", source)))

    add(path)
    return "".join(modules.values())


def script(*paths: str) -> str:
    """Modules as one classic script, which defines no global name."""
    # In a strict block, a function that is defined twice is an error and not a silent override.
    return '"use strict";\n' + "".join(f"{{\n{bundle(path)}}}\n" for path in paths)


def for_a_reader(path: str) -> str:
    """A script element for an output in a live notebook. A stored output uses the site's copy."""
    return f"<script>{script(path)}</script>" if reader_is_present() else ""

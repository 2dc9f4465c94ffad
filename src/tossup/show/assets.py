"""The scripts that make sliders, games and answer boxes work, on the site and in a notebook.

They are written as JavaScript modules. An output in a notebook has no address to import from, so
`bundle` joins a module and all that it imports into one text. The modules then share a scope: they
may import only by name, and two that are bundled together cannot define the same name.
"""

import posixpath
import re
from functools import cache

from tossup._progress import reader_is_present
from tossup.show.markup import asset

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

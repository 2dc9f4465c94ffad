"""The styles, scripts and MathJax that every page loads, all from the site itself."""

import shutil
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from tossup.show.assets import SCRIPTS, SHEETS, asset, script
from tossup_tools.publish.site.hooks import mathjax_folder

STATIC = Path(__file__).parent / "static"
TEMPLATES = Path(__file__).parent / "templates"

# Of MathJax's 25 MB: the one bundle, its fonts, and the TeX macros that it fetches on demand.
MATHJAX_PARTS = ["tex-chtml.js", "output/chtml/fonts/woff-v2/*", "input/tex/extensions/*"]
MATHJAX_OPTIONS = {
    # The menu offers renderers and speech that are not among those parts.
    "options": {"enableMenu": False},
    # Measuring the text around a formula goes wrong inside a closed fold.
    "chtml": {"matchFontHeight": False, "scale": 1.04},
}


def setup(app: Sphinx) -> None:
    app.set_html_assets_policy("always")  # Sphinx cannot see the mathematics in an HTML output.
    app.connect("config-inited", configure)
    app.connect("builder-inited", link_static_files)
    app.connect("builder-inited", write_outputs_files)
    app.connect("build-finished", copy_mathjax)


def configure(app: Sphinx, config: Config) -> None:
    config.html_static_path = [str(STATIC), *config.html_static_path]
    config.templates_path = [*config.templates_path, str(TEMPLATES)]
    config.mathjax_path = "mathjax/tex-chtml.js"
    config.mathjax3_config = MATHJAX_OPTIONS | (config.mathjax3_config or {})


def link_static_files(app: Sphinx) -> None:
    for name in [*sorted(path.name for path in STATIC.glob("*.css")), "tossup.css"]:
        app.add_css_file(name, priority=700)  # After the theme's, before the user's.
    for name in [*sorted(path.name for path in STATIC.glob("*.js")), "tossup.js"]:
        app.add_js_file(name, loading_method="defer")


def write_outputs_files(app: Sphinx) -> None:
    """One script and one style sheet for all the outputs of `tossup.show`."""
    if app.builder.format == "html":
        folder = Path(app.outdir, "_static")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "tossup.js").write_text(script(*SCRIPTS), "utf-8")
        (folder / "tossup.css").write_text("".join(map(asset, SHEETS)), "utf-8")


def copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    whole = mathjax_folder()
    for pattern in MATHJAX_PARTS:
        for path in whole.glob(pattern):
            copy = Path(app.outdir, "_static", "mathjax", path.relative_to(whole))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)

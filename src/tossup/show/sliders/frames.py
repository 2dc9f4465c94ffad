"""Calling a slider's function, and turning whatever it returns into a frame."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from html import unescape
from typing import Any

import sympy

from tossup._document import decimal_suffix
from tossup._document.notebook import pictures_in, stored_parts
from tossup._document.parts import Formula, Paragraph, Picture
from tossup._document.spans import span, with_decimal
from tossup._document.svg import DRAWING, unchecked
from tossup.errors import TossupError
from tossup.show.output import Output
from tossup.show.plots.canvas import Plot, figure, house_style
from tossup.show.plots.margins import Layout
from tossup.show.sliders.controls import Control
from tossup.show.tables import table

Setting = tuple[int, ...]  # where each control stands
MIME_TYPES = {
    "html": "text/html",
    "svg": "image/svg+xml",
    "latex": "text/latex",
    "markdown": "text/markdown",
}


class Frames:
    """The frames of one slider. Their axes take in everything that has been computed so far."""

    def __init__(self, function: Callable[..., object], controls: dict[str, Control]) -> None:
        self.function, self.controls = function, controls
        self.sizes = [len(control.values) for control in controls.values()]
        self.start: Setting = tuple(control.start for control in controls.values())
        self._layouts: dict[int, Layout] = defaultdict(Layout)  # one for each figure of a frame

    def describe(self, setting: Setting) -> str:
        pairs = zip(self.controls.values(), setting, strict=True)
        return "; ".join(f"{control.label}: {control.names[i]}" for control, i in pairs)

    def compute(self, setting: Setting) -> list[object]:
        """What the function prints and returns at one setting, not yet drawn."""
        pairs = zip(self.controls.items(), setting, strict=True)
        arguments = {name: control.values[i] for (name, control), i in pairs}
        try:
            with redirect_stdout(io.StringIO()) as printed:
                result = self.function(**arguments)
        except Exception as error:
            error.add_note(f"The slider stood at {self.describe(setting)}.")
            raise
        things = printed.getvalue().splitlines() + list(_flatten(result))
        if not things:
            raise TossupError(
                f"The slider's function returned nothing at {self.describe(setting)}. Return "
                "what to show: a plot, a formula, a table, some text, or a tuple of them."
            )
        for layout, plot in self._plots(things):
            layout.share_limits(plot.figure)
        return things

    def settle(self, things: list[object]) -> None:
        """Give a frame's figures the common limits, and note the room that their labels need."""
        for layout, plot in self._plots(things):
            with house_style():
                layout.share_limits(plot.figure)
                if plot.layout:
                    plot.layout = layout
                    layout.make_room(plot.figure)

    def draw(self, things: list[object]) -> Output:
        self.settle(things)
        return Output.join([_as_output(thing) for thing in things])

    def _plots(self, things: list[object]) -> Iterator[tuple[Layout, Plot]]:
        plots = (thing for thing in things if isinstance(thing, Plot))
        return ((self._layouts[i], plot) for i, plot in enumerate(plots))


def _flatten(result: object) -> Iterator[object]:
    if type(result) is tuple or type(result) is list:
        for each in result:
            yield from _flatten(each)
    elif type(result).__module__.startswith("matplotlib.") and hasattr(result, "figure"):
        drawing = result.figure
        said = [
            f"{ax.get_title()} {ax.get_ylabel() or 'Values'} against {ax.get_xlabel() or 'x'}."
            for ax in drawing.axes
        ]
        yield figure(drawing, alt=" ".join(said).strip() or "An empty figure.")
    elif result is not None:
        yield result


def _as_output(thing: object) -> Output:
    if isinstance(thing, Plot):
        return thing.content()
    if isinstance(thing, Output):
        if thing.has_controls:
            raise TossupError(
                "A slider cannot hold another slider or a game to play. Give one slider all the "
                "parameters, or give show.play its choices=."
            )
        return thing
    if isinstance(thing, Mapping):
        return table(thing, digits=4)
    if isinstance(thing, sympy.Basic | sympy.MatrixBase) and (latex := span(thing).latex):
        tail = decimal_suffix(thing)
        latex += tail.replace("≈", r"\approx")
        latex = re.sub(r"(?<=\d)e([-+]\d+)$", r" \\times 10^{\1}", latex)
        return Output.of(Formula(f"{thing}{tail}", latex))
    displayed = None if isinstance(thing, sympy.Number) else _as_it_displays(thing)
    return displayed or Output.of(Paragraph(tuple(with_decimal(thing))))


def _as_it_displays(thing: object) -> Output | None:
    """Anything else that knows how to display itself, such as a derivation or a data frame."""

    def form(name: str) -> Any:
        made = getattr(thing, f"_repr_{name}_", lambda: None)()
        return made[0] if isinstance(made, tuple) else made

    bundle = form("mimebundle") or {}
    html, svg, latex, markdown = (
        bundle.get(mime) or form(name) or "" for name, mime in MIME_TYPES.items()
    )
    html, plain = html or svg, bundle.get("text/plain") or repr(thing)
    latex = re.sub(r"^(\$+|\\\[)\s*(\\displaystyle)?|(\$+|\\\])$", "", latex.strip()).strip()
    if re.search(r" at 0x|^<IPython", plain):
        plain = latex or " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())
    written = Formula(plain, latex) if latex else Paragraph((plain if html else markdown,))
    if not html:
        return Output.of(written) if latex or markdown else None
    if not DRAWING.search(html):
        html = re.sub(r"<svg\b.*?</svg>", lambda svg: unchecked(svg[0]), html, flags=re.DOTALL)
    pictures = [Picture(svg, plain, width=width) for svg, width in pictures_in(html)]
    printed = stored_parts({**bundle, "text/html": html}) or pictures or [written]
    return Output(f'<div class="tossup-other mathjax_process">{html}</div>', plain, printed)

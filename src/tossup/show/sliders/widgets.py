"""A slider in a running kernel: ipywidgets that call the function at each move."""

import gc
import time
from contextlib import suppress
from html import escape
from itertools import product

import ipywidgets

from tossup._document.html import NO_MATHS
from tossup._document.svg import digest, own_ids
from tossup.show.assets import styles
from tossup.show.output import CONTROL_SHEETS, Output
from tossup.show.plots.canvas import Plot
from tossup.show.sliders.controls import Control
from tossup.show.sliders.frames import Frames, Setting

# How long to spend on other frames at the outset, to learn how far the axes must reach.
SCOUTING_SECONDS = 0.5


class LiveSlider(Output):
    def __init__(self, frames: Frames, below: list[Output]) -> None:
        self._frames, self._below = frames, below
        things = frames.compute(frames.start)
        if any(isinstance(thing, Plot) for thing in things):
            self._scout(time.perf_counter() + SCOUTING_SECONDS)
        self._inputs = [self._input(control) for control in frames.controls.values()]
        # An Output widget, unlike an HTML one, has its mathematics typeset by every front end.
        self._screen = ipywidgets.Output()
        self._box = ipywidgets.VBox([*self._inputs, self._screen])
        self._box.add_class("tossup-live")
        self._show(frames.draw(things))
        _shorten_collections()

    def _scout(self, deadline: float) -> None:
        """Try the ends of each range, then points between. Axes still grow later if they must."""
        sizes = self._frames.sizes
        seen: set[Setting] = {self._frames.start}
        for parts in (1, 2, 4, 8):
            stops = [
                dict.fromkeys((size - 1) * i // parts for i in range(parts + 1)) for size in sizes
            ]
            for setting in product(*stops):
                if time.perf_counter() > deadline:
                    return
                if setting not in seen:
                    seen.add(setting)
                    with suppress(Exception):  # the reader sees the error on reaching that frame
                        self._frames.settle(self._frames.compute(setting))

    def _input(self, control: Control) -> ipywidgets.ValueWidget:
        kind = ipywidgets.SelectionSlider if control.numeric else ipywidgets.Dropdown
        widget = kind(
            options=[(name, i) for i, name in enumerate(control.names)],
            value=control.start,
            description=control.label,
            style={"description_width": "initial"},
            layout={"width": "95%" if control.numeric else "max-content", "max_width": "32em"},
        )
        widget.observe(self._move, names="value")
        return widget

    def _move(self, _change: object) -> None:
        try:
            things = self._frames.compute(tuple(widget.value for widget in self._inputs))
            self._show(self._frames.draw(things))
        except Exception as error:  # raised here, it would reach only JupyterLab's hidden log
            message = " ".join(
                [f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
            )
            self._show(
                Output(f'<p class="tossup-error" role="alert">{escape(message)}</p>', message)
            )

    def _show(self, frame: Output) -> None:
        frame = Output.join([frame, *self._below])
        super().__init__(frame.html, frame.plain, frame.printed, CONTROL_SHEETS)
        html = (
            f'<div class="tossup {NO_MATHS} tossup-frame">{styles(*CONTROL_SHEETS)}'
            f"{own_ids(self.html, digest(self.plain + self._box.model_id))}</div>"
        )
        data = {"text/html": html, "text/plain": self.plain}
        self._screen.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        # Spelt out, because a widget has no bundle of its own in Colab's ipywidgets 7.
        view = {"version_major": 2, "version_minor": 0, "model_id": self._box.model_id}
        still = super()._repr_mimebundle_()  # What is left when the kernel has gone.
        note = '<p class="tossup-idle">Run this cell to bring back its controls.</p>'
        still["text/html"] = f"{note}{still['text/html']}"
        return {"application/vnd.jupyter.widget-view+json": view} | still


def _shorten_collections() -> None:
    """Keep the garbage collector off what is alive now, until the next slider is made.

    Its walk through all of SymPy and matplotlib would otherwise stall a move now and then.
    """
    gc.unfreeze()
    gc.collect()
    gc.freeze()

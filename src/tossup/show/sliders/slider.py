"""Sliders: widgets where there is a kernel, and stored frames where there is none."""

import math
import re
from collections.abc import Callable
from importlib.util import find_spec
from itertools import product

from tossup._document.html import NO_MATHS
from tossup._document.parts import Paragraph
from tossup._document.svg import DRAWING, digest, own_ids, unchecked
from tossup._progress import reader_is_present
from tossup.errors import TossupError
from tossup.show.assets import data_block, script
from tossup.show.output import CONTROL_SHEETS, Output
from tossup.show.sliders.controls import read_controls
from tossup.show.sliders.frames import Frames

MAX_FRAMES = 250
MAX_BYTES = 400_000
HOW_TO_CUT = (
    "Take bigger steps, as in range(0, 101, 10); shorten a range; or fix one parameter, and "
    "give it a slider of its own."
)


def slider(
    function: Callable[..., object], /, *, caption: str | None = None, **parameters: object
) -> Output:
    """Controls for a function's parameters, above whatever the function returns.

    Give each parameter a range; a tuple (low, high, step), both ends included; a list of numbers
    or of choices; or a dict from name to value. Whole numbers arrive as ints, and fractions such
    as "1/10" as exact SymPy numbers. Wrap the values in `control` for a label and a starting
    value; otherwise it starts at the function's own default, or at the first value.

    The function returns a plot, table, value, diagram, formula or string, or a tuple of them.
    Axes hold still unless the function sets their limits itself. In JupyterLab each move calls
    the function. For the published page every frame is stored, and there may be 250 at most.

    >>> def all_heads(flips, p="1/2"):
    ...     return p**flips
    >>> slider(all_heads, flips=range(2, 4), p=["1/3", "1/2"])
    Slider of 4 frames, starting at flips: 2; p: 1/2 = 0.5
    [flips: 2; p: 1/3 ≈ 0.333]
    1/9 ≈ 0.1111
    [flips: 2; p: 1/2 = 0.5]
    1/4 = 0.25
    [flips: 3; p: 1/3 ≈ 0.333]
    1/27 ≈ 0.0370
    [flips: 3; p: 1/2 = 0.5]
    1/8 = 0.125
    """
    if caption is not None and not isinstance(caption, str):
        raise TossupError("A slider's caption is text. Give that parameter another name.")
    frames = Frames(function, read_controls(function, parameters))
    below = [Output.of(Paragraph((caption,), "caption"))] if caption else []
    if reader_is_present() and find_spec("ipywidgets"):
        from tossup.show.sliders.widgets import LiveSlider

        return LiveSlider(frames, below)
    return _stored(frames, below)


def _stored(frames: Frames, below: list[Output]) -> Output:
    controls, sizes = frames.controls, frames.sizes
    if math.prod(sizes) > MAX_FRAMES:
        factors = " × ".join(f"{len(each.values)} of {name}" for name, each in controls.items())
        raise TossupError(
            f"This slider has {math.prod(sizes):,} frames ({factors}), and a page can store "
            f"{MAX_FRAMES}. {HOW_TO_CUT}"
        )
    settings = list(product(*map(range, sizes)))
    computed = [frames.compute(setting) for setting in settings]
    for things in computed:
        frames.settle(things)
    contents = [frames.draw(things) for things in computed]
    start = settings.index(frames.start)

    plain = [f"Slider of {len(settings)} frames, starting at {frames.describe(frames.start)}"]
    for setting, content in zip(settings, contents, strict=True):
        plain += [f"[{frames.describe(setting)}]", content.plain]
    text = "\n".join(plain + [caption.plain for caption in below])
    packed = _pack(
        [own_ids(content.html, digest(text)) for content in contents],
        [control.names for control in controls.values()],
    )
    if (size := len(packed.encode()) + len(text.encode())) > MAX_BYTES:
        raise TossupError(
            f"This slider's {len(settings)} frames take {size // 1000:,} KB, and a page can store "
            f"{MAX_BYTES // 1000} KB for one slider. Show less in each, or have fewer. {HOW_TO_CUT}"
        )
    html = (
        '<div class="tossup-slider tossup-panel"><div class="tossup-controls">'
        + "".join(control.html() for control in controls.values())
        + '</div><p class="tossup-idle">Run this cell to make the controls move.</p>\n'
        f'<div class="tossup-frame {NO_MATHS}" aria-live="polite" data-frame="{start}">'
        f"{contents[start].html}</div>\n{Output.join(below).html}{packed}</div>"
    )
    if reader_is_present():
        html += f"<script>{script('sliders/slider.js')}</script>"
    setting_line = Output.of(Paragraph((frames.describe(frames.start),), "caption"))
    printed = Output.join([setting_line, contents[start], *below]).printed
    return Output(html, text, printed, CONTROL_SHEETS)


def _pack(frames: list[str], names: list[tuple[str, ...]]) -> str:
    """The frames for slider.js, with each line that repeats stored once.

    The drawings go apart from the rest, so that nbval can ignore them and compare the rest.
    """
    texts = [DRAWING.sub("<!--picture-->", frame) for frame in frames]
    drawings = ["<!--next-->".join(DRAWING.findall(frame)) for frame in frames]
    drawings = [re.sub("<!--/?drawing-->", "", drawing) for drawing in drawings]
    return data_block("tossup-frames", {"names": names, **_share_lines(texts)}) + unchecked(
        data_block("tossup-drawings", _share_lines(drawings))
    )


def _share_lines(texts: list[str]) -> dict[str, object]:
    """Each text as runs [first, count, first, count, ...] of a common list of lines."""
    lines: dict[str, int] = {}
    packed = []
    for text in texts:
        runs: list[int] = []
        for each in text.split("\n"):
            number = lines.setdefault(each, len(lines))
            if runs and runs[-2] + runs[-1] == number:
                runs[-1] += 1
            else:
                runs += [number, 1]
        packed.append(runs)
    # Single quotes need no escaping, in this JSON or in the notebook's.
    return {"lines": [each.translate(_SWAP_QUOTES) for each in lines], "runs": packed}


_SWAP_QUOTES = str.maketrans("\"'", "'\"")

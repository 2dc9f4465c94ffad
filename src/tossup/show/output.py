"""What all outputs have in common: one content, as HTML, as plain text and for print."""

from collections.abc import Sequence
from dataclasses import dataclass

from tossup._document.html import NO_MATHS, as_html
from tossup._document.notebook import PRINT_MIME, to_json
from tossup._document.parts import Part
from tossup._document.svg import digest, own_ids, with_fallback
from tossup._document.text import as_text
from tossup.show.assets import styles

PLAIN_SHEETS = ("outputs.css",)
CONTROL_SHEETS = ("outputs.css", "controls.css")


@dataclass(eq=False)
class Output:
    """What displays itself in a notebook. In print, `answers` go to the back of the book."""

    html: str
    plain: str
    printed: Sequence[Part] = ()
    sheets: Sequence[str] = PLAIN_SHEETS
    answers: Sequence[Part] = ()

    @staticmethod
    def of(*parts: Part) -> "Output":
        return Output(as_html(parts), as_text(parts), parts)

    @staticmethod
    def join(outputs: Sequence["Output"]) -> "Output":
        return Output(
            "\n".join(output.html for output in outputs),
            "\n".join(output.plain for output in outputs),
            [part for output in outputs for part in output.printed],
        )

    @property
    def has_controls(self) -> bool:
        return self.sheets != PLAIN_SHEETS

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        html = with_fallback(own_ids(self.html, digest(self.plain)))
        if self.sheets:
            html = f"{styles(*self.sheets)}\n{html}"
        answers = {"answers": to_json(self.answers)} if self.answers else {}
        return {
            "text/html": f'<div class="tossup {NO_MATHS}">{html}</div>',
            "text/plain": self.plain,
            PRINT_MIME: {"parts": to_json(self.printed), **answers},
        }

    def __repr__(self) -> str:
        return self.plain

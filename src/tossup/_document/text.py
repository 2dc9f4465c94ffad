"""A document as plain text. It holds every number that is shown, because nbval compares it."""

from collections.abc import Iterable, Sequence
from textwrap import indent

from tossup._document.parts import Aligned, Formula, Items, Paragraph, Part, Picture, Section, Table
from tossup._document.spans import as_plain


def as_text(parts: Iterable[Part]) -> str:
    lines: list[str] = []
    for part in parts:
        match part:
            case Paragraph(words):
                lines.append(as_plain(words))
            case Formula() | Picture():
                lines.append(part.plain)
            case Aligned():
                lines.append(indent(part.formula().plain, " " * 5 if lines else ""))
            case Table():
                lines.append(_table(part))
            case Section():
                lines.append(as_plain(part.summary) or as_text(part.parts))
            case Items(items, start):
                for number, item in enumerate(items, start or 0):
                    lines.append(("  " if start is None else f"{number}. ") + as_text(item))
    return "\n".join(lines)


def text_table(rows: Sequence[Sequence[str]], notes: Sequence[str] = ()) -> str:
    """Columns lined up with spaces, and notes below."""
    widths = [min(60, max(map(len, column))) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([*lines, *notes])


def _table(table: Table) -> str:
    rows = [
        [as_plain(cell.words) + " ✓" * cell.marked for cell in row]
        for row in filter(None, [table.header, *table.rows])
    ]
    notes = [table.caption] if table.caption else []
    if table.padded:
        return text_table(["\t".join(row).split("\t") for row in rows], notes)
    return "\n".join([*(" | ".join(row).strip() for row in rows), *notes])

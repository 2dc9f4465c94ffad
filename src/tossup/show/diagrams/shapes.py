"""The boxes and arrows of a state diagram. Sizes are in pixels and y grows downwards."""

import cmath
import textwrap
import unicodedata
from dataclasses import dataclass, field

FONT = 15
TAG_FONT = 11
LINE = 18
HEAD = 9  # the length of an arrowhead


def text_width(text: str) -> float:
    """A generous estimate that needs no font, so that every machine makes the same layout."""

    def share(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%…":
            return 1.0
        return 0.38 if character in " .,:;'/()il" else 0.74 if character.isupper() else 0.62

    return FONT * sum(map(share, text))


@dataclass
class Node:
    """A state or an ending. Points are complex numbers."""

    text: str
    role: str  # "start", "state" or "end"
    centre: complex = 0j
    mass: str = ""  # a probability, written below the text
    share: float = 0  # the same, for shading

    @property
    def lines(self) -> list[str]:
        lines = textwrap.wrap(self.text, 16) if len(self.text) > 16 else [self.text]
        lines = lines if len(lines) <= 4 else [*lines[:3], lines[3] + "…"]
        return [*lines, self.mass] if self.mass else lines

    @property
    def is_round(self) -> bool:
        return self.role != "end" and len(self.lines) == 1 and text_width(self.lines[0]) <= 36

    @property
    def size(self) -> complex:
        if self.is_round:
            return (52 + 52j) if self.role == "start" else (46 + 46j)
        width = max(68 if self.mass else 48, max(map(text_width, self.lines)) + 22)
        return complex(width, LINE * len(self.lines) + (18 if self.role == "state" else 28))

    def edge_towards(self, point: complex) -> complex:
        """Where a line from the centre to a point crosses the outline."""
        way = (point - self.centre) / abs(point - self.centre)
        return self.centre + way * (self.size.real / 2 if self.is_round else reach(self.size, way))


@dataclass
class Arrow:
    """A move between two numbered nodes. `curve` is a cubic spline that stops short of `tip`."""

    source: int
    target: int
    chance: str
    flips: str = ""
    curve: list[complex] = field(default_factory=list)
    tip: complex = 0j
    label_centre: complex = 0j

    @property
    def label_size(self) -> complex:
        width = max(text_width(self.chance), 1.1 * text_width(self.flips))
        return complex(width + 8, LINE * (2 if self.flips else 1))


def reach(size: complex, way: complex) -> float:
    """How far it is from the centre of a box to its outline, along a unit vector."""
    return 0.5 / max(abs(way.real) / size.real, abs(way.imag) / size.imag)


def extent(nodes: list[Node], arrows: list[Arrow]) -> tuple[complex, complex]:
    """The top left corner and the size of a box that holds everything."""
    boxes = [(node.centre, node.size) for node in nodes]
    boxes += [(arrow.label_centre, arrow.label_size) for arrow in arrows]
    points = [centre + side * size / 2 for centre, size in boxes for side in (-1, 1)]
    for arrow in arrows:
        for first in range(0, len(arrow.curve) - 1, 3):
            points += [along(arrow.curve[first : first + 4], step / 8) for step in range(9)]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    corner = complex(min(xs) - 6, min(ys) - 6)
    return corner, complex(max(xs) + 6, max(ys) + 6) - corner


def along(cubic: list[complex], t: float) -> complex:
    """A point on a cubic Bézier curve."""
    a, b, c, d = cubic
    return (1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t**2 * (1 - t) * c + t**3 * d


def draw_arrows(nodes: list[Node], arrows: list[Arrow], loops: dict[int, complex]) -> None:
    """Join placed nodes, with a pair of arcs for a two-way move. `loops` says where loops point."""
    moves = {(arrow.source, arrow.target) for arrow in arrows}
    for arrow in arrows:
        if arrow.source == arrow.target:
            _loop(arrow, nodes[arrow.source], loops[arrow.source])
        else:
            _join(arrow, nodes, bend=0.2 if (arrow.target, arrow.source) in moves else 0)


def _join(arrow: Arrow, nodes: list[Node], bend: float) -> None:
    source, target = nodes[arrow.source], nodes[arrow.target]
    span = target.centre - source.centre
    left = -1j * span / abs(span)
    pull = source.centre + span / 2 + left * min(bend * abs(span), 24)
    start, arrow.tip = source.edge_towards(pull), target.edge_towards(pull)
    if not bend:
        pull = (start + arrow.tip - HEAD * span / abs(span)) / 2
    stop = arrow.tip + HEAD * (pull - arrow.tip) / abs(pull - arrow.tip)
    arrow.curve = [start, (start + 2 * pull) / 3, (stop + 2 * pull) / 3, stop]
    if not bend and (left.imag > 0) == (abs(left.imag) > 0.9):
        left = -left  # above a level arrow, and below a slanting one
    size = arrow.label_size
    clearance = (abs(left.real) * size.real + abs(left.imag) * size.imag) / 2
    arrow.label_centre = along(arrow.curve, 0.5) + left * (clearance + 1)


def _loop(arrow: Arrow, node: Node, way: complex) -> None:
    out, back = way * cmath.rect(1, -0.45), way * cmath.rect(1, 0.45)
    start, arrow.tip = node.edge_towards(node.centre + out), node.edge_towards(node.centre + back)
    arrow.curve = [start, start + 36 * out, arrow.tip + 36 * back, arrow.tip + HEAD * back]
    arrow.label_centre = along(arrow.curve, 0.5) + way * (reach(arrow.label_size, way) + 3)

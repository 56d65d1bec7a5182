"""Where a map puts its genes, compounds and reactions. Units are pixels, and y runs downwards."""

from typing import Any, NamedTuple


class Box(NamedTuple):
    """A shape on a map. One gene or compound can have several."""

    kind: str
    """`gene`, `compound`, `map` (a link, or the title), `group` (the frame of a complex),
    `absent` (an enzyme that the organism lacks) or `other`."""
    ids: list[str]
    """Every gene of the box, or its compounds, or the map that it links to."""
    reactions: list[str]
    label: str
    shape: str
    """`rectangle`, `roundrectangle` or `circle`."""
    x: int
    """Of the centre, as is `y`."""
    y: int
    width: int
    height: int


class Line(NamedTuple):
    """An enzyme that is drawn as a line, as on overview maps. The first fields are a `Box`'s."""

    kind: str
    ids: list[str]
    reactions: list[str]
    points: list[list[int]]
    """[x, y] pairs."""


class Arrow(NamedTuple):
    """A reaction. Its enzymes, substrates and products are positions in `Drawing.boxes`."""

    reactions: list[str]
    reversible: bool
    enzymes: list[int]
    substrates: list[int]
    products: list[int]


class Relation(NamedTuple):
    """A signal from one box to another, or a compound's way on to a linked map."""

    start: int
    end: int
    kinds: list[str]
    """Such as `activation`, `inhibition`, `phosphorylation` or `maplink`."""


class Drawing(NamedTuple):
    boxes: list[Box]
    lines: list[Line]
    arrows: list[Arrow]
    relations: list[Relation]

    @classmethod
    def from_json(cls, parts: list[list[list[Any]]]) -> "Drawing":
        """The drawing that `json.dumps` turned into these lists."""
        boxes, lines, arrows, relations = parts
        return cls(
            [Box(*each) for each in boxes],
            [Line(*each) for each in lines],
            [Arrow(*each) for each in arrows],
            [Relation(*each) for each in relations],
        )

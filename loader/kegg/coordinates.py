"""The graphics of a KGML file become a `Drawing`."""

import math
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from eigenpath.loader.drawing import Arrow, Box, Drawing, Line, Relation
from eigenpath.loader.kegg.kgml import STAND_INS, organism_of, parse_root, strip_prefix

_KINDS = {
    "gene": "gene",
    "compound": "compound",
    "map": "map",
    "group": "group",
    "ortholog": "absent",
    "enzyme": "absent",
}
# The sizes that KGML's DTD gives to a graphic that states none.
_WIDTH, _HEIGHT = "45", "17"


def parse_drawing(content: bytes, file: str) -> Drawing:
    """Entries with no coordinates are left out, and so are the arrows that need them."""
    root = parse_root(content, file)
    kinds = _KINDS | {STAND_INS.get(organism_of(root), "gene"): "gene"}
    boxes: list[Box] = []
    lines: list[Line] = []
    positions = _Positions(boxes)
    for entry in root.iterchildren("entry"):
        kind = kinds.get(entry.get("type", ""), "other")
        ids = [] if kind == "group" else _listed(entry, "name")
        reactions = _listed(entry, "reaction")
        for graphics in entry.iterchildren("graphics"):
            shape = graphics.get("type", "rectangle")
            if shape == "line":
                numbers = _numbers(graphics.get("coords", "").split(","))
                if points := [list(point) for point in zip(numbers[::2], numbers[1::2])]:  # noqa: B905
                    lines.append(Line(kind, ids, reactions, points))
            elif bounds := _bounds(graphics):
                label = graphics.get("name", "").removeprefix("TITLE:")
                boxes.append(Box(kind, ids, reactions, label, shape, *bounds))
                positions.add(entry.get("id", ""))
    arrows = [positions.arrow(element) for element in root.iterchildren("reaction")]
    return Drawing(
        boxes,
        lines,
        [arrow for arrow in arrows if arrow.substrates or arrow.products],
        list(_relations(root, positions)),
    )


class _Positions:
    """Finds boxes by their entry's id or, as KGML 0.6 needs, by what they hold."""

    def __init__(self, boxes: list[Box]) -> None:
        self.boxes = boxes
        self.by_entry: dict[str, int] = {}
        self._by_content: dict[str, list[int]] = defaultdict(list)

    def add(self, entry: str) -> None:
        """Note the last of the boxes."""
        position, box = len(self.boxes) - 1, self.boxes[-1]
        if entry:
            self.by_entry.setdefault(entry, position)
        for id in box.ids if box.kind == "compound" else box.reactions:
            self._by_content[id].append(position)

    def arrow(self, reaction: etree._Element) -> Arrow:
        enzymes = self._find(reaction)
        substrates, products = (
            [box for each in reaction.iterchildren(side) for box in self._nearest(each, enzymes)]
            for side in ("substrate", "product")
        )
        reversible = reaction.get("type") == "reversible"
        return Arrow(_listed(reaction, "name"), reversible, enzymes, substrates, products)

    def _find(self, element: etree._Element) -> list[int]:
        if (position := self.by_entry.get(element.get("id", ""))) is not None:
            return [position]
        return sorted({box for id in _listed(element, "name") for box in self._by_content[id]})

    def _nearest(self, participant: etree._Element, enzymes: list[int]) -> list[int]:
        found = self._find(participant)
        if enzymes:
            enzyme = self.boxes[enzymes[0]]
            found.sort(
                key=lambda at: math.hypot(self.boxes[at].x - enzyme.x, self.boxes[at].y - enzyme.y)
            )
        return found[:1]


def _relations(root: etree._Element, positions: _Positions) -> Iterator[Relation]:
    seen = set()
    for relation in root.iterchildren("relation"):
        ends = [positions.by_entry.get(relation.get(end, "")) for end in ("entry1", "entry2")]
        subtypes = {
            each.get("name", ""): each.get("value", "") for each in relation.iterchildren("subtype")
        }
        kind = relation.get("type")
        if kind == "maplink":
            # KGML joins the map to an enzyme, by way of the compound at which the line is drawn.
            compound = positions.by_entry.get(subtypes.get("compound", ""))
            ends = [
                end if end is None or positions.boxes[end].kind == "map" else compound
                for end in ends
            ]
        start, end = ends
        # An ECrel only repeats that two reactions share a compound.
        if kind != "ECrel" and start is not None and end is not None and (start, end) not in seen:
            seen.add((start, end))
            yield Relation(start, end, ["maplink"] if kind == "maplink" else list(subtypes))


def _listed(element: etree._Element, attribute: str) -> list[str]:
    return [strip_prefix(name) for name in element.get(attribute, "").split()]


def _bounds(graphics: etree._Element) -> list[int]:
    size = [graphics.get("width", _WIDTH), graphics.get("height", _HEIGHT)]
    return _numbers([graphics.get("x", ""), graphics.get("y", ""), *size])


def _numbers(texts: list[str]) -> list[int]:
    """All of them, in whole pixels, or none."""
    try:
        return [round(float(text)) for text in texts]
    except (ValueError, OverflowError):
        return []

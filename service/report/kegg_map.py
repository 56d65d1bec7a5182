"""A KEGG map, redrawn from its coordinates with a box for every isozyme and names for compounds.

KGML places boxes and circles, but not the arrows between them or the compounds' names, so those
are routed and placed here. Enzymes that the organism lacks are left out, which makes room.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from eigenpath.loader.drawing import Arrow, Box, Drawing, Relation
from eigenpath.report import charts
from eigenpath.report.labels import Point, Rectangle, Sheet
from eigenpath.report.scene import Scene, flow, moved, path_through, size_of
from eigenpath.report.text import wrap, wrap_name

_ZOOM = 1.4
"""KEGG's boxes hold one enzyme number. At this scale they hold two genes."""
_MARGIN = 90
_FONT = 10
_ROW = 13.0
_DOT = 12.0
_ALIGNED = 9
_MOST_NAMED = 60
_ARROW = "#6b7583"


def kegg_scene(
    drawing: Drawing, id: str, label: Callable[[str], str], same_compound: Mapping[str, str]
) -> Scene:
    return _Redrawing(drawing, id, label, same_compound).scene


class _Redrawing:
    def __init__(
        self, drawing: Drawing, id: str, label: Callable[[str], str], same: Mapping[str, str]
    ) -> None:
        self.drawing, self.label, self.same_compound = drawing, label, same
        boxes = {
            index: box
            for index, box in enumerate(drawing.boxes)
            if box.kind in ("gene", "compound", "map") and box.ids and box.ids != [id]
        }
        points = [(box.x, box.y) for box in boxes.values()]
        points += [(x, y) for line in drawing.lines for x, y in line.points]
        xs, ys = zip(*points or [(0, 0)], strict=True)
        self.is_overview = len(drawing.lines) > len(drawing.arrows) / 2
        self.zoom = 1 if self.is_overview else _ZOOM
        self.origin = (min(xs) - _MARGIN / self.zoom, min(ys) - _MARGIN / 2 / self.zoom)
        right, bottom = self.point(max(xs), max(ys))
        self.scene = Scene(right + _MARGIN, bottom + _MARGIN / 2)
        self.sheet = Sheet(self.scene.width, self.scene.height)
        self.areas: dict[int, Rectangle] = {}
        self.families: list[tuple[str, ...]] = []
        self.connected = {k for arrow in drawing.arrows for k in arrow.substrates + arrow.products}
        self.connected.update(k for each in drawing.relations for k in (each.start, each.end))

        of_kind = {
            kind: {index: box for index, box in boxes.items() if box.kind == kind}
            for kind in ("gene", "compound", "map")
        }
        self.draw_compounds(of_kind["compound"])
        self.draw_genes(of_kind["gene"])
        self.draw_enzyme_lines()
        for arrow in drawing.arrows:
            self.draw_arrow(arrow)
        self.draw_groups()
        for relation in drawing.relations:
            self.draw_relation(relation)
        self.draw_links(of_kind["map"])
        self.name_compounds(of_kind["compound"])
        self.list_families()

    def point(self, x: float, y: float) -> Point:
        return (x - self.origin[0]) * self.zoom, (y - self.origin[1]) * self.zoom

    def draw_compounds(self, boxes: dict[int, Box]) -> None:
        for index, box in boxes.items():
            if self.is_overview and index not in self.connected:
                continue
            area = self.areas[index] = Rectangle(*self.point(box.x, box.y), _DOT, _DOT)
            id = self.same_compound.get(box.ids[0], box.ids[0])
            self.scene.box(id, "compound", area, [""], name=self.label(box.ids[0]))
            self.sheet.take(area)

    def draw_genes(self, boxes: dict[int, Box]) -> None:
        """Each box keeps the room of one name, and then the small families grow before the big."""
        # KGML repeats a box that has several reactions.
        entries: dict[Rectangle, list[int]] = {}
        for index, box in boxes.items():
            entries.setdefault(Rectangle(*self.point(box.x, box.y), 44, _ROW), []).append(index)
        families = {
            area: sorted({id for index in indices for id in boxes[index].ids}, key=self.label)
            for area, indices in entries.items()
        }
        for area in families:
            self.sheet.take(area)
        for reserved, genes in sorted(families.items(), key=lambda item: len(item[1])):
            self.sheet.release(reserved)
            names = [self.label(gene) for gene in genes]
            fitting = (each for each in _grids(names, reserved) if self.sheet.is_free(each[0]))
            area, cells = next(fitting, (reserved, []))
            for gene, name, cell in zip(genes, names, cells, strict=False):
                self.scene.box(gene, "gene", cell, [name], size=_FONT)
            if not cells:
                self.draw_stripes(genes, area)
            self.sheet.take(area)
            self.areas |= dict.fromkeys(entries[reserved], area)

    def draw_stripes(self, genes: list[str], area: Rectangle) -> None:
        """Genes with no room for names, as a number and stripes. `list_families` names them."""
        if tuple(genes) not in self.families:
            self.families.append(tuple(genes))
        left, width = area.x - area.width / 2, (area.width - 14) / len(genes)
        self.draw_number(self.families.index(tuple(genes)), (left + 6, area.y))
        for k, gene in enumerate(genes):
            stripe = Rectangle(left + 14 + (k + 0.5) * width, area.y, width, area.height)
            self.scene.box(gene, "stripe", stripe, [""], name=self.label(gene))

    def draw_number(self, index: int, point: Point) -> None:
        self.scene.panel(Rectangle(*point, 14, _ROW), charts.INK, "white")
        self.scene.text(point, [str(index + 1)], "white", size=9)

    def list_families(self) -> None:
        scene = self.scene
        for index, genes in enumerate(self.families):
            names = [self.label(gene) for gene in genes]
            sizes = [(size_of([name], _FONT)[0] + 6, _ROW) for name in names]
            areas, (_, height) = flow(sizes, max(scene.width - 30, 200))
            self.draw_number(index, (8, scene.height + _ROW / 2))
            for gene, name, area in zip(genes, names, areas, strict=True):
                scene.box(gene, "gene", moved(area, 22, scene.height), [name], size=_FONT)
            scene.height += height + 6

    def draw_enzyme_lines(self) -> None:
        """The genes of a line share its length."""
        for line in self.drawing.lines:
            points = [self.point(x, y) for x, y in line.points]
            if len(points) < 2:
                continue
            path = path_through((round(x), round(y)) for x, y in points)
            is_present = line.kind == "gene" and line.ids
            self.scene.line(path, charts.GREY if is_present else charts.FAINT, 1)
            if is_present:
                self.sheet.ink_line(points)
                share = sum(math.dist(*pair) for pair in pairwise(points)) / len(line.ids)
                self.scene.enzyme_lines += [
                    {"id": gene, "name": self.label(gene), "path": path}
                    | {"start": round(k * share, 1), "length": round(share, 1)}
                    for k, gene in enumerate(line.ids)
                ]

    def draw_arrow(self, arrow: Arrow) -> None:
        """Through each enzyme runs a straight line, which bends towards the compounds."""
        substrates = [self.areas[index] for index in arrow.substrates if index in self.areas]
        products = [self.areas[index] for index in arrow.products if index in self.areas]
        for enzyme in (self.areas[index] for index in arrow.enzymes if index in self.areas):
            axis = _axis(enzyme, substrates, products)
            for compounds, has_head in ((substrates, arrow.reversible), (products, True)):
                for compound in compounds:
                    self.draw_bend(enzyme, compound, axis, has_head)

    def draw_bend(self, enzyme: Rectangle, compound: Rectangle, axis: int, has_head: bool) -> None:
        start, end = enzyme[:2], compound[:2]
        corner = (end[0], start[1]) if axis == 0 else (start[0], end[1])
        if min(math.dist(corner, start), math.dist(corner, end)) < _DOT + 8:
            # Too near the line for a bend, so the line turns aside just before the compound.
            turn = _towards(corner, start, min(math.dist(corner, start), 30))
            points = [start, turn, _towards(end, turn, _DOT / 2 + 1)]
            path = path_through(points)
        else:
            points = [start, corner, _towards(end, corner, _DOT / 2 + 1)]
            radius = min(math.dist(corner, start), math.dist(corner, points[2]) - 6, 22)
            bend = [_towards(corner, start, radius), corner, _towards(corner, end, radius)]
            path = path_through([start, bend[0]]) + path_through(bend, "Q")
            path += path_through([bend[2], points[2]])
        self.scene.line(path, _ARROW, 1)
        self.sheet.ink_line(points)
        if has_head:
            self.scene.arrowhead(points[-2], points[-1], _ARROW)

    def draw_relation(self, relation: Relation) -> None:
        """A signal. Enzymes that only share a compound are joined by their arrows already."""
        if not relation.kinds or {"compound", "maplink"}.intersection(relation.kinds):
            return
        start, end = (self.areas.get(index) for index in relation[:2])
        if not start or not end or start == end:
            return
        tail, tip = _edge_of(start, end[:2]), _edge_of(end, start[:2])
        dashed = "indirect effect" in relation.kinds
        self.scene.line(path_through([tail, tip]), _ARROW, 1, dashed=dashed)
        self.sheet.ink_line([tail, tip])
        if {"inhibition", "repression"}.intersection(relation.kinds):
            x, y = (each - at for each, at in zip(_towards(tip, tail, 5), tip, strict=True))
            bar = [(tip[0] + y, tip[1] - x), (tip[0] - y, tip[1] + x)]
            self.scene.line(path_through(bar), _ARROW, 1.6)
        elif not {"binding/association", "dissociation"}.issuperset(relation.kinds):
            self.scene.arrowhead(tail, tip, _ARROW)

    def draw_groups(self) -> None:
        """The frames of complexes, at which signals may start or end."""
        for index, box in enumerate(self.drawing.boxes):
            if box.kind == "group" and index in self.connected:
                size = (box.width * self.zoom + 4, box.height * self.zoom + 4)
                self.areas[index] = Rectangle(*self.point(box.x, box.y), *size)
                self.scene.panel(self.areas[index], "transparent")

    def draw_links(self, boxes: dict[int, Box]) -> None:
        """The titles of the maps that this one leads to."""
        size = 15 if self.is_overview else _FONT
        for box in boxes.values():
            lines = wrap(box.label, max(box.width * self.zoom, 110), size)
            width, height = size_of(lines, size)
            area = Rectangle(*self.point(box.x, box.y), width + 10, height + 6)
            if box.label and self.sheet.is_free(area):
                self.sheet.take(area)
                self.scene.panel(area, "#f1f4f7", "#f1f4f7")
                self.scene.text(area[:2], lines, charts.MUTED, size=size)

    def name_compounds(self, boxes: dict[int, Box]) -> None:
        """Those with reactions choose first. An overview map has no room for names."""
        if self.is_overview:
            return
        for index in sorted(boxes, key=lambda index: index not in self.connected):
            name = self.label(boxes[index].ids[0])
            settings = list(
                dict.fromkeys(tuple(wrap_name(name, room, _FONT)) for room in (130, 80))
            )
            sizes = [size_of(lines, _FONT) for lines in settings]
            if placed := self.sheet.place(self.areas[index][:2], sizes, gaps=(10, 14, 19)):
                colour = charts.INK if index in self.connected else "#8d96a3"
                self.scene.text(placed[1][:2], settings[placed[0]], colour, size=_FONT)


def _grids(names: Sequence[str], at: Rectangle) -> Iterator[tuple[Rectangle, list[Rectangle]]]:
    """The ways to set names in a grid near a place, the neatest first: its area, and its cells."""
    if len(names) > _MOST_NAMED:
        return
    width = max(size_of([name], _FONT)[0] for name in names) + 6
    shapes = [(columns, math.ceil(len(names) / columns)) for columns in range(1, len(names) + 1)]
    shapes.sort(key=lambda shape: shape[0] * width + 2 * shape[1] * _ROW)
    for slide_x, slide_y in ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)):
        for columns, rows in shapes[:4]:
            x = at.x + slide_x * max(columns * width - at.width, 6) / 2
            y = at.y + slide_y * max(rows * _ROW - at.height, 6) / 2
            left, top = x - (columns - 1) * width / 2, y - (rows - 1) * _ROW / 2
            cells = [
                Rectangle(left + k % columns * width, top + k // columns * _ROW, width, _ROW)
                for k in range(len(names))
            ]
            yield Rectangle(x, y, columns * width, rows * _ROW), cells


def _axis(enzyme: Rectangle, substrates: list[Rectangle], products: list[Rectangle]) -> int:
    """Whether a reaction passes through its enzyme across (0) or downwards (1)."""
    ends = [
        min(side, key=lambda each: math.dist(each[:2], enzyme[:2]))
        for side in (substrates, products)
        if side
    ]

    def fit(axis: int) -> tuple[bool, bool, float]:
        along = [end[axis] - enzyme[axis] for end in ends]
        aside = [abs(end[1 - axis] - enzyme[1 - axis]) for end in ends]
        is_between = len(along) == 2 and along[0] * along[1] < -100
        return is_between, min(aside, default=0) < _ALIGNED, -sum(aside)

    return max((0, 1), key=fit)


def _towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _edge_of(area: Rectangle, outside: Point) -> Point:
    """Where the line from the area's centre to a point leaves it."""
    x, y = outside[0] - area.x, outside[1] - area.y
    share = 1 / max(abs(x) / (area.width / 2 + 2), abs(y) / (area.height / 2 + 2), 2)
    return area.x + share * x, area.y + share * y

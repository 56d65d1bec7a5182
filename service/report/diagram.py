"""Steps as a reaction diagram that runs from top to bottom, with nothing overlapping."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from eigenpath.report import charts
from eigenpath.report.graphviz import Edge, Layout, layered_layout
from eigenpath.report.labels import Point, Rectangle
from eigenpath.report.scene import FONT_SIZE, Scene, flow, moved, path_through, size_of
from eigenpath.report.steps import Step
from eigenpath.report.text import one_line, wrap_name

_COMPOUND_WIDTH, _GENE_HEIGHT, _INSET, _SMALL_FONT = 150, 17.0, 2.5, 9.5
_ROOM = 760
"""Separate parts stand side by side up to this width."""
_MOST_GENES, _MOST_OTHERS, _MOST_REPEATED = 48, 5, 3
"""Of a step; of those that are not a region's members; and of a step that repeats another's."""
_COLOURS = {"route": "#2b3440", "member": "#5b6675", "neighbour": "#c0c7d0"}
_WEIGHTS = {"route": 12, "member": 3, "neighbour": 1}


def reaction_diagram(
    steps: Sequence[Step],
    label: Callable[[str], str],
    *,
    members: Collection[str] = (),
    other_genes: Sequence[str] = (),
    other_compounds: Sequence[str] = (),
) -> Scene:
    """`label` gives the text for a gene or a compound, and a region's `members` are in bold.

    The other genes and compounds belong to no step, and stand apart. Where steps form a cycle, the
    last of them points upwards, so give the most important first.
    """
    diagram = _Diagram(label, members)
    for step in sorted(steps, key=lambda step: -_WEIGHTS[step.role]):
        diagram.add_step(step)
    for compound in other_compounds:
        diagram.add_compound(compound, faint=False)
    if other_genes:
        diagram.add_genes(other_genes, len(other_genes), "not on these steps" if steps else "")
    return diagram.scene()


@dataclass(eq=False)
class _Node:
    size: Point
    draw: Callable[[Scene, Rectangle], None]
    below: list["_Node"] = field(default_factory=list)
    above: list["_Node"] = field(default_factory=list)


@dataclass
class _Link:
    upper: _Node
    lower: _Node
    arrow_up: bool
    arrow_down: bool
    step: Step
    is_aside: bool


class _Diagram:
    def __init__(self, label: Callable[[str], str], members: Collection[str]) -> None:
        self.label, self.members = label, members
        self.nodes: list[_Node] = []
        self.links: list[_Link] = []
        self.compounds: dict[str, _Node] = {}
        self.families: set[frozenset[str]] = set()

    def add_step(self, step: Step) -> None:
        """The graph stays free of cycles, so that every enzyme lies between its two sides."""
        upper, lower = (list(step.main(side)) for side in (step.substrates, step.products))
        arrows = (step.reversible, True)
        sides = (step.substrates, step.products)
        # A carrier that is used and then set free would close a loop, so it is drawn twice.
        free_lower = [each for each in lower if not self.leads([each], upper)]
        free_upper = [each for each in upper if not self.leads(lower, [each])]
        if free_lower or not lower:
            lower = free_lower
        elif free_upper:
            upper = free_upper
        elif self.leads(upper, lower):
            lower = []
        else:
            upper, lower, arrows, sides = lower, upper, arrows[::-1], sides[::-1]

        enzyme = self.add_genes(step.genes, self.room_for(step.genes), step.note)
        for compound in sides[0]:
            node, is_aside = self.node_of(compound, compound in upper, step)
            self.link(_Link(node, enzyme, arrows[0], False, step, is_aside))
        for compound in sides[1]:
            node, is_aside = self.node_of(compound, compound in lower, step)
            self.link(_Link(enzyme, node, False, arrows[1], step, is_aside))

    def leads(self, starts: Sequence[str], ends: Sequence[str]) -> bool:
        """Whether the diagram runs down from any of the first compounds to any of the second."""
        drawn = [self.compounds[each] for each in starts if each in self.compounds]
        below = _reachable(drawn, lambda node: node.below)
        return any(self.compounds.get(each) in below for each in ends)

    def node_of(self, compound: str, is_shared: bool, step: Step) -> tuple[_Node, bool]:
        if not is_shared:
            return self.add_compound(compound, faint=True, size=_SMALL_FONT), True
        if compound not in self.compounds:
            self.compounds[compound] = self.add_compound(compound, faint=step.role == "neighbour")
        return self.compounds[compound], False

    def link(self, link: _Link) -> None:
        link.upper.below.append(link.lower)
        link.lower.above.append(link.upper)
        self.links.append(link)

    def room_for(self, genes: Sequence[str]) -> int:
        """How many of a step's genes to name."""
        if not self.members:
            return _MOST_GENES
        if frozenset(genes) in self.families:
            return _MOST_REPEATED
        self.families.add(frozenset(genes))
        return min(sum(gene in self.members for gene in genes) + _MOST_OTHERS, _MOST_GENES)

    def add_compound(self, id: str, *, faint: bool, size: float = FONT_SIZE) -> _Node:
        lines, bold = wrap_name(self.label(id), _COMPOUND_WIDTH, size), id in self.members
        width, height = size_of(lines, size, bold=bold)

        def draw(scene: Scene, area: Rectangle) -> None:
            scene.box(id, "compound", area, lines, faint=faint, bold=bold, size=size)

        self.nodes.append(_Node((width + 1.3 * size, height + 0.6 * size), draw))
        return self.nodes[-1]

    def add_genes(self, all_genes: Sequence[str], most: int, note: str) -> _Node:
        """A block of genes, or a dot for a step that has none."""
        genes = all_genes if len(all_genes) <= most + 1 else all_genes[:most]
        labels = [(one_line(self.label(gene)), gene in self.members) for gene in genes]
        if len(genes) < len(all_genes):
            labels.append((f"and {len(all_genes) - len(genes):,} more", False))
        if note:
            labels.append((note, False))
        sizes = [(size_of([text], bold=bold)[0] + 9, _GENE_HEIGHT) for text, bold in labels]
        room = math.sqrt(2.5 * _GENE_HEIGHT * sum(width for width, _ in sizes)) + 50
        places, (width, height) = flow(sizes, min(max(room, 175), _ROOM))

        def draw(scene: Scene, area: Rectangle) -> None:
            if not labels:
                scene.panel(area, charts.MUTED, charts.MUTED)
            elif len(labels) > 1:
                scene.panel(area)
            areas = [moved(each, area.x - width / 2, area.y - height / 2) for each in places]
            for gene, (text, bold), place in zip(genes, labels, areas, strict=False):
                scene.box(gene, "gene", place, [text], bold=bold)
            for (text, _), place in list(zip(labels, areas, strict=True))[len(genes) :]:
                scene.text(place[:2], [text], charts.MUTED)

        inset = 0 if len(labels) == 1 else _INSET
        self.nodes.append(_Node((width + 2 * inset, height + 2 * inset), draw))
        return self.nodes[-1]

    def scene(self) -> Scene:
        """Each connected part is laid out alone, and the parts are set in rows."""
        parts, remaining = [], list(self.nodes)
        while remaining:
            part = _reachable(remaining[:1], lambda node: node.above + node.below)
            nodes = [node for node in remaining if node in part]
            remaining = [node for node in remaining if node not in part]
            links = [link for link in self.links if link.upper in part]
            parts.append((nodes, links, _layout(nodes, links)))
        sizes = [layout.size for *_, layout in parts]
        places, size = flow(sizes, max([_ROOM, *(width for width, _ in sizes)]), gap=22)
        scene = Scene(*size)
        for (nodes, links, layout), place in zip(parts, places, strict=True):
            left, top = place.x - place.width / 2, place.y - place.height / 2
            for node, area in zip(nodes, layout.areas, strict=True):
                node.draw(scene, moved(area, left, top))
            for link, curve in zip(links, layout.curves, strict=True):
                colour = _COLOURS["neighbour" if link.is_aside else link.step.role]
                points = [(x + left, y + top) for x, y in curve]
                scene.line(path_through(points, "C"), colour, dashed=link.step.transport)
                if link.arrow_up:
                    scene.arrowhead(points[2], points[0], colour)
                if link.arrow_down:
                    scene.arrowhead(points[-3], points[-1], colour)
        return scene


def _layout(nodes: Sequence[_Node], links: Sequence[_Link]) -> Layout:
    place = {node: index for index, node in enumerate(nodes)}
    edges = [
        Edge(
            place[link.upper],
            place[link.lower],
            weight=1 if link.is_aside else _WEIGHTS[link.step.role],
        )
        for link in links
    ]
    return layered_layout([node.size for node in nodes], edges)


def _reachable(starts: Iterable[_Node], onward: Callable[[_Node], list[_Node]]) -> set[_Node]:
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        found = [node for node in onward(waiting.pop()) if node not in reached]
        reached.update(found)
        waiting += found
    return reached

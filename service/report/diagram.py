"""Steps as a reaction diagram that runs from top to bottom. Graphviz's dot places the parts."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from eigenpath.report import charts
from eigenpath.report.labels import Point, Rectangle
from eigenpath.report.scene import Scene, flow, moved, path_through, size_of
from eigenpath.report.steps import Step
from eigenpath.report.text import one_line, wrap_name

_COMPOUND_WIDTH = 150
_MOST_GENES, _MOST_REPEATED, _MOST_ALONE = 48, 3, 300
"""Of a step; of one whose genes an earlier step has; and of the genes that have no reaction."""
_INSET = 2.5
_ARROW = "#48525f"
_NEIGHBOUR = "#c0c7d0"
_DOT = """
digraph {{
  graph [nodesep=0.2, ranksep=0.2, pack=24, packmode="array_t3", nslimit=20, mclimit=0.5]
  node [shape=box, fixedsize=true, label=""]
  edge [dir=both, arrowsize=0.6]
  {}
}}
"""


class _Enzymes(NamedTuple):
    """The genes of a step, as one block."""

    genes: list[str]
    labels: list[str]
    areas: list[Rectangle]
    size: Point


def reaction_diagram(
    steps: Sequence[Step], label: Callable[[str], str], alone: Sequence[str] = ()
) -> Scene:
    """`label` gives the text for a gene or a compound, and `alone` are compounds of no step."""
    compounds = list(dict.fromkeys(compound for step in steps for compound in step.compounds))
    compounds += alone
    names = [wrap_name(label(compound), _COMPOUND_WIDTH) for compound in compounds]
    blocks, seen = [], set()
    for step in steps:
        most = _MOST_REPEATED if frozenset(step.genes) in seen else _MOST_GENES
        blocks.append(_enzymes(step.genes, most if step.compounds else _MOST_ALONE, label))
        seen.add(frozenset(step.genes))
    sizes = [(width + 14, height + 7) for width, height in map(size_of, names)]
    sizes += [(width + 2 * _INSET, height + 2 * _INSET) for *_, (width, height) in blocks]

    node = {compound: index for index, compound in enumerate(compounds)}
    edges = []
    for index, step in enumerate(steps, len(compounds)):
        edges += [
            _Edge(node[each], index, step, step.reversible, False) for each in step.substrates
        ]
        edges += [_Edge(index, node[each], step, False, True) for each in step.products]
    areas, routes = _layout(sizes, edges)

    scene = Scene()
    scene.width = max(area.x + area.width / 2 for area in areas)
    scene.height = max(area.y + area.height / 2 for area in areas)
    inside = {compound for step in steps if not step.neighbour for compound in step.compounds}
    for compound, lines, area in zip(compounds, names, areas, strict=False):
        scene.box(compound, "compound", area, lines, faint=compound not in {*inside, *alone})
    for step, block, area in zip(steps, blocks, areas[len(compounds) :], strict=True):
        _draw_enzymes(scene, step, block, area)
    for edge, (curve, heads) in zip(edges, routes, strict=True):
        colour = _NEIGHBOUR if edge.step.neighbour else _ARROW
        scene.line(path_through(curve, "C"), colour, dashed=edge.step.transport)
        for start, tip in heads:
            scene.arrowhead(start, tip, colour)
        scene.width = max(scene.width, *(x for x, _ in curve))
    return scene


def _enzymes(all_genes: Sequence[str], most: int, label: Callable[[str], str]) -> _Enzymes:
    genes = list(all_genes if len(all_genes) <= most + 1 else all_genes[:most])
    labels = [one_line(label(gene)) for gene in genes]
    if len(genes) < len(all_genes):
        labels.append(f"and {len(all_genes) - len(genes):,} more")
    sizes = [(size_of([each])[0] + 9, 17.0) for each in labels]
    # A block is about three times as wide as it is high, since a diagram runs downwards.
    room = max(math.sqrt(3 * sum(width * height for width, height in sizes)) + 40, 180)
    areas, size = flow(sizes, min(room, 480))
    return _Enzymes(genes, labels, areas, size)


def _draw_enzymes(scene: Scene, step: Step, block: _Enzymes, area: Rectangle) -> None:
    colour = _NEIGHBOUR if step.neighbour else _ARROW
    if len(block.labels) != 1:
        scene.panel(
            area, "white" if block.labels else colour, colour if not block.labels else charts.GREY
        )
    left, top = area.x - block.size[0] / 2, area.y - block.size[1] / 2
    areas = [moved(each, left, top) for each in block.areas]
    for gene, text, place in zip(block.genes, block.labels, areas, strict=False):
        scene.box(gene, "gene", place, [text])
    if len(block.labels) > len(block.genes):
        scene.text(areas[-1][:2], block.labels[-1:], charts.MUTED)


class _Edge(NamedTuple):
    start: int
    end: int
    step: Step
    arrow_at_start: bool
    arrow_at_end: bool


class _Route(NamedTuple):
    curve: list[Point]
    """The control points of a chain of cubic Béziers."""
    heads: list[tuple[Point, Point]]


def _layout(sizes: list[Point], edges: list[_Edge]) -> tuple[list[Rectangle], list[_Route]]:
    """Only numbers go to Graphviz, so no name can be taken for its syntax."""
    from pygraphviz import AGraph

    lines = [f"{k} [width={w / 72:.4f}, height={h / 72:.4f}]" for k, (w, h) in enumerate(sizes)]
    for k, edge in enumerate(edges):
        tail, head = ("normal" if each else "none" for each in edge[3:])
        weight = 1 if edge.step.neighbour else 4
        style = f"key={k}, arrowtail={tail}, arrowhead={head}, weight={weight}"
        lines.append(f"{edge.start} -> {edge.end} [{style}]")
    graph = AGraph(string=_DOT.format("\n".join(lines)))
    graph.layout("dot")
    left, _, _, top = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x) - left, top - float(y)

    areas = [
        Rectangle(*point(graph.get_node(k).attr["pos"]), *size) for k, size in enumerate(sizes)
    ]
    routes = []
    for k, edge in enumerate(edges):
        # The format is "s,x,y e,x,y x,y x,y ...", in which s and e are the tips of arrowheads.
        parts = graph.get_edge(edge.start, edge.end, str(k)).attr["pos"].split()
        curve = [point(part) for part in parts if part[0] not in "se"]
        ends = {"s": curve[0], "e": curve[-1]}
        routes.append(
            _Route(curve, [(ends[each[0]], point(each)) for each in parts if each[0] in ends])
        )
    graph.close()
    return areas, routes

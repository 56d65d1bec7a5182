"""Places for boxes and the edges between them, from top to bottom, by Graphviz's dot."""

from collections.abc import Sequence
from typing import NamedTuple

from eigenpath.report.labels import Point, Rectangle

_SETTINGS = """
graph [nodesep=0.18, ranksep=0.2, nslimit=20, mclimit=0.5]
node [shape=box, fixedsize=true, label=""]
edge [dir=both, arrowsize=0.6]
"""
_POINTS_PER_INCH = 72


class Edge(NamedTuple):
    """Between positions in the list of boxes. A heavier edge is kept shorter and straighter."""

    upper: int
    lower: int
    arrow_up: bool
    arrow_down: bool
    weight: int


class Curve(NamedTuple):
    points: list[Point]
    """The control points of a chain of cubic Béziers."""
    arrowheads: list[tuple[Point, Point]]
    """Each from its base to its tip."""


class Layout(NamedTuple):
    size: Point
    areas: list[Rectangle]
    curves: list[Curve]


def layered_layout(sizes: Sequence[Point], edges: Sequence[Edge]) -> Layout:
    """Only numbers go to Graphviz, so no name can be taken for its syntax."""
    if len(sizes) == 1:
        [(width, height)] = sizes
        return Layout((width, height), [Rectangle(width / 2, height / 2, width, height)], [])
    from pygraphviz import AGraph

    lines = [
        f"{index} [width={width / _POINTS_PER_INCH:.4f}, height={height / _POINTS_PER_INCH:.4f}]"
        for index, (width, height) in enumerate(sizes)
    ]
    for index, edge in enumerate(edges):
        tail, head = ("normal" if each else "none" for each in (edge.arrow_up, edge.arrow_down))
        style = f"key={index}, arrowtail={tail}, arrowhead={head}, weight={edge.weight}"
        lines.append(f"{edge.upper} -> {edge.lower} [{style}]")
    graph = AGraph(string="digraph {" + _SETTINGS + "\n".join(lines) + "}")
    graph.layout("dot")
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        *_, x, y = text.split(",")
        return float(x) - left, top - float(y)

    def curve(text: str) -> Curve:
        # The format is "s,x,y e,x,y x,y x,y ...", in which s and e are the tips of arrowheads.
        parts = text.split()
        points = [point(part) for part in parts if part[0] not in "se"]
        bases = {"s": points[0], "e": points[-1]}
        return Curve(points, [(bases[part[0]], point(part)) for part in parts if part[0] in bases])

    places = [graph.get_node(index).attr["pos"] for index in range(len(sizes))]
    paths = [graph.get_edge(*edge[:2], str(index)).attr["pos"] for index, edge in enumerate(edges)]
    graph.close()
    areas = [Rectangle(*point(place), *size) for place, size in zip(places, sizes, strict=True)]
    return Layout((right - left, top - bottom), areas, [curve(path) for path in paths])

"""The three views of Jacobson and Emerton (2012), with a row for each pathway.

A row holds the pathway's hits. To its left, the second view marks the compounds that it shares
with other rows, and the third has an arc to each row that shares any.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from eigenpath.context.graph import PlainGraph
from eigenpath.context.views import view_graph
from eigenpath.report import charts
from eigenpath.report.effects import Effects
from eigenpath.report.figure import Figure
from eigenpath.report.labels import Rectangle
from eigenpath.report.scene import Scene, flow, moved, path_through, size_of
from eigenpath.report.text import hit_noun, one_line, wrap

_MOST_ROWS, _MOST_IN_A_ROW, _MOST_COMPOUNDS = 30, 60, 36
_TITLES, _HITS, _COLUMN, _ARCS = 210, 470, 13, 200
_LINK = "#4f7cac"


class _Row(NamedTuple):
    id: str
    title: list[str]
    hits: list[tuple[str, str, Rectangle]]
    """Each with its label, and its place from the row's corner."""
    height: float


def view_figures(effects: Effects) -> dict[str, Figure]:
    """A view that would add nothing to the first is left out."""
    result = effects.result
    view = view_graph(result)
    rows, caption = _rows(effects, view)
    if not rows:
        return {}
    noun = hit_noun(result.record.kind).capitalize()
    title = f"{noun} in their {'pathways' if result.network else 'regions'}"
    figures = {"pathways": _scene(rows)[0].figure(effects, title, caption, grey=True)}
    drawn = {row.id for row in rows}

    view = view_graph(result, "compounds")
    sharing = defaultdict(list)
    for node, pathway in view.edges:
        if view.nodes[node]["kind"] == "compound" and pathway in drawn:
            sharing[node].append(pathway)
    shared = sorted(
        (id for id in sharing if len(sharing[id]) > 1), key=lambda id: -len(sharing[id])
    )
    if not shared:
        return figures
    columns = [(view.nodes[id]["name"], sharing[id]) for id in shared[:_MOST_COMPOUNDS]]
    note = "A dot marks a compound that is on two or more of the pathways."
    if len(columns) < len(shared):
        note += f" The {len(columns)} most shared of {len(shared):,} are drawn."
    figures["compounds"] = _with_compounds(rows, columns).figure(
        effects, "The compounds that join those pathways", f"{note} {caption}", grey=True
    )
    links = {
        ends: edge["compounds"]
        for ends, edge in view_graph(result, "links").edges.items()
        if drawn.issuperset(ends)
    }
    note = "An arc joins pathways that share compounds, and is heavier the more they share."
    figures["links"] = _with_links(rows, links).figure(
        effects, "The links between those pathways", f"{note} {caption}", grey=True
    )
    return figures


def _rows(effects: Effects, view: PlainGraph) -> tuple[list[_Row], str]:
    """The pathways with the most hits, and a sentence on what is left out."""
    members = defaultdict(list)
    for hit, pathway in view.edges:
        members[pathway].append(hit)
    chosen = sorted(members, key=lambda id: (-len(members[id]), id))[:_MOST_ROWS]
    rows = []
    for id in chosen:
        hits = sorted(members[id], key=effects.strength, reverse=True)[:_MOST_IN_A_ROW]
        hits.sort(key=lambda hit: view.nodes[hit]["direction"] == "down")
        labels = [one_line(view.nodes[hit]["name"]) for hit in hits]
        areas, (_, height) = flow([(size_of([each])[0] + 10, 16) for each in labels], _HITS)
        count = f" ({len(hits)} of {len(members[id])})" if len(hits) < len(members[id]) else ""
        title = wrap(view.nodes[id]["name"] + count, _TITLES - 16)
        height = max(height, size_of(title)[1]) + 8
        rows.append(_Row(id, title, list(zip(hits, labels, areas, strict=True)), height))
    if len(chosen) < len(members):
        return rows, f"The {len(chosen)} fullest of {len(members):,} pathways are drawn."
    return rows, ""


def _scene(rows: list[_Row], left: float = 0, top: float = 0) -> tuple[Scene, dict[str, float]]:
    """The rows, and the height of each one's middle."""
    scene, middles = Scene(left + _TITLES, top), {}
    for row in rows:
        middles[row.id] = scene.height + row.height / 2
        scene.text((left + 8, middles[row.id]), row.title, align="left")
        for id, label, area in row.hits:
            area = moved(area, left + _TITLES, scene.height + 4)
            scene.box(id, "gene", area, [label])
            scene.width = max(scene.width, area.x + area.width / 2)
        scene.height += row.height
    for row in rows:
        y = middles[row.id] + row.height / 2
        scene.line(path_through([(left + 8, y), (scene.width, y)]), charts.FAINT, 1)
    return scene, middles


def _with_compounds(rows: list[_Row], columns: list[tuple[str, list[str]]]) -> Scene:
    labels = [wrap(name, 170, 10) for name, _ in columns]
    widths = [max(_COLUMN, size_of(lines, 10)[1] + 2) for lines in labels]
    top = max(size_of(lines, 10)[0] for lines in labels) + 6
    scene, middles = _scene(rows, sum(widths), top)
    x = 0.0
    for (_, pathways), lines, width in zip(columns, labels, widths, strict=True):
        heights = [middles[id] for id in pathways]
        middle = x + width / 2
        scene.text((middle, top - 4), lines, size=10, align="left", upright=True)
        scene.line(path_through([(middle, top), (middle, min(heights))]), charts.FAINT, 1)
        scene.line(path_through([(middle, min(heights)), (middle, max(heights))]), charts.GREY)
        for y in heights:
            scene.panel(Rectangle(middle, y, 7, 7), _LINK, _LINK)
        x += width
    return scene


def _with_links(rows: list[_Row], links: dict[tuple[str, str], int]) -> Scene:
    scene, middles = _scene(rows, _ARCS)
    for ends, count in sorted(links.items(), key=lambda link: link[1]):
        first, second = (middles[id] for id in ends)
        x = _ARCS - 1.3 * _ARCS * (abs(first - second) / scene.height) ** 0.6
        curve = [(_ARCS, first), (x, first), (x, second), (_ARCS, second)]
        colour = f"{_LINK}{min(30 + 18 * count, 230):02x}"
        scene.line(path_through(curve, "C"), colour, min(0.7 * math.sqrt(count), 4))
    for y in middles.values():
        scene.panel(Rectangle(_ARCS, y, 7, 7), _LINK, _LINK)
    return scene

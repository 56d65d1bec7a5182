"""Where everything goes in the pathway view.

Each region is a card: its hits on the left, its pathways on the right, and the links in the gutter
between, where they cannot cross a label. Hits on the same pathways form one block with one set of
links, and a pathway is repeated on each card that needs it. So nothing overlaps, at any size.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from eigenpath.report.charts import LINE
from eigenpath.report.text import text_width, wrap

Shape = dict[str, Any]
WIDTH, GAP, PAD = 356, 12, 10
_HITS, _GUTTER = 146, 42
_PATHWAYS = WIDTH - 2 * PAD - _HITS - _GUTTER - 8
_BOLD = 1.09
_SPACE = 3
MOST_PATHWAYS = 14


class Hit(NamedTuple):
    id: str
    label: str
    pathways: tuple[str, ...]
    direction: str


@dataclass
class Card:
    """Lists of shapes, placed from the card's top left corner."""

    width: float
    height: float = 0
    heading: list[str] = field(default_factory=list)
    hits: list[Shape] = field(default_factory=list)
    blocks: list[Shape] = field(default_factory=list)
    pathways: list[Shape] = field(default_factory=list)
    links: list[Shape] = field(default_factory=list)

    @property
    def top(self) -> float:
        return PAD + 15 * len(self.heading) + 8


def titled_card(heading: str, width: float = WIDTH) -> Card:
    return Card(width, heading=wrap(heading, (width - 2 * PAD) / _BOLD, 12))


def plain_card(heading: str, hits: Sequence[Hit], width: float = WIDTH) -> Card:
    card = titled_card(heading, width)
    pills, _, height = _flow(hits, width - 2 * PAD)
    card.hits = [moved(pill, PAD, card.top) for pill in pills]
    card.height = card.top + height + PAD
    return card


def linked_card(
    heading: str, hits: Sequence[Hit], titles: Mapping[str, str], main: Collection[str]
) -> Card:
    """`main` are the pathways to stress. Links to others are faint, and the least share a node."""
    card = titled_card(heading)
    ranked = _by_weight(hits, main)
    folded = ranked[MOST_PATHWAYS - 1 :] if len(ranked) > MOST_PATHWAYS else []
    more = " ".join(folded)
    titles = {id: titles[id] for id in ranked} | {more: f"and {len(folded)} more pathways"}
    blocks: dict[tuple[str, ...], list[Hit]] = {}
    for hit in hits:
        key = tuple(sorted({more if id in folded else id for id in hit.pathways}))
        blocks.setdefault(key, []).append(hit)
    order, pathways = _untangled(list(blocks), [id for id in ranked if id not in folded], more)
    flows = [_flow(blocks[key], _HITS - 2 * _SPACE) for key in order]
    labels = [wrap(titles[id], _PATHWAYS / (_BOLD if id in main else 1), 10.5) for id in pathways]
    left = [height + 2 * _SPACE for _, _, height in flows]
    right = [12.0 * len(lines) + 2 for lines in labels]
    span = max(sum(side) + _SPACE * (len(side) - 1) for side in (left, right))
    card.height = card.top + span + PAD

    edge, ends = PAD + _HITS, {}
    for id, lines, y in zip(pathways, labels, _spread(right, span), strict=True):
        ends[id] = {"x": edge + _GUTTER, "y": card.top + y}
        card.pathways.append(
            ends[id]
            | {"id": id, "lines": lines, "main": id in main, "maps": folded if id == more else [id]}
        )
    for key, (pills, width, height), y in zip(order, flows, _spread(left, span), strict=True):
        members, x, middle = blocks[key], edge - width - _SPACE, card.top + y
        card.hits += [moved(pill, x, middle - height / 2) for pill in pills]
        if len(members) > 1:
            corner = {"x": x - _SPACE, "y": middle - height / 2 - _SPACE}
            card.blocks.append(corner | {"w": width + 2 * _SPACE, "h": height + 2 * _SPACE})
        start = edge if len(members) > 1 else edge - _SPACE
        [(way, count)] = Counter(hit.direction for hit in members).most_common(1)
        card.links += [
            {
                "x": start,
                "y": middle,
                "path": _curve(ends[id]["x"] - start, ends[id]["y"] - middle),
                "pathway": id,
                "hits": [hit.id for hit in members],
                "way": way if count >= 0.8 * len(members) else "mixed",
                "main": id in main,
            }
            for id in key
        ]
    return card


def moved(shape: Shape, x: float, y: float) -> Shape:
    return shape | {"x": round(shape["x"] + x, 1), "y": round(shape["y"] + y, 1)}


def stack(cards: Sequence[Card], columns: int) -> list[tuple[float, float]]:
    """Each card's corner: at the foot of the shortest column, or below all if it is wide."""
    feet, corners = [0.0] * columns, []
    for card in cards:
        if card.width > WIDTH:
            feet = [max(feet)] * columns
        column = feet.index(min(feet))
        corners.append((float(column * (WIDTH + GAP)), feet[column]))
        for each in range(columns) if card.width > WIDTH else [column]:
            feet[each] += card.height + GAP
    return corners


def _flow(hits: Sequence[Hit], room: float) -> tuple[list[Shape], float, float]:
    """Pills set like words in a paragraph, and the width and height that they take."""
    pills: list[Shape] = []
    x = y = bottom = 0.0
    for hit in hits:
        lines = wrap(hit.label, room - 9, 10.5)
        width = round(max(text_width(line, 10.5) for line in lines) + 8)
        if x and x + width > room:
            x, y = 0, bottom + _SPACE
        pill = {"x": x, "y": y, "w": width, "h": LINE * len(lines) + 3}
        pills.append(pill | {"id": hit.id, "lines": lines})
        x, bottom = x + width + _SPACE, max(bottom, y + pill["h"])
    return pills, max(pill["x"] + pill["w"] for pill in pills), bottom


def _by_weight(hits: Sequence[Hit], main: Collection[str]) -> list[str]:
    """A hub such as pyruvate is on dozens of maps, so it says little about any one of them."""
    weights: dict[str, float] = {}
    for hit in hits:
        for id in hit.pathways:
            weights[id] = weights.get(id, 0) + 1 / len(hit.pathways)
    return sorted(weights, key=lambda id: (id not in main, -weights[id]))


def _untangled(
    blocks: list[tuple[str, ...]], pathways: list[str], last: str
) -> tuple[list[tuple[str, ...]], list[str]]:
    """Order each side by the mean place of its neighbours, which removes most crossings."""
    pathways = [*pathways, last] if last else pathways
    for _ in range(6):
        place = {id: index for index, id in enumerate(pathways)}
        means = {key: fmean(place[id] for id in key) if key else len(place) for key in blocks}
        blocks = sorted(blocks, key=means.__getitem__)
        around: dict[str, list[int]] = {id: [] for id in pathways}
        for index, key in enumerate(blocks):
            for id in key:
                around[id].append(index)
        ranks = {id: (id == last, fmean(places)) for id, places in around.items()}
        pathways.sort(key=ranks.__getitem__)
    return blocks, pathways


def _spread(heights: Sequence[float], span: float) -> list[float]:
    """The centres of boxes that share `span` evenly."""
    spare = (span - sum(heights) - _SPACE * (len(heights) - 1)) / len(heights)
    centres, y = [], spare / 2
    for height in heights:
        centres.append(y + height / 2)
        y += height + _SPACE + spare
    return centres


def _curve(dx: float, dy: float) -> str:
    return f"M0,0C{dx / 2:.1f},0 {dx / 2:.1f},{dy:.1f} {dx:.1f},{dy:.1f}"

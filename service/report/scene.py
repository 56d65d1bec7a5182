"""Boxes, lines and words at fixed places, and the one Vega specification that draws them.

A scene knows nothing of a run: a box or a line names a gene or a compound, and Vega looks up its
colour. So a network's maps are laid out once, and serve every run.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from eigenpath.report import charts
from eigenpath.report.effects import Effects
from eigenpath.report.figure import VEGA, Figure, Spec
from eigenpath.report.labels import Point, Rectangle
from eigenpath.report.text import text_width, wrap

FONT_SIZE = 11
_LEADING = 1.15
_BOLD = 1.08
_UNCHANGED = "#dfe3e8"
_LEAST_WIDTH = 380


@dataclass
class Scene:
    width: float = 0
    height: float = 0
    boxes: list[Spec] = field(default_factory=list)
    words: list[Spec] = field(default_factory=list)
    panels: list[Spec] = field(default_factory=list)
    enzyme_lines: list[Spec] = field(default_factory=list)
    """Lines that stand for a gene, as on overview maps."""
    _paths: dict[tuple[str, float, bool], list[str]] = field(default_factory=dict)

    def box(self, id: str, kind: str, area: Rectangle, lines: Sequence[str], **more: Any) -> None:
        """A "gene" or a "compound", to be coloured by its value. `size` is that of its font."""
        shape = {"id": id, "kind": kind, **_place(area), "lines": list(lines), "size": FONT_SIZE}
        self.boxes.append(shape | more)

    def text(
        self, point: Point, lines: Sequence[str], colour: str = charts.INK, **more: Any
    ) -> None:
        """Lines that are centred on the point, unless `align` says otherwise."""
        place = {"x": round(point[0], 1), "y": round(point[1], 1)}
        self.words.append(
            place | {"lines": list(lines), "colour": colour, "size": FONT_SIZE} | more
        )

    def panel(self, area: Rectangle, fill: str = "white", stroke: str = charts.GREY) -> None:
        self.panels.append(_place(area) | {"fill": fill, "stroke": stroke})

    def line(self, path: str, colour: str, width: float = 1.2, *, dashed: bool = False) -> None:
        """An SVG path. All those of one style become one mark, which draws far quicker."""
        self._paths.setdefault((colour, width, dashed), []).append(path)

    def arrowhead(self, start: Point, tip: Point, colour: str, length: float = 7) -> None:
        distance = math.dist(start, tip) or 1
        x, y = ((tip[k] - start[k]) / distance * length for k in (0, 1))
        corners = [(tip[0] - x + side * y, tip[1] - y - side * x) for side in (0.42, -0.42)]
        self.line(path_through([tip, *corners]) + "Z", colour, width=0)

    def geometry(self, title: str, caption: str = "") -> Spec:
        """The half of a specification that depends on the scene. `painting` is the other."""
        paths = [
            {"path": "".join(parts), "colour": colour, "width": width, "dashed": dashed}
            for (colour, width, dashed), parts in self._paths.items()
        ]
        tables = {"boxes": self.boxes, "words": self.words, "panels": self.panels}
        tables |= {"paths": paths, "enzyme_lines": self.enzyme_lines}
        measure = min(max(self.width, _LEAST_WIDTH), 900)
        return {
            "description": title,
            "title": {"text": title, "subtitle": wrap(caption, measure, 12) if caption else []},
            "width": math.ceil(self.width),
            "height": math.ceil(self.height),
            "data": [{"name": name, "values": values} for name, values in tables.items()],
        }

    def figure(self, effects: Effects, title: str, caption: str = "", *, grey: bool) -> Figure:
        ids = [each["id"] for each in self.boxes + self.enzyme_lines]
        colours, geometry = painting(effects, ids, grey=grey), self.geometry(title, caption)
        return Figure(colours | geometry | {"data": geometry["data"] + colours["data"]})


def size_of(lines: Sequence[str], size: float = FONT_SIZE, *, bold: bool = False) -> Point:
    width = max(text_width(line, size) for line in lines)
    return (width * _BOLD if bold else width), _LEADING * size * len(lines)


def path_through(points: Iterable[Point], command: str = "L") -> str:
    """An SVG path of straight lines or, with "C" or "Q", of Bézier curves."""
    first, *others = [f"{x:.1f},{y:.1f}" for x, y in points]
    return f"M{first}{command}{' '.join(others)}".replace(".0", "")


def flow(sizes: Sequence[Point], room: float, gap: float = 2) -> tuple[list[Rectangle], Point]:
    """Boxes set like words in a paragraph, from the origin, and the size that they take."""
    areas: list[Rectangle] = []
    x = y = right = bottom = 0.0
    for width, height in sizes:
        if x and x + width > room:
            x, y = 0, bottom + gap
        areas.append(Rectangle(x + width / 2, y + height / 2, width, height))
        right, bottom = max(right, x + width), max(bottom, y + height)
        x += width + gap
    return areas, (right, bottom)


def moved(area: Rectangle, x: float, y: float) -> Rectangle:
    return Rectangle(area.x + x, area.y + y, area.width, area.height)


def painting(effects: Effects, ids: Iterable[str], *, grey: bool) -> Spec:
    """The half of a specification that depends on the run.

    With `grey`, what is not called changed is grey. Otherwise everything that was measured has
    its colour, and what is called has a dark outline.
    """
    columns = effects.columns(ids)
    lookup = {"type": "lookup", "from": "measured", "key": "id", "fields": ["id"], "as": ["row"]}
    shades = {"domain": [-1, -0.5, 0, 0.5, 1], "range": charts.RAMP, "clamp": True}
    keys = {"not called changed": (_UNCHANGED, _UNCHANGED)}
    if not grey:
        keys = {"called changed": ("white", charts.INK)}
    keys["not measured"] = ("white", charts.GREY)
    fills, strokes = zip(*keys.values(), strict=True)
    return {
        "$schema": VEGA,
        "config": charts.CONFIG | {"legend": charts.CONFIG["legend"] | _STACKED},
        "padding": 12,
        "data": [
            {
                "name": "measured",
                "values": [columns],
                "transform": [{"type": "flatten", "fields": list(columns)}],
            },
            {"name": "painted", "source": "boxes", "transform": [lookup]},
            {"name": "painted_lines", "source": "enzyme_lines", "transform": [lookup]},
        ],
        "scales": [
            {"name": "shade", "type": "linear", **shades},
            {"name": "key_fill", "type": "ordinal", "domain": list(keys), "range": fills},
            {"name": "key_stroke", "type": "ordinal", "domain": list(keys), "range": strokes},
        ],
        "legends": [_shade_legend(effects), _KEY],
        "marks": _marks(effects, grey=grey),
    }


_STACKED = {"layout": {"direction": "vertical", "margin": 6, "offset": 14}}
_KEY = {
    "fill": "key_fill",
    "stroke": "key_stroke",
    "orient": "bottom",
    "direction": "horizontal",
    "symbolType": "square",
    "symbolSize": 130,
    "symbolStrokeWidth": 1.2,
    "encode": {
        "symbols": {"update": {"strokeDash": {"signal": "datum.index == 1 ? [2, 2] : []"}}},
    },
}


def _shade_legend(effects: Effects) -> Spec:
    low, high = (effects.text(sign * effects.limit) for sign in (-1, 1))
    middle = "±1" if effects.is_fold_change else "0"
    label = f"datum.value < 0 ? '≤ {low}' : datum.value > 0 ? '≥ {high}' : '{middle}'"
    comparison = wrap(effects.result.record.comparison, _LEAST_WIDTH)
    return {
        "fill": "shade",
        "title": [f"{effects.legend_title}.", *comparison],
        "titleFontSize": 11,
        "orient": "bottom",
        "direction": "horizontal",
        "gradientLength": 220,
        "gradientThickness": 9,
        "values": [-1, 0, 1],
        "encode": {"labels": {"update": {"text": {"signal": label}}}},
    }


def _marks(effects: Effects, *, grey: bool) -> list[Spec]:
    area = {"xc": "datum.x", "yc": "datum.y", "width": "datum.w", "height": "datum.h"}
    text = {
        "x": "datum.x",
        "y": "datum.y",
        "dy": f"datum.size * (0.35 - {_LEADING / 2} * (length(datum.lines) - 1))",
        "angle": "datum.upright ? -90 : 0",
        "text": "datum.lines",
        "fontSize": "datum.size",
        "lineHeight": f"{_LEADING} * datum.size",
        "align": "datum.align || 'center'",
        "fontWeight": "datum.bold ? 'bold' : 'normal'",
    }
    coloured = "(datum.row && datum.row.called)" if grey else "datum.row"
    shade = "scale('shade', datum.row.shade)"
    outline = "'rgba(0,0,0,0.2)'"
    if not grey:
        outline = f"datum.row.called ? '{charts.INK}' : '{charts.GREY}'"
    effect = charts.effect_expression("datum.row.effect", as_fold_change=effects.is_fold_change)
    tooltip = (
        f"datum.row ? {{title: datum.row.name, '{effects.legend_title}': {effect},"
        f" '{effects.q_column or 'q'}': {charts.probability_expression('datum.row.q')}}}"
        " : {title: datum.name || join(datum.lines, ' '), value: 'not measured'}"
    )
    is_gene = "datum.kind == 'gene'"
    return [
        _mark(
            "path",
            "paths",
            path="datum.path",
            stroke="datum.width ? datum.colour : null",
            fill="datum.width ? null : datum.colour",
            strokeWidth="datum.width",
            strokeDash="datum.dashed ? [4, 3] : []",
        ),
        _mark(
            "path",
            "painted_lines",
            path="datum.path",
            stroke=f"datum.row ? {shade} : 'transparent'",
            strokeWidth="datum.row && datum.row.called ? 7 : 2.5",
            strokeDash="[datum.length, 1e4]",
            strokeDashOffset="-datum.start",
            tooltip=tooltip,
        ),
        _mark("rect", "panels", **area, fill="datum.fill", stroke="datum.stroke", cornerRadius="6"),
        _mark(
            "rect",
            "painted",
            **area,
            cornerRadius=f"{is_gene} ? 2 : min(datum.h / 2, 11)",
            fill=f"{coloured} ? {shade} : datum.row ? '{_UNCHANGED}' : 'white'",
            stroke=f"{coloured} ? ({outline}) : datum.row ? '{_UNCHANGED}' : '{charts.GREY}'",
            strokeDash=f"!datum.row && {is_gene} ? [2, 2] : []",
            strokeWidth="datum.kind == 'stripe' ? 0 : 1",
            tooltip=tooltip,
        ),
        _mark(
            "text",
            "painted",
            **text,
            fill=f"{coloured} ? (abs(datum.row.shade) > 0.66 ? 'white' : 'black')"
            f" : {is_gene} || datum.faint ? '{charts.MUTED}' : '{charts.INK}'",
        ),
        _mark("text", "words", **text, fill="datum.colour"),
    ]


def _mark(kind: str, table: str, **expressions: str) -> Spec:
    return {
        "type": kind,
        "name": f"{table}_{kind}",
        "from": {"data": table},
        "interactive": "tooltip" in expressions,
        "encode": {"update": {name: {"signal": each} for name, each in expressions.items()}},
    }


def _place(area: Rectangle) -> Spec:
    x, y, width, height = area
    return {"x": round(x, 1), "y": round(y, 1), "w": round(width, 1), "h": round(height, 1)}

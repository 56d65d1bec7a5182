"""The look, and the parts, that the Vega-Lite charts share.

Users' names travel only as data and as parameters' values, never in a field name or an
expression. Scales are keyed on positions, and look their labels up.
"""

import json
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import pandas as pd

from eigenpath.report.figure import VEGA_LITE, Figure, Spec
from eigenpath.report.text import wrap

UP, DOWN, MIXED = "#b2182b", "#2166ac", "#7a5c9e"
INK, MUTED, GREY, FAINT = "#1c2430", "#5b6675", "#b4bcc7", "#e6e9ee"
# Okabe and Ito's colours, which stay apart for colour-blind readers.
GROUP_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#333333"]
RAMP = [DOWN, "#8ec1de", "#f7f7f7", "#f4a582", UP]
FONT = "Arial, 'Liberation Sans', Helvetica, sans-serif"
LINE = 13

_TEXT = {"labelColor": INK, "titleColor": MUTED, "titleFontWeight": "normal"}
_GUIDE = _TEXT | {"labelFontSize": 11, "titleFontSize": 12, "labelLimit": 0, "titleLimit": 0}
CONFIG: Spec = {
    "font": FONT,
    "background": "white",
    "aria": False,
    "axis": _GUIDE | {"gridColor": FAINT, "domainColor": GREY, "tickColor": GREY},
    "legend": _GUIDE,
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 14,
        "offset": 12,
        "subtitleColor": MUTED,
        "subtitleFontSize": 12,
        "subtitlePadding": 5,
    },
}


def chart(
    title: str, subtitle: str, spec: Spec, *, measure: int = 640, **labels: Iterable[object]
) -> Figure:
    """Each keyword is a list of labels, for `labelled` to use."""
    return Figure(
        {
            "$schema": VEGA_LITE,
            "description": title,
            "title": {"text": title, "subtitle": wrap(subtitle, measure, 12)},
            "padding": 12,
            "config": CONFIG | {"view": {"stroke": None}},
            "params": [{"name": name, "value": list(each)} for name, each in labels.items()],
            **spec,
        }
    )


def data(table: pd.DataFrame) -> Spec:
    return {"values": json.loads(table.to_json(orient="records"))}


def quantity(field: str, title: str | None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def labelled(labels: str, **more: Any) -> Spec:
    """An axis or a legend whose values are positions in the list called `labels`."""
    return {"title": None, "labelExpr": f"{labels}[datum.value]", **more}


def rows(labels: str = "names") -> Spec:
    """A row for each value of the field `row`, with its wrapped label centred on it."""
    middle = {"expr": f"{-LINE / 2} * (length({labels}[datum.value]) - 1)"}
    axis = labelled(labels, ticks=False, domain=False, labelPadding=8, labelLineHeight=LINE)
    return {"field": "row", "type": "ordinal", "axis": axis | {"labelOffset": middle}}


def row_height(labels: Iterable[list[str]]) -> Spec:
    """Room for the tallest two neighbours."""
    lines = max(above + below for above, below in pairwise([1, *map(len, labels), 1]))
    return {"step": LINE * lines / 2 + 7}


def colours(field: str, palette: dict[Any, str], **more: Any) -> Spec:
    scale = {"domain": list(palette), "range": list(palette.values())}
    return {"field": field, "type": "nominal", "title": None, "scale": scale, **more}


def group_colours(count: int, legend: Spec) -> Spec:
    """For the field `code`, which numbers the groups of samples."""
    palette = {"range": GROUP_COLOURS} if count <= len(GROUP_COLOURS) else {"scheme": "tableau20"}
    return {"field": "code", "type": "nominal", "scale": palette, "legend": legend}


def tooltip(*fields: str) -> list[Spec]:
    return [{"field": field, "type": "nominal"} for field in fields]


def guide_line(channel: str, value: float, *, dotted: bool = False) -> Spec:
    mark = {"type": "rule", "color": MUTED, "strokeDash": [2, 3] if dotted else []}
    return {"data": {"values": [{}]}, "mark": mark, "encoding": {channel: {"datum": value}}}


def columns(table: dict[str, list[Any]]) -> Spec:
    """A long table by its columns, which is far smaller and quicker to write than by its rows."""
    return {"data": {"values": [table]}, "transform": [{"flatten": list(table)}]}


def effect_expression(field: str, *, as_fold_change: bool) -> str:
    """An effect as text, in Vega's language."""
    value = f"({field} < 0 ? -1 : 1) * pow(2, abs({field}))" if as_fold_change else field
    return f"isValid({field}) ? format({value}, '+.3~r') : '–'"


def probability_expression(field: str) -> str:
    return f"isValid({field}) ? format({field}, {field} < 0.001 ? '.1e' : '.2~r') : '–'"

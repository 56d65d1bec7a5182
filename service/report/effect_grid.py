"""Signed effects as a heatmap with a column for each run, in which a gap never looks like 0."""

from collections.abc import Sequence

import numpy as np

from eigenpath.report import charts
from eigenpath.report.charts import chart
from eigenpath.report.figure import Figure, Spec
from eigenpath.report.text import one_line
from eigenpath.stats.arrays import Floats

_WIDEST = 1000
_LONGEST_LABEL = 90


def effect_grid(
    title: str,
    note: str,
    names: Sequence[str],
    runs: Sequence[str],
    effects: Floats,
    rows_per_panel: int | None = None,
) -> Figure:
    """`effects` is names by runs, with NaN for what was not measured."""
    step = min(max(_WIDEST // len(runs), 9), 24)
    sizes = np.abs(effects[~np.isnan(effects)])
    # A few huge changes would leave all the others white.
    top = float(f"{np.quantile(sizes, 0.97):.1g}") if sizes.size else 0
    domain = (np.linspace(-1, 1, len(charts.RAMP)) * (top or 1)).tolist()
    scale = {"domain": domain, "range": charts.RAMP, "clamp": True}
    values = np.where(np.isnan(effects), np.array(None), effects.round(2)).tolist()
    rows = [{"row": row, "effect": each} for row, each in enumerate(values)]
    per_panel = rows_per_panel or len(rows)
    panels = [
        _panel(rows[at : at + per_panel], step, scale) for at in range(0, len(rows), per_panel)
    ]
    if np.isnan(effects).any():
        note += " A grey cell with a cross was not measured."
    grid = {"hconcat": panels, "spacing": 28}
    return chart(title, note, grid, names=map(_label, names), runs=map(_label, runs))


def _label(text: str) -> str:
    """Both ends of a long name are kept, since names tend to differ at one of them."""
    text, half = one_line(text), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[:half]}…{text[-half:]}"


def _panel(rows: list[Spec], step: int, scale: Spec) -> Spec:
    plain = {"ticks": False, "domain": False, "labelPadding": 4, "labelFontSize": min(step, 11)}
    upright = {"orient": "top", "labelAngle": -90, "labelAlign": "left", "labelBaseline": "middle"}
    legend = {"orient": "top", "gradientLength": 140, "gradientThickness": 9}
    height = min(step + 3, 16)
    gaps = [{"filter": "!isValid(datum.effect)"}]
    return {
        "width": {"step": step},
        "height": {"step": height},
        "data": {"values": rows},
        "transform": [
            {"calculate": "sequence(length(datum.effect))", "as": "column"},
            {"flatten": ["effect", "column"]},
            {"calculate": "names[datum.row]", "as": "title"},
            {"calculate": "runs[datum.column]", "as": "run"},
            {"calculate": "datum.column", "as": "id"},
            {"calculate": "isValid(datum.effect) ? datum.effect : 'not measured'", "as": "change"},
        ],
        "encoding": {
            "x": {
                "field": "column",
                "type": "ordinal",
                "axis": charts.labelled("runs", **plain, **upright),
            },
            "y": {"field": "row", "type": "ordinal", "axis": charts.labelled("names", **plain)},
            "tooltip": charts.tooltip("title", "run", "change"),
        },
        "layer": [
            {
                "mark": "rect",
                "encoding": {
                    "color": charts.quantity(
                        "effect", "Down or up, in log2", scale=scale, legend=legend
                    )
                },
            },
            {"transform": gaps, "mark": {"type": "rect", "color": charts.GREY}},
            {"transform": gaps, "mark": {"type": "text", "text": "×", "color": "white"}},
        ],
    }

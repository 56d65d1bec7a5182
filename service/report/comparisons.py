"""Runs side by side."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eigenpath.report import charts
from eigenpath.report.charts import chart, colours, data, quantity, tooltip
from eigenpath.report.figure import Figure, Spec
from eigenpath.report.text import hit_noun, wrap

if TYPE_CHECKING:
    from eigenpath.analysis.compare import Comparison

_MOST_PAIRS = 45
_CELL: Spec = {"type": "rect", "stroke": "white", "strokeWidth": 2}
_PARTS = {"only_first": "#e69f00", "shared": charts.MUTED, "only_second": "#56b4e9"}


def comparison_figures(comparison: "Comparison") -> dict[str, Figure]:
    noun = hit_noun(comparison.runs[0].record.kind)
    runs: list[str] = comparison.drivers.columns.drop(["name", "runs", "flips"]).tolist()
    figures = {"overlaps": _overlaps(comparison, noun)}
    if len(comparison.drivers):
        palette = {"up": charts.UP, "down": charts.DOWN, "not called": charts.FAINT}
        drivers = comparison.drivers.replace(dict.fromkeys(runs, ""), "not called")
        called = drivers[runs].ne("not called")
        keys = pd.concat([drivers[["runs"]], called, drivers[runs]], axis=1, ignore_index=True)
        drivers = drivers.loc[
            keys.sort_values(list(keys.columns), ascending=False, kind="stable").index
        ]
        cells: list[Spec] = [{"mark": _CELL, "encoding": {"color": colours("value", palette)}}]
        figures["drivers"] = _grid(f"{noun.capitalize()} in each run", drivers, runs, cells, 6, 170)
    if len(comparison.pathways):
        pathways = comparison.pathways
        pathways = pathways.iloc[np.lexsort((-pathways[runs].sum(axis=1), -pathways["runs"]))]
        shade = quantity("value", None, legend=None, scale={"range": ["#f6f4fa", "#a893cc"]})
        counts: Spec = {"transform": [{"filter": "datum.value > 0"}], "mark": "text"}
        cells = [
            {"mark": _CELL, "encoding": {"color": shade}},
            counts | {"encoding": {"text": {"field": "value"}}},
        ]
        figures["pathways"] = _grid(
            f"{noun.capitalize()} per pathway", pathways, runs, cells, 3, 400
        )
    return figures


def _overlaps(comparison: "Comparison", noun: str) -> Figure:
    pairs = comparison.overlaps.head(_MOST_PAIRS)
    names = [wrap(f"{a} vs {b}", 300) for a, b in zip(pairs["first"], pairs["second"], strict=True)]
    palette = {part.replace("_", " in the "): colour for part, colour in _PARTS.items()}

    def panel(what: str, title: str, y: Spec) -> Spec:
        counts = pairs[[f"{what}_{part}" for part in _PARTS]].to_numpy()
        ends = counts.cumsum(axis=1)
        bars = pd.DataFrame(
            {
                "row": np.repeat(range(len(pairs)), len(_PARTS)),
                "part": list(palette) * len(pairs),
                "count": counts.ravel(),
                "start": (ends - counts).ravel(),
                "middle": (ends - counts / 2).ravel(),
                "end": ends.ravel(),
            }
        )
        axis = {"tickMinStep": 1, "tickCount": 6}
        bar = {"x": quantity("start", title, axis=axis), "x2": {"field": "end"}}
        bar |= {"color": colours("part", palette), "y": y}
        ink = {"condition": {"test": "datum.part == 'shared'", "value": "white"}, "value": "black"}
        label = {"x": quantity("middle", title), "y": y, "text": {"field": "count"}, "color": ink}
        return {
            "width": 340,
            "height": {"step": charts.row_height(names)["step"] + 10},
            "data": data(bars),
            "layer": [
                {"mark": {"type": "bar", "height": 20}, "encoding": bar},
                {
                    "transform": [{"filter": f"datum.count > {ends.max() / 25}"}],
                    "mark": "text",
                    "encoding": label,
                },
            ],
        }

    panels = [panel("drivers", noun.capitalize(), charts.rows())]
    if len(comparison.pathways):
        panels.append(panel("pathways", "Pathways that hold any", charts.rows() | {"axis": None}))
    note = f"{len(pairs)} of {len(comparison.overlaps):,} pairs of runs."
    if len(pairs) == len(comparison.overlaps):
        note = "For each pair of runs." if len(comparison.drivers) else f"No run has any {noun}."
    return chart("Shared and distinct", note, {"hconcat": panels}, names=names)


def _grid(
    title: str, table: pd.DataFrame, runs: list[str], layers: list[Spec], columns: int, room: int
) -> Figure:
    """A row for each entry and a column for each run, set in up to `columns` panels."""
    per_panel = 40
    shown = table.head(per_panel * columns)
    repeated = shown["name"].duplicated(keep=False)
    labels = shown["name"].mask(repeated, shown["name"] + " (" + shown.index.astype(str) + ")")
    names = [wrap(label, room) for label in labels]
    cells = pd.DataFrame(
        [
            {"row": row, "run": run, "name": label, "value": value}
            for row, (label, values) in enumerate(zip(labels, shown[runs].to_numpy(), strict=True))
            for run, value in enumerate(values)
        ]
    )
    axis = charts.labelled("runs", orient="top", ticks=False, domain=False, labelPadding=6)
    axis |= {"labelAngle": -90, "labelAlign": "left", "labelBaseline": "middle"}
    encoding = {
        "x": {"field": "run", "type": "ordinal", "axis": axis},
        "y": charts.rows(),
        "tooltip": tooltip("name", "value"),
    }
    panels = [
        {"width": {"step": 26}, "height": charts.row_height(names), "data": data(part)}
        | {"encoding": encoding, "layer": layers}
        for _, part in cells.groupby(cells["row"] // per_panel)
    ]
    note = "Those in the most runs come first."
    if len(shown) < len(table):
        note += f" {len(shown)} of {len(table):,} are drawn."
    headings = [wrap(run, 260) for run in runs]
    return chart(title, note, {"hconcat": panels, "spacing": 28}, names=names, runs=headings)

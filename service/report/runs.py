"""The figures of one run."""

import pandas as pd

from eigenpath.report import charts, metabolites
from eigenpath.report.charts import chart, colours, data, guide_line, quantity, tooltip
from eigenpath.report.figure import Figure
from eigenpath.report.pathways import pathways_figure
from eigenpath.report.samples import scores_figure, variance_figure
from eigenpath.report.text import hit_noun, wrap
from eigenpath.results.run import MetaboliteRun, Run

_MOST_REGIONS = 40


def run_figures(run: Run) -> dict[str, Figure]:
    """A figure that would have nothing to show is left out."""
    figures: dict[str, Figure] = {}
    if not run.components.empty:
        figures |= {"scores": scores_figure(run), "variance": variance_figure(run)}
    if not run.regions.empty:
        figures["regions"] = _regions_figure(run)
    if not run.hits.empty:
        figures["pathways"] = pathways_figure(run)
    if isinstance(run, MetaboliteRun):
        figures["loadings"] = metabolites.loadings_figure(run)
        figures["enrichment"] = metabolites.dots_figure(run)
        figures["running_sums"] = metabolites.running_sums_figure(run)
    return figures


def _regions_figure(run: Run) -> Figure:
    regions, noun = run.regions.head(_MOST_REGIONS), hit_noun(run.record.kind)
    names = [wrap(f"{name} ({id})", 600) for id, name in regions["name"].items()]
    table = regions[["name", "up", "down"]].assign(row=range(len(regions)))
    bars = pd.concat(
        table.assign(way=way, length=sign * table[way]) for way, sign in (("up", 1), ("down", -1))
    )
    axis = {"labelExpr": "abs(datum.value)", "tickMinStep": 1, "tickCount": 8}
    layer = {
        "data": data(bars),
        "mark": {"type": "bar", "height": 12},
        "encoding": {
            "x": quantity("length", noun.capitalize(), axis=axis),
            "y": charts.rows(),
            "color": colours("way", {"up": charts.UP, "down": charts.DOWN}),
            "tooltip": tooltip("name", "up", "down"),
        },
    }
    spec = {"width": 370, "height": charts.row_height(names), "layer": [layer, guide_line("x", 0)]}
    note = "The strongest comes first."
    if len(regions) < len(run.regions):
        note = f"The strongest {len(regions)} of {len(run.regions):,} regions."
    return chart(f"{noun.capitalize()} by region", note, spec, names=names)

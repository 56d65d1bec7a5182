"""The samples' principal components."""

import pandas as pd

from eigenpath.report import charts
from eigenpath.report.charts import chart, data, quantity, tooltip
from eigenpath.report.figure import Figure, Spec
from eigenpath.report.text import wrap
from eigenpath.results.run import Run

_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down"]


def scores_figure(run: Run) -> Figure:
    """The tested component, or the first, against the largest other one."""
    across = f"PC{run.record.component or 1}"
    upward = next((name for name in run.components.index if name != across), None)
    scores = run.scores
    about = [column for column in ("group", "phenotype", "block") if column in scores]
    points = scores[about].assign(
        sample=scores.index, x=scores[across], y=scores[upward] if upward else 0.0
    )

    def axis(field: str, name: str | None) -> Spec:
        title = name and f"{name} ({run.components['explained'][name]:.0%} of the variance)"
        return quantity(field, title, scale={"padding": 16}, axis={"tickCount": 6})

    encoding: Spec = {"x": axis("x", across), "y": axis("y", upward)}
    groups = []
    if "group" in about:
        points["code"], found = pd.factorize(points["group"], sort=True)
        groups = [wrap(group, 130) for group in found]
        key = {
            "field": "code",
            "type": "nominal",
            "legend": charts.labelled("groups", symbolLimit=0),
        }
        encoding["color"] = key | {"scale": {"range": charts.GROUP_COLOURS}}
        encoding["shape"] = key | {"scale": {"range": _SHAPES}}
    elif "phenotype" in about:
        encoding["color"] = quantity("phenotype", "Phenotype", scale={"scheme": "viridis"})
    size = 110 if len(points) < 60 else 40
    spec = {
        "width": 400,
        "height": 290,
        "data": data(points),
        "mark": {"type": "point", "filled": True, "size": size, "opacity": 0.8},
        "encoding": encoding | {"tooltip": tooltip("sample", *about)},
    }
    what = f"{len(points):,} samples, on {len(run.features):,} {run.record.kind}."
    return chart("Scores of the samples", what, spec, groups=groups)


def variance_figure(run: Run) -> Figure:
    shown = run.components[run.components.index.isin(run.scores.columns)]
    tested = f"PC{run.record.component}"
    bars = pd.DataFrame({"component": shown.index, "share": shown["explained"]})
    bars["colour"] = [charts.INK if name == tested else charts.GREY for name in shown.index]
    bars["variance"] = bars["share"].map("{:.1%}".format)
    axis = {"labelAngle": 0, "labelOverlap": True, "labelFontSize": 10}
    spec = {
        "width": 330,
        "height": 290,
        "data": data(bars),
        "mark": "bar",
        "encoding": {
            "x": {"field": "component", "sort": None, "title": "Component", "axis": axis},
            "y": quantity("share", "Share of the variance", axis={"format": "%", "tickCount": 5}),
            "color": {"field": "colour", "scale": None},
            "tooltip": tooltip("component", "variance"),
        },
    }
    note = (
        f"The loadings are those of {tested}."
        if run.record.component
        else f"{len(shown)} of {len(run.components):,} components."
    )
    return chart("Variance by component", note, spec)

"""Every gene or metabolite: how far it moved, against how sure that is."""

import numpy as np

from eigenpath.report import charts
from eigenpath.report.charts import chart, colours
from eigenpath.report.effects import Effects
from eigenpath.report.figure import Figure
from eigenpath.report.scatter import Scatter
from eigenpath.stats.arrays import Floats

_NAMED_IN_REGIONS, _NAMED_OTHERS = 22, 8
_PIXELS = 4
_PALETTE = {
    "up, in a region": charts.UP,
    "down, in a region": charts.DOWN,
    "up": "#eeb19c",
    "down": "#a3c9e2",
    "not called": "#cfd5dc",
}


def volcano_figure(effects: Effects) -> Figure | None:
    """With no p-values, the effects are plotted by their rank."""
    features = effects.result.features
    certainty = _certainty(effects)
    rows = np.flatnonzero(np.isfinite(effects.values if certainty is None else certainty))
    rows = rows[np.isfinite(effects.values[rows])]
    if not len(rows):
        return None
    x = effects.values[rows]
    if certainty is None:
        title, upward, y = "Ranking", "Rank, from down to up", x.argsort().argsort() + 1.0
        prominence = np.abs(x)
    else:
        title, upward, y = "Volcano plot", "−log10 p", certainty[rows]
        prominence = np.abs(x) * np.sqrt(y)
    plot = Scatter(x, y, 860, 440)

    in_region = effects.in_region[rows]
    calls = np.where(effects.called[rows], np.where(in_region, 0, 2) + (x < 0), 4)
    order = np.argsort(-prominence, kind="stable")
    named = [
        *order[in_region[order]][:_NAMED_IN_REGIONS],
        *order[~in_region[order]][:_NAMED_OTHERS],
    ]
    # Of the thousands of points that would hide each other, one is enough.
    cells = (plot.x // _PIXELS * 1000 + plot.y // _PIXELS) * len(_PALETTE) + calls
    apart = order[np.unique(cells[order], return_index=True)[1]]
    drawn = np.unique(np.concatenate([apart, np.flatnonzero(in_region), named]))
    drawn = drawn[np.argsort(-calls[drawn], kind="stable")]

    points = {
        "feature": features.index.to_numpy()[rows[drawn]].tolist(),
        "name": features["name"].to_numpy()[rows[drawn]].tolist(),
        "x": x[drawn].round(4).tolist(),
        "y": y[drawn].round(2).tolist(),
        "call": calls[drawn].tolist(),
    }
    used = {code: item for code, item in enumerate(_PALETTE.items()) if code in points["call"]}
    legend = charts.labelled("calls", orient="bottom", columns=5)
    layer = charts.columns(points) | {
        "mark": {"type": "circle", "opacity": 0.85, "size": {"expr": "datum.call < 2 ? 38 : 20"}},
        "encoding": {
            "x": plot.axis("x", effects.unit),
            "y": plot.axis("y", upward),
            "color": colours("call", {code: each[1] for code, each in used.items()}, legend=legend),
            "tooltip": [
                {"field": "name", "title": "title"},
                {"field": "x", "title": effects.unit},
                {"field": "y", "title": upward},
            ],
        },
    }
    labels = plot.labels({int(index): effects.names[rows[index]] for index in named})
    note = f"All {len(rows):,} tested rows; points that would hide each other are drawn once."
    spec = plot.size | {"layer": [layer, *labels]}
    return chart(title, f"{effects.result.record.comparison} {note}", spec, calls=_PALETTE)


def _certainty(effects: Effects) -> Floats | None:
    if effects.q_column is None:
        return None
    column = effects.q_column.removesuffix("q") + "p"
    p = effects.result.features[column].to_numpy(float)
    if not (p > 0).any():
        return None
    return np.asarray(-np.log10(np.maximum(p, p[p > 0].min())))

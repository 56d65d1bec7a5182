"""A collection of sets, and the components that it was cut from."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eigenpath.errors import InputError
from eigenpath.loader.network import Network
from eigenpath.report.charts import chart, colours, data, guide_line, quantity
from eigenpath.report.figure import Figure, Spec
from eigenpath.report.network_layout import layout
from eigenpath.report.text import wrap
from eigenpath.sets.laplacian import LaplacianPCA, adjacency, laplacian_pca

if TYPE_CHECKING:
    from eigenpath.sets.diagnostics import SetDiagnostics

_COLOUR = "#4f7cac"
_SIZE = {"width": 480, "height": 260}
_PANEL = 420


def set_figures(
    diagnostics: "SetDiagnostics",
    network: Network,
    components: Sequence[int] = (1, 2, 3),
    *,
    within: Sequence[str] = (),
) -> dict[str, Figure]:
    """The diagnostics' distributions and, if the network has reactions, its `components`."""
    sets, overall = diagnostics.sets, diagnostics.network_distance
    figures = {}
    if len(sets):
        per_member = diagnostics.sets_per_member
        figures = {
            "sizes": _histogram(sets["size"], "Size of the sets", "Members", "Sets"),
            "sets_per_member": _histogram(per_member, "Sets per member", "Sets", "Members"),
            "overlaps": _histogram(sets["overlaps"], "Overlaps", "Other sets overlapped", "Sets"),
        }
    if sets["distance"].notna().any():
        figures["distances"] = _histogram(
            sets["distance"].dropna(), "Distance within sets", "Mean edges apart", "Sets", overall
        )
    detailed = network.chosen(within)
    if detailed.links("genes") or detailed.links("compounds"):
        pca = laplacian_pca(network, within=within)
        figures["variance"] = _variance(pca)
        if components:
            figures["components"] = _locations(pca, detailed, components)
    return figures


def _histogram(
    values: pd.Series, title: str, across: str, upward: str, overall: float | None = None
) -> Figure:
    spread = float(values.max() - values.min())
    step = np.ceil((spread + 1) / 40) if overall is None else max(spread, 1) / 30
    start = values.min() - (0.5 if overall is None else 0)
    counts = ((values - start) // step).value_counts().sort_index()
    left = start + step * counts.index.to_numpy()
    bars = pd.DataFrame({"start": left, "end": left + step, "count": counts.to_numpy()})
    whole = {"tickMinStep": 1, "tickCount": 8}
    encoding = {
        "x": quantity("start", across, axis=whole | {"grid": False}, scale={"nice": False}),
        "x2": {"field": "end"},
        "y": quantity("count", upward, axis=whole),
        "y2": {"datum": 0},
    }
    mark = {"type": "rect", "color": _COLOUR, "stroke": "white", "strokeWidth": 0.5}
    layers: list[Spec] = [{"data": data(bars), "mark": mark, "encoding": encoding}]
    note = f"Mean {values.mean():,.1f}, median {values.median():,.1f}."
    if overall is not None:
        layers.append(guide_line("x", overall, dotted=True))
        note += f" The dotted line is the mean between all members, {overall:.1f}."
    return chart(title, note, _SIZE | {"layer": layers})


def _variance(pca: LaplacianPCA) -> Figure:
    shares = (pca.variances / pca.variances.sum()).to_numpy()
    curve = pd.DataFrame({"component": np.arange(len(shares)) + 1, "share": shares})
    spec = {
        "data": data(curve),
        "mark": {"type": "line", "color": _COLOUR},
        "encoding": {
            "x": quantity("component", "Component", scale={"nice": False}, axis={"tickCount": 8}),
            "y": quantity("share", "Share of the variance", axis={"format": ".2~%"}),
        },
    }
    half = int(np.searchsorted(shares.cumsum(), 0.5)) + 1
    note = f"The first {half:,} of {len(shares):,} components hold half of the variance."
    return chart("Variance of the Laplacian's components", note, _SIZE | spec)


def _locations(pca: LaplacianPCA, network: Network, components: Sequence[int]) -> Figure:
    """Figure 1 of Jacobson and Emerton (2012), with a panel for each component."""
    if strays := [k for k in components if not 1 <= k <= len(pca.variances)]:
        raise InputError(f"--component {strays[0]}: choose from 1 to {len(pca.variances):,}.")
    ids, neighbours = adjacency(network)
    points = layout(neighbours)
    points = (points * _PANEL / points.max()).round(1)
    rows, columns = neighbours.nonzero()
    ends = np.hstack([points[rows], points[columns]])[rows < columns]
    # One path draws far quicker than thousands of rules. A shape's unit is half its size's root.
    path = "".join("M{:g},{:g}L{:g},{:g}".format(*edge) for edge in ends)
    edges = {
        "data": {"values": [{}]},
        "mark": {"type": "point", "shape": path, "size": 4, "x": 0, "y": 0, "opacity": 1}
        | {"stroke": "#c3cad4", "strokeWidth": 0.4},
    }
    beyond = pca.scores_beyond(1)
    palette = {"score > 1": "#d55e00", "score < −1": "#0072b2"}

    def panel(component: int) -> Spec:
        scores = beyond[[component - 1]].tocoo()
        nodes = pd.DataFrame(points[scores.col], columns=["x", "y"]).assign(
            side=np.where(scores.data > 0, *palette), weight=np.abs(scores.data)
        )
        encoding = {axis: quantity(axis, None, scale=None, axis=None) for axis in "xy"}
        encoding["color"] = colours("side", palette, legend={"orient": "bottom"})
        encoding["size"] = quantity("weight", None, legend=None, scale={"range": [12, 110]})
        marks = {"data": data(nodes), "mark": {"type": "circle", "opacity": 0.75}}
        maps = Counter(
            each for id, kind in (ids[k] for k in scores.col) for each in network.nodes[kind][id]
        )
        where = [f"{count:,} on {network.titles[id]}" for id, count in maps.most_common(1)]
        subtitle = wrap(", ".join([f"{len(nodes):,} nodes", *where]), _PANEL, 12)
        return {
            "title": {"text": f"PC{component}", "subtitle": subtitle, "fontSize": 12},
            "width": _PANEL,
            "height": float(points[:, 1].max()),
            "layer": [edges, marks | {"encoding": encoding}],
        }

    note = "Genes, reactions and compounds with a score beyond ±1. A larger dot has a larger score."
    spec = {"concat": [panel(each) for each in components], "columns": 3}
    return chart(
        "Where the components lie on the network",
        note,
        spec,
        measure=_PANEL * min(3, len(components)),
    )

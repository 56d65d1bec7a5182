"""The loadings plot of Yamamoto et al. (2014), and the sets' dot plot and running sums."""

import numpy as np
import pandas as pd

from eigenpath.report import charts
from eigenpath.report.charts import chart, colours, data, guide_line, quantity, tooltip
from eigenpath.report.figure import Figure, Spec
from eigenpath.report.text import number, probability, wrap
from eigenpath.results.result import Result

_MOST_BARS, _MOST_DOTS, _MOST_SUMS = 1500, 20, 6
_DIRECTIONS = {"up": charts.UP, "down": charts.DOWN}


def metabolite_figures(result: Result) -> dict[str, Figure]:
    """A results table has no loadings, and a run may have no set large enough to test."""
    figures = {}
    if "r" in result.features and result.features["r"].notna().any():
        figures["loadings"] = loadings_figure(result)
    if len(result.sets):
        figures |= {"enrichment": dots_figure(result), "running_sums": running_sums_figure(result)}
    return figures


def loadings_figure(result: Result) -> Figure:
    ranked = result.features.sort_values("r", kind="stable")
    ranked = ranked.assign(rank=np.arange(len(ranked)))
    kept = ranked.iloc[np.linspace(0, len(ranked) - 1, min(len(ranked), _MOST_BARS)).astype(int)]
    bars = kept[["name", "r", "rank"]].assign(
        end=kept["rank"].shift(-1, fill_value=len(ranked)),
        call=kept["direction"].where(kept["hit"], "not selected"),
        loading=kept["r"].map(number),
        p=kept["p"].map(probability),
    )
    scale = {"domain": [0, len(ranked)], "nice": False}
    layers: list[Spec] = [
        {
            "data": data(bars),
            "mark": "rect",
            "encoding": {
                "x": quantity("rank", "Metabolites, by loading", scale=scale, axis={"grid": False}),
                "x2": {"field": "end"},
                "y": quantity("r", "Loading (r)", scale={"domain": [-1, 1]}),
                "y2": {"datum": 0},
                "color": colours("call", _DIRECTIONS | {"not selected": charts.GREY}),
                "tooltip": tooltip("name", "loading", "p", "call"),
            },
        }
    ]
    note = "Each metabolite's correlation with the scores."
    passed = ranked["r"][ranked["p"] < 0.05].abs()
    if len(passed):
        layers += [guide_line("y", sign * float(passed.min()), dotted=True) for sign in (1, -1)]
        note += " The dotted lines are at the weakest loading with p < 0.05."
    if len(kept) < len(ranked):
        note += f" {len(kept):,} evenly spaced ranks are drawn."
    spec = {"width": 860, "height": 260, "layer": layers}
    return chart(f"Loadings on sample PC{result.record.component}", note, spec, measure=860)


def dots_figure(result: Result) -> Figure:
    sets = result.sets.head(_MOST_DOTS).sort_values("nes", ascending=False, kind="stable")
    names = [wrap(name, 330) for name in sets["name"]]
    dots = sets[["name", "nes", "detected"]].assign(
        row=range(len(sets)),
        call=sets["direction"].where(sets["leading"], "not leading"),
        NES=sets["nes"].map(number),
        **{column: sets[column].map(probability) for column in ("gsea_q", "up_q", "down_q")},
    )
    palette = _DIRECTIONS | {"mixed": charts.MIXED, "not leading": charts.GREY}
    palette = {call: colour for call, colour in palette.items() if call in set(dots["call"])}
    place = {
        "x": quantity("nes", "Normalised enrichment score (NES)", scale={"padding": 14}),
        "y": charts.rows(),
    }
    stems = {"mark": {"type": "rule", "color": charts.GREY}}
    heads = {
        "mark": {"type": "circle", "opacity": 1},
        "encoding": place
        | {
            "size": quantity(
                "detected",
                "Detected members",
                scale={"range": [40, 280], "zero": False},
                legend={"tickCount": 4, "tickMinStep": 1, "symbolType": "circle"},
            ),
            "color": colours("call", palette),
            "tooltip": tooltip("name", "detected", "NES", "gsea_q", "up_q", "down_q"),
        },
    }
    spec = {
        "width": 480,
        "height": charts.row_height(names),
        "data": data(dots),
        "layer": [stems | {"encoding": place | {"x2": {"datum": 0}}}, guide_line("x", 0), heads],
    }
    note = (
        f"{len(sets)} of {len(result.sets):,} sets, the strongest. The leading ones are coloured."
    )
    return chart("Enrichment of the sets", note, spec, names=names)


def running_sums_figure(result: Result) -> Figure:
    features = result.features
    if "in_sets" in features:
        features = features[features["in_sets"]]
    ranking = features[["name"]].assign(value=features["r" if "r" in features else "t"])
    # Ties stay in the order of their ids, as in the test.
    ranking = ranking.sort_index().sort_values("value", ascending=False, kind="stable")
    sets = result.sets.head(_MOST_SUMS).reset_index(drop=True)
    panels = [_walk(ranking, row) for _, row in sets.iterrows()]
    note = (
        "The strongest sets, in Subramanian's test. The sum climbs at each member (a tick) and "
        "falls between them; its extreme is the enrichment score."
    )
    spec = {"concat": panels, "columns": 3, "spacing": 28, "resolve": {"scale": {"y": "shared"}}}
    names = [wrap(name, 260, 12) for name in sets["name"]]
    return chart("Running sums", note, spec, measure=310 * min(3, len(sets)), names=names)


def _walk(ranking: pd.DataFrame, tested: pd.Series) -> Spec:
    from eigenpath.stats.ranked import running_sum

    inside = ranking.index.isin(tested["members"])
    weights = ranking["value"].abs().clip(lower=1e-30).to_numpy()
    sums = np.append(0, running_sum(weights, inside.astype(float)))
    ranks = np.flatnonzero(inside) + 1
    corners = np.unique([0, *(ranks - 1), *ranks, len(ranking)])
    colour = (charts.UP if tested["es"] > 0 else charts.DOWN) if tested["leading"] else charts.MUTED
    scale = {"domain": [0, len(ranking)], "nice": False}
    x = quantity("rank", "Rank, from up to down", scale=scale, axis={"grid": False, "tickCount": 5})
    ticks = ranking[inside][["name"]].assign(rank=ranks, value=ranking["value"][inside].map(number))
    return {
        "title": {
            "text": {"expr": f"names[{tested.name}]"},
            "subtitle": f"NES {number(tested['nes'])}, q = {probability(tested['gsea_q'])}",
            "fontSize": 12,
            "subtitleFontSize": 11,
            "offset": 6,
            "frame": "group",
        },
        "width": 285,
        "height": 140,
        "layer": [
            {
                "data": data(pd.DataFrame({"rank": corners, "sum": sums[corners]})),
                "mark": {"type": "area", "color": colour, "opacity": 0.12}
                | {"line": {"color": colour, "strokeWidth": 1.6}},
                "encoding": {"x": x, "y": quantity("sum", "Running sum", stack=None)},
            },
            {
                "data": data(ticks),
                "mark": {"type": "tick", "color": charts.INK, "size": 12, "thickness": 1.5},
                "encoding": {"x": x, "y": {"datum": 0}, "tooltip": tooltip("name", "value")},
            },
        ],
    }

"""A run as one web page, and as a notebook's output."""

from typing import Any

import pandas as pd

from eigenpath.report.effects import Effects
from eigenpath.report.methods import methods, rule_sentence
from eigenpath.report.network_data import network_data, page_pathways
from eigenpath.report.page import render, render_page
from eigenpath.report.run_tables import run_tables
from eigenpath.report.runs import MOST_REGIONS, figures_of
from eigenpath.report.scene import painting
from eigenpath.report.text import hit_noun
from eigenpath.results.result import Result

_NOTEBOOK_ROWS = 10
_NOTEBOOK_COLUMNS = ["name", "direction", "region", "log2_fold_change", "score", "phenotype_q", "q"]


def render_report(result: Result) -> str:
    """The whole result as a page that works offline."""
    effects, network = Effects(result), result.network
    regions = result.regions.head(MOST_REGIONS)
    return render_page(
        "report.html",
        ["report.js", "search.js", "maps.js"],
        result=result,
        record=result.record,
        network=network,
        noun=hit_noun(result.record.kind),
        regions=regions.to_dict("index"),
        figures=figures_of(effects),
        tables=run_tables(effects),
        methods=methods(result),
        rule=rule_sentence(result.record),
        network_data=network_data(network) if network else None,
        facts=_facts(effects),
    )


def notebook_html(result: Result) -> str:
    """The answer and the heads of the main tables, with no script."""

    def head(table: pd.DataFrame) -> str:
        columns = [column for column in _NOTEBOOK_COLUMNS if column in table]
        return table[columns].head(_NOTEBOOK_ROWS).to_html(float_format="{:.3g}".format, na_rep="")

    tables = {"Regions": result.regions, hit_noun(result.record.kind).capitalize(): result.hits}
    heads = [(title, len(table), head(table)) for title, table in tables.items() if len(table)]
    return render("notebook.html", result=result, record=result.record, heads=heads)


def _facts(effects: Effects) -> dict[str, Any]:
    """What the page's scripts need beside the tables."""
    result, network = effects.result, effects.result.network
    facts = {
        "effect": effects.column,
        "isFoldChange": effects.is_fold_change,
        "fdr": result.record.cutoffs.fdr,
        "isRanked": result.record.parameters.ranked,
    }
    if network:
        on_page = set(page_pathways(network))
        nodes = [*network.nodes["genes"].items(), *network.nodes["compounds"].items()]
        drawn = [id for id, maps in nodes if not on_page.isdisjoint(maps)]
        drawn += network.same_compound.values()
        facts["painting"] = painting(effects, drawn, grey=False)
        facts["firstMaps"] = [id for ids in result.regions["pathways"] for id in ids]
    return facts

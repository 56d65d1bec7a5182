"""A run's tables, as the cells that the page shows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from eigenpath.report.text import fold_change, number, probability
from eigenpath.results.run import GeneRun, Run

_MOST_NAMES = 60


class Cell(NamedTuple):
    text: str
    key: str = ""
    """The number to sort by, where the text will not do."""
    look: str = ""


@dataclass(frozen=True)
class Table:
    headings: list[tuple[str, bool]]
    """Each with whether its column holds numbers."""
    rows: list[tuple[Cell, ...]]
    total: int
    file: str


def tables(run: Run, most: int) -> dict[str, Table]:
    """The first `most` rows of each. A column that a run lacks, or leaves empty, is left out."""
    if isinstance(run, GeneRun):
        file, features = "genes.tsv", "name id description region direction group log2_fold_change"
        features += " t score q network_q driver_q"
        sets = "name region leading direction size score p q changed_q stands_out_p leading_edge"
    else:
        file, features = "loadings.tsv", "name id region direction log2_fold_change r p q"
        features += " phenotype_p phenotype_q"
        sets = "name region leading direction detected up_hits up_q down_hits down_q nes gsea_q"
        sets += " leading_edge"
    members = run.features.rename(columns={"t": "score"} if run.record.parameters.ranked else {})
    is_hit = members.index.isin(run.hits.index)
    regions = run.regions.rename_axis("region")
    if not isinstance(run, GeneRun):
        regions = regions.rename(columns={"drivers": "metabolites"})
    summary = "region name direction up down sets drivers metabolites"
    return {
        "regions": _table(regions, summary, "regions.tsv", most),
        "hits": _table(members[is_hit], features, file, most),
        "sets": _table(run.sets, sets, "sets.tsv", most),
        "others": _table(members[~is_hit], features, file, most),
    }


def _table(table: pd.DataFrame, columns: str, file: str, most: int) -> Table:
    shown = table.head(most).reset_index()
    if "id" in shown:
        shown["id"] = shown["id"].mask(shown["id"] == shown["name"], "")
    headings, cells = [], []
    for column in filter(shown.__contains__, columns.split()):
        values, show = shown[column].tolist(), _presenter(column, shown[column].dtype.kind)
        if any(value != "" and value == value for value in values):
            heading = "fold change" if column == "log2_fold_change" else column
            headings.append((heading, shown[column].dtype.kind in "iuf"))
            cells.append([show(value) for value in values])
    return Table(headings, list(zip(*cells, strict=True)), len(table), file)


def _presenter(column: str, kind: str) -> Callable[[Any], Cell]:
    if kind == "f":
        is_probability = column.rpartition("_")[2] in ("p", "q")
        show = probability if is_probability else fold_change if "fold" in column else number
        return lambda value: Cell(show(value), "" if math.isnan(value) else _key(value), "number")
    if kind in "iu":
        return lambda value: Cell(f"{value:,}", str(value), "number")
    if kind == "b":
        return lambda value: Cell("yes" if value else "no")
    if column == "direction":
        return lambda value: Cell(value, look=value)
    return lambda value: _names(value) if isinstance(value, list) else Cell(value, look=column)


def _key(value: float) -> str:
    return f"{value:.6g}".replace("inf", "Infinity")


def _names(names: list[str]) -> Cell:
    separator = "; " if any("," in name for name in names) else ", "
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return Cell(separator.join(names[:_MOST_NAMES]) + more, look="names")


def mapping_summary(run: Run) -> list[dict[str, Any]]:
    """The input's rows, counted by what became of them, with a few of each."""
    groups = run.mapping.groupby(["status", "match"])["input"]
    summary = [
        {"status": status, "match": match, "rows": len(rows), "examples": rows.head(4).tolist()}
        for (status, match), rows in groups
    ]
    return sorted(summary, key=lambda each: (not each["status"].startswith("used"), -each["rows"]))

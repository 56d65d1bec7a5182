"""What several runs share, and where they differ."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from eigenpath.analysis.enrichment import over_representation
from eigenpath.analysis.job import MEMBERS
from eigenpath.errors import InputError
from eigenpath.readers import write_table
from eigenpath.request.inputs import SetSource
from eigenpath.results.result import Result

if TYPE_CHECKING:
    from eigenpath.report import Figure

_OWN_COLUMNS = {"id", "name", "runs", "flips"}


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    runs: Sequence[Result]
    drivers: pd.DataFrame
    """Each driver's direction in each run, how many `runs` call it, and whether it `flips`."""
    pathways: pd.DataFrame
    """How many drivers each metabolic map holds in each run, and in how many `runs` it has any."""
    overlaps: pd.DataFrame
    """For each pair of runs, the shared and the distinct drivers and pathways."""

    def missed(self, sets: SetSource) -> pd.DataFrame:
        """Over-representation, in `sets`, of the first run's drivers that the others missed."""
        first, *others = self.runs
        missed = set(first.hits.index).difference(*(run.hits.index for run in others))
        of = MEMBERS[first.record.kind]
        table = over_representation(
            missed, first.features.index, sets, of=of, network=first.network
        )
        names = first.features["name"]
        return table.assign(members=[names[ids].tolist() for ids in table["members"]])

    def figures(self) -> "dict[str, Figure]":
        from eigenpath.report import comparison_figures

        return comparison_figures(self)

    def export(self, folder: str | os.PathLike[str]) -> Path:
        """Write the three tables, and each plot as SVG and PNG."""
        from eigenpath.report import save_figures

        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("drivers", "pathways", "overlaps"):
            write_table(getattr(self, name), folder / f"{name}.tsv")
        save_figures(self.figures(), folder)
        return folder

    def __repr__(self) -> str:
        return self.overlaps.to_string(index=False)

    def _repr_html_(self) -> str:
        return self.overlaps.to_html(index=False) + self.drivers.to_html(max_rows=40)


def compare_runs(*runs: Result) -> Comparison:
    """Compare the drivers of gene runs, or the hits of metabolite runs."""
    if len(runs) < 2 or len({run.record.kind for run in runs}) > 1:
        raise InputError(
            "Compare two or more gene runs, or two or more metabolite runs. "
            "`eigenpath runs joint` joins one of each."
        )
    names = [run.name for run in runs]
    if len(set(names) - _OWN_COLUMNS) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, start=1)]
    named = dict(zip(names, runs, strict=True))

    directions = pd.concat({name: run.hits["direction"] for name, run in named.items()}, axis=1)
    labels = {str(id): name for run in runs for id, name in run.hits["name"].items()}
    drivers = _ranked(directions.fillna(""), directions.notna(), labels)
    drivers["flips"] = directions.nunique(axis=1) > 1
    counts = pd.DataFrame({name: _hits_per_map(run) for name, run in named.items()}).fillna(0)
    titles = {id: name for run in runs if run.network for id, name in run.network.titles.items()}
    pathways = _ranked(counts.astype(int), counts > 0, titles)
    overlaps = [
        {"first": first, "second": second}
        | _overlap("drivers", directions[first].notna(), directions[second].notna())
        | _overlap("pathways", counts[first] > 0, counts[second] > 0)
        for first, second in combinations(names, 2)
    ]
    return Comparison(runs, drivers, pathways, pd.DataFrame(overlaps))


def _hits_per_map(run: Result) -> "pd.Series[int]":
    maps = run.network.metabolic().members(MEMBERS[run.record.kind]) if run.network else {}
    ids = {id for hit in run.hits.index for id in run.ids_of(hit)}
    counts = {id: len(held) for id, members in maps.items() if (held := members & ids)}
    return pd.Series(counts).astype(int)


def _ranked(table: pd.DataFrame, found: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    table = table.assign(runs=found.sum(axis=1)).rename_axis("id")
    table.insert(0, "name", table.index.map(names))
    return table.sort_values(["runs", "name"], ascending=[False, True])


def _overlap(what: str, first: "pd.Series[bool]", second: "pd.Series[bool]") -> dict[str, int]:
    parts = {
        "shared": first & second,
        "only_first": first & ~second,
        "only_second": second & ~first,
    }
    return {f"{what}_{name}": int(part.sum()) for name, part in parts.items()}

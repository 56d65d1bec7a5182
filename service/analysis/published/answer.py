"""The result of a published recipe, in two sentences."""

import pandas as pd

from eigenpath.analysis.wording import counted, in_prose, up_and_down
from eigenpath.results.result import Result
from eigenpath.sets.cuts import LAPLACIAN_NAME


def about_genes(result: Result) -> str:
    sets, drivers = result.sets, result.hits
    if not drivers.empty:
        return (
            f"{counted(len(result.regions), 'region')} responded, led by {_first(result.regions)}. "
            f"That is driven by {counted(len(drivers), 'gene')} ({up_and_down(drivers)}) of the "
            f"{len(result.features):,} tested."
        )
    if sets["leading"].any():
        return (
            f"{sets['leading'].sum():,} of {len(sets):,} sets responded more than the rest. "
            "No single gene has enough evidence to be called a driver."
        )
    return (
        f"No part of metabolism responded detectably: none of {counted(len(sets), 'set')} "
        f"changed at q ≤ {result.record.cutoffs.set_q}. There are no drivers."
    )


def about_metabolites(result: Result) -> str:
    record, hits, sets = result.record, result.hits, result.sets
    selected = f"{len(hits):,} of {len(result.features):,} metabolites"
    if record.parameters.select == "welch":
        first = f"Welch's t selects {selected} ({up_and_down(hits)})."
    else:
        component = f"PC{record.component}"
        share = f"{result.components['explained'][component]:.0%} of the variance"
        first = f"{selected} load on {component} ({share}) ({up_and_down(hits)})."
    leading = sets[sets["leading"]]
    if leading.empty:
        return f"{first} None of the {len(sets):,} sets is enriched at q ≤ {record.cutoffs.set_q}."
    # A Laplacian set's name tells a reader nothing, so its region speaks for it.
    unnamed = LAPLACIAN_NAME.fullmatch(leading["name"].iloc[0]) and not result.regions.empty
    verb = "is enriched:" if len(leading) == 1 else "are enriched, led by"
    names = _first(result.regions if unnamed else leading)
    return f"{first} {len(leading):,} of {len(sets):,} sets {verb} {names}."


def _first(table: pd.DataFrame) -> str:
    # A region's name lists its pathways; the first is enough for a sentence.
    named = [
        f"{name.partition('; ')[0]} ({direction})"
        for name, direction in table[["name", "direction"]].itertuples(index=False)
    ]
    return in_prose(list(dict.fromkeys(named))[:3])

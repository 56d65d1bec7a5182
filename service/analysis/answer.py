"""A run's result in two sentences."""

import pandas as pd

from eigenpath.results.run import GeneRun, Run
from eigenpath.sets.cuts import LAPLACIAN_NAME


def answer(run: Run) -> str:
    return _about_genes(run) if isinstance(run, GeneRun) else _about_metabolites(run)


def _about_genes(run: GeneRun) -> str:
    sets, drivers = run.sets, run.drivers
    if drivers.empty and sets["leading"].any():
        return (
            f"{sets['leading'].sum():,} of {len(sets):,} sets responded more than the rest. "
            "No single gene has enough evidence to be called a driver."
        )
    if drivers.empty and (changed := (sets["q"] <= 0.05).sum()):
        return (
            f"{changed:,} of {len(sets):,} sets changed, but none more than random genes did. "
            "The response is not focused on any part of the network, so there are no drivers."
        )
    if drivers.empty and run.record.parameters.ranked:
        return (
            f"None of {_count(len(sets), 'set')} stands out in the ranking. There are no drivers."
        )
    if drivers.empty:
        called = (run.genes["network_q"] <= 0.1).sum()
        though = f", though {_count(called, 'gene')} changed at network_q ≤ 0.1" if called else ""
        return (
            f"No part of metabolism responded detectably: none of {_count(len(sets), 'set')} "
            f"changed at q ≤ 0.05. There are no drivers{though}."
        )
    return (
        f"{_count(len(run.regions), 'region')} responded, led by {_first(run.regions)}. "
        f"That is driven by {_count(len(drivers), 'gene')} ({_directions(drivers)}) of the "
        f"{len(run.genes):,} tested."
    )


def _about_metabolites(run: Run) -> str:
    record, hits = run.record, run.hits
    component = f"PC{record.component}"
    share = f"{component} ({run.components['explained'][component]:.0%} of the variance)"
    selected = f"{len(hits):,} of {len(run.features):,} metabolites"
    if record.parameters.select == "welch":
        first = f"Welch's t selects {selected} ({_directions(hits)})."
    elif record.component_p is None or record.parameters.published:
        first = f"{selected} load on {share} ({_directions(hits)})."
    elif record.component_p > 0.05:
        subject = "The component is not" if record.parameters.component else "No component is"
        return (
            f"{subject} associated with the phenotype: {share} has p = {record.component_p:.2g}. "
            "So no metabolite is called changed, and no set is reported as responding."
        )
    else:
        first = (
            f"{share} follows the phenotype (p = {record.component_p:.2g}), and {selected} "
            f"changed with it ({_directions(hits)})."
        )
    leading = run.sets[run.sets["leading"]]
    if leading.empty:
        return f"{first} None of the {len(run.sets):,} sets is enriched at q ≤ 0.05."
    unnamed = LAPLACIAN_NAME.fullmatch(leading["name"].iloc[0]) and not run.regions.empty
    named = run.regions if unnamed else leading
    verb = "is enriched:" if len(leading) == 1 else "are enriched, led by"
    return f"{first} {len(leading):,} of {len(run.sets):,} sets {verb} {_first(named)}."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _directions(hits: pd.DataFrame) -> str:
    up = (hits["direction"] == "up").sum()
    return f"{up:,} up, {len(hits) - up:,} down"


def _first(table: pd.DataFrame) -> str:
    # A region's name lists its pathways; the first is enough for a sentence.
    named = [
        f"{name.partition('; ')[0]} ({direction})"
        for name, direction in table[["name", "direction"]].itertuples(index=False)
    ]
    *others, last = list(dict.fromkeys(named))[:3]
    return f"{', '.join(others)} and {last}" if others else last

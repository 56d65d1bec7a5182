"""A gene run's result in two or three sentences."""

from typing import Any

import numpy as np
import pandas as pd

from eigenpath.analysis.wording import counted, in_prose
from eigenpath.regions.response import Response
from eigenpath.regions.wording import list_regions
from eigenpath.results.record import Record
from eigenpath.results.result import Result
from eigenpath.stats.arrays import Flags

_LISTED = 3


def about_genes(result: Result, covered: Flags, *, from_sets: bool) -> str:
    """The first regions, the strongest genes outside them, and what is wrong with the samples.

    `covered` marks the genes that could be in a region: those on the network or, if the regions
    are `from_sets`, those in a set.
    """
    response = Response("genes", result.features)
    strength = np.max(list(response.sizes().values()), axis=0) * response.called
    order = np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)]
    genes, covered = result.features.iloc[order], covered[order]
    alone, lacking = genes[covered & (genes["region"] == "").to_numpy()], genes[~covered]

    record = result.record
    clauses = []
    if len(alone):
        clauses.append(f"in no region {_are(alone, record)}")
    if len(lacking):
        where = "no set holds" if from_sets else "the network lacks"
        clauses.append(f"that {where} {_are(lacking, record)}")
    sentences = [_about_regions(result, response, from_sets)]
    if clauses:
        which = "ranked" if response.is_ranking else "changed"
        noun = "gene" if len(alone if len(alone) else lacking) == 1 else "genes"
        those = "; the one " if len(lacking) == 1 else "; those "
        sentence = f"The most strongly {which} {noun} {those.join(clauses)}"
        assumed = record.fold_changes == "assumed log2" and "-fold" in sentence
        sentences.append(f"{sentence}, if the values are log2." if assumed else f"{sentence}.")
    return " ".join([*sentences, *record.warnings])


def _about_regions(result: Result, response: Response, from_sets: bool) -> str:
    regions = result.regions
    if len(regions):
        lead_in = ", led by" if len(regions) > _LISTED else ":"
        return f"{counted(len(regions), 'region')} responded{lead_in} {list_regions(regions)}."
    together = "genes of one set" if from_sets else "connected genes"
    if response.is_ranking:
        return f"No {together} stand out together in the ranking, so there are no regions."
    changed, tested = response.called.sum(), len(response.table)
    if not changed:
        return (
            f"No part of metabolism responded detectably: none of {counted(tested, 'gene')} "
            f"changed at a false discovery rate of {result.record.cutoffs.fdr:g}."
        )
    return (
        f"No part of metabolism responded as a region: {changed:,} of {counted(tested, 'gene')} "
        f"changed, but no {together} moved together more than chance allows."
    )


def _are(genes: pd.DataFrame, record: Record) -> str:
    named = [
        f"{gene['name']} ({_change(gene, record)})" for _, gene in genes.head(_LISTED).iterrows()
    ]
    return f"{'are' if len(named) > 1 else 'is'} {in_prose(named)}"


def _change(gene: "pd.Series[Any]", record: Record) -> str:
    """Such as `up 12-fold`."""
    if gene.get("group"):
        return f"{gene['direction']} in {gene['group']}"
    change = abs(gene["log2_fold_change"])
    if record.has_ratios and change < 30:
        return f"{gene['direction']} {float(f'{2**change:.2g}'):,.10g}-fold"
    return str(gene["direction"])

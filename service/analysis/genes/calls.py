"""Each gene's own test, and whether it is called changed."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pandas as pd

from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.measurements import Measurements
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Flags, Sets
from eigenpath.stats.linear_model import Fit, fit_linear_model
from eigenpath.stats.membership import Membership
from eigenpath.stats.neighbours import Neighbours
from eigenpath.stats.network_calls import NetworkCalls, network_calls


@dataclass(frozen=True)
class GeneCalls:
    genes: pd.DataFrame
    """The features of the measurements, in their order, with the columns of their tests."""
    fit: Fit
    """Of the same rows."""
    in_sets: Flags
    membership: Membership
    """The sets, over the rows that are `in_sets`."""
    network: NetworkCalls
    """Of the same rows as `fit`."""


def call_genes(job: Job, measured: Measurements) -> GeneCalls:
    """`q` is limma's on the whole table. `network_q` alone decides which genes are `changed`."""
    design = measured.design
    fit = fit_linear_model(
        measured.values, design.model, trend=measured.trend, prior_rows=measured.unmerged
    )
    in_sets = measured.features.index.isin(job.members)
    ids = tuple(measured.features.index[in_sets].tolist())
    membership, neighbours = _layout(_SetsOverGenes(id(job.sets), ids, job.sets))
    network = network_calls(fit, in_sets, neighbours)

    genes = measured.features.assign(
        direction=np.where(fit.effect < 0, "down", "up"),
        log2_fold_change=fit.effect,
        t=fit.t,
        p=fit.p,
        q=benjamini_hochberg(fit.p),
        network_q=network.q,
        changed=network.q <= job.cutoffs.fdr,
    )
    if not fit.directed:
        genes["group"] = np.array(design.effect_names)[fit.largest_effect]
    return GeneCalls(genes, fit, in_sets, membership, network)


@dataclass(frozen=True)
class _SetsOverGenes:
    identity: int
    genes: tuple[str, ...]
    sets: Sets = field(compare=False)
    """Held here, so that no other sets can take their `identity`."""


@lru_cache(1)
def _layout(key: _SetsOverGenes) -> tuple[Membership, Neighbours]:
    """The contrasts of a batch share their sets, and most often their genes."""
    membership = Membership.of(key.sets, key.genes)
    return membership, Neighbours.of(membership)

"""Each gene's own test, and whether it is called changed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.measurements import Measurements
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Flags
from eigenpath.stats.linear_model import Fit, fit_linear_model
from eigenpath.stats.membership import Membership
from eigenpath.stats.network_calls import network_q
from eigenpath.stats.shared_noise import Pool


@dataclass(frozen=True)
class GeneCalls:
    genes: pd.DataFrame
    """The features of the measurements, in their order, with the columns of their tests."""
    fit: Fit
    """Of the same rows."""
    in_sets: Flags
    membership: Membership
    """The sets, over the rows that are `in_sets`."""
    pool: Pool


def call_genes(job: Job, measured: Measurements) -> GeneCalls:
    design, values = measured.design, measured.values
    fit = fit_linear_model(values, design.model, trend=measured.trend)
    q = benjamini_hochberg(fit.p)

    in_sets = measured.features.index.isin(job.members)
    membership = Membership.of(job.sets, measured.features.index[in_sets].tolist())
    background = values[~in_sets & ~np.isnan(values).any(axis=1)]
    pool = Pool.of(
        fit_linear_model(values[in_sets], design.model, trend=measured.trend), background
    )
    informed_q = q.copy()
    informed_q[in_sets] = network_q(pool, membership)

    genes = measured.features.assign(
        direction=np.where(fit.effect < 0, "down", "up"),
        log2_fold_change=fit.effect,
        t=fit.t,
        p=fit.p,
        q=q,
        network_q=informed_q,
        changed=np.minimum(q, informed_q) <= job.cutoffs.fdr,
    )
    if not fit.directed:
        genes["group"] = np.array(design.groups[1:])[fit.largest_effect]
    return GeneCalls(genes, fit, in_sets, membership, pool)

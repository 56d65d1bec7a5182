"""Which gene sets changed, and which of those stand out."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from eigenpath.analysis.genes.calls import GeneCalls
from eigenpath.analysis.job import Job
from eigenpath.stats.adjust import benjamini_hochberg, simes
from eigenpath.stats.arrays import Flags, Floats
from eigenpath.stats.competitive import random_set_p
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.membership import Membership
from eigenpath.stats.rotation import rotation_p

_SIMES_SHARE = 0.2


def needs_wider_pool(membership: Membership) -> bool:
    """Whether the sets hold too few genes for a set to stand out among them alone."""
    genes = membership.matrix.shape[1]
    return bool(genes < 100 or membership.sizes.max() > genes / 2)


def changed_p(fit: Fit, adjusted_p: Floats, membership: Membership) -> Floats:
    """Has each set changed? The smaller of two p-values, with a weighted Šidák correction.

    Rotation is exact, but blind to a response that is smaller than the noise that all genes share.
    Simes's test of the genes' p-values, with that noise removed, sees it.
    """
    tests = rotation_p(fit, membership), simes(adjusted_p, membership)
    shares = np.array([[1 - _SIMES_SHARE], [_SIMES_SHARE]])
    return np.asarray(-np.expm1(np.log1p(-np.clip(tests, 0, 1 - 1e-16)) / shares).max(axis=0))


def tested_sets(job: Job, calls: GeneCalls, resamples: int = 0) -> pd.DataFrame:
    """A set leads if it has changed, and stands out from random sets of its size."""
    fit, membership, cutoffs = calls.fit.select(calls.in_sets), calls.membership, job.cutoffs
    p = changed_p(fit, calls.network.p[calls.in_sets], membership)
    others = calls.fit.t[~calls.in_sets & needs_wider_pool(membership)]
    q = benjamini_hochberg(p)
    pool = np.append(fit.t, others)
    catalogue = pool if others.size else np.repeat(fit.t, membership.sets_per_feature)

    def judge(part: Callable[[Floats], Floats]) -> tuple[Floats, Floats]:
        """Each set's restandardised mean of a part of t, and its p against random sets."""
        means, reference = membership.means(part(fit.t)), part(catalogue)
        spread = reference.std(ddof=1) if len(reference) > 1 else 0
        # Unclipped, a set that is quieter than the catalogue would take the opposite sign.
        score = ((means - reference.mean()) / (spread or 1)).clip(0)
        return score, random_set_p(part(pool), means, membership.sizes)

    score, stands_out_p = judge(np.abs)
    rises = falls = mixed = stands_out_p <= cutoffs.stands_out_p
    direction = np.full(len(p), "mixed")
    if fit.directed:
        (up, up_p), (down, down_p) = judge(lambda t: t.clip(0)), judge(lambda t: (-t).clip(0))
        both_ways = np.where((up > 0) & (down > 0), stands_out_p, 1)
        rises, falls = up_p <= cutoffs.stands_out_p, down_p <= cutoffs.stands_out_p
        mixed = (rises & falls) | (both_ways <= cutoffs.stands_out_p)
        stands_out_p = np.min([up_p, down_p, both_ways], axis=0)
        rose = np.where((rises != falls) | (up == down), up_p <= down_p, up > down)
        score = np.where(rose, up, 0 - down)
        direction = np.where(mixed, "mixed", np.where(rose, "up", "down"))

    leading = (q <= cutoffs.set_q) & (stands_out_p <= cutoffs.stands_out_p)
    sets = set_columns(membership, score, p, q, leading, direction)
    return sets.assign(stands_out_p=stands_out_p)


def set_columns(
    membership: Membership,
    score: Floats,
    p: Floats,
    q: Floats,
    leading: Flags,
    direction: np.ndarray,
) -> pd.DataFrame:
    columns = {"score": score, "p": p, "q": q, "leading": leading, "direction": direction}
    index = pd.Index(membership.names, name="id")
    return pd.DataFrame({"size": membership.sizes.astype(int), **columns}, index=index)

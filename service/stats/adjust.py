"""Corrections for multiple testing. As in R's `p.adjust`, a NaN is no test, and stays NaN."""

import numpy as np

from eigenpath.stats.arrays import Floats
from eigenpath.stats.membership import Membership


def benjamini_hochberg(p: Floats) -> Floats:
    """q-values that control the false discovery rate (Benjamini and Hochberg 1995).

    Of m tests, the one with the i-th smallest p has q = min over j ≥ i of m p₍ⱼ₎ / j.

    >>> benjamini_hochberg(np.array([0.01, np.nan, 0.04]))
    array([0.02,  nan, 0.04])
    """
    tests = np.count_nonzero(~np.isnan(p))
    descending = np.argsort(p)[:tests][::-1]
    q = np.full(len(p), np.nan)
    q[descending] = np.minimum.accumulate(p[descending] * tests / np.arange(tests, 0, -1))
    return q.clip(max=1)


def holm(p: Floats) -> Floats:
    """Adjusted p-values that control the family-wise error rate (Holm 1979).

    Of m tests, the one with the i-th smallest p has max over j ≤ i of (m − j + 1) p₍ⱼ₎.
    """
    tests = np.count_nonzero(~np.isnan(p))
    ascending = np.argsort(p)[:tests]
    adjusted = np.full(len(p), np.nan)
    adjusted[ascending] = np.maximum.accumulate(p[ascending] * np.arange(tests, 0, -1))
    return adjusted.clip(max=1)


def simes(p: Floats, membership: Membership) -> Floats:
    """For each set, the p-value that any of its m members has changed: min of m p₍ᵢ₎ / i.

    It holds for members that are independent (Simes 1986) or positively dependent. A member
    without a p-value counts as one with p = 1.
    """
    p = np.nan_to_num(p, nan=1)
    ascending = np.argsort(p)
    ranks = membership.matrix[:, ascending].tocsc().tocsr()  # sorts each set in linear time
    starts, sizes = ranks.indptr[:-1], membership.sizes
    place = np.arange(ranks.nnz) - np.repeat(starts, sizes) + 1
    return np.asarray(np.minimum.reduceat(p[ascending][ranks.indices] / place, starts) * sizes)

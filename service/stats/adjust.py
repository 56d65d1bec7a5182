"""Corrections for multiple testing."""

import numpy as np

from eigenpath.stats.arrays import Floats
from eigenpath.stats.membership import Membership


def benjamini_hochberg(p: Floats) -> Floats:
    """q-values that control the false discovery rate."""
    descending = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[descending] = np.minimum.accumulate(p[descending] * len(p) / np.arange(len(p), 0, -1))
    return q.clip(max=1)


def holm(p: Floats) -> Floats:
    """Adjusted p-values that control the family-wise error rate."""
    ascending = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[ascending] = np.maximum.accumulate(p[ascending] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)


def simes(p: Floats, membership: Membership) -> Floats:
    """For each set, Simes's p-value that any of its members has changed."""
    ascending = np.argsort(p)
    ranks = membership.matrix[:, ascending].sorted_indices()
    starts, sizes = ranks.indptr[:-1], membership.sizes
    place = np.arange(ranks.nnz) - np.repeat(starts, sizes) + 1
    return np.asarray(np.minimum.reduceat(p[ascending][ranks.indices] / place, starts) * sizes)

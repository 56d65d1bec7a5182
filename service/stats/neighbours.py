"""A gene's neighbours are the genes whose sets are most like its own."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from eigenpath.stats.arrays import Floats, Integers
from eigenpath.stats.membership import Membership

NEIGHBOURS = 20
_BLOCK = 512
# The weight of the mean over all genes, which stands in where a gene has no neighbours.
_ELSEWHERE = 0.1


@dataclass(frozen=True)
class Neighbours:
    groups: Integers
    """Each gene's group. The genes of a group, such as isozymes, are in all the same sets."""
    similarity: sparse.csr_array
    """Groups by groups, and 0 beyond the nearest."""

    @classmethod
    def of(cls, membership: Membership) -> "Neighbours":
        """By the cosine of two genes' memberships, in which a set counts as one over its size."""
        groups, first = membership.groups
        counts = np.bincount(groups)
        profiles = sparse.diags_array(membership.sizes**-0.5) @ membership.matrix[:, first]
        lengths = np.sqrt(profiles.power(2).sum(axis=0)).clip(1e-9)
        columns = sparse.csr_array(profiles @ sparse.diags_array(1 / lengths))
        rows = columns.T.tocsr()
        blocks = (rows[start : start + _BLOCK] @ columns for start in range(0, len(first), _BLOCK))
        nearest = [sparse.csr_array(_nearest(block.toarray(), counts)) for block in blocks]
        return cls(groups, sparse.csr_array(sparse.vstack(nearest)))

    def means(self, values: Floats) -> Floats:
        """For each gene, the weighted mean of its neighbours' rows of `values`, without its own."""
        with_ones = np.column_stack([values, np.ones(len(values))])
        group_sums = np.column_stack([np.bincount(self.groups, column) for column in with_ones.T])
        own = self.similarity.diagonal()[self.groups, None] * with_ones
        sums = (self.similarity @ group_sums)[self.groups] - own
        sums += _ELSEWHERE * with_ones.mean(axis=0)
        return np.asarray(sums[:, :-1] / sums[:, -1:])


def _nearest(similarity: Floats, counts: Integers) -> Floats:
    """Keep the groups that hold a gene, its nearest neighbours and any that tie with the last."""
    kept = min(NEIGHBOURS + 1, len(counts))
    rows = np.arange(len(similarity))[:, None]
    best = np.argpartition(-similarity, kept - 1, axis=1)[:, :kept]
    best = best[rows, np.argsort(-similarity[rows, best], axis=1)]
    last = (counts[best].cumsum(axis=1) <= NEIGHBOURS).sum(axis=1, keepdims=True).clip(max=kept - 1)
    return np.where(similarity >= similarity[rows, best[rows, last]] - 1e-9, similarity, 0)

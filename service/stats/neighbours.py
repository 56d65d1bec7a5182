"""A gene's neighbours are the genes whose sets are most like its own."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from eigenpath.stats.arrays import Floats
from eigenpath.stats.membership import Membership

# The largest sets say least and cost most. They are left out beyond this many pairs per gene.
_PAIRS_PER_GENE = 700
# The weight of the mean over all genes, which stands in where a gene has no neighbours.
_ELSEWHERE = 0.1


@dataclass(frozen=True)
class Neighbours:
    weights: sparse.csr_array
    """Genes by genes."""

    @classmethod
    def of(cls, membership: Membership) -> "Neighbours":
        """By the squared cosine of two genes' memberships, where a set counts as 1 / its size."""
        sizes, counts = np.unique(membership.sizes, return_counts=True)
        pairs = np.cumsum(counts * sizes.astype(float) ** 2)
        affordable = sizes[pairs <= _PAIRS_PER_GENE * membership.matrix.shape[1]]
        small = membership.sizes <= affordable.max(initial=0)
        profiles = sparse.diags_array(membership.sizes[small] ** -0.5) @ membership.matrix[small]
        profiles.data /= np.sqrt(profiles.power(2).sum(axis=0))[profiles.indices]
        cosines = profiles.T.tocsr() @ profiles
        cosines.data **= 2
        return cls(cosines)

    def means(self, values: Floats) -> Floats:
        """For each gene, the weighted mean of its neighbours' rows of `values`, without its own."""
        with_ones = np.column_stack([values, np.ones(len(values))])
        sums = self.weights @ with_ones - self.weights.diagonal()[:, None] * with_ones
        sums += _ELSEWHERE * with_ones.mean(axis=0)
        return np.asarray(sums[:, :-1] / sums[:, -1:])

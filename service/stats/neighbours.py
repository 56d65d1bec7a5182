"""A gene's neighbours are the genes whose sets are most like its own."""

import numpy as np
from scipy import sparse

from eigenpath.arrays import Floats, Integers
from eigenpath.stats.membership import Membership

NEIGHBOURS = 20
_BLOCK = 512
# The weight of the overall mean, which stands in for a gene's missing neighbours.
_ELSEWHERE = 0.1


def neighbour_means(values: Floats, membership: Membership) -> Floats:
    """For each gene, the mean of its neighbours' rows of `values`, weighted by similarity.

    Similarity is the cosine between two genes' memberships, in which a set counts as one over its
    size. Genes that tie with the last neighbour are neighbours too. A gene is not its own.
    """
    # Isozymes are in all the same sets, so each such group is compared once.
    signatures = np.random.default_rng(0).random(len(membership.names)) @ membership.matrix
    _, first, groups, counts = np.unique(
        signatures, return_index=True, return_inverse=True, return_counts=True
    )
    profiles = sparse.diags_array(membership.sizes**-0.5) @ membership.matrix[:, first]
    lengths = np.sqrt(profiles.power(2).sum(axis=0)).clip(1e-9)
    profiles = sparse.csr_array(profiles @ sparse.diags_array(1 / lengths))
    by_group = profiles.T.tocsr()

    with_ones = np.column_stack([values, np.ones(len(values))])
    group_sums = np.column_stack([np.bincount(groups, column) for column in with_ones.T])
    blocks = (by_group[start : start + _BLOCK] for start in range(0, len(first), _BLOCK))
    sums = np.vstack(
        [_nearest((rows @ profiles).toarray(), counts) @ group_sums for rows in blocks]
    )
    others = (
        sums[groups] - with_ones * (signatures > 0)[:, None] + _ELSEWHERE * with_ones.mean(axis=0)
    )
    return np.asarray(others[:, :-1] / others[:, -1:])


def _nearest(similarity: Floats, counts: Integers) -> Floats:
    """Each row, with zeros beyond the groups that hold the gene itself and its neighbours."""
    kept = min(NEIGHBOURS + 1, len(counts))
    best = np.argpartition(-similarity, kept - 1, axis=1)[:, :kept]
    rows = np.arange(len(similarity))[:, None]
    best = best[rows, np.argsort(-similarity[rows, best], axis=1)]
    last = (counts[best].cumsum(axis=1) <= NEIGHBOURS).sum(axis=1, keepdims=True).clip(max=kept - 1)
    return np.where(similarity >= similarity[rows, best[rows, last]] - 1e-9, similarity, 0)

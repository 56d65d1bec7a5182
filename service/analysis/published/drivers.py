"""Which genes account for the leading sets (Jacobson and Emerton 2012)."""

from collections.abc import Sequence

import numpy as np

from eigenpath.stats.adjust import holm
from eigenpath.stats.arrays import Flags, Floats
from eigenpath.stats.fisher import fisher_p
from eigenpath.stats.membership import Membership

_SETS_PER_GENE = 10  # with fewer, no count can survive Holm's correction


def overlap_enough(membership: Membership) -> bool:
    counts = membership.sets_per_feature
    return bool(np.median(counts[counts > 0]) >= _SETS_PER_GENE)


def driver_q(membership: Membership, leading: Flags) -> Floats:
    """Holm-adjusted Fisher p for each gene's count in the leading sets; 1 if not enriched.

    The test takes overlapping sets for independent ones, so this ranks genes and is no error rate.
    """
    hits, counts = membership.count_in(leading), membership.sets_per_feature
    p = fisher_p(hits, counts, int(hits.sum()), int(counts.sum()), two_sided=True)
    return np.where(hits * counts.sum() > counts * hits.sum(), holm(p), 1.0)


def call_drivers(
    membership: Membership,
    directions: Sequence[tuple[Flags, Flags]],
    moved: Flags,
    level: float,
    evidence: str = "",
) -> tuple[Floats, Flags, str]:
    """`driver_q`, the drivers among the genes that `moved`, and the rule used.

    Each of the `directions` is the leading sets of one direction, and the genes that go with them.
    """
    q = np.min(
        [np.where(genes, driver_q(membership, sets), 1) for sets, genes in directions], axis=0
    )
    own = f" that move its way, and {evidence}" if evidence else ""
    if overlap_enough(membership):
        rule = f"is over-represented (Fisher's test, Holm-adjusted p ≤ {level}) in leading sets"
        return q, moved & (q <= level), rule + own
    inside = np.any([genes & (membership.count_in(sets) > 0) for sets, genes in directions], axis=0)
    rule = f"is a member of leading sets{own}; these sets overlap too little for Fisher's test"
    return q, moved & inside, rule

"""The default and the published test of gene sets. Each gives a table of sets, and drivers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.published.drivers import GENE_Q, SET_Q, STANDS_OUT_P, call_drivers
from eigenpath.stats.adjust import benjamini_hochberg, simes
from eigenpath.stats.arrays import Flags, Floats
from eigenpath.stats.competitive import random_set_p
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.maxmean import maxmean_test
from eigenpath.stats.membership import Membership
from eigenpath.stats.rotation import rotation_p
from eigenpath.stats.shared_noise import Pool

_SIMES_SHARE = 0.2


@dataclass(frozen=True)
class SetTest:
    sets: pd.DataFrame
    t: Floats
    driver_q: Floats
    drivers: Flags
    driver_rule: str
    s0: float | None = None


def needs_wider_pool(membership: Membership) -> bool:
    """Whether the sets hold too few genes for a set to stand out among them alone."""
    genes = membership.matrix.shape[1]
    return bool(genes < 100 or membership.sizes.max() > genes / 2)


def changed_p(genes: Pool, membership: Membership, rotations: int, seed: int) -> Floats:
    """Has each set changed? The smaller of two p-values, with a weighted Šidák correction.

    Rotation is exact, but blind to a response that is smaller than the noise that all genes share.
    Simes's test of the genes' p-values, with that noise removed, sees it.
    """
    tests = rotation_p(genes.fit, membership), simes(genes.p, membership)
    shares = np.array([[1 - _SIMES_SHARE], [_SIMES_SHARE]])
    return np.asarray(-np.expm1(np.log1p(-np.clip(tests, 0, 1 - 1e-16)) / shares).max(axis=0))


def default_test(
    fit: Fit, membership: Membership, p: Floats, others: Floats, moved: Flags
) -> SetTest:
    """A set leads if it has changed, by `p`, and stands out from random sets of its size.

    `others` are the t-values of further genes to compare with, if the sets hold too few.
    Only the genes that `moved` can be drivers.
    """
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
    rises = falls = mixed = stands_out_p <= STANDS_OUT_P
    direction = np.full(len(p), "mixed")
    if fit.directed:
        (up, up_p), (down, down_p) = judge(lambda t: t.clip(0)), judge(lambda t: (-t).clip(0))
        both_ways = np.where((up > 0) & (down > 0), stands_out_p, 1)
        rises, falls = up_p <= STANDS_OUT_P, down_p <= STANDS_OUT_P
        mixed = (rises & falls) | (both_ways <= STANDS_OUT_P)
        stands_out_p = np.min([up_p, down_p, both_ways], axis=0)
        rose = np.where((rises != falls) | (up == down), up_p <= down_p, up > down)
        score = np.where(rose, up, 0 - down)
        direction = np.where(mixed, "mixed", np.where(rose, "up", "down"))

    leading = (q <= SET_Q) & (stands_out_p <= STANDS_OUT_P)
    ways = [(rises, fit.t > 0), (falls, fit.t < 0), (mixed, fit.t != 0)]
    driver_q, drivers, rule = call_drivers(
        membership,
        [(leading & sets, genes) for sets, genes in ways],
        moved,
        f"has itself moved (q or network_q ≤ {GENE_Q})",
    )
    sets = set_table(membership, score, p, q, leading, direction)
    return SetTest(sets.assign(stands_out_p=stands_out_p), fit.t, driver_q, drivers, rule)


def published_test(
    values: Floats, design: Design, membership: Membership, permutations: int, seed: int
) -> SetTest:
    numeric = "phenotype" in design.samples
    test = maxmean_test(
        values, design.model, membership, permutations, seed, pairs=design.pairs(), numeric=numeric
    )
    leading = (test.q <= SET_Q) & (test.scores != 0)
    direction = np.where(test.scores < 0, "down", "up" if len(design.groups) < 3 else "mixed")
    anyway = np.ones(len(values), dtype=bool)
    driver_q, drivers, rule = call_drivers(membership, [(leading, anyway)], anyway)
    sets = set_table(membership, test.scores, test.p, test.q, leading, direction)
    return SetTest(sets, test.gene_scores, driver_q, drivers, rule, test.s0)


def set_table(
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

"""The default and the published test of gene sets. Each gives a table of sets, and drivers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenpath.analysis.design import Design
from eigenpath.analysis.drivers import GENE_Q, SET_Q, call_drivers
from eigenpath.arrays import Flags, Floats
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.competitive import random_set_p
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.maxmean import maxmean_test, signed_max
from eigenpath.stats.membership import Membership
from eigenpath.stats.rotation import rotation_p

STANDS_OUT_P = 0.05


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


def default_test(
    fit: Fit, membership: Membership, others: Floats, rotations: int, seed: int
) -> SetTest:
    """A set leads if it has changed, and stands out from random sets of its size.

    `others` are the t-values of further genes to compare with, if the sets hold too few.
    """
    p = rotation_p(fit, membership, rotations, seed)
    q = benjamini_hochberg(p)
    sizes = membership.sizes
    pool = np.append(fit.t, others)
    catalogue = pool if others.size else np.repeat(fit.t, membership.sets_per_feature)
    magnitude = membership.means(np.abs(fit.t))
    either_p = random_set_p(np.abs(pool), magnitude, sizes)
    if fit.directed:
        rise = membership.means(fit.t.clip(0))
        fall = magnitude - rise
        pools = pool.clip(0), (-pool).clip(0)
        one_way_p = sum(random_set_p(side, np.maximum(rise, fall), sizes) for side in pools)
        both_ways = (rise > pools[0].mean()) & (fall > pools[1].mean())
        mixed = both_ways & (either_p <= STANDS_OUT_P)
        stands_out_p = np.minimum(one_way_p, np.where(both_ways, either_p, 1))
        up, down = _standardise(rise, catalogue.clip(0)), _standardise(fall, (-catalogue).clip(0))
        # Unclipped, a set that is quieter than the catalogue would take the opposite sign.
        score = signed_max(up.clip(0), down.clip(0))
        rose = np.where(score == 0, rise >= fall, score > 0)
        direction = np.where(mixed, "mixed", np.where(rose, "up", "down"))
    else:
        stands_out_p = either_p
        score = _standardise(magnitude, np.abs(catalogue)).clip(0)
        direction = np.full(len(sizes), "mixed")
    leading = (q <= SET_Q) & (stands_out_p <= STANDS_OUT_P)
    rising, falling = (leading & (direction != opposite) for opposite in ("down", "up"))
    moved = benjamini_hochberg(fit.p) <= GENE_Q
    driver_q, drivers, rule = call_drivers(membership, rising, falling, fit.t > 0, moved)
    sets = set_table(membership, score, p, q, leading, direction).assign(stands_out_p=stands_out_p)
    rule += f" that move its way, and has itself moved (q ≤ {GENE_Q})"
    return SetTest(sets, fit.t, driver_q, drivers, rule)


def _standardise(means: Floats, catalogue: Floats) -> Floats:
    spread = catalogue.std(ddof=1) if len(catalogue) > 1 else 0
    return np.asarray((means - catalogue.mean()) / (spread or 1))


def published_test(
    values: Floats, design: Design, membership: Membership, permutations: int, seed: int
) -> SetTest:
    test = maxmean_test(values, design.model, membership, permutations, seed, design.pairs())
    leading = (test.q <= SET_Q) & (test.scores != 0)
    direction = np.where(test.scores < 0, "down", "up" if len(design.groups) < 3 else "mixed")
    anyway = np.ones(len(values), dtype=bool)
    driver_q, drivers, rule = call_drivers(membership, leading, leading, anyway, anyway)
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

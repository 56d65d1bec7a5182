"""Subramanian's (2005) enrichment of sets at the ends of a ranking, against random sets."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Floats, Integers
from eigenpath.stats.membership import Membership
from eigenpath.stats.resampling import in_blocks

_POSITIONS_PER_BLOCK = 1 << 17
_TIE = 1e-6
_RESOLVED = 10  # a p-value that rests on fewer random sets than this is worth refining
_MOST_FURTHER_POSITIONS = 100_000_000


@dataclass(frozen=True)
class RankedTest:
    es: Floats
    nes: Floats
    p: Floats
    q: Floats
    leading_edges: list[Integers]
    """Each set's features up to the peak of its running sum, the most extreme first."""


def running_sum(weights: Floats, is_member: Floats) -> Floats:
    """The walk down a ranking: up by each member's share of the weight, and down at the rest."""
    hits = np.abs(weights) * is_member
    misses = 1 - is_member
    return np.asarray(np.cumsum(hits / (hits.sum() or 1) - misses / (misses.sum() or 1)))


def ranked_test(
    scores: Floats, membership: Membership, draws: int, seed: int, *, published: bool = False
) -> RankedTest:
    """Enrichment scores with weight 1 (Subramanian et al. 2005).

    ES is the value of `running_sum` that is furthest from 0. NES is ES over the mean |ES| of random
    sets of the same size and sign. Tied features keep their order, so sort them by id first.

    If b of n such sets are as extreme, p is (b + 1) / (n + 1), and q is Benjamini and Hochberg's.
    `published` gives b / n, and Subramanian's pooled q.
    """
    order = np.argsort(-scores, kind="stable")
    # Members that all score 0 must still share the climb.
    weights = (np.abs(scores[order]) / (np.abs(scores).max() or 1)).clip(1e-30)
    ranks = membership.matrix[:, order].sorted_indices()
    sizes, size_of = np.unique(membership.sizes, return_inverse=True)
    null = _random_scores(weights, sizes, draws, seed)

    es, scale = np.empty((2, len(size_of)))
    counts = np.empty((2, len(size_of)), dtype=int)
    edges: list[Integers] = [order[:0]] * len(size_of)
    for index, size in enumerate(sizes):
        sets = np.flatnonzero(size_of == index)
        positions = ranks.indices[ranks.indptr[sets] + np.arange(size)[:, None]]
        after, before = _deviations(weights, positions)
        es[sets] = _extreme(after, before)
        for each, members, top, bottom in zip(
            sets, order[positions.T], after.argmax(axis=0), before.argmin(axis=0), strict=True
        ):
            edges[each] = members[: top + 1] if es[each] >= 0 else members[bottom:][::-1]
        counts[:, sets] = _count_beyond(null[index], es[sets])
        null[index], scale[sets] = _normalised(null[index], es[sets])

    nes = es / scale
    if published:
        p = counts[0] / counts[1].clip(1)
        return RankedTest(es, nes, p, _pooled_q(nes, null, np.bincount(size_of)), edges)
    counts += _further_counts(weights, membership.sizes, es, counts, draws, seed + 1)
    p = (counts[0] + 1) / (counts[1] + 1)
    return RankedTest(es, nes, p, benjamini_hochberg(p), edges)


def _deviations(weights: Floats, positions: Integers) -> tuple[Floats, Floats]:
    """The running sum just after and just before each member. A column is one sorted set."""
    steps = weights.take(positions)
    after = steps.copy()
    if after.shape[1] > len(after):  # adding whole rows is several times quicker than cumsum
        for previous, row in pairwise(after):
            row += previous
    else:
        np.cumsum(steps, axis=0, out=after)
    share = 1 / after[-1]
    after *= share
    steps *= share
    misses = positions.astype(weights.dtype)
    misses -= np.arange(len(positions), dtype=weights.dtype)[:, None]
    misses *= 1 / max(len(weights) - len(positions), 1)
    after -= misses
    return after, np.subtract(after, steps, out=steps)


def _extreme(after: Floats, before: Floats) -> Floats:
    """The peak or the trough, whichever is further from 0."""
    top, bottom = after.max(axis=0), before.min(axis=0)
    return np.asarray(np.where(top > -bottom, top, bottom))


def _random_scores(weights: Floats, sizes: Integers, draws: int, seed: int) -> Floats:
    """Sizes by draws. The first k members of one random set serve as the set of size k."""
    largest, quick_weights = int(sizes.max()), weights.astype(np.float32)
    per_shuffle = len(weights) // largest

    def draw(generator: np.random.Generator, count: int) -> Floats:
        shuffles = np.tile(np.arange(len(weights)), (-(-count // per_shuffle), 1))
        generator.permuted(shuffles, axis=1, out=shuffles)
        members = shuffles[:, : per_shuffle * largest].reshape(-1, largest)[:count].astype(np.int32)
        return np.array(
            [
                _extreme(*_deviations(quick_weights, np.sort(members[:, :size]).T.copy()))
                for size in sizes
            ]
        )

    block = max(256, _POSITIONS_PER_BLOCK // largest)
    return np.hstack(list(in_blocks(draw, draws, block, seed)))


def _sides(values: Floats) -> tuple[Floats, Floats]:
    return np.sort(values[values >= 0]), np.sort(-values[values < 0])


def _count_beyond(null: Floats, observed: Floats) -> Integers:
    """How many null scores are as extreme as each observed one, and how many share its sign."""
    up, down = (
        [
            len(side) - np.searchsorted(side, np.abs(observed) - _TIE),
            np.full(len(observed), len(side)),
        ]
        for side in _sides(null)
    )
    return np.where(observed >= 0, up, down)


def _normalised(null: Floats, observed: Floats) -> tuple[Floats, Floats]:
    """The null over the mean of its own sign, and that mean for each observed score."""
    up, down = (np.abs(null[side] if side.any() else null).mean() for side in (null >= 0, null < 0))
    return null / np.where(null >= 0, up, down), np.where(observed >= 0, up, down)


def _pooled_q(nes: Floats, null_nes: Floats, sets_per_size: Integers) -> Floats:
    """The share of all null NES of its sign that are as extreme, over that of the observed NES."""
    pooled = sum(
        count * _count_beyond(null, nes)
        for count, null in zip(sets_per_size, null_nes, strict=True)
    )
    expected, found = np.asarray(pooled), _count_beyond(nes, nes)
    return np.asarray((expected[0] / expected[1].clip(1) * found[1] / found[0]).clip(max=1))


def _further_counts(
    weights: Floats, sizes: Integers, es: Floats, counts: Integers, draws: int, seed: int
) -> Integers:
    """More draws for the sets at the floor of p, until that floor allows them a q of 0.01.

    The fewer such sets there are, the further each must go, so the extra work stays about level.
    """
    further = np.zeros_like(counts)
    unresolved = counts[0] < _RESOLVED
    if unresolved.any():
        wanted = np.unique(sizes[unresolved])
        sign_share = (np.median(counts[1, unresolved]) + 1) / (draws + 1)
        enough = 100 * len(es) / (unresolved.sum() * sign_share) - draws
        needed = int(min(enough, _MOST_FURTHER_POSITIONS / wanted.sum()))
        if needed > 0:
            for size, null in zip(
                wanted, _random_scores(weights, wanted, needed, seed), strict=True
            ):
                sets = unresolved & (sizes == size)
                further[:, sets] = _count_beyond(null, es[sets])
    return further

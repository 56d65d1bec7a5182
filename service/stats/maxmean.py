"""The max-mean gene set analysis of Efron and Tibshirani (2007), as R's GSA 1.03.3 does it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Floats, Integers
from eigenpath.stats.linear_model import Model, orthonormal_basis
from eigenpath.stats.membership import Membership
from eigenpath.stats.resampling import in_blocks

_BLOCK = 128
_TIE = 1e-5  # a permutation that repeats the labelling must not win by rounding


@dataclass(frozen=True)
class MaxMeanTest:
    gene_scores: Floats
    s0: float
    scores: Floats
    p: Floats
    q: Floats


def _maxmean(scores: Floats, membership: Membership) -> Floats:
    """The larger of each set's mean positive and mean negative part, on the catalogue's scale.

    `scores` is genes by resamples. The catalogue counts a gene once for each set that holds it.
    """
    counts = membership.sets_per_feature.astype(scores.dtype)
    total = counts.sum()

    def side(part: Floats) -> Floats:
        part -= counts @ part / total
        spread = np.sqrt(counts @ np.square(part) / max(total - 1, 1))
        part /= np.where(spread > 0, spread, 1)
        return membership.means(part)

    up, down = side(np.maximum(scores, 0)), side(np.maximum(-scores, 0))
    return np.asarray(np.maximum(up, down) * np.copysign(1, up - down))


def maxmean_test(
    values: Floats,
    model: Model,
    membership: Membership,
    permutations: int,
    seed: int,
    *,
    pairs: Integers | None = None,
    numeric: bool = False,
) -> MaxMeanTest:
    """Score each set, and compare it with label permutations; `pairs` are swapped within.

    As in R, p counts only the permutations strictly beyond the observed score, so it can be 0.
    """
    adjusted = model.adjust(values)
    effects = orthonormal_basis(model.adjusted_effects)
    effects *= np.sign(effects[:, 0] @ model.adjusted_effects[:, 0])
    identity = np.arange(len(effects))
    ranks = _catalogue_ranks(membership) if numeric else None
    numerator, error = _sam_parts(adjusted, effects, model, ranks)(identity[None])
    s0 = _fudge_factor(numerator[:, 0], error[:, 0])
    gene_scores = numerator / (error + s0)
    observed = _maxmean(gene_scores, membership)
    above, below = (np.float32(observed + tie) for tie in (_TIE, -_TIE))
    quick_parts = _sam_parts(adjusted.astype(np.float32), effects.astype(np.float32), model, ranks)

    def count_beyond(generator: np.random.Generator, count: int) -> Integers:
        orders = np.tile(identity, (count, 1))
        if pairs is None:
            generator.permuted(orders, axis=1, out=orders)
        else:
            orders[:, pairs] = generator.permuted(orders[:, pairs], axis=2)
        numerator, error = quick_parts(orders)
        null = _maxmean(numerator / (error + s0), membership)
        return np.array(
            [beyond.sum(axis=1, dtype=np.uint8) for beyond in (null > above, null < below)],
            dtype=int,
        )

    higher, lower = (
        reduce(np.add, in_blocks(count_beyond, permutations, _BLOCK, seed)) / permutations
    )
    scores = observed[:, 0]
    p = np.where(scores < 0, lower, higher)
    q = np.where(scores < 0, benjamini_hochberg(lower), benjamini_hochberg(higher))
    return MaxMeanTest(gene_scores[:, 0], s0, scores, p, q)


def _sam_parts(
    adjusted: Floats, effects: Floats, model: Model, ranks: Integers | None
) -> Callable[[Integers], tuple[Floats, Floats]]:
    """A function from sample orders to SAM's numerator and standard error, genes by orders."""
    total = np.square(adjusted).sum(axis=1, keepdims=True)
    if effects.shape[1] == 1:
        numerator_scale = error_scale = float(1 / np.linalg.norm(model.adjusted_effects))
    else:
        sizes = np.append(model.effects.sum(axis=0), len(effects) - model.effects.sum())
        numerator_scale = float(np.sqrt(sizes.sum() / sizes.prod()))
        error_scale = float(np.sqrt((1 / sizes).sum()))

    def parts(orders: Integers) -> tuple[Floats, Floats]:
        projections = adjusted @ np.ascontiguousarray(effects[orders].T)
        explained = np.square(projections).sum(axis=0)
        size = projections[0] if len(projections) == 1 else np.sqrt(explained)
        residual = total - explained
        if ranks is not None:
            residual = total - _explained_by_recycled(adjusted, effects[:, 0], ranks, orders, size)
        residual = np.maximum(residual, total * 1e-15)
        return size * numerator_scale, np.sqrt(residual * (error_scale**2 / model.df))

    return parts


def _catalogue_ranks(membership: Membership) -> Integers:
    """Each gene's row in GSA's matrix, which lists genes as the sets first mention them."""
    _, first_mentions = np.unique(membership.matrix.indices, return_index=True)
    return np.argsort(np.argsort(first_mentions))


def _explained_by_recycled(
    adjusted: Floats, phenotype: Floats, ranks: Integers, orders: Integers, slopes: Floats
) -> Floats:
    """The sum of squares that GSA takes a numeric phenotype to explain.

    Its fitted values multiply a genes × samples matrix by the phenotype, which R recycles down the
    columns, so a gene meets the wrong samples' values. Published results carry that slip.
    """
    explained = np.empty_like(slopes)
    samples = len(phenotype)
    for start in range(min(samples, len(ranks))):
        genes = ranks % samples == start
        met = phenotype[(start + len(ranks) * np.arange(samples)) % samples]
        slope = slopes[genes]
        explained[genes] = slope * (2 * adjusted[genes] @ met[orders].T - slope * (met @ met))
    return explained


def _fudge_factor(numerator: Floats, error: Floats) -> float:
    """SAM's s0: the percentile of `error` at which the scores' spread depends least on it."""
    levels = np.linspace(0, 1, 21)
    candidates = np.quantile(error, levels) * (levels > 0)
    breaks = np.unique(np.quantile(error, np.linspace(0, 1, 101)))
    bins = np.searchsorted(breaks, error).clip(1)
    order = np.argsort(bins, kind="stable")
    scores = numerator[order] / (error[order] + candidates[:, None])
    _, starts, counts = np.unique(bins[order], return_index=True, return_counts=True)
    spreads = []
    for count in np.unique(counts):
        binned = scores[:, starts[counts == count, None] + np.arange(count)]
        spreads.append(np.median(np.abs(binned - np.median(binned, 2, keepdims=True)), axis=2))
    spread = np.hstack(spreads)
    variation = spread.std(axis=1) / spread.mean(axis=1).clip(1e-300)
    return float(np.quantile(error, levels[variation.argmin()]))

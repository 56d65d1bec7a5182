"""A linear model per feature, with empirical-Bayes moderation (Smyth 2004)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Flags, Floats, Integers

_SMALLEST_P = 1e-300


@dataclass(frozen=True)
class Model:
    """The columns of a design matrix, with one row per sample."""

    nuisance: Floats
    """The intercept, blocks and covariates."""
    effects: Floats
    """What is tested: one column for two groups or a number, more for several groups."""

    @cached_property
    def nuisance_basis(self) -> Floats:
        return orthonormal_basis(self.nuisance)

    def adjust(self, values: Floats) -> Floats:
        """The rows of `values`, less what the nuisance columns explain."""
        return values - values @ self.nuisance_basis @ self.nuisance_basis.T

    @cached_property
    def adjusted_effects(self) -> Floats:
        return self.adjust(self.effects.T).T

    @cached_property
    def df(self) -> int:
        """Residual degrees of freedom, when no value is missing."""
        return len(self.effects) - len(self.nuisance_basis.T) - len(self.effects.T)

    @cached_property
    def estimable(self) -> bool:
        """Whether the effects can be told from each other and from the nuisance columns."""
        rank = orthonormal_basis(np.hstack([self.nuisance, self.effects])).shape[1]
        return bool(rank == len(self.effects) - self.df)


class Pattern(NamedTuple):
    """The features that have values for the same samples, and the model of those samples."""

    rows: Integers
    present: Flags
    model: Model


@dataclass(frozen=True)
class Fit:
    """One row per feature."""

    model: Model
    incomplete: list[Pattern]
    adjusted: Floats
    """The values less the nuisance columns' part, and 0 where a value is missing."""
    coefficients: Floats
    explained: Floats
    """The sum of squares that the effects explain."""
    residual: Floats
    df: Floats
    prior_variance: Floats
    prior_df: float

    @property
    def directed(self) -> bool:
        return len(self.model.effects.T) == 1

    def unmoderated(self) -> "Fit":
        """The ordinary t or F, for features whose variances have nothing in common."""
        return replace(self, prior_variance=self.residual / self.df, prior_df=0.0)

    @cached_property
    def variance(self) -> Floats:
        """The moderated residual variance."""
        own_share = 1 / (self.df + self.prior_df)
        variance = self.prior_variance + own_share * (self.residual - self.df * self.prior_variance)
        return variance.clip(self.explained * 1e-30)  # a perfect fit keeps t finite

    @cached_property
    def total_df(self) -> Floats:
        return (self.df + self.prior_df).clip(max=self.df.sum())

    @cached_property
    def largest_effect(self) -> Integers:
        return np.asarray(np.abs(self.coefficients).argmax(axis=1))

    @cached_property
    def effect(self) -> Floats:
        return self.coefficients[np.arange(len(self.df)), self.largest_effect]

    @cached_property
    def t(self) -> Floats:
        """The moderated t; for several groups, √F with the sign of the largest effect."""
        mean_square = self.explained / self.coefficients.shape[1]
        size = np.sqrt(mean_square / self.variance)
        return np.asarray(np.where(self.effect < 0, -size, size))

    @cached_property
    def p(self) -> Floats:
        return special.fdtrc(self.coefficients.shape[1], self.total_df, self.t**2).clip(_SMALLEST_P)

    @cached_property
    def z(self) -> Floats:
        """The normal score with the same sign and p-value as `t`."""
        return np.copysign(special.ndtri(self.p / 2), self.t)


def orthonormal_basis(columns: Floats) -> Floats:
    lengths = np.linalg.norm(columns, axis=0)
    vectors, spread, _ = np.linalg.svd(columns / np.where(lengths, lengths, 1), full_matrices=False)
    return np.asarray(vectors[:, spread > 1e-9])


def is_testable(values: Floats, model: Model) -> Flags:
    """Which features vary, and keep an estimable effect and a residual despite missing values."""
    testable = np.zeros(len(values), dtype=bool)
    for rows, present, part in _by_missing_pattern(values, model):
        if present.any() and part.df > 0 and part.estimable:
            observed = values[rows][:, present]
            spread = np.abs(part.adjust(observed)).max(axis=1)
            testable[rows] = spread > 1e-12 * np.abs(observed).max(axis=1)
    return testable


def fit_linear_model(values: Floats, model: Model, *, trend: bool = False) -> Fit:
    """Fit each row of `values` on the samples that it has, as limma's `lmFit` and `eBayes` do.

    Every row must pass `is_testable`. With `trend`, the prior variance follows the rows' means.
    """
    adjusted = np.zeros(values.shape)
    coefficients = np.empty((len(values), model.effects.shape[1]))
    explained, residual, df = np.empty((3, len(values)))
    patterns = list(_by_missing_pattern(values, model))
    for rows, present, part in patterns:
        observed = part.adjust(values[rows][:, present])
        adjusted[rows[:, None], present] = observed
        coefficients[rows] = observed @ np.linalg.pinv(part.adjusted_effects).T
        fitted = coefficients[rows] @ part.adjusted_effects.T
        explained[rows] = (fitted**2).sum(axis=1)
        residual[rows] = ((observed - fitted) ** 2).sum(axis=1)
        df[rows] = part.df
    prior = variance_prior(residual / df, df, np.nanmean(values, axis=1) if trend else None)
    return Fit(model, patterns[1:], adjusted, coefficients, explained, residual, df, *prior)


def _by_missing_pattern(values: Floats, model: Model) -> Iterator[Pattern]:
    """The complete rows first."""
    present = ~np.isnan(values)
    complete = present.all(axis=1)
    yield Pattern(np.flatnonzero(complete), np.ones(values.shape[1], dtype=bool), model)
    patterns: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(~complete):
        patterns.setdefault(present[row].tobytes(), []).append(int(row))
    for rows in patterns.values():
        kept = present[rows[0]]
        yield Pattern(np.array(rows), kept, Model(model.nuisance[kept], model.effects[kept]))


def variance_prior(
    variances: Floats, df: Floats, means: Floats | None = None
) -> tuple[Floats, float]:
    """The scaled inverse χ² prior whose log has the moments of the log sample variances."""
    variances = variances.clip(1e-5 * (np.median(variances) or 1))
    logs = np.log(variances) - special.digamma(df / 2) + np.log(df / 2)
    basis = orthonormal_basis(np.ones((len(df), 1)) if means is None else _natural_spline(means))
    if len(df) <= basis.shape[1]:
        return variances, 0.0
    centre = basis @ (logs @ basis)
    scatter = ((logs - centre) ** 2).sum() / (len(df) - basis.shape[1])
    excess = float(scatter - special.polygamma(1, df / 2).mean())
    if excess <= 1e-9:
        return (np.full(len(df), variances.mean()) if means is None else np.exp(centre)), np.inf
    half_df = _inverse_trigamma(excess)
    return np.exp(centre + special.digamma(half_df) - np.log(half_df)), 2 * half_df


def _natural_spline(x: Floats) -> Floats:
    """A cubic basis that is linear beyond its knots: four of them, given enough points."""
    knots = np.unique(np.quantile(x, np.linspace(0, 1, 4 if len(x) >= 30 else 2)))
    cubes = (x[:, None] - knots).clip(0) ** 3
    slopes = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, slopes[:, :-1] - slopes[:, -1:]])


def _inverse_trigamma(target: float) -> float:
    # 1 / trigamma is convex and nearly linear, so Newton's method descends to the root.
    root = 0.5 + 1 / target
    for _ in range(50):
        trigamma, slope = special.polygamma([1, 2], root)
        step = trigamma * (1 - trigamma / target) / slope
        root += step
        if abs(step) < 1e-12 * root:
            break
    return float(root)

"""A linear model per feature, with empirical-Bayes moderation (Smyth 2004)."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Flags, Floats, Integers
from eigenpath.stats.least_squares import LeastSquares, Model, least_squares, orthonormal_basis
from eigenpath.stats.variance_prior import variance_prior

__all__ = ["Fit", "Model", "fit_linear_model", "is_testable", "orthonormal_basis"]

_SMALLEST_P = 1e-300


@dataclass(frozen=True)
class Fit(LeastSquares):
    """Least squares, and the prior that moderates its variances."""

    prior_variance: Floats
    prior_df: float
    pooled_df: float
    """The residual degrees of freedom of all the rows that the prior was fitted on."""

    def unmoderated(self) -> "Fit":
        """The ordinary t or F, for features whose variances have nothing in common."""
        return replace(self, prior_variance=self.sample_variance, prior_df=0.0)

    def select(self, rows: Integers | Flags) -> "Fit":
        """Some of the rows, with their results unchanged."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(self, **{key: each[rows] for key, each in values.items() if np.ndim(each)})

    @cached_property
    def variance(self) -> Floats:
        """The moderated variance, (d₀s₀² + ds²) / (d₀ + d)."""
        own_share = self.df / (self.df + self.prior_df).clip(1)
        variance = self.prior_variance + own_share * (self.sample_variance - self.prior_variance)
        least = self.explained * 1e-30 + 1e-300  # a perfect fit keeps t finite
        return np.asarray(np.fmax(variance, least))

    @cached_property
    def total_df(self) -> Floats:
        return (self.df + self.prior_df).clip(max=self.pooled_df)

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


def is_testable(values: Floats, model: Model) -> Flags:
    """Which features vary, and keep an estimable effect and a residual despite missing values."""
    fit = least_squares(values, model)
    return np.asarray((fit.df > 0) & (fit.explained + fit.sample_variance > 0))


def fit_linear_model(
    values: Floats, model: Model, *, trend: bool = False, prior_rows: Floats | None = None
) -> Fit:
    """Fit each row of `values` on the samples that it has, as limma's `lmFit` and `eBayes` do.

    A constant row has t = 0, and one whose effects cannot be estimated has NaN. With `trend`, the
    prior variance follows the rows' means. The prior is fitted on `prior_rows`, if given: with the
    table as it was before some rows were merged, the other rows keep limma's results.

    >>> model = Model(np.ones((4, 1)), np.array([[0.0], [0], [1], [1]]))
    >>> fit_linear_model(np.array([[1, 2, 5, 6], [1, np.nan, 2, 4]]), model).effect
    array([4., 2.])
    """
    fit = least_squares(values, model)
    source = fit if prior_rows is None else least_squares(prior_rows, model)
    known = source.df > 0
    means = source.means[known] if trend else np.zeros(known.sum())
    variance, df = variance_prior(source.sample_variance[known], source.df[known], means, fit.means)
    parts = {field.name: getattr(fit, field.name) for field in fields(fit)}
    return Fit(**parts, prior_variance=variance, prior_df=df, pooled_df=source.df.sum())

"""Least squares for every row of a table at once, each on the samples that it has."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenpath.stats.arrays import Flags, Floats, Integers

# Added to the diagonal of systems that are singular where a row lacks a whole block or group.
_RIDGE = 1e-11
_NUMBERS_PER_BATCH = 1 << 19
# Variation below this share of a row's size is rounding error.
_ROUNDING = 1e-12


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

    @cached_property
    def bases(self) -> list[Floats]:
        """Orthonormal bases of the adjusted effects, the nuisance columns and the residuals."""
        design = np.hstack([self.adjusted_effects, self.nuisance_basis])
        basis = np.linalg.qr(design, mode="complete").Q
        return np.hsplit(basis, [self.effects.shape[1], design.shape[1]])


@dataclass(frozen=True)
class LeastSquares:
    """One row per feature. Where the effects cannot be estimated, they are NaN."""

    model: Model
    means: Floats
    coefficients: Floats
    covariances: Floats
    """Features by effects by effects: the coefficients' covariance, for a variance of 1."""
    residuals: Floats
    """Features by `model.df`, in an orthonormal basis. A row with missing values is lengthened,
    so that its mean square is still its residual variance."""
    df: Floats

    @property
    def directed(self) -> bool:
        return len(self.model.effects.T) == 1

    @cached_property
    def unscaled_se(self) -> Floats:
        """Features by effects: the standard errors for a variance of 1."""
        return np.asarray(np.sqrt(np.diagonal(self.covariances, axis1=1, axis2=2)))

    @cached_property
    def scaled_effects(self) -> Floats:
        """The coefficients, decorrelated and scaled to have the variance of one residual."""
        if self.directed:
            return self.coefficients / self.unscaled_se
        factors = np.linalg.cholesky(self.covariances)
        return np.linalg.solve(factors, self.coefficients[..., None])[..., 0]

    @cached_property
    def explained(self) -> Floats:
        """The sum of squares that the effects explain."""
        return np.asarray(np.square(self.scaled_effects).sum(axis=1))

    @cached_property
    def sample_variance(self) -> Floats:
        """The residual mean square, or 0 where no residual is left."""
        squares = np.einsum("ij,ij->i", self.residuals, self.residuals)
        return np.asarray(squares / max(self.model.df, 1))


def orthonormal_basis(columns: Floats) -> Floats:
    lengths = np.linalg.norm(columns, axis=0)
    vectors, spread, _ = np.linalg.svd(columns / np.where(lengths, lengths, 1), full_matrices=False)
    return np.asarray(vectors[:, spread > 1e-9])


def least_squares(values: Floats, model: Model) -> LeastSquares:
    """Fit each row of `values`, in which NaN is a missing value, as limma's `lmFit` does.

    Leaving a sample out is the same as giving it the value that the other samples predict
    (Yates 1933). So the gaps are filled, and every row shares one decomposition of the design.
    """
    effect_basis, _, residual_basis = model.bases
    missing = np.isnan(values)
    counts = (~missing).sum(axis=1)
    filled = np.where(missing, 0.0, values)
    means = filled.sum(axis=1) / counts.clip(1)
    np.copyto(filled, means[:, None], where=missing)
    inflation, lost_df = _fill_gaps(filled, missing, model)

    coordinates, residuals = filled @ effect_basis, filled @ residual_basis
    df = model.df - lost_df
    rounding = _ROUNDING * np.abs(means)[:, None]
    coordinates[np.abs(coordinates) <= rounding] = 0
    residuals[(np.abs(residuals) <= rounding).all(axis=1) | (df == 0)] = 0
    residuals *= np.sqrt(model.df / df.clip(1))[:, None]

    # Only the ridge keeps the variance of an effect finite when the row cannot estimate it.
    unknown = np.trace(inflation, axis1=1, axis2=2) > _RIDGE**-0.5
    coordinates[unknown], inflation[unknown] = np.nan, 0
    to_coefficients = np.linalg.pinv(effect_basis.T @ model.adjusted_effects)
    inflation += np.eye(len(to_coefficients))
    covariances = np.einsum("ij,fjk,lk->fil", to_coefficients, inflation, to_coefficients)
    return LeastSquares(model, means, coordinates @ to_coefficients.T, covariances, residuals, df)


def _fill_gaps(values: Floats, missing: Flags, model: Model) -> tuple[Floats, Floats]:
    """Move the `missing` cells of `values` to their predictions, in place.

    With Q the design's basis at a row's gaps, and e the residuals there, they move by
    −(I − QQᵀ)⁻¹e. Returns what that adds to the covariance of each row's effects, in the effects'
    basis, and the degrees of freedom that the row has lost.
    """
    basis, tested = np.hstack(model.bases[:2]), model.effects.shape[1]
    inflation, lost_df = np.zeros((len(values), tested, tested)), np.zeros(len(values))
    for rows, gaps in _batches(missing, basis.shape[1]):
        at_gaps = basis[gaps]
        errors = (
            values[rows[:, None], gaps][..., None] - at_gaps @ (values[rows] @ basis)[..., None]
        )
        effects = at_gaps[..., :tested]
        solved, nullity = _solve_deflated(at_gaps, np.concatenate([errors, effects], axis=2))
        values[rows[:, None], gaps] -= solved[..., 0]
        inflation[rows] = effects.mT @ solved[..., 1:]
        lost_df[rows] = gaps.shape[1] - nullity
    return inflation, lost_df


def _batches(missing: Flags, columns: int) -> Iterator[tuple[Integers, Integers]]:
    """Rows with equally many gaps, few enough to stay in the cache, and their gaps' positions."""
    counts = missing.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        rows = np.flatnonzero(counts == count)
        size = max(1, _NUMBERS_PER_BATCH // (count * columns))
        for batch in np.split(rows, range(size, len(rows), size)):
            yield batch, np.nonzero(missing[batch])[1].reshape(-1, count)


def _solve_deflated(q: Floats, right: Floats) -> tuple[Floats, Floats]:
    """For a stack of matrices Q: (I − QQᵀ)⁻¹ `right`, and the nullity of I − QQᵀ."""
    height, width = q.shape[1:]
    if height > width:  # Woodbury's identity gives a smaller system
        inner, nullity = _solve_deflated(q.mT, q.mT @ right)
        return right + q @ inner, nullity
    identity = np.broadcast_to(np.eye(height), (len(q), height, height))
    system = (1 + _RIDGE) * identity - q @ q.mT
    solved = np.linalg.solve(system, np.concatenate([identity, right], axis=2))
    return solved[..., height:], np.rint(_RIDGE * np.trace(solved, axis1=1, axis2=2))

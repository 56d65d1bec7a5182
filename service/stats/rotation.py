"""Has a set changed? A rotation test (Langsrud 2005) whose null is computed, not sampled."""

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.membership import Membership

_NUMBERS_PER_BATCH = 1 << 21
# Up to this many, one sparse product gives every set's matrix.
_FEW_DIMENSIONS = 12


def rotation_p(fit: Fit, membership: Membership) -> Floats:
    """For each set, the p-value that none of its members has changed, in either direction.

    A feature is a vector u of its effect and its d residuals, scaled so that u₁² = t² / (t² + df)
    for its moderated t. The statistic x is the set's sum of u₁², as in the mixed test of limma's
    `fry`. With no change, the first axis is a random direction v, whatever the members'
    correlation. So x is distributed as vᵀAv, where A is the sum of uuᵀ, and with A's eigenvalues λ,
    p = P(Σ (λᵢ − x) χ²₁ ≥ 0).

    With k effects, x is compared with the residuals' sum as Σ λᵢ χ²ₖ is with Σ λᵢ χ²_d (Box 1954).
    That is exact for one member, and errs towards a large p for more.
    """
    tested, df = fit.coefficients.shape[1], fit.model.df
    lengths = np.sqrt(fit.explained + fit.total_df * fit.variance)
    vectors = np.hstack([fit.scaled_effects, fit.residuals]) / lengths[:, None].clip(1e-300)
    vectors[np.isnan(lengths) | (fit.df == 0)] = 0

    explained = membership.matrix @ np.square(vectors[:, :tested]).sum(axis=1)
    spectra = _spectra(vectors, membership).T.clip(0)
    # Despite rounding, even a perfect fit must leave some weight positive.
    explained = (explained * (1 - 1e-12))[None]
    if tested > 1:
        weights = np.vstack([spectra * (spectra.sum(axis=0) - explained), -spectra * explained])
        return chi_square_sum_p(weights, np.repeat([tested, df], len(spectra)))
    weights, counts = spectra - explained, np.ones(len(spectra))
    if zeros := 1 + df - len(spectra):
        weights, counts = np.vstack([weights, -explained]), np.append(counts, zeros)
    return chi_square_sum_p(weights, counts)


def _spectra(vectors: Floats, membership: Membership) -> Floats:
    """Sets by eigenvalues of A. Some eigenvalues of 0 may be left out."""
    sizes, dimensions = membership.sizes, vectors.shape[1]
    if dimensions <= _FEW_DIMENSIONS:
        rows, columns = np.tril_indices(dimensions)
        lower = np.zeros((len(sizes), dimensions, dimensions))
        lower[:, rows, columns] = membership.matrix @ (vectors[:, rows] * vectors[:, columns])
        return np.linalg.eigvalsh(lower)
    spectra = np.zeros((len(sizes), min(sizes.max(), dimensions)))
    for size in np.unique(sizes):
        sets = np.flatnonzero(sizes == size)
        step = max(1, _NUMBERS_PER_BATCH // (size * dimensions))
        for batch in np.split(sets, range(step, len(sets), step)):
            places = membership.matrix.indptr[batch, None] + np.arange(size)
            members = vectors.take(membership.matrix.indices[places], axis=0)
            gram = members.mT @ members if size > dimensions else members @ members.mT
            spectra[batch, : gram.shape[1]] = np.linalg.eigvalsh(gram)
    return spectra


def chi_square_sum_p(weights: Floats, df: Floats) -> Floats:
    """For each column w of `weights`, P(Σ wᵢ χ²(dfᵢ) ≥ 0), with independent terms.

    This is the saddlepoint approximation (Kuonen 1999) in Barndorff-Nielsen's form. Its relative
    error stays small far into the tail.

    >>> chi_square_sum_p(np.array([[1.0], [-1.0]]), np.array([3, 3])).round(3)
    array([0.5])
    """
    largest, smallest = weights.max(axis=0), weights.min(axis=0)
    p = np.where(smallest >= 0, 1.0, 0.0)
    both_signs = (largest > 0) & (smallest < 0)
    weights = weights[:, both_signs]

    # The saddlepoint is where K = −½ Σ df log(1 − ws) is least. K is a logarithmic barrier, for
    # which damped Newton steps stay in bounds. They start midway between the bounds.
    s = (1 / largest[both_signs] + 1 / smallest[both_signs]) / 2
    for _ in range(100):
        ratios = weights / (1 - weights * s)
        slope, curvature = df @ ratios, df @ np.square(ratios)
        step = slope / curvature
        if (slope * step < 1e-12).all():
            break
        s -= step / (1 + (-step * ratios).max(axis=0).clip(0))
    root = np.sign(s) * np.sqrt((df @ np.log1p(-weights * s)).clip(0))
    standardised = s * np.sqrt(curvature / 2)
    # At the mean, the correction tends to a sixth of the skewness.
    correction = (df @ (np.square(ratios) * ratios)) / curvature**1.5 * np.sqrt(8) / 6
    away = np.abs(root) > 1e-2
    correction[away] = np.log(standardised[away] / root[away]) / root[away]
    p[both_signs] = special.ndtr(-root - correction)
    return p

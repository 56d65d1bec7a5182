"""Has a set changed? A rotation test (Langsrud 2005) whose null is computed, not sampled."""

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.membership import Membership

_NUMBERS_PER_BATCH = 1 << 21


def rotation_p(fit: Fit, membership: Membership) -> Floats:
    """For each set, the p-value that none of its members has changed, in either direction.

    A feature is a vector u of its effect and its d residuals, scaled so that u₁² = t² / (t² + df)
    for its moderated t. The statistic is the set's sum of u₁², as in the mixed test of limma's
    `fry`. With no change, the first axis is a random direction v, whatever the members'
    correlation, so the statistic is distributed as vᵀAv, where A is the sum of uuᵀ.

    With several groups, each is tested against the control, with Bonferroni's correction.
    """
    tested = fit.coefficients.shape[1]
    residuals = fit.residuals * np.sqrt(1 / fit.variance)[:, None]
    p = np.ones(len(membership.names))
    for effect in (fit.coefficients / fit.unscaled_se).T:
        t = effect / np.sqrt(fit.variance)
        vectors = np.column_stack([t, residuals]) / np.sqrt(t**2 + fit.total_df)[:, None]
        vectors[~np.isfinite(t) | (fit.df == 0)] = 0
        observed = membership.matrix @ vectors[:, 0] ** 2
        spectra = _spectra(vectors, membership)
        p = np.minimum(p, tested * quadratic_form_p(spectra, observed, vectors.shape[1]))
    return p


def _spectra(vectors: Floats, membership: Membership) -> Floats:
    """Sets by eigenvalues of A. Some eigenvalues of 0 are left out."""
    sizes, dimensions = membership.sizes, vectors.shape[1]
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


def quadratic_form_p(spectra: Floats, observed: Floats, dimensions: int) -> Floats:
    """P(vᵀAv ≥ observed) for a random unit vector v, given the eigenvalues λ of each A as a row.

    That is P(Σ (λᵢ − observed) χ²₁ ≥ 0), here by the saddlepoint approximation (Kuonen 1999) in
    Barndorff-Nielsen's form. Eigenvalues beyond those given are 0.
    """
    p = np.ones(len(observed))
    largest = spectra.max(axis=1)
    zeros = dimensions - spectra.shape[1]
    smallest = 0 if zeros else spectra.min(axis=1)
    varies = observed - smallest > 1e-9 * largest
    # In these units the largest weight is 1, so the saddlepoint lies below 1/2.
    unit = (largest - observed).clip(1e-15 * largest)[varies]
    weights = (np.vstack([spectra[varies].T, np.zeros(len(unit))]) - observed[varies]) / unit
    weights[:-1][spectra[varies].argmax(axis=1), np.arange(len(unit))] = 1
    counts = np.append(np.ones(spectra.shape[1]), zeros)
    if not zeros:
        weights, counts = weights[:-1], counts[:-1]

    # K(s) = −½ Σ log(1 − 2ws) is least at the saddlepoint. It is a logarithmic barrier, for
    # which damped Newton steps stay in bounds. They start midway between the bounds.
    twice_s = (1 + 1 / weights.min(axis=0)) / 2
    for _ in range(100):
        ratios = weights / (1 - weights * twice_s)
        slope, curvature = counts @ ratios, counts @ ratios**2
        step = slope / curvature
        if (slope * step < 1e-12).all():
            break
        twice_s -= step / (1 + (-step * ratios).max(axis=0).clip(0))
    w = np.sign(twice_s) * np.sqrt((counts @ np.log1p(-weights * twice_s)).clip(0))
    u = twice_s * np.sqrt(curvature / 2)
    # At the mean, the correction tends to a sixth of the skewness.
    correction = (counts @ ratios**3) / curvature**1.5 * np.sqrt(8) / 6
    away = np.abs(w) > 1e-2
    correction[away] = np.log(u[away] / w[away]) / w[away]
    p[varies] = special.ndtr(-w - correction)
    return p

"""Normal scores of genes, less the noise that the genes share.

Replicates differ along a few latent factors, such as growth rate or tumour purity, and some of that
falls along the tested effect by chance. A gene's residuals show its loadings, and a regression
across genes shows how much of each factor fell there (as in RUV-4, Gagnon-Bartsch et al. 2013).
"""

import numpy as np
from scipy import special

from eigenpath.arrays import Floats
from eigenpath.stats.linear_model import Fit, fit_linear_model, is_testable

FEWEST_GENES = 200
_ENOUGH_GENES = 500
_GENES_PER_FACTOR = 20
# The variance of a gene's loadings against its own noise, as a multiple of the typical gene's.
_EXPOSURES = np.array([0.03, 0.15, 0.5, 1.5, 5])


def denoised_z(fit: Fit, background: Floats | None = None) -> Floats:
    """`fit.z` with the shared noise removed, or unchanged if too few genes show that noise.

    `background` holds further genes, which are used only if `fit` has few.
    """
    fits = [fit]
    if background is not None and len(background) and len(fit.df) < _ENOUGH_GENES:
        varying = background[is_testable(background, fit.model)]
        if len(varying):
            fits.append(fit_linear_model(varying, fit.model, trend=np.ptp(fit.prior_variance) > 0))
    df = np.concatenate([part.df for part in fits])
    if len(df) < FEWEST_GENES:
        return fit.z
    effects, residuals = np.hsplit(
        np.vstack([coordinates(part) for part in fits]), [fit.model.effects.shape[1]]
    )
    residuals, excess = _principal_axes(residuals)
    variances, posterior = _noise_posterior(residuals, excess, df)
    precision = posterior.sum(axis=1) @ (1 / variances)
    shares = 1 - 1 / (1 + np.outer(_EXPOSURES, excess[excess > 0]))
    scores = residuals[:, excess > 0]
    loadings = scores * (posterior.sum(axis=2) @ shares)
    root = np.sqrt(precision)[:, None]
    leaks = _robust_regression(loadings * root, effects * root)

    left = effects - (shares[:, None] * scores) @ leaks
    spread = np.eye(effects.shape[1]) + leaks.T @ (shares[:, :, None] * leaks)
    squares = (left @ np.linalg.inv(spread) * left).sum(axis=2).T[:, :, None] / variances

    def normal_magnitudes(inflation: float) -> Floats:
        if fit.directed:
            tails = special.erfc(np.sqrt(squares / (2 * inflation)))
        else:
            tails = special.chdtrc(effects.shape[1], squares / inflation)
        return -special.ndtri((posterior * tails).sum(axis=(1, 2)).clip(1e-300, 1) / 2)

    inflation = 1.0
    for _ in range(2):
        inflation = max(1.0, inflation * (np.median(normal_magnitudes(inflation)) / 0.6745) ** 2)
    z = normal_magnitudes(inflation)
    if fit.directed:
        z = np.copysign(z, (effects - loadings @ leaks)[:, 0])
    return z[: len(fit.df)]


def coordinates(fit: Fit) -> Floats:
    """Each gene along the effects and then the residual directions, in units of its prior SD."""
    model = fit.model
    nuisance, effects = model.nuisance_basis.shape[1], model.effects.shape[1]
    design = np.hstack([model.nuisance_basis, model.adjusted_effects])
    basis, triangle = np.linalg.qr(design, mode="complete")
    basis[:, : nuisance + effects] *= np.sign(np.diagonal(triangle))
    turned = fit.adjusted @ basis[:, nuisance:]
    return turned / np.sqrt(fit.prior_variance)[:, None]


def _principal_axes(residuals: Floats) -> tuple[Floats, Floats]:
    genes, directions = residuals.shape
    own = max(1, directions - genes // _GENES_PER_FACTOR)
    sizes = (residuals**2).mean(axis=1)
    for _ in range(3):
        weights = 1 / (sizes + np.median(sizes))
        spread, axes = np.linalg.eigh(residuals.T * weights @ residuals)
        spread[:own] = spread[:own].mean()
        spread = spread.clip(1e-6 * spread[-1])
        turned = residuals @ axes
        sizes = turned**2 @ (1 / spread)
    return turned, spread / spread[0] - 1


def _noise_posterior(residuals: Floats, excess: Floats, df: Floats) -> tuple[Floats, Floats]:
    shapes = 1 + np.outer(_EXPOSURES, excess)
    squares = residuals**2 @ (1 / shapes).T
    low, high = np.log(np.quantile(squares[:, 2] / df, [0.005, 1]))
    variances = np.exp(np.arange(low - 1, high + 1.5, 0.5))
    volumes = np.log(shapes).mean(axis=1)[:, None] + np.log(variances)
    logs = -0.5 * (squares[:, :, None] / variances + df[:, None, None] * volumes)
    likelihood = special.softmax(logs.reshape(len(df), -1), axis=1)
    prior = np.ones(likelihood.shape[1])
    for _ in range(30):
        prior *= (1 / (likelihood @ prior)) @ likelihood / len(df)
    posterior = likelihood * prior / (likelihood @ prior)[:, None]
    return variances, posterior.reshape(logs.shape)


def _robust_regression(x: Floats, y: Floats) -> Floats:
    weights = np.ones(len(y))
    for _ in range(8):
        slopes = np.linalg.lstsq(x.T * weights @ x, x.T * weights @ y)[0]
        misses = np.linalg.norm(y - x @ slopes, axis=1)
        weights = (1 - (misses / (7 * np.median(misses) + 1e-12)) ** 2).clip(0) ** 2
    return slopes

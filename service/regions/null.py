"""Normal scores for a response's features: as observed, and as if nothing had changed."""

from typing import Literal

import numpy as np
from scipy import special

from eigenpath.regions.response import MOVED_P, Response
from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import Fit

Data = Literal["as they are", "without changes", "whitened"]
_TYLER_STEPS = 4


def normal_scores(
    response: Response, data: Data, draws: int, generator: np.random.Generator
) -> Floats:
    """Features by 1 + draws, with the observed scores first.

    Samples are rotated, a bare ranking is shuffled, and other p-values are drawn independently.
    """
    z = np.repeat(response.z.astype(np.float32)[:, None], 1 + draws, axis=1)
    if response.is_ranking:
        generator.permuted(z[:, 1:], axis=0, out=z[:, 1:])
        return z
    independent = np.setdiff1d(np.arange(len(z)), response.fit_rows)
    z[independent, 1:] = generator.standard_normal((len(independent), draws), dtype=np.float32)
    if response.fit is None:
        return z

    fit, rows = response.fit, response.fit_rows
    effects = fit.coefficients.shape[1]
    values = np.nan_to_num(np.hstack([fit.scaled_effects, fit.residuals]))
    axes = generator.standard_normal((1 + draws, values.shape[1], effects))
    axes[0] = np.eye(values.shape[1], effects)
    prior = fit.prior_variance
    if data == "without changes":
        changed = response.called[rows]
        noise = generator.standard_normal((changed.sum(), effects))
        values[changed, :effects] = noise * np.sqrt(fit.variance[changed, None])
    elif data == "whitened":
        whitening = _whitening(values)
        values, axes = values @ whitening, whitening.T @ axes
        prior = prior * np.nanmedian(np.square(values).mean(axis=1) / prior.clip(1e-300))
    rotated = _rotated_z(values, axes, prior, fit)
    z[rows, 1:] = rotated[:, 1:]
    if data == "whitened":
        z[rows, 0] = rotated[:, 0] * (not fit.directed or rotated[:, 0] * z[rows, 0] > 0)
    return z


def can_be_whitened(response: Response) -> bool:
    """It takes several features for each sample, and is of no use with very many samples."""
    fit = response.fit
    return fit is not None and fit.model.df < min(len(response.fit_rows) / 5, 100)


def _whitening(values: Floats) -> Floats:
    """Σ^-½, for Tyler's (1987) estimate of the covariance Σ that the rows share.

    Whitening removes noise that many features have in common. The estimate sees only each row's
    direction, so a few large effects do not count as such noise.
    """
    whitening = np.eye(values.shape[1])
    for _ in range(_TYLER_STEPS):
        rows = values @ whitening
        rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-300)
        variances, axes = np.linalg.eigh(rows.T @ rows)
        variances = (variances / (variances.mean() or 1)).clip(1e-6)
        whitening = whitening @ (axes / np.sqrt(variances)) @ axes.T
    return whitening


def _rotated_z(values: Floats, axes: Floats, prior_variance: Floats, fit: Fit) -> Floats:
    """Langsrud's (2005) rotations, which keep the correlation between features.

    With no effect, a feature's scaled effects and residuals are independent normals of one
    variance, so its effects may as well lie along any `axes`. The moderated t is computed along
    each. With several effects, it is F that becomes a positive z.
    """
    effects = axes.shape[2]
    frames = np.linalg.qr(axes)
    # QR chooses each axis's sign, which must stay as it was drawn.
    unit = frames.Q * np.sign(np.diagonal(frames.R, axis1=1, axis2=2))[:, None]
    along = values.astype(np.float32) @ unit.transpose(2, 1, 0).astype(np.float32, order="C")
    explained = np.square(along).sum(axis=0)

    own_share = fit.df / (fit.df + fit.prior_df).clip(1)
    per_square = own_share / max(fit.model.df, 1)
    with_no_effect = (1 - own_share) * prior_variance + per_square * np.square(values).sum(axis=1)
    variance = _column(with_no_effect) - _column(per_square) * explained
    f = explained / (effects * variance.clip(1e-7 * explained + 1e-30))
    if effects == 1:
        return np.copysign(_z_of_t(f, _column(fit.total_df)), along[0])
    return _z_of_f(f, effects, _column(fit.total_df))


def _column(values: Floats) -> Floats:
    return np.nan_to_num(values, nan=1).astype(np.float32)[:, None]


def _z_of_t(t_squared: Floats, df: Floats) -> Floats:
    """Bailey's (1980) approximation of the |z| that has the p-value of t."""
    scale = ((df + 1 / 8) / (df + 9 / 8)) ** 2 * (df + 19 / 12)
    return np.asarray(np.sqrt(scale * np.log1p(t_squared / (df + 1 / 12))))


def _z_of_f(f: Floats, effects: int, df: Floats) -> Floats:
    """The |z| that has the p-value of F, or 0 where that is too large to matter."""
    df = np.broadcast_to(df, f.shape)
    large = f > special.chdtri(effects, MOVED_P) / effects
    z = np.zeros_like(f)
    z[large] = -special.ndtri(special.fdtrc(effects, df[large], f[large]).clip(1e-30) / 2)
    return z

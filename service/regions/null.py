"""Normal scores for a response's features, as they would be if nothing had changed."""

import numpy as np
from scipy import special

from eigenpath.regions.response import MOVED_P, Response
from eigenpath.stats.arrays import Flags, Floats
from eigenpath.stats.linear_model import Fit


def null_z(
    response: Response, draws: int, generator: np.random.Generator, settled: Flags
) -> Floats:
    """Features by draws. The effects of the `settled` features are first replaced by noise.

    Samples are rotated, a bare ranking is shuffled, and other p-values are drawn independently.
    """
    count = len(response.table)
    if response.is_ranking:
        z = np.repeat(response.z.astype(np.float32)[:, None], draws, axis=1)
        return generator.permuted(z, axis=0)
    z = np.empty((count, draws), dtype=np.float32)
    independent = np.ones(count, dtype=bool)
    if response.fit is not None:
        rows = response.fit_rows
        z[rows] = _rotated_z(response.fit, draws, generator, settled[rows])
        independent[rows] = False
    z[independent] = generator.standard_normal((independent.sum(), draws), dtype=np.float32)
    return z


def _rotated_z(fit: Fit, draws: int, generator: np.random.Generator, settled: Flags) -> Floats:
    """Langsrud's (2005) rotations, which keep the correlation between features.

    With no effect, a feature's scaled effects and residuals are independent normals of one
    variance, so any rotation of them is as likely. All features turn together, and the moderated
    t is computed again. With several effects, it is F that becomes a positive z.
    """
    effects, df = fit.coefficients.shape[1], fit.model.df
    noise = generator.standard_normal((len(settled), effects)) * np.sqrt(fit.variance)[:, None]
    scaled = np.where(settled[:, None], noise, fit.scaled_effects)
    data = np.nan_to_num(np.hstack([scaled, fit.residuals])).astype(np.float32)
    axes = np.linalg.qr(generator.standard_normal((draws, effects + df, effects))).Q
    turned = data @ axes.transpose(2, 1, 0).astype(np.float32)
    explained = np.square(turned).sum(axis=0)

    own_share = fit.df / (fit.df + fit.prior_df).clip(1)
    per_square = own_share / max(df, 1)
    before = (1 - own_share) * fit.prior_variance + per_square * np.square(data).sum(axis=1)
    variance = _column(before) - _column(per_square) * explained
    f = explained / (effects * variance.clip(1e-30))
    if effects == 1:
        return np.copysign(_z_of_t(f, _column(fit.total_df)), turned[0])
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

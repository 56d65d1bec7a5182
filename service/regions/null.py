"""Normal scores for a response's features: as observed, and as if nothing had changed."""

from typing import Literal

import numpy as np
from scipy import special

from eigenpath.regions.response import TELLING_P, Response
from eigenpath.stats.arrays import Floats, Integers
from eigenpath.stats.linear_model import Fit

Data = Literal["as they are", "without changes", "whitened"]
Scores = tuple[Integers, Integers, Floats]
"""Features, draws and normal scores."""
_TYLER_STEPS = 4


def telling_scores(
    response: Response, data: Data, draws: int, generator: np.random.Generator
) -> Scores:
    """The scores that are large enough to be evidence. Draw 0 is what was observed.

    Samples are rotated, a bare ranking is shuffled, and other p-values are drawn independently.
    """
    others = np.setdiff1d(np.arange(len(response.table)), response.fit_rows)
    z = np.repeat(response.z[others, None].astype(np.float32), 1 + draws, axis=1)
    if response.is_ranking:
        generator.permuted(z[:, 1:], axis=0, out=z[:, 1:])
    else:
        z[:, 1:] = generator.standard_normal((len(others), draws), dtype=np.float32)
    row, draw = np.nonzero(np.abs(z) > response.telling_z)
    scores = others[row], draw, z[row, draw]
    if response.fit is None:
        return scores
    rotated = _of_samples(response, response.fit, data, draws, generator)
    return (
        np.append(scores[0], rotated[0]),
        np.append(scores[1], rotated[1]),
        np.append(scores[2], rotated[2]),
    )


def _of_samples(
    response: Response, fit: Fit, data: Data, draws: int, generator: np.random.Generator
) -> Scores:
    rows, effects = response.fit_rows, fit.coefficients.shape[1]
    values = np.nan_to_num(np.hstack([fit.scaled_effects, fit.residuals]))
    axes = generator.standard_normal((1 + draws, values.shape[1], effects))
    axes[0] = np.eye(values.shape[1], effects)
    prior = fit.prior_variance
    if data == "without changes":
        changed = response.called[rows]
        noise = generator.standard_normal((changed.sum(), effects))
        values[changed, :effects] = np.nan_to_num(noise * np.sqrt(fit.variance[changed, None]))
    elif data == "whitened":
        whitening = _whitening(values)
        values, axes = values @ whitening, whitening.T @ axes
        prior = prior * np.nanmedian(np.square(values).mean(axis=1) / prior.clip(1e-300))
    row, draw, z = _rotated(values, axes, prior, fit)

    if data == "whitened":
        # Evidence that a feature fell is none for a region that rose.
        kept = (draw > 0) | (not fit.directed) | (z * response.z[rows[row]] > 0)
        return rows[row[kept]], draw[kept], z[kept]
    null, real = draw > 0, rows[np.abs(response.z[rows]) > response.telling_z]
    features, draw = np.append(real, rows[row[null]]), np.append(np.zeros_like(real), draw[null])
    return features, draw, np.append(response.z[real], z[null])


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


def _rotated(values: Floats, axes: Floats, prior_variance: Floats, fit: Fit) -> Scores:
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
    explained = np.square(along[0]) if effects == 1 else np.square(along).sum(axis=0)

    # The moderated variance is `with_no_effect - per_square * explained`.
    own_share = fit.df / (fit.df + fit.prior_df).clip(1)
    per_square = own_share / max(fit.model.df, 1)
    with_no_effect = (1 - own_share) * prior_variance + per_square * np.square(values).sum(axis=1)
    distinct_df, of_row = np.unique(fit.total_df, return_inverse=True)
    critical = effects * special.fdtri(effects, distinct_df, 1 - TELLING_P)[of_row]
    least = (critical * with_no_effect / (1 + critical * per_square)).astype(np.float32)
    row, draw = np.divmod(np.flatnonzero(explained > least[:, None]), explained.shape[1])

    explained = explained[row, draw]
    variance = (with_no_effect[row] - per_square[row] * explained).clip(1e-7 * explained)
    f, df = explained / (effects * variance), fit.total_df[row]
    if effects == 1:
        return row, draw, np.copysign(_z_of_t(f, df), along[0, row, draw])
    return row, draw, -special.ndtri(special.fdtrc(effects, df, f).clip(1e-300) / 2)


def _z_of_t(t_squared: Floats, df: Floats) -> Floats:
    """Bailey's (1980) approximation of the |z| that has the p-value of t, for its speed."""
    scale = ((df + 1 / 8) / (df + 9 / 8)) ** 2 * (df + 19 / 12)
    return np.asarray(np.sqrt(scale * np.log1p(t_squared / (df + 1 / 12))))

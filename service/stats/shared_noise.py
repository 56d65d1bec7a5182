"""Normal scores of genes, less the noise that the genes share.

Replicates differ along a few latent factors, such as growth rate or tumour purity, and by chance
some of each factor leaks into the tested effect. A gene's residuals show its loadings on the
factors, and a robust regression across genes shows the leaks, as in RUV-4 and CATE.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import Fit, fit_linear_model, is_testable

# With fewer genes than are enough, others join them. With fewer than the fewest, nothing is learnt.
_FEWEST_GENES = 150
_ENOUGH_GENES = 500
_MOST_OTHERS = 2000
_GENES_PER_FACTOR = 20
# How far the factors outweigh a gene's own noise, as a multiple of how far they typically do.
_EXPOSURES = np.array([0.03, 0.15, 0.5, 1.5, 5])
# The mean and SD of min(|z|, 1.5) for a standard normal z.
_CAP, _CAPPED_MEAN, _CAPPED_SD = 1.5, 0.7393, 0.4815
_ROTATIONS = 2000
# Spread evenly over the grid, so that no variance is ruled out for want of an example.
_PSEUDO_GENES = 6


@dataclass(frozen=True)
class Pool:
    """The genes from which the noise is learnt: those of `fit`, then others if these are few."""

    fit: Fit
    effects: Floats
    residuals: Floats
    df: Floats

    @classmethod
    def of(cls, fit: Fit, background: Floats | None = None) -> "Pool":
        fits = [fit]
        if background is not None and len(background) and len(fit.df) < _ENOUGH_GENES:
            by_level = np.lexsort((background[:, 0], background.mean(axis=1)))
            others = background[by_level[:: 1 + len(background) // _MOST_OTHERS]]
            others = others[is_testable(others, fit.model)]
            if len(others):
                trend = bool(np.ptp(fit.prior_variance))
                fits.append(fit_linear_model(others, fit.model, trend=trend))
        effects, residuals = map(np.vstack, zip(*map(_coordinates, fits), strict=True))
        return cls(fit, effects, residuals, np.concatenate([part.df for part in fits]))

    @property
    def shows_noise(self) -> bool:
        return len(self.df) >= _FEWEST_GENES

    @cached_property
    def z(self) -> Floats:
        """`fit.z` less the shared noise, or 0 if that reverses it. Unsigned for several groups."""
        if not self.shows_noise:
            return self.fit.z
        z = _scores(self.effects, _Noise.learn(self.residuals, self.df))[: len(self.fit.df)]
        return np.where(z * self.fit.z > 0, z, 0) if self.fit.directed else z

    @property
    def p(self) -> Floats:
        return np.asarray(2 * special.ndtr(-np.abs(self.z)).clip(1e-300))

    def widespread_p(self) -> float:
        """The share of rotations that explain as much of the average gene as the effects do.

        A response of most genes looks like a factor, but is larger than shared noise can be.
        """
        directions = np.hstack([self.effects, self.residuals])
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        tested = self.effects.shape[1]
        spread = np.linalg.svdvals(directions)[::-1] ** 2
        spread = np.pad(spread, (directions.shape[1] - len(spread), 0))
        draws = np.random.default_rng(0).standard_normal((_ROTATIONS, len(spread), tested))
        explained = (np.linalg.qr(draws).Q ** 2).sum(axis=2) @ spread
        return float(np.mean(explained >= (directions[:, :tested] ** 2).sum()))


def _coordinates(fit: Fit) -> tuple[Floats, Floats]:
    """Each gene along the effects and along the residual directions, in units of its prior SD."""
    unit = np.sqrt(fit.prior_variance)[:, None]
    shortened = fit.residuals * np.sqrt(fit.df / fit.model.df)[:, None]
    return fit.scaled_effects / unit, shortened / unit


@dataclass(frozen=True)
class _Noise:
    """What the residuals say of each gene's own noise and of its exposure to the factors."""

    scores: Floats
    """Genes by factors: the residuals along each factor."""
    shares: Floats
    """Exposures by factors: the part of such a score that is due to the factor."""
    variances: Floats
    """A grid of values for a gene's own variance."""
    posterior: Floats
    """Genes by exposures by variances."""

    @classmethod
    def learn(cls, residuals: Floats, df: Floats) -> "_Noise":
        """Empirical Bayes, with a prior on the grid fitted by maximum likelihood."""
        scores, excess = _principal_axes(residuals)
        shapes = 1 + np.outer(_EXPOSURES, excess)
        squares = scores**2 @ (1 / shapes).T
        own = squares[:, len(_EXPOSURES) // 2] / df
        low, high = np.log(np.quantile(own, [0.005, 1]).clip(1e-4))
        variances = np.exp(np.arange(low - 1, high + 3, 0.5))
        volumes = np.log(shapes).mean(axis=1)[:, None] + np.log(variances)
        logs = -0.5 * (squares[:, :, None] / variances + df[:, None, None] * volumes)
        likelihood = special.softmax(logs.reshape(len(df), -1), axis=1)
        prior = np.ones(likelihood.shape[1])
        for _ in range(30):
            prior = prior * ((1 / (likelihood @ prior)) @ likelihood) + _PSEUDO_GENES / len(prior)
        posterior = likelihood * prior / (likelihood @ prior)[:, None]
        factors = excess > 0
        shares = 1 - 1 / shapes[:, factors]
        return cls(scores[:, factors], shares, variances, posterior.reshape(logs.shape))


def _principal_axes(residuals: Floats) -> tuple[Floats, Floats]:
    """Scores on each axis, and by how much its variance exceeds that of the quietest axes.

    Noisy genes are weighted down, so that a few of them cannot make an axis.
    """
    genes, directions = residuals.shape
    quiet = max(1, directions - genes // _GENES_PER_FACTOR)
    empty = max(0, directions - genes)
    if empty:  # in a large cohort, only the directions that the genes span need decomposing
        residuals = np.linalg.qr(residuals.T).R.T
    sizes = (residuals**2).sum(axis=1)
    for _ in range(3):
        weights = 1 / (sizes + np.median(sizes) + 1e-12)
        spread, axes = np.linalg.eigh(residuals.T * weights @ residuals)
        spread = np.pad(spread, (empty, 0))
        spread[:quiet] = spread[:quiet].mean()
        spread = spread.clip(1e-6 * spread[-1] + 1e-12)
        scores = np.pad(residuals @ axes, ((0, 0), (empty, 0)))
        sizes = scores**2 @ (1 / spread)
    return scores, spread / spread[0] - 1


def _scores(effects: Floats, noise: _Noise) -> Floats:
    """What the leaks leave of each effect, as a normal score averaged over the gene's posterior."""
    genes, tested = effects.shape
    loadings = noise.scores * (noise.posterior.sum(axis=2) @ noise.shares)
    weights = np.sqrt(noise.posterior.sum(axis=1) @ (1 / noise.variances))[:, None]
    leaks = _robust_regression(loadings * weights, effects * weights)
    left = effects - noise.scores @ (noise.shares[:, :, None] * leaks)
    covariances = np.eye(tested) + leaks.T @ (noise.shares[:, :, None] * leaks)
    distances = (left @ np.linalg.inv(covariances) * left).sum(axis=2)
    gene, exposure, variance = where = np.nonzero(noise.posterior > 1e-9)
    squares = distances[exposure, gene] / noise.variances[variance]

    def magnitudes(scale: float) -> Floats:
        scaled = squares / scale**2
        tails = special.erfc(np.sqrt(scaled / 2)) if tested == 1 else special.chdtrc(tested, scaled)
        p = np.bincount(gene, noise.posterior[where] * tails)
        return np.asarray(-special.ndtri(p.clip(1e-300, 1) / 2))

    # Factors that the residuals do not show widen all the scores. Chance is allowed one SE.
    widest = _CAPPED_MEAN + _CAPPED_SD / np.sqrt(genes)
    scale = 1.0
    for _ in range(50):
        z = magnitudes(scale)
        surplus = z.clip(max=_CAP).mean() / widest
        if surplus < 1.002:
            break
        scale *= surplus**1.3
    return np.copysign(z, (effects - loadings @ leaks)[:, 0]) if tested == 1 else z


def _robust_regression(x: Floats, y: Floats) -> Floats:
    """Tukey's biweight, so that the genes that did respond do not pull the slopes."""
    weights = np.ones(len(y))
    for _ in range(8):
        weighted = x.T * weights
        slopes = np.linalg.lstsq(weighted @ x, weighted @ y)[0]
        misses = np.linalg.norm(y - x @ slopes, axis=1)
        weights = (1 - (misses / (7 * np.median(misses) + 1e-12)) ** 2).clip(0) ** 2
    return slopes

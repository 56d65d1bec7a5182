"""The noise that genes share, and how much of an effect it explains.

Replicates differ along a few latent factors, such as growth rate or tumour purity, and by chance
some of each factor leaks into the tested effect. A gene's residuals show its loadings on the
factors, and a regression across the unchanged genes shows the leaks, as in RUV-4 and CATE.
docs/network-calls.md states the model.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.variance_prior import variance_prior

_GENES_PER_FACTOR = 30
_MOST_FACTORS = 50
# More genes than this add time, and nothing to the factors.
_ENOUGH_GENES = 3000
# The quantile of chance beyond which the noise is taken for a response.
_CHANCE = 0.975
# By chance, the spread may pass its usual size by this factor. Factors that d residuals miss may
# add (3.6 / d)² of a typical gene's variance.
_SPREAD_MARGIN = 1.25
_MISSED_FACTORS = 3.6
# How sharply trust in the unchanged genes falls where their spread passes what chance allows.
_SHARPNESS = 32
# Real noise has heavier tails than limma's t, so only this share of the prior's df counts.
_PRIOR_SHARE = 0.4


@dataclass(frozen=True)
class SharedNoise:
    """An unchanged gene's effect is `loadings @ leaks`, plus Student's t with variance `spread`.

    Each gene is measured in units of its own noise, which is what the factors leave.
    """

    effects: Floats
    """Genes by tested columns."""
    loadings: Floats
    """Genes by factors. The last is 1 for every gene."""
    unit: Floats
    """Each gene's unit, as a fold change."""
    total_variance: Floats
    """Each gene's moderated variance, shared noise included."""
    gaps: Floats
    """The share of each gene's residuals that is missing."""
    df: Floats
    leaks: Floats
    """Factors by tested columns."""
    spread: Floats
    """Tested columns by tested columns."""
    trust: float
    """The weight of this estimate, against the noise that the replicates alone suggest."""

    @classmethod
    def of(cls, fit: Fit) -> "SharedNoise":
        """A first estimate, which takes the bulk of the genes for unchanged."""
        usual, _ = _usual_variance(fit.sample_variance, fit)
        strengths, loadings, own = _factors(fit.residuals / np.sqrt(usual)[:, None], fit.means)
        own_prior, own_df = _usual_variance(own, fit)
        own = own_prior + fit.df / (fit.df + own_df) * (own - own_prior)
        loadings = np.column_stack([loadings / np.sqrt(own)[:, None], np.ones(len(own))])
        unit = np.sqrt(own * usual)
        effects = fit.scaled_effects / unit[:, None]
        d = fit.model.df
        df = (fit.df + min(own_df * _PRIOR_SHARE, d)).clip(1)

        leaks, misses = _robust_regression(loadings, effects)
        tested = effects.shape[1]
        spread = np.median(misses) / (tested * special.fdtri(tested, df.mean(), 0.5))
        trust = _trust(float(spread), leaks, strengths)
        df = trust * df + (1 - trust) * fit.total_df.clip(1, 1000)
        return cls(
            effects=effects.astype(np.float32),
            loadings=loadings.astype(np.float32),
            unit=(unit * fit.unscaled_se.mean(axis=1)).astype(np.float32),
            total_variance=(fit.variance / unit**2).astype(np.float32),
            gaps=(1 - fit.df / d).astype(np.float32),
            df=df.astype(np.float32),
            leaks=leaks.astype(np.float32),
            spread=max(float(spread), 1e-6) * np.eye(tested, dtype=np.float32),
            trust=trust,
        )

    @cached_property
    def standard_errors(self) -> Floats:
        """Of the adjusted effects. A gene with gaps keeps some of the leak."""
        kept = self.gaps * np.square(self.leaks).sum(axis=0).mean() * self.total_variance
        estimated = self.spread.diagonal().mean() + kept
        return np.asarray(np.sqrt(self.trust * estimated + (1 - self.trust) * self.total_variance))

    @cached_property
    def adjusted(self) -> Floats:
        """The effects, less the leaks, over their standard errors."""
        adjusted = self.effects - self.trust * (self.loadings @ self.leaks)
        return np.asarray(adjusted / self.standard_errors[:, None])

    @cached_property
    def scores(self) -> Floats:
        """`adjusted`, with the noise of several tested columns decorrelated."""
        shape = np.linalg.cholesky(self.spread / self.spread.diagonal().mean())
        return np.asarray(self.adjusted @ np.linalg.inv(shape).T)

    def p(self) -> Floats:
        """The p-values of the scores, or 1 where removing the leaks has reversed the effect."""
        mean_squares = np.square(self.scores, dtype=float).mean(axis=1)
        p = special.fdtrc(len(self.spread), self.df, mean_squares).clip(1e-300)
        return np.where((self.adjusted * self.effects).sum(axis=1) > 0, p, 1)

    def refitted(self, unchanged: Floats) -> "SharedNoise":
        """One step of EM for the leaks and the spread, given each gene's chance to be unchanged."""
        tested = len(self.spread)
        weights = unchanged * (self.df + tested) / (self.df + np.square(self.scores).sum(axis=1))
        loadings = self.loadings / self.standard_errors[:, None]
        step = _weighted_regression(loadings, self.adjusted, weights)
        # A few imagined genes keep the spread invertible.
        scatter = self.adjusted.T * weights @ self.adjusted + tested * np.eye(
            tested, dtype=np.float32
        )
        spread = self.spread.diagonal().mean() * scatter / (unchanged.sum() + tested)
        return replace(
            self,
            leaks=self.leaks + self.trust * step,
            spread=self.spread + self.trust * (spread - self.spread),
        )


def _trust(spread: float, leaks: Floats, strengths: Floats) -> float:
    """Near 1 if chance can make noise this large, and near 0 if it must be a broad response.

    Leaks and spread together have an F distribution, on the effective number of factors
    (Box 1954). The spread alone is about the axes' geometric mean, plus what the axes missed.
    """
    d, tested = len(strengths), leaks.shape[1]
    factors = d / np.square(strengths).mean()
    total = np.square(leaks).sum() / tested + spread
    largest_total = special.fdtri(factors * tested, factors * d, _CHANCE)
    largest_spread = _SPREAD_MARGIN * np.exp(np.log(strengths).mean()) + (_MISSED_FACTORS / d) ** 2
    excess = max(total / largest_total, spread / largest_spread, 1e-9)
    return float(special.expit(-_SHARPNESS * np.log(excess)))


def _usual_variance(variances: Floats, fit: Fit) -> tuple[Floats, float]:
    """The prior variance at each gene's mean, and the prior's degrees of freedom."""
    varies = variances > 0
    return variance_prior(variances[varies], fit.df[varies], fit.means[varies], fit.means)


def _factors(residuals: Floats, means: Floats) -> tuple[Floats, Floats, Floats]:
    """The residuals' principal axes, with noisy genes weighted down so that a few cannot make one.

    Returns each axis's variance, relative to the mean; the genes' standardised scores on the
    strongest axes; and each gene's mean square over all the standardised axes.
    """
    genes, axes = residuals.shape
    count = min(axes, genes // _GENES_PER_FACTOR, _MOST_FACTORS)
    sample = residuals[np.argsort(means)[:: 1 + genes // _ENOUGH_GENES]]
    sample = sample[sample.any(axis=1)]
    sizes = np.square(sample).sum(axis=1)
    for _ in range(3):
        strengths, directions = np.linalg.eigh(sample.T / (sizes + np.median(sizes)) @ sample)
        weak = slice(max(axes - count, 1))
        strengths[weak] = strengths[weak].mean()
        strengths = (strengths / strengths.mean()).clip(1e-6)
        sizes = np.square(sample @ directions) @ (1 / strengths)
    scores = residuals @ (directions / np.sqrt(strengths))
    return strengths, scores[:, axes - count :], np.einsum("ij,ij->i", scores, scores) / axes


def _robust_regression(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Slopes that the outlying rows do not pull, and each row's squared miss."""
    misses = np.square(y).sum(axis=1)
    for _ in range(5):
        slopes = _weighted_regression(x, y, 1 / (8 * np.median(misses) + misses + 1e-12))
        misses = np.square(y - x @ slopes).sum(axis=1)
    return slopes, misses


def _weighted_regression(x: Floats, y: Floats, weights: Floats) -> Floats:
    weighted = x.T * weights
    return np.linalg.lstsq(weighted @ x, weighted @ y)[0]

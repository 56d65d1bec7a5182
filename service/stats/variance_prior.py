"""The prior distribution of the features' variances, as limma's `fitFDist` estimates it."""

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Floats

# A variance of 0 has no log, so limma raises it to this share of the median.
_SMALLEST_SHARE = 1e-5
# The trend's spline gains a knot at each of these numbers of features.
_FEATURES_PER_KNOT = (0, 3, 6, 30)


def variance_prior(
    variances: Floats, df: Floats, means: Floats, at: Floats
) -> tuple[Floats, float]:
    """The prior variance s₀² at each mean in `at`, and the prior degrees of freedom d₀.

    If 1/σ² ~ χ²(d₀) / (d₀s₀²), a sample variance on d degrees of freedom is s₀² F(d, d₀). The mean
    and variance of its log give s₀² and d₀ (Smyth 2004, section 6.2). log s₀² is a natural spline
    in `means`, as with limma's `trend=TRUE`; equal means give no trend. Every `df` is positive.
    """
    if len(df) < 2:
        return np.full(len(at), variances.sum()), 0.0
    variances = variances.clip(_SMALLEST_SHARE * (np.median(variances) or 1))
    halves, which = np.unique(df / 2, return_inverse=True)
    logs = np.log(variances) + (np.log(halves) - special.digamma(halves))[which]

    count = min(sum(len(df) >= least for least in _FEATURES_PER_KNOT), len(np.unique(means)))
    knots = np.unique(np.quantile(means, np.linspace(0, 1, count)))
    spline = _natural_spline(means, knots)
    weights, _, rank, _ = np.linalg.lstsq(spline, logs)
    trend = _natural_spline(at, knots) @ weights

    scatter = ((logs - spline @ weights) ** 2).sum() / (len(df) - rank)
    excess = float(scatter - special.polygamma(1, halves)[which].mean())
    if excess <= 1e-9:
        return (np.full(len(at), variances.mean()) if count == 1 else np.exp(trend)), np.inf
    half_df = _inverse_trigamma(excess)
    return np.exp(trend + special.digamma(half_df) - np.log(half_df)), 2 * half_df


def _natural_spline(x: Floats, knots: Floats) -> Floats:
    """A cubic basis that is linear beyond the outer knots. With one knot, it is a constant."""
    if len(knots) == 1:
        return np.ones((len(x), 1))
    x, knots = (x - knots[0]) / np.ptp(knots), (knots - knots[0]) / np.ptp(knots)
    beyond = (x[:, None] - knots).clip(0)
    cubes = beyond * beyond * beyond
    slopes = (cubes[:, :-1] - cubes[:, -1:]) / (1 - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, slopes[:, :-1] - slopes[:, -1:]])


def _inverse_trigamma(target: float) -> float:
    # 1 / trigamma is convex and nearly linear, so Newton's method descends to the root.
    root = 0.5 + 1 / target
    for _ in range(50):
        trigamma, slope = special.polygamma([1, 2], root)
        step = trigamma * (1 - trigamma / target) / slope
        root += step
        if abs(step) < 1e-12 * root:
            break
    return float(root)

"""PCA of autoscaled data, and tests of its loadings (Yamamoto et al. 2014)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Floats


@dataclass(frozen=True)
class Components:
    scores: Floats
    """Samples by components."""
    variances: Floats
    loadings: Floats
    """Features by components: for autoscaled data, the correlation of each with each."""


def autoscale(centred: Floats) -> Floats:
    """Each centred row over its standard deviation."""
    return np.asarray(centred / centred.std(axis=1, ddof=1, keepdims=True))


def principal_components(centred: Floats) -> Components:
    """PCA of features by samples. Each component's largest loading is positive."""
    features, spread, samples = np.linalg.svd(centred, full_matrices=False)
    kept = spread > spread[0] * 1e-9
    features, spread, samples = features[:, kept], spread[kept], samples[kept]
    signed = spread * np.sign(features[np.abs(features).argmax(axis=0), np.arange(len(spread))])
    df = centred.shape[1] - 1
    return Components(samples.T * signed, spread**2 / df, features * signed / np.sqrt(df))


def held_out_loadings(components: Components, index: int) -> Floats:
    """Each feature's correlation with the component that the other features make.

    Leaving a feature out subtracts a rank-one matrix from the samples' covariance. The new
    variance is the root, just below the old one, of Σ loading² / (variance − root) = 1, and the
    correlation follows from the slope there. All features are bisected at once.
    """
    squares = components.loadings**2
    gaps = components.variances - components.variances[index]
    room = -gaps[index + 1] if index + 1 < len(gaps) else components.variances[index]
    # Bisecting the logarithm keeps tiny drops, those of weak loadings, accurate.
    low, high = np.log(max(room, 1e-12)) + np.array([[-80.0], [-1e-12]]).repeat(len(squares), 1)
    for _ in range(56):
        middle = (low + high) / 2
        distances = gaps + np.exp(middle)[:, None]
        too_small = (squares / distances).sum(axis=1) > 1
        low, high = np.where(too_small, middle, low), np.where(too_small, high, middle)
    size = ((squares / distances**2).sum(axis=1)) ** -0.5
    return np.asarray(np.sign(components.loadings[:, index]) * size.clip(max=1))


def correlation_p(r: Floats, df: int) -> Floats:
    """Two-sided, from t = r √df / √(1 − r²)."""
    return special.betainc(df / 2, 0.5, (1 - r**2).clip(0)).clip(np.finfo(float).tiny)


def welch_test(case: Floats, control: Floats) -> tuple[Floats, Floats]:
    """Welch's t and its two-sided p for each row, on the values that it has (Welch 1947).

    t = (x̄ − ȳ) / √(s²ₓ/m + s²ᵧ/n), with Satterthwaite's degrees of freedom. A row needs two values
    in each group, and is NaN otherwise.
    """
    means, errors, dfs = [], [], []
    for group in (case, control):
        observed = (~np.isnan(group)).sum(axis=1)
        count = np.where(observed > 1, observed, np.nan)
        mean = np.nansum(group, axis=1) / count
        variance = np.nansum((group - mean[:, None]) ** 2, axis=1) / (count - 1)
        means.append(mean)
        errors.append((variance / count).clip(1e-100))
        dfs.append(count - 1)
    total = errors[0] + errors[1]
    t = (means[0] - means[1]) / np.sqrt(total)
    df = total**2 / (errors[0] ** 2 / dfs[0] + errors[1] ** 2 / dfs[1])
    return t, 2 * special.stdtr(df, -np.abs(t))

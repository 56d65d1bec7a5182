"""Does a set stand out from random gene sets of its size? Computed, not sampled."""

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Floats, Integers

_LARGEST_EXACT = 512
# The lattice reaches this far beyond the largest sum.
_HEADROOM = 1.3
_DAMPING = 1e-5
_NEGLIGIBLE = 1e-10


def random_set_p(values: Floats, means: Floats, sizes: Integers) -> Floats:
    """The chance that `size` of the non-negative `values`, drawn at random, reach each mean.

    This is the competitive null of Tian et al. (2005), with draws without replacement. The result
    is exact for values rounded to a fine lattice, except for very large sets, whose means are
    taken to be normal.
    """
    total = len(values)
    spread = values.std() * np.sqrt((total - sizes) / (max(total - 1, 1) * sizes))
    varies = spread > 1e-12 * values.max()
    p = np.where(varies, special.ndtr((values.mean() - means) / np.where(varies, spread, 1)), 1)
    exact = varies & (sizes <= min(_LARGEST_EXACT, total / 2)) & (means > 0)
    if exact.any():
        p[exact] = _exact_tail(values, means[exact] * sizes[exact], sizes[exact])
    return np.where(means > 0, p, 1)


def _exact_tail(values: Floats, sums: Floats, sizes: Integers) -> Floats:
    """The sums of m values have the generating function eₘ(zᵛ¹, zᵛ², …), an elementary symmetric
    polynomial. Newton's identities give each eₘ from the last few, at every FFT frequency."""
    total, largest = len(values), int(sizes.max())
    points = max(512, 128 * (1 + largest // 16))
    step = _HEADROOM * sums.max() / points
    cells = np.rint(values / step).clip(max=points).astype(int)
    # Damping keeps the sums that wrap around the lattice from counting as small ones.
    damping = _DAMPING ** (np.arange(points) / points)

    # Newton's coefficients for each size m (a row), divided by the numbers of subsets.
    m, k = np.arange(1, largest + 1)[:, None], np.arange(largest)
    coefficients = np.cumprod(np.where(k == 0, total, k - m) / (total - m + k + 1), axis=1)
    terms = (np.abs(coefficients) > _NEGLIGIBLE).sum(axis=1)
    multiples = cells * np.arange(1, terms.max() + 1)[:, None]
    counts = [np.bincount(row[row < points], minlength=points) for row in multiples]
    power_sums = np.fft.rfft(counts * damping / total)

    transforms = np.ones((largest + 1, points // 2 + 1), dtype=complex)
    for size, count in enumerate(terms, start=1):
        products = transforms[size - count : size][::-1] * power_sums[:count]
        transforms[size] = (coefficients[size - 1, :count] @ products.view(float)).view(complex)

    wanted, row = np.unique(sizes, return_inverse=True)
    below = (np.fft.irfft(transforms[wanted]) / damping).cumsum(axis=1)
    fraction, cell = np.modf((sums / step - 0.5).clip(0))
    lower, upper = below[row, cell.astype(int)], below[row, cell.astype(int) + 1]
    return np.asarray(1 - lower - fraction * (upper - lower)).clip(0, 1)

"""Does a set stand out from random gene sets of its size? Computed, not sampled."""

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Floats, Integers

_LARGEST_EXACT = 512
_DAMPING = 1e-6
_NEGLIGIBLE = 1e-9


def random_set_p(values: Floats, means: Floats, sizes: Integers) -> Floats:
    """The chance that `size` of the non-negative `values`, drawn at random, reach each mean.

    The draws are without replacement. The result is exact for values rounded to a fine lattice,
    except for very large sets, whose means are taken to be normal.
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
    points = max(1024, 1 << (12 * largest).bit_length())
    step = 2 * sums.max() / points
    cells = np.rint(values / step).clip(max=points).astype(int)
    # Damping keeps the sums that wrap around the lattice from counting as small ones.
    damping = _DAMPING ** (np.arange(points) / points)

    def weights(size: int) -> Floats:
        k = np.arange(1, size)
        terms = np.cumprod([total / (total - size + 1), *((k - size) / (total - size + k + 1))])
        return np.asarray(terms[np.abs(terms) > _NEGLIGIBLE])

    multiples = cells * np.arange(1, len(weights(largest)) + 1)[:, None]
    counts = [np.bincount(row[row < points], minlength=points) for row in multiples]
    power_sums = np.fft.rfft(counts * damping / total)
    # Row −1−m holds size m, so that the sizes just below one are the rows just after it.
    transforms = np.ones((largest + 1, points // 2 + 1), dtype=complex)
    p = np.empty(len(sums))
    for size in range(1, largest + 1):
        terms, row = weights(size), largest - size
        earlier = transforms[row + 1 : row + 1 + len(terms)]
        transforms[row] = terms @ (earlier * power_sums[: len(terms)])
        if (sets := sizes == size).any():
            below = (np.fft.irfft(transforms[row]) / damping).cumsum()
            p[sets] = 1 - np.interp(sums[sets] / step - 0.5, np.arange(points), below, left=0)
    return p.clip(0, 1)

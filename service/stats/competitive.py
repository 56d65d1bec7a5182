"""Does a set stand out from random gene sets of its size? Computed, not sampled."""

import numpy as np

from eigenpath.arrays import Floats, Integers

_DAMPING = 1e-8


def random_set_p(values: Floats, means: Floats, sizes: Integers) -> Floats:
    """The chance that `size` of the non-negative `values`, drawn at random, reach each mean.

    The sum of draws with replacement is a convolution power, taken by FFT on a fine lattice.
    Drawing without replacement narrows it by the usual finite-population factor.
    """
    p = np.ones(len(means))
    centre = values.mean()
    for size in np.unique(sizes[sizes < len(values)]).tolist():
        sets = sizes == size
        widening = np.sqrt((len(values) - 1) / (len(values) - size))
        sums = size * (centre + (means[sets] - centre) * widening)
        if sums.max() > 0:
            p[sets] = _tail(values, size, sums)
    return p


def _tail(values: Floats, size: int, sums: Floats) -> Floats:
    points = max(512, 1 << (32 * size).bit_length())
    step = 2 * sums.max() / points
    # A value past the lattice exceeds every sum alone, so leaving it out counts it in the tail.
    lower, fraction = np.divmod(values[values < (points - 1) * step] / step, 1)
    cells = lower.astype(int)
    mass = np.bincount(cells, 1 - fraction, points) + np.bincount(cells + 1, fraction, points)
    # Damping keeps the sums that wrap around the lattice from counting as small ones.
    damping = _DAMPING ** (np.arange(points) / points)
    density = np.fft.irfft(np.fft.rfft(mass * damping / len(values)) ** size) / damping
    below = np.interp(sums / step - 1, np.arange(points), density.cumsum(), left=0)
    return np.asarray((1 - below).clip(0, 1))

"""Whether a table's zeros are measurements, or stand for values that are missing."""

from collections.abc import Sequence

import numpy as np

from eigenpath.stats.arrays import Flags, Floats

FAR_FROM_ZERO = 4
"""In log2: a feature with 16 counts or more hardly ever gives 0 by chance."""
_RARE = 0.01


def zeros_lie_apart(logs: Floats) -> bool:
    """Whether hardly any other value comes near 0, as among logged intensities."""
    others = logs[~np.isnan(logs)]
    return bool((others < FAR_FROM_ZERO).sum() < _RARE * len(others))


def zeros_are_dropouts(logs: Floats, zeros: Flags, groups: Sequence[Flags]) -> bool:
    """Whether zeros are common in features that are otherwise high in the same group.

    `logs` are the other values in log2, with NaN in place of the `zeros`. A real zero has low
    values beside it, or, if the gene is switched off, the other zeros of its group.
    """
    dropouts = cells = 0
    for mask in groups:
        group = logs[:, mask]
        present = (~np.isnan(group)).sum(axis=1)
        high = np.nansum(group, axis=1) > FAR_FROM_ZERO * present
        # A sample with many zeros in high features, when others have none, is merely shallow.
        dropouts += np.median(zeros[high][:, mask].sum(axis=0)) * mask.sum()
        cells += high.sum() * mask.sum()
    share = dropouts / max(cells, zeros.size / 4)
    return bool(share > 2 * _RARE or (share > _RARE / 5 and dropouts > zeros.sum() / 2))

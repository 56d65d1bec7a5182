"""Whether a table's zeros are measurements, or stand for values that are missing."""

from collections.abc import Sequence

import numpy as np

from eigenpath.stats.arrays import Flags, Floats

FAR_FROM_ZERO = 4
"""In log2: a feature with 16 counts or more hardly ever gives 0 by chance."""
_RARE = 0.01
_UNFILTERED = 0.05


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


def detection_limit(values: Floats, groups: Sequence[Flags]) -> float | None:
    """The value below which chance decides if a feature is seen, or None if nearly all are seen.

    An unfiltered table has many values at each sample's floor, which is 0 or its log. Features near
    it tie, and seem to have no noise. The limit is the 90th percentile of the values that stand
    beside one at the floor, in the same feature and group.
    """
    at_floor = values == np.fmin.reduce(values, axis=0)
    if at_floor.sum() <= max(_UNFILTERED * at_floor.size, 2 * at_floor.shape[1]):
        return None
    beside = np.zeros(values.shape, dtype=bool)
    for mask in groups:
        beside[:, mask] = at_floor[:, mask].any(axis=1, keepdims=True)
    faint = values[beside & ~at_floor & ~np.isnan(values)]
    return float(np.quantile(faint, 0.9) if faint.size else values[at_floor].max())

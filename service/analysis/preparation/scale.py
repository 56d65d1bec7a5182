"""What scale a table's values are on."""

import numpy as np
import pandas as pd

from eigenpath.errors import InputError
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Floats

TO_LOG2: dict[Scale, float] = {"log": 1, "log2": 1, "log10": np.log2(10), "ln": np.log2(np.e)}
_IN_WORDS: dict[Scale, str] = {
    "counts": "counts",
    "linear": "unlogged intensities",
    "log": "log2",
    "ln": "natural logs",
    "zscore": "z-scores",
}
_LARGEST_LOG = 100
_LEAST_INTENSITY = 1000


def find_scale(values: Floats, whole_table: Floats) -> Scale:
    """The scale of the samples in use. Z-scores show only in the `whole_table`.

    >>> estimated = np.array([[0, 1, 2.31], [480, 512.001, 395]])
    >>> find_scale(estimated, estimated), find_scale(estimated * 1e6, estimated * 1e6)
    ('counts', 'linear')
    """
    if _are_standardised(whole_table):
        return "zscore"
    scale = detect_scale(values)
    if scale == "linear" and ((values < 0).any(axis=1) & (values > 0).any(axis=1)).mean() > 0.9:
        raise InputError(
            "The values are too large for logs, and centred on zero as by Pareto scaling, so they "
            "give no fold changes. Give the values from before they were scaled."
        )
    positive = values[values > 0]
    if positive.size == 0 or (values < 0).any():
        return scale
    if (positive < _LEAST_INTENSITY).mean() < 0.01 and np.median(positive) > 20 * _LEAST_INTENSITY:
        return "linear"  # whole numbers perhaps, but counts come down to small ones
    if (positive == positive.round()).mean() > 0.95:
        return "counts"
    return "counts" if scale == "linear" and _are_estimated_counts(values) else scale


def describe_scale(scale: Scale, *, given: bool) -> str:
    if given:
        return f"The values are {_IN_WORDS.get(scale, scale)}, as given by --scale."
    if scale == "log":
        return (
            "The values look like logs. Their base is assumed to be 2, and fold changes are right "
            "only if it is: give --scale log2, log10 or ln."
        )
    return f"The values look like {_IN_WORDS[scale]}; --scale overrides that."


def detect_scale(values: Floats) -> Scale:
    """The plain reading: counts are whole, and other unlogged values are large, are ratios, or
    are noisier as they grow. `--published` goes by this alone."""
    present = values[~np.isnan(values)]
    if present.size == 0:
        raise InputError("The samples in use hold no values.")
    if present.min() >= 0 and (present == present.round()).all():
        return "counts"
    if np.quantile(present[:: 1 + len(present) // 100_000], 0.99) > _LARGEST_LOG:
        return "linear"
    rows = values[(values > 0).sum(axis=1) > 1]
    if len(rows) == 0:
        return "log"
    if present.min() < 0:
        unlogged = _negatives_are_incidental(present) and _noise_is_proportional(rows.clip(0))
    else:
        unlogged = _are_ratios(rows) or _noise_is_proportional(rows)
    return "linear" if unlogged else "log"


def _negatives_are_incidental(present: Floats) -> bool:
    """Subtracting a blank leaves a few slight ones, and a code for "missing" leaves one value."""
    negatives = present[present < 0]
    slight = -np.median(negatives) < 0.02 * np.quantile(present, 0.99)
    return bool(len(negatives) < len(present) / 4 and (slight or np.ptp(negatives) == 0))


def _are_ratios(rows: Floats) -> bool:
    """Divided by its own median, mean or control, every feature has values on both sides of 1."""
    lowest, highest = np.nanmin(rows, axis=1), np.nanmax(rows, axis=1)
    telling = (lowest > 0) & (lowest < highest)  # logs of sparse counts pass 1 on their way from 0
    around_one = (telling & (lowest <= 1) & (highest >= 1)).sum() > 0.8 * telling.sum()
    return bool(around_one and np.nanmedian(rows) < 1.5)


def _noise_is_proportional(rows: Floats) -> bool:
    """Small intensities, such as relative peak areas, still show a long tail and SD ∝ mean."""
    median, top = np.quantile(rows[rows > 0], [0.5, 0.99])
    if top < 3 * median:
        return False
    moments = pd.DataFrame({"mean": np.nanmean(rows, axis=1), "sd": np.nanstd(rows, axis=1)})
    if len(moments) >= 100:  # logs of counts get noisier too, but only near zero
        moments = moments.nlargest(len(moments) // 2, "mean")
    return bool(moments.rank().corr().to_numpy()[0, 1] > 0.4)


def _are_standardised(table: Floats) -> bool:
    """Whether nearly every feature, or every sample, has a mean of 0 and an SD of 1."""
    if not np.nanmin(table[:100], initial=0) < 0:
        return False
    frame = pd.DataFrame(table)
    for lines in (frame.T, frame):
        counts, spread = lines.count(), lines.std()
        # Some programs divide the sum of squares by n, and others by n − 1.
        unit = spread.between(0.98, 1.02 * np.sqrt(counts / (counts - 1).clip(lower=1)))
        if (unit & (lines.mean().abs() < 0.02))[spread > 0].mean() > 0.9:
            return True
    return False


def _are_estimated_counts(values: Floats) -> bool:
    """Counts that were shared out among genes, or scaled, keep the marks of counting.

    Either many small values are still whole, or features with a mean m of a few are 0 about as
    often as Poisson's law says, e^−m. In TPM and FPKM they are hardly ever 0.
    """
    small = values[(values > 0) & (values < _LARGEST_LOG)]
    if small.size and (small == small.round()).mean() > 0.3:
        return True
    means = values.mean(axis=1)
    faint = (means > 1) & (means < 4)
    if faint.sum() < 20 or np.nanquantile(means, 0.75) < 50:
        return False
    return bool((values[faint] == 0).mean() > 0.7 * np.exp(-means[faint]).mean())

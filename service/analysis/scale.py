"""What scale a table is on, and how counts and intensities are normalised."""

import numpy as np
import pandas as pd

from eigenpath.analysis.sheet import listing
from eigenpath.arrays import Floats
from eigenpath.errors import InputError
from eigenpath.options import Scale

_LARGEST_LOG = 100


def detect_scale(values: Floats) -> Scale:
    """Counts are whole and never negative; intensities are large, or noisier as they grow."""
    present = values[~np.isnan(values)]
    if present.size == 0:
        raise InputError("The samples in use hold no values.")
    if present.min() >= 0 and (present == present.round()).all():
        return "counts"
    if np.quantile(present[:: 1 + len(present) // 100_000], 0.99) > _LARGEST_LOG:
        return "linear"
    return "linear" if present.min() >= 0 and _noise_is_proportional(values) else "log"


def _noise_is_proportional(values: Floats) -> bool:
    """Small intensities, such as relative peak areas, still show a long tail and SD ∝ mean."""
    rows = values[(values > 0).sum(axis=1) > 1]
    if len(rows) == 0:
        return False
    median, top = np.quantile(rows[rows > 0], [0.5, 0.99])
    if top < 3 * median:
        return False
    moments = pd.DataFrame({"mean": np.nanmean(rows, axis=1), "sd": np.nanstd(rows, axis=1)})
    if len(moments) >= 100:  # logs of counts get noisier too, but only near zero
        moments = moments.nlargest(len(moments) // 2, "mean")
    return bool(moments.rank().corr().to_numpy()[0, 1] > 0.4)


def size_factors(values: Floats, samples: "pd.Index[str]") -> Floats:
    """Each sample's median ratio to the features' geometric means (Anders and Huber 2010)."""
    positive = values > 0
    if (empty := samples[np.flatnonzero(~positive.any(axis=0))]).size:
        raise InputError(
            f"These samples hold no value above 0: {listing(empty)}. "
            "Leave them out of the sample sheet."
        )
    rows = positive.all(axis=1)
    if rows.sum() < max(10, 0.05 * positive.any(axis=1).sum()):
        rows = positive.any(axis=1)
    logs = np.log(np.where(positive[rows], values[rows], np.nan))
    factors = np.nanmedian(logs - np.nanmean(logs, axis=1, keepdims=True), axis=0)
    return np.asarray(np.exp(factors - factors.mean()))

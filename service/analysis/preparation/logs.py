"""The steps that logs of gene and of metabolite values share. Each adds a sentence to `steps`."""

import numpy as np
import pandas as pd

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.preparation.levels import find_levels
from eigenpath.analysis.preparation.mapping import combine
from eigenpath.analysis.preparation.scale import TO_LOG2
from eigenpath.analysis.preparation.zeros import zeros_are_dropouts, zeros_lie_apart
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Floats


def log2_of_positive(values: Floats) -> Floats:
    """NaN where a value is 0 or less."""
    return np.asarray(np.log2(np.where(values > 0, values, np.nan)))


def from_logs(table: Floats, design: Design, scale: Scale, steps: list[str]) -> Floats:
    """Logs of any base as log2, with NaN for zeros that mean missing. Z-scores stay as they are."""
    if scale == "zscore":
        steps.append("The values were z-scores, so effects are in standard deviations.")
        return table
    if scale in ("log10", "ln"):
        steps.append(f"The values were converted from {scale} to log2.")
    table = table * TO_LOG2[scale]
    if not (zeros := table == 0).any():
        return table
    others = np.where(zeros, np.nan, table)
    if zeros_lie_apart(others) or zeros_are_dropouts(others, zeros, design.column_masks):
        steps.append(missing_zeros(int(zeros.sum())))
        return others
    return table


def missing_zeros(count: int) -> str:
    return f"Zeros ({count:,}) lay far below the other values, and were taken as missing."


def merge_samples(values: Floats, into: "pd.Series[str] | None", *, add: bool = False) -> Floats:
    """The mean or the sum of the columns that share a unit, in the order of the units' names."""
    if into is None:
        return values
    return combine(values.T, pd.factorize(into, sort=True)[0], add=add).T


def average_samples(values: Floats, design: Design, steps: list[str]) -> Floats:
    """One column for each of the design's samples."""
    if design.replicates is not None:
        steps.append("Technical replicates were averaged.")
    return merge_samples(merge_samples(values, design.replicates), design.subjects)


def levels_to_remove(logs: Floats, design: Design, steps: list[str], *, logged: bool) -> Floats:
    """Each sample's level in log2, or zeros where the table is better left as it is.

    Values that came `logged` are trusted to be normalised, unless they plainly are not.
    """
    levels = find_levels(logs, design.model, trusted=logged)
    if levels.doubt or (logged and not levels.dominant):
        if logged:
            left = f", though they hold {levels.shift}" if levels.shift else ""
            steps.append(f"The logs were taken as normalised{left}.")
        else:
            steps.append(f"The samples were not normalised, as {levels.doubt}.")
        return np.zeros(logs.shape[1])
    steps.append(
        "Each sample was normalised by its median ratio to the mean profile, over the features "
        "that did not change."
    )
    if levels.shift:
        steps.append(f"That removed {levels.shift}, so changes are relative to the typical one.")
    return levels.values

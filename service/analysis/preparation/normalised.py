"""What normalising a table gives, whether it holds genes or metabolites."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.preparation.mapping import Rows
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Flags, Floats


@dataclass(frozen=True)
class Normalised:
    values: Floats
    """Features by the design's samples, NaN where a value is missing."""
    outcomes: np.ndarray
    """For each feature, `USED` or why it is not."""
    scale: Scale
    trend: bool
    """Whether the variance depends on the mean."""
    steps: list[str]
    """What was done to the values, in sentences that suit a paper's methods."""
    unmerged: Floats | None = None
    """The table's own rows that pass the filter, if they differ from the features in use."""
    warnings: list[str] = field(default_factory=list)
    at_floor: Flags | None = None
    """Which values were their feature's least and tied, as when gaps are filled with it."""


Normaliser = Callable[[Floats, Rows, Design, Scale | None], Normalised]
"""Takes the table's columns that the design uses, its rows, the design, and any known scale."""

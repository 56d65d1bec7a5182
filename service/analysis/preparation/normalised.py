"""What normalising a table gives, whether it holds genes or metabolites."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Floats


@dataclass(frozen=True)
class Normalised:
    values: Floats
    """Features by samples, NaN where a value is missing."""
    outcomes: np.ndarray
    """For each feature, `USED` or why it is not."""
    scale: Scale
    trend: bool
    """Whether the variance depends on the mean."""
    notes: list[str]


Normaliser = Callable[[Floats, Mapping[str, Sequence[int]], Design, Scale | None], Normalised]
"""Takes the table, the rows of each feature, the design, and the scale if the user gave one."""

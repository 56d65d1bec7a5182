"""Each metabolite's own test against the phenotype."""

from eigenpath.analysis.preparation.measurements import Measurements
from eigenpath.errors import DesignError
from eigenpath.stats.arrays import Floats


def case_and_control(measured: Measurements) -> tuple[Floats, Floats]:
    """The values of the two groups, for Welch's t."""
    if len(measured.design.groups) != 2:
        raise DesignError("--select welch compares two groups. Give --case and --control.")
    control, case = (measured.values[:, mask] for mask in measured.design.group_masks)
    return case, control

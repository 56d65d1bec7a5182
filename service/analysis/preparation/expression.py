"""A gene table becomes log2 values, one row per gene."""

from collections.abc import Mapping, Sequence

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.preparation.mapping import USED, merge_note, merge_rows
from eigenpath.analysis.preparation.normalised import Normalised
from eigenpath.analysis.preparation.scale import as_logs, settle_scale, size_factors
from eigenpath.errors import InputError
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Flags, Floats
from eigenpath.stats.linear_model import is_testable

LOW_COUNT = 10
_NORMALISED = "were normalised by the median of ratios and logged"


def log_expression(
    table: Floats, rows: Mapping[str, Sequence[int]], design: Design, scale: Scale | None
) -> Normalised:
    """Normalise on the whole table, then merge the `rows` of each gene."""
    scale, found = settle_scale(table, scale)
    enough = min(mask.sum() for mask in design.group_masks) if design.groups else 3
    enough = min(enough, max(3, table.shape[1] // 4))
    floor, offset = -np.inf, 0.0
    if scale == "log":
        table, notes = as_logs(table, design, found)
    else:
        table = table / size_factors(table, design.samples.index)
    if scale == "counts":
        if (table < 0).any():
            raise InputError("--scale counts: the table has negative values, so it is not counts.")
        floor, offset = LOW_COUNT, 0.5
        notes = [
            f"Counts ({found}) {_NORMALISED}, with a mean–variance trend. Genes that reach "
            f"{LOW_COUNT} counts in fewer than {enough} samples were dropped."
        ]
    elif scale == "linear":
        floor = np.finfo(float).tiny
        notes = [f"Unlogged intensities ({found}) {_NORMALISED}."]
        if (table <= 0).any():
            offset = float(np.quantile(table[table > 0], 0.05))
            notes.append(
                f"As some are 0 or less, {offset:.3g} (the 5th percentile) was added first."
            )

    def logged(values: Floats) -> Floats:
        return values if scale == "log" else np.log2(values.clip(0) + offset)

    def is_expressed(values: Floats) -> Flags:
        return np.asarray((values >= floor).sum(axis=1) >= (0 if scale == "log" else enough))

    merged = merge_rows(table, rows, add=scale == "counts")
    values = logged(merged) if scale == "counts" else merge_rows(logged(table), rows)
    rule = "adding their counts" if scale == "counts" else "the mean of their logs"
    notes += merge_note(rows, "gene", rule)
    expressed = is_expressed(merged)
    reasons = np.where(expressed, "constant, or too few values", "too low")
    outcomes = np.where(expressed & is_testable(values, design.model), USED, reasons)
    return Normalised(values, outcomes, scale, offset > 0, notes)

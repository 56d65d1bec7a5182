"""A metabolite table becomes log2 values, one row per metabolite. Nothing is imputed."""

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.preparation import logs as log_steps
from eigenpath.analysis.preparation.levels import refuse_empty_samples, varies
from eigenpath.analysis.preparation.mapping import USED, Rows, merge_log_rows, merge_rows
from eigenpath.analysis.preparation.normalised import Normalised
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Floats


def log_intensities(table: Floats, rows: Rows, design: Design, scale: Scale) -> Normalised:
    """Merge the `rows` of each metabolite, then normalise on the metabolites that are detected."""
    logged = scale not in ("counts", "linear")
    steps: list[str] = []
    if logged:
        logs = log_steps.from_logs(table, design, scale, steps)
    else:
        refuse_empty_samples(table > 0, design.columns)
        logs = log_steps.log2_of_positive(table)
        steps.append("Intensities were logged, and zeros were taken as missing.")
    if rows.are_parts:
        logs = np.log2(merge_rows(2**logs, rows, add=True))
        steps += rows.note("metabolite", "adding its isotopologues")
    else:
        logs = merge_log_rows(logs, rows)
        steps += rows.note("metabolite", "the mean of their logs")
    logs = log_steps.average_samples(logs, design, steps)

    missing = np.isnan(logs)
    detected = np.min([missing[:, mask].mean(axis=1) for mask in design.group_masks], axis=0) <= 0.5
    if not detected.all():
        steps.append(
            f"Metabolites that were missing in over half of every group ({(~detected).sum():,}) "
            "were dropped."
        )
    outcomes = np.select([~detected, ~varies(logs)], ["mostly missing", "constant"], USED)
    levels = log_steps.levels_to_remove(logs[outcomes == USED], design, steps, logged=logged)
    lowest = logs == np.fmin.reduce(logs, axis=1, keepdims=True)
    at_floor = lowest & (lowest.sum(axis=1, keepdims=True) > 1)
    scale = scale if logged else "linear"
    return Normalised(logs - levels, outcomes, scale, False, steps, at_floor=at_floor)

"""A metabolite table becomes log2 values, one row per metabolite."""

from collections.abc import Mapping, Sequence

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.preparation.mapping import USED, merge_note, merge_rows
from eigenpath.analysis.preparation.normalised import Normalised
from eigenpath.analysis.preparation.scale import (
    as_logs,
    global_shift,
    settle_scale,
    size_factors,
)
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Flags, Floats


def log_intensities(
    table: Floats, rows: Mapping[str, Sequence[int]], design: Design, scale: Scale | None
) -> Normalised:
    scale, found = settle_scale(table, scale)
    scale = "log" if scale == "log" else "linear"
    if scale == "log":
        table, notes = as_logs(table, design, found)
    else:
        table = np.where(table > 0, table, np.nan)
        log_factors = np.log2(size_factors(table[_detected(table, design)], design.samples.index))
        table = np.log2(table) - log_factors
        notes = [
            f"Unlogged intensities ({found}) were logged and normalised by the median of ratios. "
            "Zeros count as missing."
        ]
        if shift := global_shift(log_factors, design):
            notes.append(
                f"Normalisation removed {shift}. Changes are relative to it. "
                "To keep it, give log2 values."
            )
    values = merge_rows(table, rows)
    notes += merge_note(rows, "metabolite", "the mean of their logs")
    detected = _detected(values, design)
    if not detected.all():
        notes.append(
            f"{(~detected).sum():,} metabolites, missing in over half of every group, were dropped."
        )
    return Normalised(values, np.where(detected, USED, "mostly missing"), scale, False, notes)


def _detected(values: Floats, design: Design) -> Flags:
    shares = [np.isnan(values[:, mask]).mean(axis=1) for mask in design.group_masks]
    return np.asarray(np.min(shares, axis=0) <= 0.5)

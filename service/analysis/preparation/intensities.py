"""A metabolite table becomes complete values, one row per metabolite."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.preparation.mapping import merge_note, merge_rows
from eigenpath.analysis.preparation.scale import (
    as_logs,
    detect_scale,
    global_shift,
    settle_scale,
    size_factors,
)
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Flags, Floats


@dataclass(frozen=True)
class Intensities:
    values: Floats
    detected: Flags
    """Which metabolites have enough values to be used."""
    scale: Scale
    logged: bool
    notes: list[str]


def as_published(
    table: Floats, rows: Mapping[str, Sequence[int]], scale: Scale | None
) -> Intensities:
    values = np.nan_to_num(merge_rows(table, rows))
    scale = scale or detect_scale(table)
    note = "As published, missing values became 0 and nothing was logged or normalised."
    return Intensities(values, np.ones(len(values), dtype=bool), scale, scale == "log", [note])


def prepare(
    table: Floats, rows: Mapping[str, Sequence[int]], design: Design, scale: Scale | None
) -> Intensities:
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
    detected, missing = _detected(values, design), np.isnan(values)
    if not detected.all():
        notes.append(
            f"{(~detected).sum():,} metabolites, missing in over half of every group, were dropped."
        )
    if missing[detected].any():
        notes.append(
            f"{missing[detected].sum():,} missing values became half their metabolite's minimum."
        )
    half_minimum = np.where(missing, np.inf, values).min(axis=1, keepdims=True) - 1
    values = np.where(detected[:, None], np.where(missing, half_minimum, values), 0)
    return Intensities(values, detected, scale, True, notes)


def _detected(values: Floats, design: Design) -> Flags:
    shares = [np.isnan(values[:, mask]).mean(axis=1) for mask in design.group_masks]
    return np.asarray(np.min(shares, axis=0) <= 0.5)

"""What scale a table is on, and how counts and intensities are normalised."""

import numpy as np
import pandas as pd

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.design.sheet import listing
from eigenpath.errors import InputError
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import fit_linear_model, is_testable

_LARGEST_LOG = 100
_SMALLEST_LOG_INTENSITY = 4
_SLIGHT_SHIFT = 0.15


def settle_scale(values: Floats, given: Scale | None) -> tuple[Scale, str]:
    """The scale to prepare the values by, and in words how it is known."""
    if given:
        return given, "as given by --scale"
    scale = detect_scale(values)
    if scale == "linear" and ((values < 0).any(axis=1) & (values > 0).any(axis=1)).mean() > 0.9:
        raise InputError(
            "The values are too large for logs, and centred on zero as by Pareto scaling, so they "
            "give no fold changes. Give the values from before they were scaled."
        )
    return scale, "found from the values; --scale overrides it"


def detect_scale(values: Floats) -> Scale:
    """Counts are whole. Other unlogged values are large, ratios, or noisier as they grow."""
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


def global_shift(levels: Floats, design: Design) -> str | None:
    """In words, how far the samples' overall log2 levels follow the phenotype, if they do."""
    if not design.has_phenotype or not is_testable(levels[None], design.model)[0]:
        return None
    fit = fit_linear_model(levels[None], design.model)
    if fit.p[0] > 0.05 or abs(fit.effect[0]) * np.ptp(design.model.effects) < _SLIGHT_SHIFT:
        return None
    return f"a global shift with the phenotype: {fit.effect[0]:+.2f} in log2 (p = {fit.p[0]:.2g})"


def as_logs(table: Floats, design: Design, found: str) -> tuple[Floats, list[str]]:
    """The table, with notes. Logs are trusted to be normalised, so say if they do not look it."""
    notes = [f"The values are taken as log2 ({found}), and were not transformed."]
    zeros = table == 0
    if zeros.any() and (table[table < _SMALLEST_LOG_INTENSITY] == 0).all():
        table = np.where(zeros, np.nan, table)
        notes.append(f"{zeros.sum():,} zeros lie far below all other values, and count as missing.")
    rows = table[~np.isnan(table).any(axis=1)]
    if len(rows) and (
        shift := global_shift(np.median(rows - rows.mean(axis=1, keepdims=True), axis=0), design)
    ):
        notes.append(
            f"The table has {shift}. If that is depth or loading, give unlogged values, "
            "which are normalised."
        )
    return table, notes

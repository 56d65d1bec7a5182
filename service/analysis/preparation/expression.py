"""A gene table becomes log2 values, one row per gene."""

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.preparation import logs as log_steps
from eigenpath.analysis.preparation.checks import refuse_lanes
from eigenpath.analysis.preparation.levels import (
    FEWEST_FEATURES,
    refuse_empty_samples,
    size_factors,
    varies,
)
from eigenpath.analysis.preparation.mapping import USED, Rows, merge_log_rows, merge_rows
from eigenpath.analysis.preparation.normalised import Normalised
from eigenpath.analysis.preparation.zeros import (
    FAR_FROM_ZERO,
    detection_limit,
    zeros_are_dropouts,
    zeros_lie_apart,
)
from eigenpath.errors import InputError
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Flags, Floats
from eigenpath.stats.least_squares import least_squares

LOW_COUNT = 10
PSEUDOCOUNT = 0.5


def log_expression(table: Floats, rows: Rows, design: Design, scale: Scale) -> Normalised:
    """Normalise on the whole table, then merge the `rows` of each gene."""
    if scale == "counts":
        return _from_counts(table, rows, design)
    steps: list[str] = []
    if scale == "linear":
        logs, trend = _from_intensities(table, design, steps)
        expressed = (table > 0).sum(axis=1) >= enough_samples(design)
    else:
        logs = log_steps.from_logs(table, design, scale, steps)
        logs = log_steps.average_samples(logs, design, steps)
        trend, expressed = False, np.ones(len(logs), dtype=bool)
    if scale != "zscore" and (limit := detection_limit(logs, design.group_masks)) is not None:
        trend, enough = True, enough_samples(design)
        expressed = (logs > limit).sum(axis=1) >= enough
        steps.append(
            f"Many values were at the table's floor, so genes that exceeded {limit:.3g} in log2 in "
            f"fewer than {enough} samples were dropped."
        )
    if scale != "linear":
        levels = log_steps.levels_to_remove(logs[expressed], design, steps, logged=True)
        logs = logs - np.outer(varies(logs), levels)
    steps += rows.note("gene", "the mean of their logs")
    values = merge_log_rows(logs, rows)
    outcomes = _outcomes(values, np.logical_or.reduceat(expressed[rows.row], rows.starts), design)
    return Normalised(values, outcomes, scale, trend, steps, _unmerged(logs[expressed], outcomes))


def enough_samples(design: Design) -> int:
    """In how many samples a gene must be expressed: those of a small group, if it is one."""
    smallest = min(mask.sum() for mask in design.group_masks) if design.conditions else 3
    return int(np.clip(smallest, 2, max(3, len(design.samples) // 4)))


def zero_offset(values: Floats) -> float:
    """What is added to intensities that have real zeros, before the log: their 5th percentile."""
    return float(np.quantile(values[values > 0], 0.05))


def refuse_negative_counts(counts: Floats) -> None:
    if (counts < 0).any():
        raise InputError("--scale counts: the table has negative values, so it is not counts.")


def _from_counts(counts: Floats, rows: Rows, design: Design) -> Normalised:
    refuse_negative_counts(counts)
    steps, zeros = [], counts == 0
    if zeros_are_dropouts(log_steps.log2_of_positive(counts), zeros, design.column_masks):
        counts = np.where(zeros, np.nan, counts)
        steps.append(log_steps.missing_zeros(int(zeros.sum())))
    names = design.columns
    if design.replicates is not None:
        counts = log_steps.merge_samples(counts, design.replicates, add=True)
        names = names.take(np.unique(design.replicates, return_index=True)[1])
        steps.append("The counts of each biological replicate were summed.")
    elif design.subjects is None:
        refuse_lanes(counts, design)
    counts = counts / size_factors(counts, names)
    enough = enough_samples(design)
    steps += [
        "Counts were normalised by the median of ratios (Anders and Huber 2010) and logged, "
        f"after adding {PSEUDOCOUNT}.",
        f"Genes that reached {LOW_COUNT} counts in fewer than {enough} samples were dropped.",
        *rows.note("gene", "adding their counts"),
    ]

    def logged(counts: Floats) -> Floats:
        return log_steps.merge_samples(np.log2(counts + PSEUDOCOUNT), design.subjects)

    def expressed(counts: Floats) -> Flags:
        return np.asarray((counts >= LOW_COUNT).sum(axis=1) >= enough)

    merged = merge_rows(counts, rows, add=True)
    values = logged(merged)
    outcomes = _outcomes(values, expressed(merged), design)
    unmerged = _unmerged(logged(counts[expressed(counts)]), outcomes)
    warnings = []
    if len(counts) < FEWEST_FEATURES:
        warnings.append(
            f"Depth was estimated from only {len(counts)} genes, so changes are relative to the "
            "typical one of them. Give the whole table of counts if you have it."
        )
    return Normalised(values, outcomes, "counts", True, steps, unmerged, warnings)


def _from_intensities(table: Floats, design: Design, steps: list[str]) -> tuple[Floats, bool]:
    """The normalised logs, and whether real zeros give them a mean–variance trend."""
    refuse_empty_samples(table > 0, design.columns)
    logs, zeros = log_steps.log2_of_positive(table), table <= 0
    steps.append("Intensities were logged.")
    if not zeros.any() or _zeros_mean_missing(logs, zeros, design):
        if zeros.any():
            steps.append(log_steps.missing_zeros(int(zeros.sum())))
        logs = log_steps.average_samples(logs, design, steps)
        levels = log_steps.levels_to_remove(logs, design, steps, logged=False)
        return logs - np.outer(varies(logs), levels), False
    table = log_steps.average_samples(table.clip(0), design, steps)
    logs = log_steps.log2_of_positive(table)
    table = table / 2 ** log_steps.levels_to_remove(logs, design, steps, logged=False)
    offset = zero_offset(table)
    steps.append(f"As some were 0 or less, {offset:.3g} (the 5th percentile) was added first.")
    return np.log2(table + offset), True


def _zeros_mean_missing(logs: Floats, zeros: Flags, design: Design) -> bool:
    # Intensities come in any unit, so the upper quarter always counts as far from zero.
    raised = logs + max(0, FAR_FROM_ZERO - float(np.nanquantile(logs, 0.75)))
    return zeros_lie_apart(logs) or zeros_are_dropouts(raised, zeros, design.column_masks)


def _outcomes(values: Floats, expressed: Flags, design: Design) -> np.ndarray:
    """As in limma, every gene whose effect can be estimated is tested, even a constant one."""
    outcomes = np.where(expressed, USED, "too low").astype(object)
    gaps = np.flatnonzero(expressed & np.isnan(values).any(axis=1))
    if len(gaps):
        unknown = np.isnan(least_squares(values[gaps], design.model).coefficients).any(axis=1)
        outcomes[gaps[unknown]] = "too few values"
    return outcomes


def _unmerged(logs: Floats, outcomes: np.ndarray) -> Floats | None:
    return None if len(logs) == (outcomes == USED).sum() else logs

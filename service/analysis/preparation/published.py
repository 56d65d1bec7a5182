"""The fixed preparation of gene tables that keeps `--published` results the same in any version."""

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.analysis.preparation import expression
from eigenpath.analysis.preparation.levels import size_factors
from eigenpath.analysis.preparation.mapping import USED, Rows, merge_rows
from eigenpath.analysis.preparation.normalised import Normalised
from eigenpath.analysis.preparation.scale import TO_LOG2, detect_scale
from eigenpath.analysis.preparation.zeros import FAR_FROM_ZERO
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import is_testable


def published_expression(
    table: Floats, rows: Rows, design: Design, scale: Scale | None
) -> Normalised:
    """Logs are taken as they are. Anything else is normalised by the median of ratios."""
    scale = scale or detect_scale(table)
    offset, floor = 0.0, float(np.finfo(float).tiny)
    if scale in ("counts", "linear"):
        table = table / size_factors(table, design.columns)
        steps = ["The values were normalised by the median of ratios and logged."]
    if scale == "counts":
        expression.refuse_negative_counts(table)
        offset, floor = expression.PSEUDOCOUNT, expression.LOW_COUNT
        merged = merge_rows(table, rows, add=True)
        values = np.log2(merged + offset)
    elif scale == "linear":
        offset = expression.zero_offset(table) if (table <= 0).any() else 0.0
        merged = merge_rows(table, rows)
        values = merge_rows(np.log2(table.clip(0) + offset), rows)
    else:
        if (table[table < FAR_FROM_ZERO] == 0).all():
            table = np.where(table == 0, np.nan, table)
        values = merge_rows(table * TO_LOG2.get(scale, 1), rows)
        merged = np.ones(values.shape)
        steps = ["The logs were taken as normalised."]
    steps += rows.note("gene", "adding their counts" if scale == "counts" else "their mean log")
    expressed = (merged >= floor).sum(axis=1) >= expression.enough_samples(design)
    reasons = np.where(expressed, "constant, or too few values", "too low")
    outcomes = np.where(expressed & is_testable(values, design.model), USED, reasons)
    return Normalised(values, outcomes, scale, offset > 0, steps)

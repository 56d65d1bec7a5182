"""Which principal component follows the phenotype, and which way round."""

from dataclasses import dataclass

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.errors import InputError
from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import fit_linear_model
from eigenpath.stats.loadings import Components

CANDIDATES = 10


@dataclass(frozen=True)
class Choice:
    components: Components
    """Each one oriented to rise with the phenotype."""
    index: int
    p: Floats
    """Every component's own association with the phenotype; NaN without one."""
    corrected_p: float | None
    trend: Floats
    """The part of the chosen component's scores that the phenotype explains."""


def choose_component(components: Components, design: Design, wanted: int | None) -> Choice:
    """The `wanted` component, or of the first ten the most associated, with Bonferroni's p."""
    count = len(components.variances)
    if wanted and wanted > count:
        raise InputError(f"--component {wanted}: these data have only {count} components.")
    index = (wanted or 1) - 1
    if not design.has_phenotype:
        return Choice(components, index, np.full(count, np.nan), None, components.scores[:, index])
    fit = fit_linear_model(components.scores.T, design.model).unmoderated()
    candidates = fit.p[:CANDIDATES]
    if not wanted:
        index = int(candidates.argmin())
    signs = np.where(fit.effect < 0, -1, 1)
    oriented = Components(
        components.scores * signs, components.variances, components.loadings * signs
    )
    trend = design.model.adjusted_effects @ fit.coefficients[index] * signs[index]
    corrected = min(1.0, float(fit.p[index]) * (1 if wanted else len(candidates)))
    return Choice(oriented, index, fit.p, corrected, trend)

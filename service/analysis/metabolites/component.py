"""Which principal component follows the phenotype, and which way round."""

from dataclasses import dataclass

import numpy as np

from eigenpath.analysis.design.plan import Design
from eigenpath.errors import DesignError, InputError
from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import fit_linear_model
from eigenpath.stats.loadings import Components, autoscale, principal_components

CANDIDATES = 10


@dataclass(frozen=True)
class Choice:
    components: Components
    """Each one oriented to rise with the phenotype."""
    index: int
    p: Floats
    """Every component's own association with the phenotype; NaN without one."""
    corrected_p: float | None

    @property
    def loadings(self) -> Floats:
        """Each metabolite's correlation with the chosen component."""
        return self.components.loadings[:, self.index].clip(-1, 1)


def choose_component(values: Floats, design: Design, wanted: int | None) -> Choice:
    """The `wanted` component, or of the first ten the most associated, with Bonferroni's p.

    The complete `values` are adjusted for blocks and covariates, and autoscaled.
    """
    adjusted = design.model.adjust(values)
    varies = np.abs(adjusted).max(axis=1) > 1e-12 * np.abs(values).max(axis=1)
    if varies.sum() < 2:
        raise DesignError("Fewer than two metabolites are detected and vary, so there is no PCA.")
    scaled = np.zeros_like(adjusted)
    scaled[varies] = autoscale(adjusted[varies])
    components = principal_components(scaled)
    count = len(components.variances)
    if wanted and wanted > count:
        raise InputError(f"--component {wanted}: these data have only {count} components.")
    index = (wanted or 1) - 1
    if not design.has_phenotype:
        return Choice(components, index, np.full(count, np.nan), None)
    fit = fit_linear_model(components.scores.T, design.model).unmoderated()
    candidates = fit.p[:CANDIDATES]
    if not wanted:
        index = int(candidates.argmin())
    signs = np.where(fit.effect < 0, -1, 1)
    oriented = Components(
        components.scores * signs, components.variances, components.loadings * signs
    )
    corrected = min(1.0, float(fit.p[index]) * (1 if wanted else len(candidates)))
    return Choice(oriented, index, fit.p, corrected)

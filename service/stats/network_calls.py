"""Per-gene q-values that borrow strength from the genes that share a gene's sets."""

import numpy as np
from scipy import special

from eigenpath.arrays import Floats
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.membership import Membership


def network_q(fit: Fit, membership: Membership, background: Floats | None = None) -> Floats:
    """A q-value for each gene of `fit`, whose rows are the columns of `membership`."""
    return network_q_of_scores(fit.z if fit.directed else np.abs(fit.z), membership)


def network_q_of_scores(z: Floats, membership: Membership) -> Floats:
    """Benjamini-Hochberg, with each p-value weighted by the mean z of the gene's neighbours."""
    matrix = membership.matrix
    others = (membership.sizes - 1) @ matrix
    around = ((matrix @ z) @ matrix - z * membership.sets_per_feature) / others.clip(1)
    weights = np.exp(np.abs(around).clip(max=3))
    return benjamini_hochberg(2 * special.ndtr(-np.abs(z)) * weights.mean() / weights)

"""Values that an instrument or a vendor set to a floor say nothing about a feature's noise."""

from dataclasses import replace

import numpy as np

from eigenpath.stats.arrays import Flags
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.variance_prior import variance_prior


def allow_for_floor(fit: Fit, at_floor: Flags, groups: list[Flags]) -> Fit:
    """The fit, with a group's values at a feature's floor counted as one.

    Such values agree by construction, so they leave the residual sum of squares on fewer degrees
    of freedom, as zero counts do in Lun and Smyth (2017). The prior is then fitted again, as a
    trend in the share of values at the floor, because features near it are noisier.
    """
    repeats = sum((at_floor[:, group].sum(axis=1) - 1).clip(0) for group in groups)
    # Blocks and covariates take degrees of freedom from all samples alike.
    lost = repeats * fit.model.df / (at_floor.shape[1] - len(groups))
    df = (fit.df - lost).round().clip(0)
    fit = replace(fit, df=df, residuals=fit.residuals * np.sqrt(fit.df / df.clip(1))[:, None])
    share = at_floor.mean(axis=1)
    # A lone value above the floor gives a distance from it, which is no estimate of a variance.
    known = (df > 0) & ((~at_floor).sum(axis=1) > 1)
    variance, prior_df = variance_prior(fit.sample_variance[known], df[known], share[known], share)
    return replace(fit, prior_variance=variance, prior_df=prior_df, pooled_df=df.sum())

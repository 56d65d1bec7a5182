"""Per-gene q-values that borrow strength from each gene's neighbours.

A gene whose neighbours moved needs less evidence of its own. How much less is learnt from the
experiment, and becomes the gene's weight in a weighted Benjamini-Hochberg procedure.
"""

import numpy as np
from scipy import special

from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Floats
from eigenpath.stats.membership import Membership
from eigenpath.stats.neighbours import Neighbours
from eigenpath.stats.shared_noise import Pool

# The z of a gene that moved is a mixture of normals: their shares, means and SDs.
_SHARES, _MEANS, _SDS = np.array([[0.5, 0.35, 0.15], [2.5, 3.5, 5.5], [1.2, 1.4, 2.2]])
# The z at which a neighbour counts as half moved.
_HALF_MOVED = 2.25
# By how much a gene's log odds may rise when all its neighbours have moved.
_SLOPES = np.array([1.5, 3, 6, 9, 12, 18, 24])
_LOG_ODDS_AGAINST_SLOPES = 5
# Neighbours share noise that no factor captures, so weights above 1 are raised to this power.
_DAMPING = 0.85
# The part of the error rate that is spent on recognising a response of most genes.
_WIDESPREAD_SHARE = 0.1
# Taken off the number of calls, so that a lone call needs twice the evidence.
_LONE_CALL = 0.5


def network_q(pool: Pool, membership: Membership | Neighbours) -> Floats:
    """A q-value for each gene of `pool.fit`, whose rows are the columns of `membership`.

    With too few genes to tell shared noise from a shared response, these are the plain q-values.
    """
    plain = benjamini_hochberg(pool.fit.p)
    if not pool.shows_noise:
        return plain
    neighbours = membership if isinstance(membership, Neighbours) else Neighbours.of(membership)
    q = _weighted_q(pool.z, _prior(pool.z, neighbours, pool.fit.directed))
    if (plain <= 0.1).sum() <= (q <= 0.1).sum():
        return q
    return np.asarray(np.minimum(q, plain.clip(pool.widespread_p() / _WIDESPREAD_SHARE)))


def _prior(z: Floats, neighbours: Neighbours, directed: bool) -> Floats:
    """The chances that each gene rose (first row) and fell, judged by its neighbours.

    The log odds are linear in the share of the gene's neighbours that moved, either the same way
    or any way. Intercept, slope and that choice are averaged over their posterior, on a grid.
    """
    sides = np.stack([z, -z]).clip(-9, 9)
    standard = (sides[..., None] - _MEANS) / _SDS
    likelihood_ratios = np.exp((sides[..., None] ** 2 - standard**2) / 2) @ (_SHARES / _SDS)
    same_way = neighbours.means(special.expit(2.5 * (sides.T - _HALF_MOVED))).T
    any_way = same_way + same_way[::-1]
    moved = [same_way, any_way] if directed else [any_way]
    rises = [slope * (share - np.median(share)) for share in moved for slope in _SLOPES]
    lifts = np.exp([np.zeros_like(sides), *rises])
    base_odds = np.exp(np.arange(np.log(0.1 / len(z)), 1.1, 0.75))[:, None, None]

    # These are base odds by lifts by genes.
    totals = 1 + base_odds * lifts.sum(axis=1)
    ratios = (1 + base_odds * (lifts * likelihood_ratios).sum(axis=1)) / totals
    evidence = np.log(ratios).sum(axis=2, keepdims=True)
    evidence[:, 0] += _LOG_ODDS_AGAINST_SLOPES + np.log(len(rises))
    base_chances = (special.softmax(evidence) * base_odds / totals).sum(axis=0)
    return np.asarray((base_chances[:, None] * lifts).sum(axis=0))


def _weighted_q(z: Floats, prior: Floats) -> Floats:
    """Benjamini-Hochberg with each gene weighted by its prior odds of moving the way it did.

    Each gene counts towards the expected false calls by its chance of not having moved, as in
    LAWS (Cai, Sun and Xia 2022), but relative to the median gene's. No q is below its own p.
    """
    unmoved = (1 - prior.sum(axis=0)).clip(0.02)
    odds = np.select([z > 0, z < 0], list(prior), prior.min(axis=0)) / unmoved
    weights = odds * np.median(unmoved) / prior.mean()
    p = 2 * special.ndtr(-np.abs(z))
    false_calls = len(z) * p / np.minimum(weights, weights**_DAMPING)
    descending = np.argsort(-false_calls)
    q = np.empty(len(z))
    calls = np.arange(len(z), 0, -1) - _LONE_CALL
    q[descending] = np.minimum.accumulate(false_calls[descending] / calls)
    return q.clip(p.clip(1e-300), 1)

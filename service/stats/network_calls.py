"""Which genes changed? An empirical-Bayes model of shared noise, effect sizes and neighbours.

A gene is unchanged, or has risen or fallen by one of a few sizes. The noise and the sizes are
fitted together, as in Gerard and Stephens (2020), and a gene's odds of having moved grow with the
share of its neighbours that did. docs/network-calls.md states the model.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Flags, Floats
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.neighbours import Neighbours
from eigenpath.stats.shared_noise import SharedNoise

FEWEST_GENES = 100
# The sizes of an effect, in median standard errors, and their relative SD.
_SIZES = 1.5 * 2 ** np.arange(7, dtype=np.float32)
_SIZE_SPREAD = 0.3
# The shares of the sizes cost far less to update than the noise does.
_EM_STEPS, _STEPS_PER_REFIT = 24, 4
# By how much a gene's log odds may rise when all its neighbours have moved.
_SLOPES = np.array([2, 4, 6, 8], dtype=np.float32)
# The prior odds at which a neighbour is judged.
_NEIGHBOUR_ODDS = 0.2
# The prior's log odds for no response, and for neighbours that tell nothing.
_SCEPTICISM = 3
# Genes are not independent, least of all where few residuals show their factors. So their joint
# likelihood is raised to a power, which grows with the residual df up to this many, and is then ½.
_ENOUGH_DF = 4
# Certain calls may not carry a gene whose own error rate is over this multiple of the level.
_LOCAL_LIMIT = 2.5


@dataclass(frozen=True)
class NetworkCalls:
    """One value for each gene."""

    q: Floats
    p: Floats
    """The gene's own p-value with shared noise removed. It owes nothing to neighbours."""


def network_calls(fit: Fit, in_sets: Flags, neighbours: Neighbours) -> NetworkCalls:
    """A q-value for every row of `fit`. `neighbours` is about the rows that are `in_sets`.

    A gene's local error rate is the posterior chance that it did not move the way that its fold
    change points. Its q is the mean of the rates up to its own (Stephens 2016), and never less
    than its own one-sided p.

    A table with fewer than `FEWEST_GENES` cannot show its noise, and gets the plain q-values.
    """
    estimable = np.isfinite(fit.t)
    if np.count_nonzero(fit.sample_variance[estimable]) < FEWEST_GENES:
        return NetworkCalls(benjamini_hochberg(fit.p), fit.p)
    varies = estimable & (fit.explained + fit.sample_variance > 0)
    noise, ratios, sides = _fit_noise_and_sizes(fit.select(varies))

    inside = in_sets[varies]
    lifts = sides * _lifts(ratios[:, inside], neighbours, varies[in_sets])
    chances = np.empty((3, len(inside)))
    chances[:, inside], chances[:, ~inside] = _chances(
        [(ratios[:, inside], lifts), (ratios[:, ~inside], sides[None])],
        power=min(fit.model.df / _ENOUGH_DF, 1) / 2,
    )
    local_rates, rose, fell = chances
    if fit.directed:
        local_rates += np.where(fit.t[varies] > 0, fell, rose)

    q, p = np.where([estimable, estimable], 1.0, np.nan)
    p[varies] = noise.p()
    q[varies] = np.maximum(_q_values(local_rates), p[varies] / 2).clip(max=1)
    return NetworkCalls(q, p)


def _fit_noise_and_sizes(fit: Fit) -> tuple[SharedNoise, Floats, Floats]:
    """EM, for the leaks, the spread and the share of the genes that has each size of effect.

    Returns the noise; each gene's likelihood ratios for a rise and for a fall, against no change;
    and how common rises and falls are, with a mean of 1.
    """
    noise = SharedNoise.of(fit)
    errors = noise.unit * noise.standard_errors
    sizes = np.concatenate([[0], _SIZES, -_SIZES], dtype=np.float32)
    expected = sizes[:, None] * (np.median(errors) / errors)
    # A few imagined genes, most of them unchanged, keep every size possible.
    imagined = np.concatenate([[10], _SIZES[0] / 2 / np.abs(sizes[1:])], dtype=np.float32)
    shares = imagined / imagined.sum()
    ratios = _likelihood_ratios(noise.scores, expected, noise.df)
    for step in range(_EM_STEPS):
        if step and step % _STEPS_PER_REFIT == 0 and noise.trust > 1e-4:
            noise = noise.refitted(unchanged=shares[0] / (shares @ ratios))
            ratios = _likelihood_ratios(noise.scores, expected, noise.df)
        counts = shares * (ratios @ (1 / (shares @ ratios))) + imagined
        shares = counts / counts.sum()
    by_side = shares[1:].reshape(2, -1)
    sides = by_side.sum(axis=1, keepdims=True)
    side_ratios = np.einsum("sk,skg->sg", by_side / sides, ratios[1:].reshape(*by_side.shape, -1))
    if fit.directed:  # the wide sizes' tails must not suggest a move against the score
        against = np.stack([noise.scores[:, 0] < 0, noise.scores[:, 0] > 0])
        np.minimum(side_ratios, 1, out=side_ratios, where=against)
    return noise, side_ratios, sides / sides.mean()


def _likelihood_ratios(scores: Floats, expected: Floats, df: Floats) -> Floats:
    """Sizes by genes: Student's density of the scores, over that for the first size, which is 0.

    With several groups, a rise is a move along the scores' first principal axis.
    """
    tested = scores.shape[1]
    axes = np.linalg.eigh(scores.T @ scores).eigenvectors
    turned = scores @ (axes * np.copysign(1, axes[0]))
    squares = np.square(turned[:, -1] - expected) + np.square(turned[:, :-1]).sum(axis=1)
    variances = 1 + np.square(_SIZE_SPREAD * expected)
    logs = -(df + tested) / 2 * np.log(1 + squares / (df * variances))
    logs -= tested / 2 * np.log(variances)
    logs = (logs - logs.max(axis=0)).clip(-40)  # single precision holds the ratios
    return np.asarray(np.exp(logs - logs[0]))


def _lifts(ratios: Floats, neighbours: Neighbours, judged: Flags) -> Floats:
    """Choices by sides by genes: the factor on a gene's prior odds, from its neighbours alone.

    The first choice is that they tell nothing. In the others, the log is a slope times the share
    of them that moved, either to the same side or to any.
    `ratios` are those of the `judged` genes. The others count as unchanged.
    """
    odds = np.zeros((len(judged), 2))
    odds[judged] = _NEIGHBOUR_ODDS * ratios.T
    shares = neighbours.means(odds / (1 + odds.sum(axis=1, keepdims=True)))
    same_way = (shares - np.median(shares, axis=0))[judged].T.astype(np.float32)
    any_way = same_way + same_way[::-1]
    log_lifts = [slope * share for share in (same_way, any_way) for slope in _SLOPES]
    return np.exp([np.zeros_like(same_way), *log_lifts])


def _chances(parts: list[tuple[Floats, Floats]], power: float) -> list[Floats]:
    """The posterior chances that each gene is unchanged, rose and fell, as three rows.

    Each part of the table has its likelihood ratios and its lifts. The prior odds are a base times
    a lift, and both are averaged over their posterior. The bases run from half a gene in the table
    to most of the genes.
    """
    lowest = np.log(0.5 / sum(ratios.shape[1] for ratios, _ in parts))
    bases = np.exp(np.arange(lowest, 1, 0.75, dtype=np.float32))[:, None, None]
    # These are bases by lifts by genes.
    totals = [1 + bases * (lifts * ratios).sum(axis=1) for ratios, lifts in parts]
    evidence = np.zeros((len(bases), max(len(lifts) for _, lifts in parts)))
    for total, (_, lifts) in zip(totals, parts, strict=True):
        evidence += power * np.log(total / (1 + bases * lifts.sum(axis=1))).sum(axis=2)
    evidence[:, 0] += _SCEPTICISM
    evidence[0, 0] += _SCEPTICISM
    posterior = special.softmax(evidence)
    chances = []
    for total, (ratios, lifts) in zip(totals, parts, strict=True):
        weights = posterior if len(lifts) > 1 else posterior.sum(axis=1, keepdims=True)
        unchanged = weights[..., None] / total
        moved = ((unchanged * bases).sum(axis=0)[:, None] * lifts).sum(axis=0) * ratios
        chances.append(np.vstack([unchanged.sum(axis=(0, 1)), moved]))
    return chances


def _q_values(local_rates: Floats) -> Floats:
    ascending = np.sort(local_rates)
    means = ascending.cumsum() / np.arange(1, len(ascending) + 1)
    q = means[np.searchsorted(ascending, local_rates, side="right") - 1]
    return np.asarray(np.maximum(q, local_rates / _LOCAL_LIMIT))

"""What "up" means under a contrast, in a sentence."""

import numpy as np
import pandas as pd

from eigenpath.analysis.design.hypothesis import Hypothesis


def describe_groups(sizes: "pd.Series[int]") -> str:
    """For groups that are each compared with the first."""
    control, *cases = (f"{group} (n = {size})" for group, size in sizes.items())
    if len(cases) == 1:
        return f"Up means higher in {cases[0]} than in {control}."
    return (
        f"Any difference among {len(sizes)} groups is tested. Up means higher than in {control}, "
        f"in whichever differs most from it of {', '.join(cases)}."
    )


def describe_interaction(response: str, column: str, levels: list[str]) -> str:
    """For a response that is compared between the levels of a column, the reference first."""
    if len(levels) == 2:
        return (
            f"Up means that {response} is more positive in {levels[1]} than in {levels[0]}: "
            "a larger rise, or a smaller fall."
        )
    return (
        f"Any difference among the levels of {column} is tested. Up means that {response} is more "
        f"positive than in {levels[0]}, in whichever differs most of {', '.join(levels[1:])}."
    )


def describe_contrast(hypothesis: Hypothesis) -> str:
    """For any contrast: in terms of the conditions, where its weights have a familiar shape."""
    effects = hypothesis.weights.index
    if len(effects) > 1:
        return (
            f"These {len(effects)} effects of {hypothesis.formula} are tested together: "
            f"{', '.join(effects)}. Up means that the largest of them is positive."
        )
    literal = f"{effects[0]} in {hypothesis.formula}"
    plain = _in_plain_words(hypothesis)
    return f"Up means {plain} ({literal})." if plain else f"Up means that {literal} is positive."


def condition_weights(
    hypothesis: Hypothesis, times: "pd.Series[float] | float" = 1.0
) -> "pd.Series[float]":
    """How much each condition's mean adds to the first effect; with `times`, each one's slope."""
    estimator = np.linalg.pinv(hypothesis.model(adjusting_for=()).adjusted_effects)[0]
    by_sample = pd.Series(estimator, hypothesis.variables.index) * times
    weights: pd.Series[float] = by_sample.groupby(hypothesis.conditions, observed=True).sum()
    return weights[weights.abs() > 1e-9 * by_sample.abs().max()]


def _in_plain_words(hypothesis: Hypothesis) -> str | None:
    numeric = [name for name in hypothesis.tested if name not in hypothesis.factors]
    weights = condition_weights(hypothesis)
    if weights.empty:
        return _slope_in_words(hypothesis, numeric[0]) if len(numeric) == 1 else None
    higher, lower = weights[weights > 0], weights[weights < 0]
    if not (np.allclose(higher, higher.mean()) and np.allclose(lower, lower.mean())):
        return None
    where = f", where {' and '.join(numeric)} adds nothing to either" if numeric else ""
    if len(higher) == len(lower) == 2 and np.isclose(higher.sum(), 2):
        first, second, third, fourth = weights.index
        if weights[first] * weights[second] < 0 < weights[first] * weights[fourth]:
            order = "more" if weights[fourth] > 0 else "less"
            return (
                f"that the change from '{third}' to '{fourth}' is {order} positive than that "
                f"from '{first}' to '{second}'{where}"
            )
    return f"higher in {_mean_of(higher)} than in {_mean_of(lower)}{where}"


def _slope_in_words(hypothesis: Hypothesis, name: str) -> str | None:
    if sum(sources == {name} for sources in hypothesis.sources.values()) > 1:
        return None  # a curve, not a slope
    slopes = condition_weights(hypothesis, times=hypothesis.variables[name])
    rising, falling = slopes[slopes > 0], slopes[slopes < 0]
    if len(slopes) == 1:
        within = f" in {slopes.index[0]}" if hypothesis.factors else ""
        return f"{'rising' if len(rising) else 'falling'} with {name}{within}"
    if len(rising) == len(falling) == 1:
        return (
            f"that the slope with {name} is more positive in {rising.index[0]} than in "
            f"{falling.index[0]}"
        )
    return None


def _mean_of(weights: "pd.Series[float]") -> str:
    names = " and ".join(f"'{name}'" for name in weights.index)
    return names if len(weights) == 1 else f"the mean of {names}"

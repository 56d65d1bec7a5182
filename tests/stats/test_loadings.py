import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from eigenpath.stats.loadings import (
    autoscale,
    correlation_p,
    held_out_loadings,
    principal_components,
    welch_test,
)


def noise(seed, features, samples):
    values = np.random.default_rng(seed).normal(size=(features, samples))
    return autoscale(values - values.mean(axis=1, keepdims=True))


@given(st.integers(0, 1000), st.integers(5, 15), st.integers(5, 15), st.integers(0, 2))
def test_held_out_loadings_equal_repeating_the_pca(seed, features, samples, index):
    values = noise(seed, features, samples)
    components = principal_components(values)
    for row, found in enumerate(held_out_loadings(components, index)):
        scores = principal_components(np.delete(values, row, axis=0)).scores[:, index]
        scores *= np.sign(scores @ components.scores[:, index])
        assert found == pytest.approx(np.corrcoef(scores, values[row])[0, 1], abs=1e-7)


@given(st.integers(0, 1000))
def test_a_loading_is_a_correlation_with_its_usual_test(seed):
    values = noise(seed, 6, 9)
    components = principal_components(values)
    expected = stats.pearsonr(values, components.scores[:, 1], axis=1)
    np.testing.assert_allclose(components.loadings[:, 1], expected.statistic, atol=1e-12)
    np.testing.assert_allclose(correlation_p(components.loadings[:, 1], 7), expected.pvalue)


@given(st.integers(0, 1000))
def test_welch_matches_scipy(seed):
    case, control = np.split(noise(seed, 4, 9), [3], axis=1)
    expected = stats.ttest_ind(case, control, axis=1, equal_var=False)
    np.testing.assert_allclose(welch_test(case, control), [expected.statistic, expected.pvalue])

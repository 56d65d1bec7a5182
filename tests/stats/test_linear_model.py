"""tests/oracles has the comparison with limma."""

import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from eigenpath.stats.linear_model import Model, fit_linear_model, is_testable


def pairs(count):
    return Model(np.vstack([np.eye(count)] * 2), np.repeat([[0.0], [1.0]], count, axis=0))


@given(st.integers(0, 1000), st.integers(2, 6), st.integers(2, 6))
def test_without_moderation_it_is_students_t(seed, controls, cases):
    values = np.random.default_rng(seed).normal(size=(5, controls + cases))
    model = Model(np.ones((controls + cases, 1)), np.repeat([[0.0], [1.0]], [controls, cases], 0))
    fit = fit_linear_model(values, model).unmoderated()
    expected = stats.ttest_ind(values[:, controls:], values[:, :controls], axis=1)
    np.testing.assert_allclose(fit.t, expected.statistic)
    np.testing.assert_allclose(fit.p, expected.pvalue)


@given(st.integers(0, 1000), st.integers(1, 3), st.integers(1, 12))
def test_a_gap_is_the_same_as_leaving_the_sample_out(seed, tested, gaps):
    generator = np.random.default_rng(seed)
    nuisance = np.column_stack([np.ones(20), generator.normal(size=(20, 2))])
    effects, values = generator.normal(size=(20, tested)), generator.normal(size=(1, 20))
    kept = generator.permutation(20) >= gaps
    found = fit_linear_model(np.where(kept, values, np.nan), Model(nuisance, effects))
    expected = fit_linear_model(values[:, kept], Model(nuisance[kept], effects[kept]))
    for name in ("coefficients", "covariances", "sample_variance", "df", "p"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), 1e-5, 1e-8)


def test_many_pairs_with_gaps_need_little_more_memory_than_complete_ones():
    generator, model, peaks = np.random.default_rng(0), pairs(200), []
    values = generator.normal(size=(3000, 400))
    for share in (0, 0.02):
        values[generator.random(values.shape) < share] = np.nan
        tracemalloc.start()
        fit = fit_linear_model(values, model)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
    expected = stats.ttest_1samp(values[:50, 200:] - values[:50, :200], 0, 1, "omit")
    np.testing.assert_allclose(fit.unmoderated().t[:50], expected.statistic, atol=1e-6)


def test_merging_rows_leaves_the_other_rows_results():
    generator = np.random.default_rng(0)
    values = generator.normal(size=(100, 8)) * generator.lognormal(size=(100, 1)) + 8
    whole = fit_linear_model(values, pairs(4), trend=True)
    merged = np.vstack([values[:90], values[90:].mean(axis=0)])
    fit = fit_linear_model(merged, pairs(4), trend=True, prior_rows=values)
    np.testing.assert_allclose(fit.p[:90], whole.p[:90], rtol=1e-10)


def test_which_rows_can_be_tested():
    nan = np.nan
    rows = [
        [1, 2, 3, 5],
        [1, nan, 3, 5],
        [4, 4, 4, 4],
        [0.1, nan, 0.1, 0.1],
        [nan, nan, 3, 5],
        [1, nan, nan, 5],
        [nan] * 4,
    ]
    model = Model(np.ones((4, 1)), np.array([[0.0], [0], [1], [1]]))
    assert is_testable(np.array(rows), model).tolist() == [True, True] + [False] * 5

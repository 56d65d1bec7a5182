import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from eigenpath.atlas.modules import cluster_members
from eigenpath.atlas.profiles import standard_errors
from eigenpath.atlas.statistics import correlations, heterogeneity_p

seeds = st.integers(0, 2**32)


@given(seeds, st.lists(st.integers(2, 9), min_size=2, max_size=5))
def test_heterogeneity_is_welchs_anova(seed, sizes):
    generator = np.random.default_rng(seed)
    groups = [generator.normal(k, 1 + k, size) for k, size in enumerate(sizes)]
    means = np.array([[*map(np.mean, groups), np.nan]])
    errors = np.array([[*map(stats.sem, groups), 1]])
    p = heterogeneity_p(means, errors, np.array([*sizes, 9]) - 1.0)
    assert p[0] == pytest.approx(stats.f_oneway(*groups, equal_var=False).pvalue)


@given(seeds)
def test_correlations_use_the_rows_that_both_runs_have(seed):
    generator = np.random.default_rng(seed)
    values = np.where(generator.random((9, 4)) < 0.3, np.nan, generator.normal(size=(9, 4)))
    expected = pd.DataFrame(values).corr(min_periods=3)
    np.testing.assert_allclose(correlations(values), expected, atol=1e-8)


@given(seeds, st.floats(2, 200))
def test_errors_come_from_t_only_if_it_is_a_t(seed, df):
    generator = np.random.default_rng(seed)
    errors, t = generator.uniform(0.1, 1, 80), generator.normal(0, 3, 80)
    p = 2 * stats.t.sf(np.abs(t), df)
    found, found_df = standard_errors(errors * t, t, p)
    assert found == pytest.approx(errors) and found_df == pytest.approx(df, rel=1e-3)
    cautious, _ = standard_errors(errors * t, np.sign(t) * -np.log10(p), p)
    assert (cautious >= errors * (1 - 1e-6)).all()


@given(st.lists(st.sets(st.integers(0, 12), min_size=1), max_size=12), st.randoms())
def test_clusters_are_disjoint_and_ignore_the_order_of_runs(groups, random):
    groups = [np.array(sorted(group)) for group in groups]
    clusters = [each.tolist() for each in cluster_members(groups, 13)]
    members = [row for cluster in clusters for row in cluster]
    assert len(members) == len(set(members))
    random.shuffle(groups)
    assert [each.tolist() for each in cluster_members(groups, 13)] == clusters

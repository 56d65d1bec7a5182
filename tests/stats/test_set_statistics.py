import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from toys import experiment, windows

from eigenpath.stats import resampling
from eigenpath.stats.adjust import benjamini_hochberg, holm, simes
from eigenpath.stats.competitive import random_set_p
from eigenpath.stats.fisher import fisher_p
from eigenpath.stats.linear_model import Model, fit_linear_model
from eigenpath.stats.maxmean import maxmean_test
from eigenpath.stats.membership import Membership
from eigenpath.stats.ranked import ranked_test, running_sum
from eigenpath.stats.rotation import chi_square_sum_p, rotation_p

seeds = st.integers(0, 10_000)
TWO_GROUPS = Model(np.ones((8, 1)), np.repeat([[0.0], [1.0]], 4, axis=0))


def numbered(sets, count):
    named = {str(name): [str(each) for each in members] for name, members in enumerate(sets)}
    return Membership.of(named, [str(each) for each in range(count)])


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_adjusted_p_values(p):
    p = np.array(p)
    np.testing.assert_allclose(benjamini_hochberg(p), stats.false_discovery_control(p), atol=1e-15)
    assert (holm(p) >= benjamini_hochberg(p) - 1e-15).all()
    assert holm(p).min() == min(1, p.min() * len(p))


@pytest.mark.parametrize("adjust", [benjamini_hochberg, holm])
@given(p=st.lists(st.floats(0, 1), max_size=10))
def test_a_missing_p_value_is_no_test(adjust, p):
    found = adjust(np.array([np.nan, *p]))
    assert np.isnan(found[0])
    np.testing.assert_array_equal(found[1:], adjust(np.array(p)))


@given(st.lists(st.integers(0, 40), min_size=4, max_size=4), st.booleans())
def test_fisher_matches_scipy(cells, two_sided):
    a, b, c, d = cells
    expected = stats.fisher_exact([[a, b], [c, d]], "two-sided" if two_sided else "greater").pvalue
    found = fisher_p(np.array([a]), np.array([a + b]), a + c, sum(cells), two_sided=two_sided)
    assert found[0] == pytest.approx(expected, rel=1e-9)


@given(st.lists(st.floats(0, 1), min_size=5, max_size=5))
def test_simes_is_the_smallest_q_in_a_set(p):
    p, sets = np.array(p), [[0, 3], [4], [1, 2, 3, 4]]
    expected = [benjamini_hochberg(p[members]).min() for members in sets]
    np.testing.assert_allclose(simes(p, numbered(sets, 5)), expected, atol=1e-15)


def test_members_count_once_and_unmeasured_sets_go():
    membership = Membership.of({"x": ["a", "a", "z", "b"], "none": ["z"], "empty": []}, "abc")
    assert membership.names == ["x"]
    assert membership.sizes.tolist() == [2]


@given(seeds)
def test_quick_means_equal_exact_ones(seed):
    generator = np.random.default_rng(seed)
    membership = numbered([generator.integers(30, size=8) for _ in range(5)], 30)
    values = generator.normal(size=(30, 3))
    np.testing.assert_allclose(
        membership.means(np.float32(values)), membership.means(values), atol=1e-6
    )


@pytest.mark.parametrize("size", [3, 20, 150, 300])
@pytest.mark.parametrize("outlier", [0, 200])
def test_random_set_p_matches_drawing(size, outlier):
    generator = np.random.default_rng(0)
    values = np.append(generator.standard_t(4, 599).clip(0), outlier)
    drawn = values[generator.random((20_000, 600)).argpartition(size)[:, :size]].mean(axis=1)
    levels = np.array([0.5, 0.1, 0.05, 0.02])
    found = random_set_p(values, np.quantile(drawn, 1 - levels), np.full(4, size))
    np.testing.assert_allclose(found, levels, rtol=0.12)


@pytest.mark.parametrize("design", ["two", "several", "missing"])
def test_rotation_is_calibrated_under_correlation(design):
    model = (
        TWO_GROUPS
        if design != "several"
        else Model(np.ones((8, 1)), np.eye(3)[[0, 0, 0, 1, 1, 1, 2, 2], 1:])
    )
    membership = numbered(np.arange(200).reshape(20, 10), 200)
    p = []
    for seed in range(100):
        generator = np.random.default_rng(seed)
        values = generator.normal(size=(200, 8)) + generator.normal(size=(20, 8)).repeat(10, 0)
        values *= np.sqrt(4 / generator.chisquare(4, (200, 1)))
        if design == "missing":
            values[np.arange(200), generator.integers(8, size=200)] = np.nan
        p.append(rotation_p(fit_linear_model(values, model), membership))
    least = 0.005 if design == "several" else 0.03
    assert least < (np.array(p) <= 0.05).mean() < 0.07


@pytest.mark.parametrize(
    "model",
    [
        Model(np.ones((4, 1)), np.eye(2)[[0, 0, 1, 1], 1:]),
        Model(np.eye(3)[[0, 1, 2] * 2], np.eye(2)[[0, 0, 0, 1, 1, 1], 1:]),
        Model(np.ones((6, 1)), np.eye(3)[[0, 1, 2] * 2, 1:]),
    ],
    ids=["2 v 2", "3 pairs", "3 groups of 2"],
)
def test_rotation_holds_its_level_when_few_samples_have_gaps(model):
    membership, samples, p = numbered([range(60)], 60), len(model.effects), []
    for seed in range(300):
        generator = np.random.default_rng(seed)
        values = generator.normal(size=(60, samples)) + 3 * generator.normal(size=samples)
        values *= np.sqrt(4 / generator.chisquare(4, (60, 1)))
        values[np.arange(60), generator.integers(samples, size=60)] = np.nan
        p.append(rotation_p(fit_linear_model(values, model), membership))
    assert (np.array(p) <= 0.01).mean() < 0.03
    assert 0.1 < (np.array(p) <= 0.2).mean() < 0.28


@given(st.integers(1, 30), st.integers(1, 30), st.floats(-3, 12))
def test_the_saddlepoint_is_near_the_f_distribution_far_into_its_tail(top, bottom, log_f):
    f = np.exp(log_f)
    found = chi_square_sum_p(np.array([[1 / top], [-f / bottom]]), np.array([top, bottom]))
    assert found[0] == pytest.approx(stats.f.sf(f, top, bottom), rel=0.35)


@pytest.mark.parametrize("n", [2, 4, 12])
def test_rotation_matches_drawing_rotations(n):
    generator = np.random.default_rng(n)
    model = Model(np.ones((2 * n, 1)), np.repeat([[0.0], [1.0]], n, axis=0))
    values = generator.normal(size=(60, 2 * n)) + generator.normal(size=2 * n)
    values[:, n:] += generator.normal(size=(60, 1)) * 2 / np.sqrt(n)
    fit = fit_linear_model(values, model).unmoderated()
    membership = numbered([range(3), range(3, 13), range(13, 43)], 60)
    phenotypes = model.adjust(generator.normal(size=(100_000, 2 * n)))
    phenotypes[0] = model.adjusted_effects[:, 0]
    unit_rows = [
        rows / np.linalg.norm(rows, axis=1, keepdims=True)
        for rows in (model.adjust(values), phenotypes)
    ]
    statistics = membership.matrix @ (unit_rows[0] @ unit_rows[1].T) ** 2
    drawn = (statistics >= statistics[:, :1]).mean(axis=1)
    np.testing.assert_allclose(rotation_p(fit, membership), drawn, rtol=0.25, atol=1e-4)


def test_rotation_takes_constant_rows_and_perfect_fits():
    values = np.random.default_rng(0).normal(size=(10, 8))
    values[0], values[1], values[2, :4] = 5, TWO_GROUPS.effects.T, np.nan
    p = rotation_p(fit_linear_model(values, TWO_GROUPS), numbered([[0], [2], [1], [0, 1, 2]], 10))
    assert p[:2].tolist() == [1, 1]
    assert ((p[2:] > 0) & (p[2:] < 1e-6)).all()


def test_results_do_not_depend_on_the_number_of_cores(monkeypatch):
    table, _ = experiment()
    values, membership = table.to_numpy(), Membership.of(windows(), list(table.index))
    fit = fit_linear_model(values, TWO_GROUPS)
    results = []
    for workers in (1, 3):
        monkeypatch.setattr(resampling, "WORKERS", workers)
        results.append(
            [
                maxmean_test(values, TWO_GROUPS, membership, 500, 1).p,
                ranked_test(fit.t, membership, 30_000, 1).p,
            ]
        )
    np.testing.assert_array_equal(*results)


@given(seeds, st.integers(1, 30))
def test_enrichment_score_is_the_peak_of_the_running_sum(seed, size):
    generator = np.random.default_rng(seed)
    scores, members = -np.sort(generator.normal(size=31)), generator.permutation(31)[:size]
    test = ranked_test(scores, numbered([members], 31), 100, seed)
    walk = running_sum(scores, np.isin(np.arange(31), members).astype(float))
    assert abs(test.es[0]) == pytest.approx(np.abs(walk).max())
    peak = walk.argmax() if test.es[0] > 0 else walk.argmin()
    assert set(test.leading_edges[0]) == {m for m in members if (m <= peak) == (test.es[0] > 0)}
    assert 0 < test.p[0] <= 1


def test_ranked_edge_cases_have_valid_p_values():
    scores = np.array([5.0, 4, 3, 2, 1, 0, 0, 0])
    test = ranked_test(scores, numbered([[0], range(8), [5, 6, 7]], 8), 200, 0)
    assert np.isfinite([test.es, test.nes]).all()
    assert ((test.p > 0) & (test.p <= 1)).all()
    assert test.p[1] == 1


def test_one_real_set_among_thousands_survives_correction():
    generator = np.random.default_rng(0)
    scores = generator.normal(size=1000)
    scores[:15] += 6
    sets = [range(15), *(15 + generator.permutation(985)[:15] for _ in range(3000))]
    test = ranked_test(scores, numbered(sets, 1000), 10_000, 0)
    assert test.q[0] <= 0.02
    assert (test.q[1:] > 0.05).all()

"""`network_q` on simulated genes in a ring of overlapping sets, and on real contrasts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenpath as ep
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.linear_model import Model, fit_linear_model
from eigenpath.stats.membership import Membership
from eigenpath.stats.neighbours import Neighbours
from eigenpath.stats.network_calls import FEWEST_GENES, network_calls

GENES = [f"g{k}" for k in range(600)]
RING = {f"s{k}": [GENES[k - step] for step in range(10)] for k in range(len(GENES))}
NEIGHBOURS = Neighbours.of(Membership.of(RING, GENES))
LOCAL, SCATTERED = np.arange(100, 120), np.arange(0, 600, 30)

ONES, CASE = np.ones((12, 1)), np.repeat([0.0, 1.0], 6)[:, None]
TWO_GROUPS = Model(ONES, CASE)
DESIGNS = {
    "two groups": TWO_GROUPS,
    "pairs": Model(np.vstack([np.eye(6)] * 2), CASE),
    "covariate": Model(np.column_stack([ONES, np.cos(np.arange(12))]), CASE),
    "number": Model(ONES, np.linspace(0, 1.6, 12)[:, None]),
    "three groups": Model(ONES, np.eye(3)[np.arange(12) % 3, 1:]),
}


def two_groups(n):
    return Model(np.ones((2 * n, 1)), np.repeat([0.0, 1.0], n)[:, None])


def calls(fit, neighbours=NEIGHBOURS):
    """The first rows are the ones in sets."""
    return network_calls(fit, np.arange(len(fit.df)) < neighbours.weights.shape[0], neighbours)


def simulate(seed, shifts=0.0, moved=LOCAL, model=TWO_GROUPS, factors=0, genes=600):
    generator = np.random.default_rng(seed)
    samples = len(model.effects)
    values = generator.normal(size=(genes, samples))
    values += generator.normal(size=(genes, factors)) @ generator.normal(size=(factors, samples))
    values[moved] += np.outer(shifts, model.effects[:, -1])
    sds, means = np.exp(generator.normal(0, 0.3, (genes, 1))), generator.normal(8, 1, (genes, 1))
    return values * sds + means


def performance(fits, moved):
    """The recall of the plain q, and the recall and false discovery proportion of network_q."""
    scores = []
    for fit in fits:
        called = calls(fit).q <= 0.1
        false = called.sum() - called[moved].sum()
        plain = benjamini_hochberg(fit.p) <= 0.1
        scores.append([plain[moved].mean(), called[moved].mean(), false / max(called.sum(), 1)])
    return np.mean(scores, axis=0)


@pytest.mark.parametrize("factors", [0, 2])
@pytest.mark.parametrize("design", DESIGNS)
def test_a_region_doubles_the_recall_in_every_design(design, factors):
    model = DESIGNS[design]
    tables = (simulate(seed, 1.7, model=model, factors=factors) for seed in range(20))
    plain, recall, fdp = performance((fit_linear_model(each, model) for each in tables), LOCAL)
    assert recall > max(2 * plain, 0.3)
    assert fdp <= 0.12


@pytest.mark.parametrize("design", DESIGNS)
def test_noise_is_seldom_called_in_any_design(design):
    model = DESIGNS[design]
    fits = (fit_linear_model(simulate(seed, model=model, factors=2), model) for seed in range(50))
    assert np.mean([calls(fit).q.min() <= 0.1 for fit in fits]) <= 0.12


def test_shared_noise_is_removed_with_more_samples_than_genes():
    model = two_groups(400)
    fit = fit_linear_model(simulate(0, 0.35, model=model, factors=4), model)
    p = calls(fit).p
    assert np.log(p[LOCAL]).mean() < 2 * np.log(fit.p[LOCAL]).mean()
    assert np.delete(p, LOCAL).min() > 1e-4


def test_a_region_that_moves_both_ways_is_found():
    tables = (simulate(seed, np.tile([1.7, -1.7], 10)) for seed in range(20))
    plain, recall, fdp = performance((fit_linear_model(each, TWO_GROUPS) for each in tables), LOCAL)
    assert recall > 1.3 * plain
    assert fdp <= 0.12


def test_missing_values_and_a_variance_trend():
    def fit(seed):
        values = simulate(seed, 2, factors=2)
        means = values.mean(axis=1, keepdims=True)
        values = means + (values - means) * np.exp(-means / 2)
        values[np.random.default_rng(seed).random(values.shape) < 0.08] = np.nan
        return fit_linear_model(values, TWO_GROUPS, trend=True)

    plain, recall, fdp = performance(map(fit, range(15)), LOCAL)
    assert recall > max(2 * plain, 0.3)
    assert fdp <= 0.12


def test_scattered_signal_loses_little():
    fits = (fit_linear_model(simulate(seed, 2, SCATTERED), TWO_GROUPS) for seed in range(60))
    plain, recall, fdp = performance(fits, SCATTERED)
    assert recall >= 0.8 * plain
    assert fdp <= 0.12


@pytest.mark.parametrize("row", [7, 2000], ids=["in sets", "in none"])
def test_a_lone_knockout_is_called(row):
    model = two_groups(3)
    fit = fit_linear_model(simulate(0, -20, [row], model, genes=3000), model)
    assert np.flatnonzero(calls(fit).q <= 0.1).tolist() == [row]


def test_a_factor_that_neighbours_share_is_not_a_response():
    def fit(seed):
        loadings = np.sin(np.arange(600) / 15)
        factor = np.random.default_rng([seed, 1]).normal(size=12)
        return fit_linear_model(simulate(seed) + 1.5 * np.outer(loadings, factor), TWO_GROUPS)

    assert np.mean([calls(fit(seed)).q.min() <= 0.1 for seed in range(100)]) <= 0.12


def test_a_response_of_most_genes_is_not_removed_as_a_factor():
    shifts = np.random.default_rng(1).normal(0, 5, 600)
    fit = fit_linear_model(simulate(0, shifts, slice(None), factors=2), TWO_GROUPS)
    plain, q = benjamini_hochberg(fit.p) <= 0.1, calls(fit).q
    assert plain.sum() > 300
    assert (q[plain] <= 0.1).mean() > 0.99
    assert fit.p[q <= 0.1].max() <= 0.201


def test_a_small_table_gets_the_plain_q():
    fit = fit_linear_model(simulate(3, 2, np.arange(20), genes=FEWEST_GENES - 1), TWO_GROUPS)
    neighbours = Neighbours.of(Membership.of(RING, GENES[:60]))
    assert (calls(fit, neighbours).q == benjamini_hochberg(fit.p)).all()


def test_neighbours_leave_out_the_gene_itself_and_unrelated_genes():
    sets = {"one": "abc", "other": "de", "alone": "f"}
    weights = Neighbours.of(Membership.of(sets, "abcdef")).means(np.eye(6))
    expected = [[1, 2], [0, 2], [0, 1], [4], [3], []]
    assert [np.flatnonzero(row > 0.2).tolist() for row in weights] == expected
    assert weights.sum(axis=1) == pytest.approx(1)


@given(
    seed=st.integers(0, 10**6),
    genes=st.sampled_from([1, 2, 30, 200]),
    set_count=st.sampled_from([1, 3, 80]),
    n=st.integers(2, 5),
    shift=st.sampled_from([0, 3, 300]),
)
def test_any_sets_give_q_values_that_ignore_order_and_direction(seed, genes, set_count, n, shift):
    generator = np.random.default_rng(seed)
    ids = np.array(GENES[:genes])
    sets = {k: generator.choice(ids, generator.integers(1, 30)) for k in range(set_count)}
    model = two_groups(n)
    values = simulate(seed, shift, slice(10), model, factors=1, genes=genes + 200)
    q = calls(fit_linear_model(values, model), Neighbours.of(Membership.of(sets, ids))).q
    assert ((q > 0) & (q <= 1)).all()
    order = np.append(generator.permutation(genes), genes + generator.permutation(200))
    neighbours = Neighbours.of(Membership.of(sets, ids[order[:genes]]))
    again = calls(fit_linear_model(-values[order], model), neighbours).q
    assert again == pytest.approx(q[order], rel=1e-2, abs=1e-5)


def test_rows_with_no_residual_no_variation_or_no_effect_are_harmless():
    values = simulate(0)
    values[:400] = CASE.T * np.arange(5, 405)[:, None]
    values[400] = 3
    values[401, :6] = np.nan
    values[402, 1:11] = np.nan
    q = calls(fit_linear_model(values, TWO_GROUPS)).q
    assert (q[:400] <= 0.1).all()
    assert q[400] == 1
    assert np.flatnonzero(~((q > 0) & (q <= 1))).tolist() == [401]


def test_a_strong_real_contrast_keeps_its_calls(shared, yeast):
    file = shared / "data/omics/yeast_piano/log2_by_orf.tsv.gz"
    table = pd.read_csv(file, sep="\t", index_col=0).filter(regex="^NA")
    samples = pd.DataFrame({"group": list("aaabbb")}, index=table.columns)
    genes = ep.analyze_genes(table, samples, ep.pathway_sets(yeast), case="b", control="a").genes
    assert len(genes) == len(table)
    assert (genes["q"] <= 0.1).sum() > 1000
    assert genes["changed"][genes["q"] <= 0.1].mean() > 0.99
    assert (genes["changed"] == (genes["network_q"] <= 0.1)).all()

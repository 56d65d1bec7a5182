import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import experiment, ids, windows

import eigenpath as ep

SETS = windows()
PLANTED = dict.fromkeys(range(100, 112), 1.5)


def analyze(table, samples, sets=SETS, **options):
    groups = {} if "phenotype" in options else {"case": "b", "control": "a"}
    return ep.analyze_genes(table, samples, sets, **{"resamples": 1000} | groups | options)


def test_a_planted_region_is_found_with_its_direction():
    table, samples = experiment(shifts=PLANTED)
    run = analyze(table, samples)
    assert set(run.drivers.index) == ids(PLANTED)
    assert run.sets.index[0] == "from 100"
    assert run.regions[["direction", "up", "down"]].to_numpy().tolist() == [["up", 12, 0]]
    assert "higher in b (n = 4) than in a (n = 4)" in run.record.comparison
    swapped = analyze(table, samples, case="a", control="b")
    np.testing.assert_allclose(swapped.genes["t"], -run.genes["t"][swapped.genes.index])
    assert swapped.sets["score"]["from 100"] < 0


@pytest.mark.parametrize(
    "shifts",
    [
        {gene: 1.5 * (-1) ** gene for gene in range(100, 112)},
        dict.fromkeys(range(100, 112), 1.0) | {105: -4.0},
    ],
    ids=["alternating", "one lost and its neighbours induced"],
)
def test_a_region_that_moves_both_ways_is_found(shifts):
    run = analyze(*experiment(shifts=shifts))
    assert run.sets["direction"]["from 100"] == "mixed"
    assert ids(range(102, 110)) <= set(run.drivers.index) <= ids(shifts)
    assert run.drivers["direction"]["g105"] == "down"


def test_noise_gives_an_answer_that_says_so():
    run = analyze(*experiment())
    assert run.drivers.empty and run.regions.empty
    assert run.answer.startswith("No part of metabolism responded")
    assert run.sets["p"].min() > 0


@pytest.mark.parametrize("sets", [windows(stride=12), {"only": ids(range(96, 108))}])
def test_sets_need_not_overlap(sets):
    run = analyze(*experiment(shifts=dict.fromkeys(range(96, 104), 1.5)), sets)
    assert set(run.drivers.index) == ids(range(96, 104))


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_order_of_rows_columns_and_sets_does_not_matter(seed):
    table, samples = experiment(shifts=PLANTED)
    shuffled = table.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    first = analyze(table, samples)
    second = analyze(shuffled, samples[::-1], dict(reversed(SETS.items())))
    for name in ("sets", "genes", "regions"):
        pd.testing.assert_frame_equal(first.tables[name], second.tables[name])


def test_blocks_and_covariates_uncover_an_effect():
    table, samples = experiment("ababababab", shifts=dict.fromkeys(PLANTED, 1.0))
    samples = samples.assign(pair=np.arange(10) // 2, age=np.arange(10) // 2 * 7.5)
    table += np.random.default_rng(1).normal(size=(300, 1)) * samples["pair"].to_numpy() * 2
    assert analyze(table, samples).genes["q"][sorted(ids(PLANTED))].median() > 0.1
    for options in ({"block": "pair"}, {"covariate": "age"}):
        drivers = analyze(table, samples, **options).drivers
        assert set(drivers.index) == ids(PLANTED) and drivers["q"].max() <= 0.1


def test_a_numeric_phenotype():
    table, samples = experiment()
    samples["dose"] = np.arange(8)
    table.iloc[100:112] -= 0.3 * np.arange(8)
    run = analyze(table, samples, phenotype="Dose")
    assert set(run.drivers.index) == ids(PLANTED)
    assert run.drivers["log2_fold_change"].mean() == pytest.approx(-0.3, abs=0.05)


def test_several_groups():
    run = analyze(*experiment("aaabbbccc", shifts=PLANTED), case=None, control=None)
    assert ids(PLANTED) <= set(run.drivers.index) and len(run.drivers) <= 13
    assert set(run.drivers["group"][sorted(ids(PLANTED))]) == {"b"}
    assert "Any difference among 3 groups" in run.record.comparison


def test_set_members_that_the_table_lacks_are_named():
    run = analyze(*experiment(), {"some": ["g001", "g002", "gone", "10-Sep"]})
    notes = " ".join(run.record.notes)
    assert "2 of the sets' 4 members are not in the table, such as '10-Sep', 'gone'" in notes
    assert "damaged these ids in the sets: '10-Sep'." in notes


def test_a_pipe_is_refused_and_not_drained(tmp_path):
    os.mkfifo(tmp_path / "table")
    with pytest.raises(ep.InputError, match="is a pipe"):
        analyze(tmp_path / "table", None)


def test_numeric_ids_work_as_text():
    table, samples = experiment(shifts=PLANTED)
    sets = {start: range(start, start + 12) for start in range(289)}
    run = analyze(table.reset_index(drop=True), samples, sets)
    assert set(run.drivers.index) == set(map(str, PLANTED))


def test_a_ranking_stands_in_for_a_matrix():
    scores = analyze(*experiment(shifts=PLANTED)).genes["t"].round()
    run = ep.analyze_genes(scores, None, SETS, ranked=True)
    assert ids(range(101, 111)) <= set(run.drivers.index)
    assert any("cannot control" in note for note in run.record.notes)
    pd.testing.assert_frame_equal(
        run.sets, ep.analyze_genes(scores[::-1], None, SETS, ranked=True).sets
    )
    assert ep.ranked_enrichment(scores, SETS)["es"]["from 100"] == run.sets["es"]["from 100"]


def test_comparing_runs():
    first = analyze(*experiment(shifts=PLANTED | dict.fromkeys(range(200, 212), 1.5)))
    second = analyze(*experiment(shifts=dict.fromkeys(PLANTED, -1.5)))
    comparison = ep.compare_runs(first, second)
    assert set(comparison.drivers.index[comparison.drivers["flips"]]) == ids(PLANTED)
    overlap = comparison.overlaps.iloc[0]
    assert (overlap["drivers_shared"], overlap["drivers_only_first"]) == (12, 12)
    missed = comparison.missed({"shared": ids(PLANTED), "missed": ids(range(200, 220))})
    assert missed["hits"].to_dict() == {"missed": 12, "shared": 0}

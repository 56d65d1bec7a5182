import numpy as np
import pandas as pd
import pytest
from scipy import stats
from toys import experiment, ids, kgml, network_of, windows

import eigenpath as ep

SETS = windows(genes=60, size=10, stride=10)
PLANTED = dict.fromkeys(range(10), 2.0) | dict.fromkeys(range(20, 28), -2.0)


def analyze(table, samples, sets=SETS, **options):
    return ep.analyze_metabolites(table, samples, sets, **{"resamples": 1000} | options)


def changed(run):
    return set(run.loadings.index[run.loadings["changed"]])


def test_planted_metabolites_and_their_sets_are_found():
    table, samples = experiment("aaaaabbbbb", 60, PLANTED)
    run = analyze(table, samples, case="b")
    assert ids(PLANTED) <= changed(run) and len(changed(run)) <= 20
    assert run.sets["direction"][run.sets["leading"]].to_dict() == {
        "from 0": "up",
        "from 20": "down",
    }
    row = run.sets.loc["from 20"]
    counts = [[8, 2], [row["down_total"] - 8, 58 - row["down_total"]]]
    assert row["down_p"] == pytest.approx(stats.fisher_exact(counts, "greater").pvalue)
    assert set(row["down_members"]) == ids(range(20, 28))
    assert analyze(table, samples, case="a").loadings["r"]["g000"] < 0 < run.loadings["r"]["g000"]


def test_the_component_that_follows_the_phenotype_is_chosen():
    table, samples = experiment("abababababab", 60, PLANTED)
    samples["batch"] = np.arange(12) // 6
    table.iloc[30:] += 3 * samples["batch"].to_numpy()
    run = analyze(table, samples, case="b")
    assert run.record.component == 2
    assert run.record.component_p == pytest.approx(10 * run.components["p"]["PC2"])
    assert analyze(table, samples, case="b", block="batch").record.component == 1
    unrelated = analyze(table, samples, case="b", component=1)
    assert (unrelated.loadings["q"] < 0.05).any()
    assert not changed(unrelated) and not unrelated.sets["leading"].any()
    assert "not associated" in unrelated.answer


@pytest.mark.parametrize(
    "options", [{}, {"phenotype": "dose"}, {"select": "welch", "case": "b", "control": "a"}]
)
def test_other_phenotypes_and_selection(options):
    table, samples = experiment("aaaabbbbcccc", 60, PLANTED)
    samples["dose"] = (samples["group"] == "b") * 5 + np.arange(12) / 10
    run = analyze(table, samples, **options)
    assert ids(PLANTED) <= changed(run)
    assert run.loadings["direction"][["g000", "g020"]].tolist() == ["up", "down"]


def test_with_no_phenotype_nothing_is_called_changed():
    run = analyze(experiment("aaaaabbbbb", 60, PLANTED)[0], None)
    assert ids(PLANTED) <= set(run.hits.index)
    assert not changed(run)


def test_intensities_are_prepared_and_the_run_says_how():
    table, samples = experiment("aaaaabbbbb", 60, PLANTED)
    table = 2**table * np.repeat([1, 3], 5)
    table.iloc[40, [0, 1, 2, 5, 6, 7]] = 0
    table.iloc[41, :5] = 0
    run = analyze(table, samples, case="b")
    assert run.mapping["status"][[40, 41]].tolist() == ["mostly missing", "used"]
    assert run.loadings["log2_fold_change"].median() == pytest.approx(0, abs=0.1)
    assert any("global shift" in note for note in run.record.notes)


def test_a_peak_with_several_names_counts_once():
    table, samples = experiment("aaaaabbbbb", 60, PLANTED)
    table = table.drop("g001").rename({"g000": "g000 ; g001", "g002": "g002 ; g030", "g030": "x"})
    sets = analyze(table, samples, case="b").sets
    assert sets["detected"][["from 0", "from 30"]].tolist() == [9, 10]
    assert set(sets["background"]) == {59}


def test_a_row_stays_in_the_sets_that_name_it(tmp_path):
    (tmp_path / "list_compound.tsv").write_text("C00001\tg000\nC00002\tits isomer\n")
    network = network_of(tmp_path, kgml("00010", {"R1": ("a", "C00001", "C00002")}))
    table, samples = experiment("aaaaabbbbb", 60, PLANTED)
    table.insert(0, "KEGG", ["C00002"] + [""] * 59)
    run = analyze(table, samples, case="b", network=network)
    assert "C00002" in run.sets["members"]["from 0"]


def test_a_list_is_tested_against_what_was_measured():
    table = ep.over_representation(
        ["G000", "g001", "g050"], sorted(ids(range(5)) | ids(range(45, 65))), SETS
    )
    row = table.loc["from 0"]
    assert row[["detected", "background", "hits", "total"]].tolist() == [5, 25, 2, 3]
    assert row["p"] == pytest.approx(stats.hypergeom.sf(1, 25, 5, 3))
    assert len(table) == 3
    with pytest.raises(ep.InputError, match="not in the background: 'g009'"):
        ep.over_representation(["g009"], ["g000"], SETS)


def test_single_sample_enrichment_scores_what_was_detected():
    detected = {"one": sorted(ids(range(8))), "two": ["g000", "g015", "unknown"]}
    scores = ep.single_sample_enrichment(detected, SETS)
    assert scores.loc["one", "from 0"] == pytest.approx(-np.log(stats.hypergeom.sf(7, 60, 10, 8)))
    assert scores.loc["two", "from 10"] == pytest.approx(-np.log(stats.hypergeom.sf(0, 60, 10, 2)))
    table = pd.DataFrame({name: dict.fromkeys(names, 3.5) for name, names in detected.items()})
    pd.testing.assert_frame_equal(ep.single_sample_enrichment(table.fillna(0), SETS), scores)


@pytest.mark.parametrize(("samples", "metabolites"), [(10, 282), (77, 63)])
def test_noise_passes_at_the_nominal_rate(samples, metabolites):
    runs = (
        analyze(experiment("a" * samples, metabolites, seed=seed)[0], None, resamples=100)
        for seed in range(100)
    )
    assert 0.04 <= np.mean([(run.loadings["p"] < 0.05).mean() for run in runs]) <= 0.06

"""From a table to measurements: values, levels, merged rows and samples, and the cache."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import experiment

import eigenpath as ep
from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation import cache
from eigenpath.analysis.preparation.effects import prepare_effects
from eigenpath.analysis.preparation.measurements import prepare
from eigenpath.stats.linear_model import fit_linear_model

few = settings(max_examples=8)
SEEDS = st.integers(0, 1000)


def job_of(table, sheet, kind="genes", members=None, **options):
    members = table.index.unique() if members is None else members
    return Job.of(kind, table, sheet, None, None, options).with_given_sets({"all": members})


def prepared(table, sheet, kind="genes", members=None, **options):
    return prepare(job_of(table, sheet, kind, members, **{"case": "b"} | options))


def effects(measured):
    fit = fit_linear_model(measured.values, measured.design.model)
    return pd.Series(fit.effect, measured.features.index)


def simulated_counts(groups="aaaabbbb", seed=0, genes=600):
    generator = np.random.default_rng(seed)
    table, sheet = experiment(groups, genes, seed=seed)
    means = 2 ** table.sub(table.mean(axis=1), axis=0) * generator.lognormal(5, 2.5, (genes, 1))
    return pd.DataFrame(generator.poisson(means), table.index, table.columns), sheet


def test_normalised_logs_are_left_exactly_as_they_are():
    table, sheet = experiment(shifts=dict.fromkeys(range(60), 2))
    np.testing.assert_array_equal(prepared(table, sheet).values, table)


@few
@given(SEEDS, st.sampled_from([-1, 0.3, 0.5]), st.sampled_from(["genes", "metabolites"]))
def test_a_global_shift_in_logs_is_removed(seed, shift, kind):
    table, sheet = experiment(shifts=dict.fromkeys(range(10), 2), seed=seed)
    found = effects(prepared(table + shift * (sheet["group"] == "b"), sheet, kind))
    np.testing.assert_allclose(found, effects(prepared(table, sheet, kind)), atol=0.05)


def test_logs_of_unequal_loading_are_normalised_even_if_the_groups_balance():
    table, sheet = experiment()
    loaded = prepared(table + np.array([2, -2, 1, -1] * 2), sheet)
    np.testing.assert_allclose(loaded.values, table, atol=0.05)


@pytest.mark.parametrize(("features", "moved"), [(20, 17), (60, 50), (200, 80), (200, 150)])
@pytest.mark.parametrize("logged", [True, False])
def test_a_class_that_moves_is_not_normalised_into_false_changes(features, moved, logged):
    logs, sheet = experiment("aaaaaabbbbbb", features, dict.fromkeys(range(moved), -2))
    found = effects(prepared(logs if logged else 2**logs, sheet, "metabolites"))
    assert found[:moved].mean() == pytest.approx(-2, abs=0.1)
    assert found[moved:].mean() == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize("kind", ["genes", "metabolites"])
def test_fold_changes_are_log2_whatever_the_base(kind):
    logs, sheet = experiment(shifts={0: 3})
    expected = effects(prepared(logs, sheet, kind))
    for scale, table in ("log10", np.log10(2**logs)), ("ln", np.log(2**logs)), ("log2", logs):
        measured = prepared(table, sheet, kind, scale=scale)
        np.testing.assert_allclose(effects(measured), expected, atol=1e-9)
        assert measured.fold_changes == "log2"
    assert prepared(logs, sheet, kind).fold_changes == "assumed log2"


@pytest.mark.parametrize("ddof", [0, 1])
def test_z_scores_are_known_also_from_some_of_their_samples(ddof):
    logs, sheet = experiment("aaabbbccc")
    scores = ((logs.T - logs.mean(axis=1)) / logs.std(axis=1, ddof=ddof)).T.round(3)
    assert prepared(scores, sheet, control="a").fold_changes == "standard deviations"


@few
@given(SEEDS, st.sampled_from([0.05, 0.2]), st.sampled_from(["high", "log counts", "whole"]))
def test_zeros_that_mean_missing_give_what_empty_cells_give(seed, share, values):
    logs, sheet = experiment(seed=seed)
    if values == "log counts":
        logs = np.log2(simulated_counts(seed=seed)[0] + 1.5)
    table = (2 ** (logs + 10)).round() if values == "whole" else logs
    gaps = np.random.default_rng(seed).random(table.shape) < share
    gaps[0, 0], table.iloc[0, 0] = False, 4 if values == "whole" else 3.9
    zeroed, emptied = prepared(table.mask(gaps, 0), sheet), prepared(table.mask(gaps), sheet)
    np.testing.assert_array_equal(zeroed.values, emptied.values)
    assert zeroed.scale == ("linear" if values == "whole" else "log")


@few
@given(SEEDS, st.sampled_from([lambda x: x, lambda x: np.log2(x + 1), lambda x: x / 31.7]))
def test_real_zeros_stay_values(seed, transform):
    counts, sheet = simulated_counts(seed=seed)
    counts.iloc[0] = [9000, 8000, 9500, 7000, 0, 0, 0, 0]
    measured = prepared(transform(counts), sheet)
    assert not np.isnan(measured.values).any()
    assert effects(measured)["g000"] < -5


@few
@given(SEEDS, st.sampled_from([0.001, 0.5, 1]))
def test_estimated_counts_are_counts(seed, share):
    counts, sheet = simulated_counts(seed=seed, genes=2000)
    generator = np.random.default_rng(seed)
    scaled = counts * generator.uniform(0.9, 1, counts.shape)
    estimated = counts.mask(generator.random(counts.shape) < share, scaled)
    assert prepared(estimated, sheet).scale == "counts"
    assert prepared(estimated / 40.3, sheet).scale == "linear"


@pytest.mark.parametrize("added", [0.5, 1])
def test_genes_at_the_floor_of_unfiltered_logs_are_dropped(added):
    counts, sheet = simulated_counts("aaabbb")
    counts.iloc[:200] = np.random.default_rng(0).poisson(0.5, (200, 6))
    counts.iloc[0], counts.iloc[1] = [0, 0, 0, 1, 1, 1], [0, 0, 0, 90, 80, 99]
    measured = prepared(np.log2(counts + added), sheet)
    assert measured.mapping["status"][:2].tolist() == ["too low", "used"]
    assert measured.trend


def test_a_small_shift_is_removed_if_it_makes_the_calls():
    table, sheet = experiment("a" * 8 + "b" * 8, 1000)
    table.iloc[:200] = 8 + table.iloc[:200] / 20  # precise genes, which a small shift would call
    found = effects(prepared(table + 0.03 * (sheet["group"] == "b"), sheet))
    assert found[:200].median() == pytest.approx(0, abs=0.005)


def test_lanes_are_summed_by_their_replicate():
    counts, sheet = simulated_counts()
    first = np.random.default_rng(0).binomial(counts, 0.3)
    lanes = (counts - first).join((0 * counts + first).add_suffix("b"))
    described = pd.concat([sheet.assign(library=sheet.index)] * 2).set_axis(lanes.columns)
    merged = prepared(lanes, described, replicate="library")
    np.testing.assert_allclose(merged.values, prepared(counts, sheet).values)
    with pytest.raises(ep.InputError, match=r"Poisson noise.*'s00' and 's00b'.*--replicate"):
        prepared(lanes, described)


@pytest.mark.parametrize("option", ["replicate", "block"])
def test_visits_of_one_subject_are_averaged_to_compare_subjects(option):
    table, sheet = experiment("aaaaaabbbbbb")
    sheet["mouse"] = list("zzyyxxuuvvww")
    measured = prepared(table, sheet, **{option: "mouse"})
    np.testing.assert_allclose(measured.values, table.T.groupby(sheet["mouse"]).mean().T)
    assert measured.design.samples["group"].tolist() == list("bbbaaa")


def test_single_cells_need_their_replicate():
    counts, sheet = simulated_counts("ab" * 40)
    cells = pd.DataFrame(np.random.default_rng(0).binomial(counts, 0.01), counts.index, sheet.index)
    sheet["donor"] = list("pqrstuvw") * 10
    with pytest.raises(ep.InputError, match="single cells"):
        prepared(cells, sheet)
    assert len(prepared(cells, sheet, replicate="donor").design.samples) == 8


def test_a_missing_probe_makes_no_jump_in_its_gene():
    table, sheet = experiment()
    faint = (table.iloc[:1] - 5).mask([[True] + [False] * 7])
    merged = prepared(pd.concat([table, faint]), sheet)
    assert np.ptp(merged.values[0] - table.iloc[0]) < 0.1
    assert len(merged.unmerged) == len(merged.values) + 1
    assert merged.mapping["status"].iloc[[0, -1]].tolist() == ["used, merged"] * 2


def test_a_probe_of_several_genes_is_one_feature():
    table, sheet = experiment()
    probes = table.rename(index={"g000": "x /// y /// g001", "g002": "g003 /// g004"})
    features = prepared(probes, sheet, members=[*table.index, "x", "y"]).features
    assert features["ids"][["x", "g001", "g003 /// g004"]].tolist() == [["x", "y"], ["g001"], []]
    assert "y" not in features.index


def test_metabolites_keep_their_gaps_and_a_repeated_peak_counts_once():
    logs, sheet = experiment(genes=40)
    table = (2**logs).rename(index={"g003": "valine-d8"})
    table.loc["g000", sheet["group"] == "b"] = 0
    table.loc["g002"] = table.loc["g001"]
    table.loc["g004"] = 50
    measured = prepared(table, sheet, "metabolites", table.index.drop("valine-d8"))
    assert np.isnan(measured.values[0]).tolist() == [False] * 4 + [True] * 4
    assert measured.features["ids"].iloc[:3].tolist() == [["g000"], ["g001", "g002"], ["g005"]]
    assert "Set aside as labelled standards: 'valine-d8'." in measured.notes


def test_gaps_that_were_filled_with_the_minimum_are_marked():
    logs, sheet = experiment(genes=40)
    logs.iloc[0, [1, 6]] = 3
    marked = prepared(2**logs, sheet, "metabolites").at_floor
    assert np.argwhere(marked).tolist() == [[0, 1], [0, 6]]


def test_isotopologues_add_up_to_their_metabolite():
    logs, sheet = experiment(genes=5)
    pools = 2**logs
    share = np.random.default_rng(0).random(pools.shape)
    parts = [
        (pools * share).assign(isotopeLabel="C12"),
        (pools * (1 - share)).assign(isotopeLabel="C13"),
    ]
    np.testing.assert_allclose(prepared(pd.concat(parts), sheet, "metabolites").values, logs)


def test_a_silent_probe_does_not_hide_its_gene():
    results = pd.DataFrame(
        {"logFC": [2, 0.01, -1, -0.1], "P.Value": [1e-6, 0.9, 0.01, 0.5]}, list("xxyz")
    )
    for rows in results, results[::-1]:
        genes = prepare_effects(job_of(rows, None, ranked=True)).features
        assert genes.loc["x", ["log2_fold_change", "p", "q"]].tolist() == [2, 2e-6, 4e-6]


def test_a_table_is_read_and_matched_once_until_it_changes(tmp_path, monkeypatch):
    table, sheet = experiment("aaabbbccc")
    table.to_csv(file := tmp_path / "table.csv")

    def values(**options):
        return prepare(job_of(file, sheet, members=table.index, control="a", **options)).values

    first = values(case="b")
    with monkeypatch.context() as patch:
        patch.delattr(cache, "read_experiment")
        patch.delattr(cache, "Features")
        np.testing.assert_array_equal(values(case="c")[:, :3], first[:, :3])
    (table + 1).to_csv(file)
    np.testing.assert_allclose(values(case="b"), first + 1)


def test_changing_a_frame_cannot_change_the_cached_table():
    table, sheet = experiment(seed=99)
    kept = table.copy()
    prepared(table, sheet)
    table += 1
    np.testing.assert_array_equal(prepared(kept, sheet).values, kept)


RESPONSE = dict.fromkeys(range(0, 300, 4), 3) | dict.fromkeys(range(1, 300, 4), -3)


@pytest.mark.parametrize("groups", ["aabb", "aaabbb", "aaaaaabbbbbb"])
def test_swapped_labels_are_named_and_kept(groups):
    table, sheet = experiment(groups, shifts=RESPONSE)
    assert not prepared(table, sheet).warnings
    sheet.iloc[[0, -1], 0] = ["b", "a"]
    measured = prepared(table, sheet)
    [warning] = measured.warnings
    assert "s00 is labelled b but looks like a" in warning
    assert f"{sheet.index[-1]} is labelled a but looks like b" in warning
    assert measured.design.samples["group"].tolist() == sheet["group"].tolist()


def test_an_outlier_is_named():
    table, sheet = experiment()
    table["s05"] += np.random.default_rng(1).normal(0, 1.5, len(table))
    [warning] = prepared(table, sheet).warnings
    assert warning.startswith("Outliers, far from the other samples of their group: 's05'.")


@pytest.mark.parametrize("kind", ["genes", "metabolites"])
def test_a_copy_is_refused_even_if_rescaled_and_rounded(kind):
    logs, sheet = experiment()
    table = (2**logs).assign(s02=2 ** logs["s01"] * 1.7).round(2)
    with pytest.raises(ep.InputError, match="copies of each other: 's01' and 's02'"):
        prepared(table, sheet, kind)


@few
@given(SEEDS, st.sampled_from(["aabb", "aaabbb", "aaaaabbbbb"]))
def test_clean_samples_pass(seed, groups):
    assert not prepared(*simulated_counts(groups, seed)).warnings


def test_the_swapped_arrays_of_a_real_experiment_are_named_in_the_answer(shared):
    folder = shared / "data/studies/yeast_chemostat"
    probes = pd.read_csv(folder / "arrays.tsv.gz", sep="\t", index_col=0).index
    sets = {"some": probes[:100], "others": probes[100:200]}
    run = ep.analyze_genes(folder / "arrays.tsv.gz", folder / "samples.tsv", sets, case="chemostat")
    assert "b1 is labelled batch but looks like chemostat; c2 is labelled chemostat" in run.answer


def test_real_log10_values_give_the_true_fold_change(shared):
    folder = shared / "data/studies/met_ccle_idh"
    files = folder / "log10.csv.gz", folder / "samples.csv"
    measured = prepared(*files, "metabolites", ["2-hydroxyglutarate"], case="IDHmut", scale="log10")
    assert 2 ** effects(measured)["2-hydroxyglutarate"] == pytest.approx(77, abs=1)

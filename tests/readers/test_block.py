"""The block of measurements is told from the numbers around it. All values are simulated."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenpath.readers import read_experiment, set_aside

SAMPLES = ["liver", "heart", "lung", "gut", "skin", "bone", "brain", "blood"]
FEATURES = [f"{a}{b}ine" for a in ("al", "gly", "ser", "val", "leuc") for b in "abcdefgh"]


def intensities(seed=0):
    random = np.random.default_rng(seed)
    logs = random.normal(8, 2, (len(FEATURES), 1)) + random.normal(0, 0.4, (len(FEATURES), 8))
    return pd.DataFrame(np.exp(logs).round(2), pd.Index(FEATURES, name="Name"), SAMPLES)


def in_rows(values):
    table = values.T.rename_axis("Sample")
    table.insert(0, "group", ["u", "v"] * 4)
    return table


@given(st.integers(0, 10_000))
def test_a_clean_table_loses_nothing(seed):
    values = intensities(seed)
    assert read_experiment(values).values.shape == values.shape
    assert read_experiment(in_rows(values)).values.shape == values.shape


@pytest.mark.parametrize("heading", ["Calc. MW", "Kovats", "Q1"])
@pytest.mark.parametrize("position", [0, 8])
@pytest.mark.parametrize("scaled", [False, True])
def test_a_number_about_features_is_no_sample(heading, position, scaled):
    table = intensities()
    if scaled:
        table = table.div(table.mean(axis=1), axis=0)
    table.insert(position, heading, np.random.default_rng(1).uniform(90, 900, len(table)))
    experiment = read_experiment(table)
    assert experiment.values.columns.tolist() == SAMPLES
    assert any(heading in note for note in experiment.notes)


def test_a_failed_sample_that_is_named_like_the_others_stays():
    table = intensities().set_axis([f"WT{i}" for i in range(8)], axis=1).assign(WT0=0.0)
    assert read_experiment(table).values.shape[1] == 8


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("Tumour size", np.geomspace(1.234, 9.876, 8)),
        ("Biological_Replicates", [1, 1, 2, 2, 3, 3, 4, 4]),
        ("Gleason", [6, 7, 7, 9, 8, 6, 10, 7]),
        ("HbA1c", [5.1, 6.3, 7.7, 5.9, 8.2, 6.1, 10.4, 7.0]),
    ],
)
@pytest.mark.parametrize("position", [1, len(FEATURES) + 1])
def test_a_number_about_samples_is_no_feature(heading, values, position):
    table = in_rows(intensities())
    table.insert(position, heading, values)
    experiment = read_experiment(table)
    assert experiment.values.index.tolist() == FEATURES
    assert heading in experiment.samples


@given(st.integers(2, 25), st.integers(1, 6), st.booleans(), st.sampled_from("\t,;"))
def test_rows_above_and_columns_to_the_left(tmp_path, left, above, named_below, separator):
    """However wide the corner is, and whichever of its rows names the samples."""
    values = intensities()
    described = [["Class", *"uuuuvvvv"], *([f"Fact {i}", *"12121212"] for i in range(above - 1))]
    if not named_below:
        described.append(["SAMPLE_NAME", *SAMPLES])
    rows = [[""] * left + row for row in described]
    headings = ["Peak", *(f"Property {chr(65 + j)}" for j in range(left - 2)), "Metabolite", "Note"]
    rows.append([f"Own {headings[0]}", *headings[1:], *(SAMPLES if named_below else "uuuuvvvv")])
    for i, (name, measured) in enumerate(values.iterrows()):
        rows.append([*(i + j for j in range(left - 1)), name, "none yet", *measured])
    (tmp_path / "t").write_text("\n".join(separator.join(map(str, row)) for row in rows))
    experiment = read_experiment(tmp_path / "t")
    pd.testing.assert_frame_equal(experiment.values, values, check_names=False)
    assert "".join(experiment.samples["group"]) == "uuuuvvvv"


def test_numbers_among_the_rows_about_samples(file):
    content = "Sample,a,b,c,d\nDiet,u,u,v,v\nTumour size,2.1,3,4,1\nSmoker,no,yes,no,no\n"
    experiment = read_experiment(file(content + "Ala,1,2,3,4\nGly,5,6,7,8\n"))
    assert experiment.values.index.tolist() == ["Ala", "Gly"]
    assert experiment.samples["Tumour size"].tolist() == ["2.1", "3", "4", "1"]


@pytest.mark.parametrize(
    ("names", "groups", "keep", "left"),
    [
        ("a b c d e f", "u u v v QC Blank", [], "a b c d"),
        ("a b c d QC QC", "u u v v QC QC", [], "a b c d"),
        ("a b c d QC_1 run7_pool", "u u v v - -", [], "a b c d"),
        ("a b c d e f", "u u v v Pool Pool", ["pool"], "a b c d e f"),
        ("a b c d e f", "u u u u blank blank", [], "a b c d e f"),
        ("a b c d e_pool f_pool", "u u v v u v", [], "a b c d e_pool f_pool"),
    ],
)
def test_pooled_samples_and_blanks(names, groups, keep, left):
    table = in_rows(intensities())[:6].set_axis(pd.Index(names.split(), name="Sample"))
    table["group"] = [group.strip("-") for group in groups.split()]
    experiment = set_aside(read_experiment(table), keep)
    assert experiment.values.columns.tolist() == experiment.samples.index.tolist() == left.split()
    assert any("blanks" in note for note in experiment.notes) == (left != names)


def test_tallies_of_reads_are_no_genes():
    table = intensities().rename({FEATURES[-1]: "__no_feature"})
    experiment = set_aside(read_experiment(table))
    assert (
        experiment.values.index.tolist() == experiment.annotations.index.tolist() == FEATURES[:-1]
    )

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import experiment, windows

import eigenpath as ep
from eigenpath.analysis.design.plan import plan_design
from eigenpath.analysis.preparation.scale import detect_scale, size_factors
from eigenpath.request.options import Options

SHEET = pd.DataFrame(
    {
        "Group": ["x", "X", "x", "y", "y", "y"],
        "treatment": ["Control", "drug"] * 3,
        "batch": ["1", "1", "1", "2", "2", "2"],
        "dose": ["0,5", "1", "2", "", "4", "8"],
        "slip": ["1", "2", "3", "4", "5", "six"],
        "mass": ["1,250", "2", "3", "4", "5", "6"],
        "id": list("abcdef"),
    },
    index=list("uvwxyz"),
)


def plan(**options):
    return plan_design(SHEET, Options.parse(options))


def test_the_control_is_given_implied_or_obvious():
    assert plan(case="Y").groups == ["x", "y"]
    assert plan(control="y").groups == ["y", "x"]
    assert plan(group="treatment").groups == ["Control", "drug"]


def test_a_yeast_mutant_is_not_its_wild_type():
    sheet = pd.DataFrame({"group": ["SNF2", "snf2"] * 2})
    assert plan_design(sheet, Options(case="snf2")).groups == ["SNF2", "snf2"]


def test_the_group_column_is_the_one_that_holds_the_case():
    design = plan_design(SHEET.drop(columns="Group"), Options(case="drug"))
    assert design.groups == ["Control", "drug"]


def test_samples_are_left_out_by_condition_or_for_a_missing_value():
    design = plan(phenotype="dose", where={"id": list("abcde")})
    assert design.samples["phenotype"].to_dict() == {"u": 0.5, "v": 1, "w": 2, "y": 4}
    assert design.notes == ["Samples with no dose were left out: 'x'."]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "Which group is the case"),
        ({"case": "z"}, "--case z: no sample is in that group"),
        ({"case": "x", "control": "X"}, "two different groups"),
        ({"group": "id"}, "no replicates"),
        ({"group": "genotype"}, "no such column"),
        ({"case": "y", "block": "batch"}, "confounded with --block batch"),
        ({"case": "y", "covariate": ["treatment", "batch"]}, "confounded with --covariate batch:"),
        ({"case": "y", "covariate": "slip"}, "must hold numbers, but has 'six'"),
        ({"case": "y", "where": "batch=3"}, "matches no sample"),
        ({"case": "y", "where": "batch"}, "COLUMN=VALUE"),
        ({"phenotype": "mass"}, "decimals or thousands"),
        ({"phenotype": "batch", "where": "batch=1"}, "does not vary"),
        ({"phenotype": "dose", "where": {"id": ["a", "b"]}}, "nothing to estimate the noise"),
        ({"phenotype": "dose", "case": "y"}, "either --phenotype"),
        ({"sead": 1}, "no option 'sead'"),
        ({"seed": -1}, "seed=-1"),
    ],
)
def test_what_cannot_be_tested_is_refused_with_the_reason(options, cause):
    with pytest.raises(ep.InputError, match=cause):
        plan(**options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"published": True, "covariate": "lane"}, "--covariate does not apply"),
        ({"published": True, "block": "lane"}, "each block must be a pair"),
        ({"ranked": True}, "--case does not apply with --ranked"),
        ({"component": 2}, "--component does not apply"),
    ],
)
def test_an_option_is_never_ignored(options, cause):
    table, samples = experiment()
    with pytest.raises(ep.InputError, match=cause):
        ep.analyze_genes(
            table, samples.assign(lane=list("pqpqpqpq")), windows(), case="b", **options
        )


@given(st.integers(0, 1000), st.sampled_from([30, 500]))
def test_the_scale_is_found(seed, genes):
    generator = np.random.default_rng(seed)
    logs = experiment(genes=genes, shifts=dict.fromkeys(range(10), 3), seed=seed)[0].to_numpy()
    counts = generator.poisson(2 ** (3 * logs - 24)).astype(float)
    assert detect_scale(counts) == "counts"
    assert detect_scale(2**logs) == detect_scale(2**logs / 1e5) == "linear"
    assert detect_scale(logs) == detect_scale(logs - 9) == "log"


@given(st.integers(0, 1000), st.sampled_from([np.median, np.mean]), st.sampled_from([3, 8]))
def test_ratios_to_a_reference_are_not_taken_for_logs(seed, centre, controls):
    values = 2 ** experiment(shifts=dict.fromkeys(range(100), 1), seed=seed)[0].to_numpy()
    ratios = values / centre(values[:, :controls], axis=1, keepdims=True)
    assert detect_scale(ratios) == "linear"
    assert detect_scale(np.log2(ratios)) == detect_scale(np.log10(values / 30)) == "log"


@given(st.integers(0, 1000))
def test_a_few_negatives_do_not_make_peak_areas_logs(seed):
    logs = experiment(seed=seed)[0].to_numpy()
    areas = 2**logs / 1e5
    lowest = np.quantile(areas, 0.05)
    assert detect_scale(areas - lowest) == "linear"
    assert detect_scale(np.where(areas < lowest, -1, areas)) == "linear"
    assert detect_scale(logs - 6.3) == detect_scale(np.log10(2**logs / 80)) == "log"


@given(st.integers(0, 1000), st.sampled_from([6, 100]))
def test_logged_counts_are_not_logged_again(seed, samples):
    generator = np.random.default_rng(seed)
    counts = generator.poisson(
        generator.lognormal(0, 3, (2000, 1)) * generator.gamma(20, 0.05, (2000, samples))
    )
    assert detect_scale(np.log2(counts + 1)) == detect_scale(np.log2(counts + 0.5)) == "log"


@given(st.lists(st.floats(0.1, 10), min_size=2, max_size=6))
def test_size_factors_recover_depth(depths):
    values = np.outer(np.arange(50.0), depths)
    factors = size_factors(values, pd.RangeIndex(len(depths)))
    np.testing.assert_allclose(factors / factors[0], np.divide(depths, depths[0]))

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from toys import experiment

from eigenpath.analysis.preparation.levels import size_factors
from eigenpath.analysis.preparation.scale import detect_scale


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

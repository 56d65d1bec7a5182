import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from toys import experiment

from eigenpath.stats.linear_model import Model, fit_linear_model, is_testable

LIMMA = """
suppressMessages(library(limma))
arguments <- commandArgs(TRUE)
read <- function(file) as.matrix(read.table(file, na.strings = "nan"))
design <- read(arguments[2])
fit <- lmFit(read(arguments[1]), design)[, seq_len(as.integer(arguments[3]))]
fit <- eBayes(fit, trend = as.logical(arguments[4]))
write.csv(format(data.frame(t = fit$t[, 1], F = fit$F, p = fit$F.p.value), digits = 15))
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with limma")
@pytest.mark.parametrize("case", ["plain", "covariates", "missing", "trend", "groups"])
def test_moderated_t_matches_limma(tmp_path, case):
    """To 1e-6, against limma 3.54's `eBayes`."""
    table, samples = experiment("aaaabbbbcccc", genes=400, shifts=dict.fromkeys(range(40), 1))
    values, generator = table.to_numpy(copy=True), np.random.default_rng(1)
    effects = pd.get_dummies(samples["group"]).to_numpy(float)[:, 1 : 3 if case == "groups" else 2]
    nuisance = np.ones((12, 1))
    if case in ("covariates", "missing"):
        nuisance = np.column_stack([nuisance, generator.normal(size=12), np.arange(12) % 2])
    if case == "missing":
        values[np.arange(0, 400, 3), generator.integers(12, size=134)] = np.nan
    np.savetxt(tmp_path / "values", values)
    np.savetxt(tmp_path / "design", np.hstack([effects, nuisance]))
    (tmp_path / "fit.R").write_text(LIMMA)
    arguments = ["fit.R", "values", "design", str(effects.shape[1]), str(case == "trend")]
    limma = pd.read_csv(io.BytesIO(subprocess.check_output(["Rscript", *arguments], cwd=tmp_path)))

    fit = fit_linear_model(values, Model(nuisance, effects), trend=case == "trend")
    np.testing.assert_allclose(fit.t**2, limma["F"], rtol=1e-6)
    np.testing.assert_allclose(fit.p, limma["p"], rtol=1e-6)
    if fit.directed:
        np.testing.assert_allclose(fit.t, limma["t"], rtol=0, atol=1e-6)


@given(st.integers(0, 1000), st.integers(2, 6), st.integers(2, 6))
def test_without_moderation_it_is_students_t(seed, controls, cases):
    values = np.random.default_rng(seed).normal(size=(5, controls + cases))
    model = Model(np.ones((controls + cases, 1)), np.repeat([[0.0], [1.0]], [controls, cases], 0))
    fit = fit_linear_model(values, model).unmoderated()
    expected = stats.ttest_ind(values[:, controls:], values[:, :controls], axis=1)
    np.testing.assert_allclose(fit.t, expected.statistic)
    np.testing.assert_allclose(fit.p, expected.pvalue)


def test_which_rows_can_be_tested():
    nan = np.nan
    rows = [
        [1, 2, 3, 5],
        [1, nan, 3, 5],
        [4, 4, 4, 4],
        [nan, nan, 3, 5],
        [1, nan, nan, 5],
        [nan] * 4,
    ]
    model = Model(np.ones((4, 1)), np.array([[0.0], [0], [1], [1]]))
    assert is_testable(np.array(rows), model).tolist() == [True, True, False, False, False, False]

"""Agreement with R on simulated inputs. make.R wrote the files here; versions/ says with what."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from toys import kgml, network_of

import eigenpath as ep
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.linear_model import Model, fit_linear_model

FOLDER = Path(__file__).parent


def read(name):
    return pd.read_csv(FOLDER / f"{name}.tsv", sep="\t", index_col=0)


def assert_close(found, expected, tolerance=1e-8):
    np.testing.assert_allclose(found.loc[expected.index], expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize(
    ("case", "table", "tested", "nuisance", "trend"),
    [
        ("plain", "values", ["b"], [], False),
        ("covariates", "values", ["b"], ["c", "age"], False),
        ("trend", "values", ["b"], [], True),
        ("few", "values", ["b"], [], True),
        ("groups", "values", ["b", "c"], [], False),
        ("gaps", "values_with_gaps", ["b"], [], True),
        ("blocked_gaps", "values_with_gaps", ["b"], ["block_2", "block_3", "block_4"], False),
    ],
)
def test_linear_models_match_limma(case, table, tested, nuisance, trend):
    """The tables have a constant row, and rows that lack a block, a group or any residual."""
    expected = read(f"limma_{case}")
    samples = pd.get_dummies(read("limma_samples"), columns=["block"]).assign(one=1).astype(float)
    model = Model(samples[["one", *nuisance]].to_numpy(), samples[tested].to_numpy())
    values = read(f"limma_{table}").loc[expected.index].to_numpy()
    fit = fit_linear_model(values, model, trend=trend)
    statistic = fit.t if fit.directed else fit.t**2
    found = np.column_stack([fit.coefficients[:, 0], statistic, fit.p, benjamini_hochberg(fit.p)])
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-9)


def test_the_laplacians_components_match_prcomp(tmp_path):
    reactions = {id: tuple(row) for id, row in read("prcomp_reactions").iterrows()}
    pca = ep.laplacian_pca(network_of(tmp_path, kgml("00010", reactions)))
    np.testing.assert_allclose(pca.variances, read("prcomp_variances")["variance"], atol=1e-8)
    scores = pca.scores.rename(index=lambda id: id.removeprefix("toy:"))
    assert_close(scores.iloc[:, :5].abs(), read("prcomp_scores"))


@pytest.mark.parametrize(
    ("design", "options"),
    [
        ("unpaired", {"group": "y", "case": 2}),
        ("paired", {"group": "sign", "case": 1, "block": "pair"}),
        ("quantitative", {"phenotype": "y"}),
        ("multiclass", {"group": "y"}),
    ],
)
def test_published_genes_match_gsa(design, options):
    y = read("gsa_samples")[design]
    samples = pd.DataFrame({"y": y, "sign": np.sign(y), "pair": y.abs()})
    run = ep.analyze_genes(
        read("gsa_values"), samples, FOLDER / "gsa_sets.gmt", published=True, **options
    )
    assert run.record.s0 == pytest.approx(read("gsa_s0").loc[design].item(), abs=1e-8)
    assert_close(run.genes["t"], read("gsa_gene_scores")[design])
    assert_close(run.sets["score"], read("gsa_set_scores")[design])


def test_published_metabolites_match_mseapca():
    """The ranked test draws random sets, so it agrees only within their error."""
    values = read("mseapca_values")
    samples = pd.DataFrame({"group": list("aaaaabbbbb")}, values.columns)
    run = ep.analyze_metabolites(
        values, samples, FOLDER / "mseapca_sets.gmt", case="b", published=True
    )
    assert_close(run.loadings[["r", "p", "q"]], read("mseapca_loadings"))
    expected = read("mseapca_enrichment")
    exact, sampled = ["up_p", "up_q", "down_p", "down_q"], ["nes", "gsea_p", "gsea_q"]
    assert_close(run.sets[exact], expected[exact])
    assert_close(run.sets[sampled], expected[sampled], 0.06)


def test_single_samples_match_mseapca():
    found = ep.single_sample_enrichment(read("mseapca_detected"), FOLDER / "mseapca_sets.gmt")
    expected = read("mseapca_single_sample")
    assert_close(found[expected.columns], expected)

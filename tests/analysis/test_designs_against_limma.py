"""Real experiments, by eigenpath and by R's limma, on every row of the table."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import eigenpath as ep
from eigenpath.readers import read_experiment

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with limma and edgeR")

# The logs are edgeR's own: log2 CPM after TMM. The last coefficient is the one tested.
LIMMA = """
suppressMessages(library(edgeR))
sheet <- read.delim("sheet.tsv", row.names = 1, stringsAsFactors = TRUE)
counts <- as.matrix(read.delim("counts.tsv", row.names = 1, check.names = FALSE))
design <- model.matrix(as.formula(commandArgs(TRUE)[1]), sheet)
y <- DGEList(counts)
y <- calcNormFactors(y[filterByExpr(y, design), , keep.lib.sizes = FALSE])
logs <- round(cpm(y, log = TRUE), 4)
write.csv(logs, "logs.csv")
results <- function(values) topTable(eBayes(lmFit(values, design)), ncol(design), Inf)
write.csv(results(logs), "limma.csv")
write.csv(results(voom(y, design)), "voom.csv")
"""
LACTATION = "studies/mouse_lactation/counts.txt.gz", "studies/mouse_lactation/targets.txt"
HYPOXIA = "studies/human_hypoxia/counts.csv.gz", "studies/human_hypoxia/samples.tsv"
AIRWAY = "omics/human_airway/airway_rawcounts.csv", "omics/human_airway/airway_metadata.csv"
DESIGNS = {
    "interaction": (
        LACTATION,
        "Status == Status",
        "~ CellType * Status",
        {"formula": "~ CellType * Status", "contrast": "CellType[T.luminal]:Status[T.virgin]"},
    ),
    "differs by": (
        LACTATION,
        "Status != 'pregnant'",
        "~ CellType * relevel(Status, 'virgin')",
        {"group": "Status", "case": "lactate", "differs_by": "CellType"},
    ),
    "trend in time": (HYPOXIA, "oxygen == 'hypoxia'", "~ hours", {"phenotype": "hours"}),
    "trends that differ": (
        HYPOXIA,
        "oxygen == oxygen",
        "~ oxygen * hours",
        {"formula": "~ oxygen * hours", "contrast": "oxygen:hours"},
    ),
    "blocks": (
        AIRWAY,
        "dex == dex",
        "~ celltype + dex",
        {"group": "dex", "case": "treated", "block": "celltype"},
    ),
}


@pytest.fixture(scope="module", params=DESIGNS)
def analysed(request, shared, tmp_path_factory):
    """A function that analyses a table, the counts, and a function that reads R's tables."""
    files, condition, formula, options = DESIGNS[request.param]
    experiment = read_experiment(*(shared / "data" / file for file in files))
    sheet = experiment.samples.query(condition)
    counts = experiment.values[sheet.index]
    counts = counts[counts.any(axis=1)].add_prefix("g", axis=0)
    folder = tmp_path_factory.mktemp("limma")
    sheet.to_csv(folder / "sheet.tsv", sep="\t")
    counts.to_csv(folder / "counts.tsv", sep="\t")
    (folder / "limma.R").write_text(LIMMA)
    subprocess.run(["Rscript", "limma.R", formula], cwd=folder, check=True)

    def analyse(table):
        sets = {"some": table.index[:200], "others": table.index[200:400]}
        return ep.analyze_genes(table, sheet, sets, **options).genes

    return analyse, counts, lambda name: pd.read_csv(folder / f"{name}.csv", index_col=0)


def test_logs_give_limmas_results(analysed):
    analyse, _, from_r = analysed
    limma = from_r("limma")
    genes = analyse(from_r("logs")).loc[limma.index]
    columns = {"log2_fold_change": "logFC", "t": "t", "p": "P.Value", "q": "adj.P.Val"}
    for ours, theirs in columns.items():
        np.testing.assert_allclose(genes[ours], limma[theirs], rtol=1e-6, atol=1e-12)


def test_counts_give_nearly_vooms_results(analysed):
    analyse, counts, from_r = analysed
    genes, voom = analyse(counts), from_r("voom")
    calls, voom_calls = (genes["q"] <= 0.1).sum(), (voom["adj.P.Val"] <= 0.1).sum()
    assert genes["t"].corr(voom["t"]) > 0.98
    assert calls == pytest.approx(voom_calls, rel=0.15)

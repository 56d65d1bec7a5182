"""Real files, each read from its original form."""

import numpy as np
import pytest

from eigenpath.errors import InputError
from eigenpath.readers import read_experiment, read_id_map, read_ranking, read_sets, set_aside

FASTING = "../../reference/fasting"
LACTATE = "yeast_lactate_featurecounts"

# folder/table, sheet: shape, missing values, first feature, its first value, a column's levels
EXPERIMENTS = [
    ("human_airway/airway_rawcounts.csv", "airway_metadata.csv",
     (64102, 8), 0, "ENSG00000000003", 679, "dex", 2),
    ("human_diabetes/Diabetes_collapsed_symbols.gct", "Diabetes.cls",
     (15056, 34), 0, "215538_at", 37.8, "group", 2),
    ("paired_pdac/genes_log2.tsv.gz", "samples.tsv", (20028, 39), 0, "NAT2", 2.4222, "group", 2),
    ("paired_pdac/metabolites_log2.tsv.gz", "samples.tsv",
     (330, 39), 546, "1,2-dipalmitoylglycerol", 19.9605, "group", 2),
    (f"{LACTATE}/allSamples.featureCounts.txt", "sample_table.txt",
     (7127, 18), 0, "YDL246C", 3, "condition", 6),
    ("yeast_piano/log2_by_orf.tsv.gz", "samples.tsv", (5657, 12), 0, "YAL001C", 9.2296, "group", 4),
    ("yeast_piano/norm_data.txt.gz", "setup.txt",
     (5705, 12), 0, "1769308_at", 12.5976948677184, "oxygen", 2),
    ("yeast_snf2/counts.tsv.gz", "samples.tsv", (7126, 96), 0, "15S_rRNA", 2, "group", 2),
    ("met_ST000291/features.csv", "metadata.csv",
     (1541, 45), 8190, "443489", 941000, "Treatment", 3),
    ("met_labbe_myc/labbe_abundance.csv", "samples.tsv",
     (470, 24), 1679, "1,2-dipalmitoyl-GPC (16:0/16:0)", 600461, "group", 2),
    ("met_labbe_myc/labbe_abundance.csv", "Labbe_metadata.txt",
     (470, 24), 1679, "1,2-dipalmitoyl-GPC (16:0/16:0)", 600461, "Factor Value[Diet]", 2),
    ("met_cachexia/human_cachexia.csv", None,
     (63, 77), 0, "1,6-Anhydro-beta-D-glucose", 40.85, "group", 2),
    ("met_breast_plasma/plasma_breast_cancer.csv", None,
     (227, 207), 0, "Asparagine", 0.092115189, "group", 2),
    ("met_breast_plasma/plasma_breast_cancer_data_KEGG.csv", None,
     (227, 207), 0, "C00152", 0.092115189, "Label", 2),
    ("met_mwtab/ST000002_AN000002.txt", None, (142, 12), 0, "1-monoolein", 6047, "group", 2),
    ("met_mwtab/ST000017_AN000035.txt", None,
     (319, 42), 5498, "11BETA_21-DIHYDROXY-5BETA-PREGNANE-3_20-DIONE", np.nan, "Feeeding", 2),
    ("formats/GSE20986_series_matrix.txt.gz", None,
     (54675, 12), 0, "1007_s_at", 2.867330709, "tissue", 4),
    ("formats/GastricCancer_NMR.xlsx", None, (149, 140), 1069, "M1", 90.1, "group", 4),
    (f"{FASTING}/metabolites.csv", "samples.tsv",
     (282, 10), 0, "gamma-Glu-Cys", 0.00213, "group", 2),
]  # fmt: skip


@pytest.fixture
def omics(shared):
    return shared / "data" / "omics"


@pytest.mark.parametrize("row", EXPERIMENTS, ids=lambda row: row[0])
def test_experiments(omics, row):
    table, sheet, shape, missing, feature, value, column, levels = row
    path = omics / table
    experiment = read_experiment(path, sheet and path.with_name(sheet), sample_columns=["group"])
    values = experiment.values
    assert (values.shape, values.isna().sum().sum(), values.index[0]) == (shape, missing, feature)
    assert values.iloc[0, 0] == pytest.approx(value, nan_ok=True)
    assert experiment.samples[column].nunique() == levels
    if sheet:
        assert read_experiment(path).values.equals(values)


@pytest.mark.parametrize(
    ("table", "column", "row", "value"),
    [
        (f"{LACTATE}/allSamples.featureCounts.txt", "Length", 0, "1074"),
        ("met_labbe_myc/labbe_abundance.csv", "HMDB_ID", 0, "HMDB00564"),
        ("met_labbe_myc/labbe_abundance.csv", "PUBCHEM", 1, "64960"),
        ("met_mwtab/ST000017_AN000035.txt", "kegg_id", 0, "C05475"),
        ("formats/GastricCancer_NMR.xlsx", "Label", -1, "τ-Methylhistidine"),
    ],
)
def test_annotations(omics, table, column, row, value):
    assert read_experiment(omics / table).annotations[column].iloc[row] == value


@pytest.mark.parametrize(
    ("table", "size", "statistic", "first"),
    [
        ("formats/temp.rnk", 22922, "score", 16.4567529),
        ("formats/limma_GDS289.tsv", 10000, "t", 4.930428),
        ("formats/deseq2_human_ensembl.csv", 13170, "stat", -1.694981),
        ("yeast_snf2/deseq2_package_default.txt", 6885, "signed -log10 p", np.log10(0.677)),
        ("yeast_snf2/limma_package_default.txt", 6885, "signed -log10 p", -np.log10(0.264)),
    ],
)
def test_rankings(omics, table, size, statistic, first):
    ranking = read_ranking(omics / table)
    assert (len(ranking.values), ranking.statistic) == (size, statistic)
    assert ranking.values["score"].iloc[0] == pytest.approx(first)
    with pytest.raises(InputError, match="--ranked"):
        read_experiment(omics / table)


@pytest.mark.parametrize("worksheet", [None, "DLvsLL"])
def test_only_significant_genes(omics, worksheet):
    with pytest.raises(InputError, match="only significant"):
        read_ranking(omics / LACTATE / "DL_LL_DE_only.xlsx", worksheet=worksheet)


@pytest.mark.parametrize(
    ("name", "sets", "members"),
    [
        ("formats/h.all.v7.0.symbols.gmt", 50, 7322),
        ("formats/enrichr.KEGG_2016.gmt", 293, 25391),
        (f"{FASTING}/sets.gmt", 26, 806),
        (f"{FASTING}/sets_kegg_ids.xml", 26, 806),
    ],
)
def test_set_files(omics, name, sets, members):
    found = read_sets(omics / name)
    assert (len(found), sum(map(len, found.values()))) == (sets, members)


@pytest.mark.parametrize(
    ("name", "shape", "column", "second"),
    [
        ("xref/HumanGEM_genes.tsv", (2887, 10), "geneEntrezID", "2519"),
        ("xref/wikipathways_metabolites_CC0.tsv", (5117, 7), "KEGG", "kegg.compound:C00001"),
        ("yeast_piano/probe2orf.tsv", (5741, 3), "symbol", ""),
        ("met_ST000291/metaboliteNames.csv", (1541, 3), "PubChem", "74300"),
        (f"{FASTING}/paper_table1.tsv", (26, 8), "set", "Pentose phosphate pathway"),
        (f"{FASTING}/r_enrichment.tsv", (26, 9), "detected", "7"),
        (f"{FASTING}/r_loadings.tsv", (282, 4), "metabolite", "gamma-Glu-2-aminobutyric acid"),
    ],
)
def test_text_tables(omics, name, shape, column, second):
    frame = read_id_map(omics / name)
    assert (frame.shape, frame[column].iloc[1]) == (shape, second)


# table: shape without QC samples and blanks, first feature, its first value, a column's levels
STUDIES = [
    ("met_vendors/MTBLS263.mztab", (17, 6), "Creatinine", 59809754.62, "group", 2),
    ("met_vendors/biocrates.xlsx", (862, 74), "C0", 203, "Sample Description", 7),
    ("met_vendors/cells_with_standards.csv", (182, 48), "valine-d8", 1910140239, "group", 4),
    ("met_vendors/elmaven_v0.11_export.csv", (83, 36), "pyrophosphate", 2648.3, None, 0),
    ("met_vendors/m_MTBLS1_maf.tsv", (218, 132), "", 0.010803, None, 0),
    ("met_vendors/metabolon.xlsx",
     (244, 12), "1-arachidonoylglycerophosphocholine (20:4n6)*", 13813, "Group", 3),
    ("met_vendors/msdial.txt.gz", (842, 24), "Unknown", 7188.625, "group", 2),
    ("met_boer_yeast/boer2010.csv", (106, 136), "Ribose-P", 34466.22251, "Method", 2),
    ("met_yachida/abundance.csv.gz", (450, 406), "C00024_Acetyl CoA", 102.4207323, "Gender", 2),
    ("paired_kidney/metabolites.csv.gz", (570, 276), "1,2-propanediol", 0.71092, "TISSUE_TYPE", 2),
]  # fmt: skip


@pytest.mark.parametrize("row", STUDIES, ids=lambda row: row[0])
def test_studies_with_no_sheet(shared, row):
    table, shape, feature, value, column, levels = row
    experiment = set_aside(read_experiment(shared / "data/studies" / table))
    values = experiment.values
    assert (values.shape, values.index[0]) == (shape, feature)
    assert values.iloc[0, 0] == pytest.approx(value)
    assert column is None or experiment.samples[column].nunique() == levels


def test_metabolights_with_its_sheet(shared):
    folder = shared / "data/studies/met_vendors"
    experiment = read_experiment(folder / "m_MTBLS1_maf.tsv", folder / "s_MTBLS1.txt")
    assert sorted(experiment.samples["Factor Value[Metabolic syndrome]"].value_counts()) == [48, 84]
    assert experiment.annotations.loc["ethanol", "database_identifier"] == "CHEBI:16236"


@pytest.mark.parametrize(
    ("table", "first", "statistic", "change"),
    [
        ("paired_macrophage/metabolites_de.tsv", "HMDB02092", "signed -log10 p", 3.11682),
        ("paired_macrophage/genes_de.tsv", "NM_008392", "signed -log10 p", 10.2637069),
        ("paired_kidney/genes_de.csv.gz", "FGR", "signed -log10 p", 2.0205931),
    ],
)
def test_results_of_studies(shared, table, first, statistic, change):
    ranking = read_ranking(shared / "data/studies" / table)
    assert (ranking.values.index[0], ranking.statistic) == (first, statistic)
    assert ranking.values["log2_fold_change"].iloc[0] == pytest.approx(change)


def test_cell_lines_in_rows(shared):
    folder = shared / "data/studies/met_ccle_idh"
    experiment = read_experiment(folder / "log10.csv.gz", folder / "samples.csv")
    assert experiment.values.shape == (225, 928)
    assert experiment.values.loc["2-aminoadipate", "DMS53_LUNG"] == 6.1127272

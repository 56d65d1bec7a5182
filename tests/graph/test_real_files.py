"""Every real file, with its command and what it must print."""

import shlex

import networkx as nx
import pytest
from click.testing import CliRunner

import eigenpath as ep
from eigenpath.cli import cli as commands

LACTATE = (
    "genes yeast_lactate_featurecounts/allSamples.featureCounts.txt --network sce "
    "--samples yeast_lactate_featurecounts/sample_table.txt"
)
AIRWAY = (
    "genes human_airway/airway_rawcounts.csv --network hsa "
    "--samples human_airway/airway_metadata.csv --case treated --block celltype"
)
PDAC = "--network hsa --samples paired_pdac/samples.tsv"
LABBE = "metabolites met_labbe_myc/labbe_abundance.csv --network hsa --case Hi-MYC"

RESULTS = {
    "genes yeast_snf2/counts.tsv.gz --network sce --samples yeast_snf2/samples.tsv --where qc=ok": [
        "Snf2 (n = 44) than in WT (n = 42)",
        "look like counts",
        "PHO5",
    ],
    # The authors' two tables have opposite signs.
    "genes yeast_snf2/deseq2_package_default.txt --network sce --ranked": [
        "Acid phosphatase (down",
        "cannot control",
    ],
    "genes yeast_snf2/limma_package_default.txt --network sce --ranked": ["Acid phosphatase (up"],
    "genes yeast_piano/log2_by_orf.tsv.gz --network sce --samples yeast_piano/samples.tsv": [
        "Any difference among 4 groups",
        "regions responded",
    ],
    "genes yeast_piano/norm_data.txt.gz --network sce --samples yeast_piano/setup.txt "
    "--id-map yeast_piano/probe2orf.tsv --case anaerobic --block limitation": [
        "Adjusted for limitation",
        "fumarate",
        "ERG",
    ],
    f"{LACTATE} --case DL4500 --control control": ["DL4500 (n = 3)", "of 7,127 rows"],
    f"{LACTATE} --phenotype conc --where substance=DL": ["rising with conc (12 samples)"],
    "genes human_diabetes/Diabetes_collapsed_symbols.gct --network hsa "
    "--samples human_diabetes/Diabetes.cls --case DMT": ["NGT (n = 17)", "unlogged", "'10-Sep'"],
    f"{AIRWAY} --id-map xref/HumanGEM_genes.tsv": ["Adjusted for celltype", "regions responded"],
    f"genes paired_pdac/genes_log2.tsv.gz {PDAC} --sets formats/h.all.v7.0.symbols.gmt": [
        "HALLMARK_EPITHELIAL_MESENCHYMAL_TRANSITION (up",
        "one leading set",
    ],
    f"genes paired_pdac/genes_log2.tsv.gz {PDAC} --within 'MAPK signaling pathway'": [
        "pathway sets within hsa04010"
    ],
    "genes formats/deseq2_human_ensembl.csv --network hsa --ranked "
    "--id-map xref/HumanGEM_genes.tsv": ["ranked by stat", "13,170 of 13,170 rows"],
    "genes formats/limma_GDS289.tsv --network hsa --ranked": [
        "ranked by t",
        "10,000 of 10,000 rows",
    ],
    "metabolites met_cachexia/human_cachexia.csv --network hsa": [
        "cachexic (n = 47)",
        "global shift",
    ],
    f"{LABBE} --samples met_labbe_myc/samples.tsv --block diet "
    "--id-map xref/wikipathways_metabolites_CC0.tsv": ["Adjusted for diet", "orotate"],
    f"{LABBE} --samples met_labbe_myc/Labbe_metadata.txt": ["Hi-MYC (n = 12)", "orotate"],
    "metabolites met_ST000291/features.csv --network hsa --samples met_ST000291/metadata.csv "
    "--id-map met_ST000291/metaboliteNames.csv --case Cranberry --control Baseline": [
        "Cranberry (n = 15)",
        "of 1,541 rows",
    ],
    "metabolites met_breast_plasma/plasma_breast_cancer.csv --network hsa": [
        "Cancer (n = 126)",
        "Hypotaurine (up",
    ],
    "metabolites met_breast_plasma/plasma_breast_cancer_data_KEGG.csv --network hsa": [
        "Normal (n = 81)",
        "227 of 227 rows",
    ],
    "metabolites met_mwtab/ST000002_AN000002.txt --network hsa --case 'After transplantation'": [
        "(n = 6)",
        "142 of 142 rows",
    ],
    "metabolites met_mwtab/ST000017_AN000035.txt --network hsa --case High --block Feeeding": [
        "Low (n = 21)"
    ],
    "metabolites formats/GastricCancer_NMR.xlsx --network hsa --case GC --control HE": [
        "GC (n = 43)",
        "citrate (down)",
    ],
}
REFUSALS = {
    "genes formats/temp.rnk --ranked --sets formats/enrichr.KEGG_2016.gmt": "never negative",
    AIRWAY: r"ENSG\d+ +\d+ \(\w+\)(?s:.*)--id-map",
    "genes formats/GSE20986_series_matrix.txt.gz --network hsa "
    "--case retina --control iris": "1007_s_at(?s:.*)--id-map",
    "genes yeast_lactate_featurecounts/DL_LL_DE_only.xlsx "
    "--network sce --ranked": "only significant",
}


@pytest.fixture(scope="module")
def loaded(server, yeast, human):
    with ep.connect() as graph:
        graph.load(yeast)
        graph.load(human)


@pytest.fixture
def run(loaded, shared, monkeypatch):
    monkeypatch.chdir(shared / "data/omics")
    return lambda command: CliRunner().invoke(
        commands, shlex.split(command), catch_exceptions=False
    )


@pytest.mark.parametrize("command", RESULTS, ids=lambda command: command.split()[1])
def test_an_experiment_runs_from_its_original_files(run, command):
    printed = run(command).output
    assert [text for text in RESULTS[command] if text not in printed] == []


@pytest.mark.parametrize("command", REFUSALS, ids=lambda command: command.split()[1])
def test_a_refusal_names_the_cause(run, command):
    with pytest.raises(ep.InputError, match=REFUSALS[command]):
        run(command)


def test_every_file_is_in_the_tables(shared):
    folder = shared / "data/omics"
    files = {path.relative_to(folder).as_posix() for path in folder.glob("*/*")}
    named = {word for command in RESULTS | REFUSALS for word in command.split()}
    assert files - named == {"yeast_snf2/LICENCE", "paired_pdac/metabolites_log2.tsv.gz"}  # below


def test_genes_and_metabolites_of_the_same_tumours_meet(run, graph, tmp_path):
    run(f"genes paired_pdac/genes_log2.tsv.gz {PDAC} --name pdac")
    run(f"metabolites paired_pdac/metabolites_log2.tsv.gz {PDAC} --name pdac-metabolites")
    run(f"runs joint pdac pdac-metabolites -o {tmp_path}/joint.graphml")
    genes, joint = graph.run("pdac"), graph.run("pdac+pdac-metabolites")
    assert len(genes.drivers) > 100 and len(genes.regions) <= 30
    assert set(joint.hits["kind"]) == {"gene", "metabolite"}
    drawn = nx.read_graphml(tmp_path / "joint.graphml")
    assert set(joint.region_graph("R1").edges) <= set(drawn.edges)
    meetings = graph.joint_view(genes, "pdac-metabolites")
    pyruvate = graph.run("pdac-metabolites").loadings.loc["C00022"]
    assert meetings.nodes["C00022"]["direction"] == pyruvate["direction"]


def test_a_source_of_overview_maps_alone_works(run, graph, shared):
    graph.load(shared / "data/kegg/sce-2017-global-only", "overview")
    printed = run(
        "genes yeast_piano/log2_by_orf.tsv.gz --network overview --samples yeast_piano/samples.tsv "
        "--case anaerobic_Nlim --control aerobic_Nlim"
    ).output
    assert "regions responded" in printed and "(up: ERG" in printed

"""How much of real tables matches each human network, and how long it takes.

    python benchmarks/matching.py DATA [--mirror FOLDER]

DATA is the folder of real data. The id tables are downloaded, or taken from the mirror.
"""

import argparse
import tempfile
import time
from pathlib import Path

import pandas as pd

from eigenpath.loader.network import Network
from eigenpath.loader.read import read_network
from eigenpath.loader.xrefs import add_xrefs
from eigenpath.loader.xrefs.download import download_tables
from eigenpath.matching import match_compounds, match_genes
from eigenpath.readers import read_experiment

NETWORKS = ("kegg/hsa-2026", "models/Human-GEM")
GENE_TABLES = ("studies/human_hypoxia/counts.csv.gz", "omics/human_airway/airway_rawcounts.csv")
NAMED_TABLES = (
    "studies/met_boer_yeast/boer2010.csv",
    "studies/met_yachida/abundance.csv.gz",
    "studies/paired_kidney/metabolites.csv.gz",
    "studies/met_vendors/cells_with_standards.csv",
    "omics/met_cachexia/human_cachexia.csv",
    "omics/met_labbe_myc/labbe_abundance.csv",
)


def report_genes(network: Network, path: Path) -> None:
    labels = pd.read_csv(path, usecols=[0]).iloc[:, 0]
    times = []
    for _ in range(2):
        began = time.process_time()
        ids = match_genes(labels, network=network).table["ids"]
        times.append(time.process_time() - began)
    catalysts = {gene for gene, _ in network.links("genes")}
    reached = len(catalysts & set().union(*ids))
    print(
        f"  {path.parent.name}: {len(labels):,} rows reach {reached:,} of {len(catalysts):,} genes "
        f"with a reaction, in {times[0]:.2f} s of CPU, and again in {times[1]:.3f} s"
    )


def report_names(network: Network, path: Path) -> None:
    statuses = match_compounds(read_experiment(path).values.index, network=network).table["status"]
    print(f"  {path.parent.name}: {len(statuses)} names, {statuses.value_counts().to_dict()}")


def report_hmdb(network: Network, path: Path) -> None:
    annotations = pd.read_csv(path, dtype=str)
    by_kegg, by_hmdb = (
        set().union(*match_compounds(annotations[column].dropna(), network=network).table["ids"])
        & network.nodes["compounds"].keys()
        for column in ("KEGG", "HMDB")
    )
    both = len(by_kegg & by_hmdb)
    print(f"  kidney: HMDB ids reach {both} of KEGG's {len(by_kegg)} ({both / len(by_kegg):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--mirror")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        for source in NETWORKS:
            network = read_network(arguments.data / source)
            network = add_xrefs(network, download_tables(network, Path(cache), arguments.mirror))
            print(source)
            for table in GENE_TABLES:
                report_genes(network, arguments.data / table)
            for table in NAMED_TABLES:
                report_names(network, arguments.data / table)
            report_hmdb(
                network, arguments.data / "studies/paired_kidney/metabolite_annotations.csv"
            )


if __name__ == "__main__":
    main()

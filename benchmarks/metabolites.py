"""Metabolite runs on studies whose answer is known, on planted changes, and on noise.

python benchmarks/metabolites.py [studies] [planted] [null]
"""

import sys
from collections.abc import Iterator
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
from protocols import null_split, shared_folder

import eigenpath as ep

STUDIES = shared_folder() / "data/studies"
TRIALS = 300


@cache
def network(source: str) -> ep.Network:
    return ep.read_network(shared_folder() / "data/kegg" / source)


@cache
def pathways(source: str, of: str = "compounds") -> dict[str, frozenset[str]]:
    return ep.pathway_sets(network(source), of=of)


def metabolites(source: str, table: object, samples: object = None, **options) -> ep.MetaboliteRun:
    return ep.analyze_metabolites(
        table, samples, pathways(source), network=network(source), **options
    )


def ranked_genes(source: str, table: object, **options) -> ep.GeneRun:
    sets = pathways(source, "genes")
    return ep.analyze_genes(table, None, sets, network=network(source), ranked=True, **options)


def boer(nutrient: str) -> ep.MetaboliteRun:
    table = STUDIES / "met_boer_yeast/boer2010.csv"
    return metabolites("sce-2011", table, group="Nutr", case=nutrient, control="GLU")


def ccle() -> ep.MetaboliteRun:
    study = STUDIES / "met_ccle_idh"
    files = study / "log10.csv.gz", study / "samples.csv"
    return metabolites("hsa-2026", *files, case="IDHmut", scale="log10")


def yachida() -> ep.MetaboliteRun:
    table = STUDIES / "met_yachida/abundance.csv.gz"
    return metabolites("hsa-2026", table, case="Stage_III_IV", control="Healthy")


@cache
def kidney() -> ep.MetaboliteRun:
    table = STUDIES / "paired_kidney/metabolites.csv.gz"
    return metabolites("hsa-2026", table, group="TISSUE_TYPE", case="TUMOR", block="MATCHING_INDEX")


def kidney_jointly() -> ep.JointRun:
    genes = ranked_genes("hsa-2026", STUDIES / "paired_kidney/genes_de.csv.gz")
    return ep.analyze_jointly(genes, kidney())


def macrophages_jointly() -> ep.JointRun:
    study = STUDIES / "paired_macrophage"
    hmdb = pd.read_csv(shared_folder() / "data/models/Human-GEM/metabolites.tsv", sep="\t")
    hmdb = hmdb[["metHMDBID", "metKEGGID"]].dropna()
    return ep.analyze_jointly(
        ranked_genes("mmu-2020", study / "genes_de.tsv", id_map=study / "refseq.tsv"),
        metabolites("mmu-2020", study / "metabolites_de.tsv", ranked=True, id_map=hmdb),
    )


def fasting() -> ep.MetaboliteRun:
    study = shared_folder() / "reference/fasting"
    files = study / "metabolites.csv", study / "samples.tsv", study / "sets.gmt"
    return ep.analyze_metabolites(*files, network=network("mmu-2020"), case="fasted")


def studies() -> None:
    """Prints each answer with its first regions, to be read against the literature."""
    for title, analysis in {
        "Boer, URA": lambda: boer("URA"),
        "Boer, PO4": lambda: boer("PO4"),
        "CCLE": ccle,
        "Yachida": yachida,
        "Kidney": kidney,
        "Kidney, joint": kidney_jointly,
        "Macrophages, joint": macrophages_jointly,
        "Fasting mice": fasting,
    }.items():
        run = analysis()
        print(f"\n## {title}\n\n{run.answer}\n")
        for id, region in run.regions.head(12).iterrows():
            members = ", ".join(region["drivers"][:12])
            print(f"- {id}: {region['name']} ({region['direction']}): {members}")
        if not run.bottlenecks.empty:
            first = run.bottlenecks["gene_names"].head(5)
            print("- Bottlenecks:", "; ".join("/".join(genes[:3]) for genes in first))
        if not run.sets.empty:
            falling = run.sets[run.sets["leading"] & (run.sets["direction"] == "down")]
            print("- Falling sets:", "; ".join(falling["name"].head(3)))


@cache
def controls() -> dict[str, pd.DataFrame]:
    """Samples of one kind, unlogged: normal kidneys, and the plasma of healthy donors."""
    kidneys = pd.read_csv(STUDIES / "paired_kidney/metabolites.csv.gz", index_col=0)
    kidneys = kidneys[kidneys["TISSUE_TYPE"] == "NORMAL"].loc[:, "1,2-propanediol":]
    file = shared_folder() / "data/omics/met_breast_plasma/plasma_breast_cancer.csv"
    plasma = pd.read_csv(file, index_col=0)
    plasma = plasma[plasma.pop("Label") == "Normal"]
    return {"Kidney": kidneys.T, "Plasma": plasma.T}


def connected_groups(table: pd.DataFrame, generator: np.random.Generator) -> Iterator[list[str]]:
    """Three to six rows, grown at random through reactions that join two measured compounds."""
    run = metabolites("hsa-2026", table)
    rows = {id: name for name, ids in run.loadings[["name", "ids"]].to_numpy() for id in ids}
    graph = nx.Graph(
        (rows[step.substrate], rows[step.product])
        for step in network("hsa-2026").conversions()
        if step.substrate in rows and step.product in rows
    ).subgraph(table.index)
    while True:
        group, size = [generator.choice(sorted(graph))], generator.integers(3, 7)
        while len(group) < size and (beside := sorted(nx.node_boundary(graph, group))):
            group.append(generator.choice(beside))
        if len(group) == size:
            yield group


def planted() -> None:
    print("\n| Eightfold, 6 v 6 | Called | The first region holds most |\n|---|--:|--:|")
    for title, table in controls().items():
        generator = np.random.default_rng(2027)
        groups, called, held = connected_groups(table, generator), [], []
        for _ in range(TRIALS // 3):
            group, (split, samples) = next(groups), null_split(table, 6, generator)
            split = split.copy()
            split.loc[group, samples["group"] == "b"] *= generator.choice([8, 1 / 8])
            found = metabolites("hsa-2026", split, samples[["group"]], case="b").loadings
            found = found.set_index("name").reindex(group)
            called.extend(found["changed"].eq(True))
            held.append(found["region"].eq("R1").mean() > 0.5)
        print(f"| {title} | {np.mean(called):.1%} | {np.mean(held):.1%} |", flush=True)


def null() -> None:
    print("\n| Null splits | A region or a leading set | A changed metabolite |\n|---|--:|--:|")
    for title, n in ("Plasma", 10), ("Kidney", 6), ("Kidney", 3):
        generator, found = np.random.default_rng(2027), []
        for _ in range(TRIALS):
            split, samples = null_split(controls()[title], n, generator)
            run = metabolites("hsa-2026", split, samples[["group"]], case="b", resamples=100)
            grouped = len(run.regions) > 0 or run.sets["leading"].any()
            found.append((grouped, run.loadings["changed"].any()))
        grouped, changed = np.mean(found, axis=0)
        print(f"| {title}, {n} v {n} | {grouped:.1%} | {changed:.1%} |", flush=True)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (studies, planted, null)}
    for name in sys.argv[1:] or jobs:
        jobs[name]()

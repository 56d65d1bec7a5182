"""How long each named query takes on yeast, human and Human-GEM.

    python benchmarks/queries.py [--pairs 200]

Each query is asked about every run, or about the network's busiest gene, compound and pathway;
`route` about random pairs of compounds. Times are the slowest for each query, as wall time / the
processor time of client and server together.
"""

import argparse
import itertools
import logging
import random
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
from harness import scratch_server
from protocols import shared_folder

import eigenpath as ep
from eigenpath.client.graph import Graph
from eigenpath.loader.network import Network
from eigenpath.queries import Query, library

SOURCES = {"yeast": "kegg/sce-2011", "human": "kegg/hsa-2026", "Human-GEM": "models/Human-GEM"}


def store_runs(graph: Graph, network: str, data: Path) -> dict[str, list[str]]:
    """A gene run, a metabolite run and their joint run. Returns the names for each kind."""
    pdac, piano = data / "omics/paired_pdac", data / "omics/yeast_piano"
    tumours: dict[str, Any] = {"samples": pdac / "samples.tsv", "control": "normal"}
    if network == "yeast":
        oxygen = {"samples": piano / "samples.tsv", "group": "oxygen", "case": "anaerobic"}
        table, design = piano / "log2_by_orf.tsv.gz", oxygen
    else:
        table, design = pdac / "genes_log2.tsv.gz", tumours | {"pathways": network == "Human-GEM"}
    genes = graph.analyze_genes(table, network=network, name=f"{network} genes", **design)
    # On yeast too: any metabolite run serves to time a query.
    metabolites = graph.analyze_metabolites(
        pdac / "metabolites_log2.tsv.gz", network=network, name=f"{network} metabolites", **tumours
    )
    joint = graph.analyze_jointly(genes, metabolites, name=f"{network} joint")
    return {
        "run": [genes.name, metabolites.name, joint.name],
        "gene run": [genes.name],
        "metabolite run": [metabolites.name],
    }


def busiest(network: Network) -> dict[str, list[str]]:
    ends = {
        "gene": (gene for gene, _ in network.links("genes")),
        "compound": (compound for compound, _ in network.links("compounds")),
        "pathway": (each for maps in network.backbone.nodes["genes"].values() for each in maps),
    }
    return {kind: [Counter(sorted(ids)).most_common(1)[0][0]] for kind, ids in ends.items()}


def questions(query: Query, names: dict[str, list[str]]) -> Iterator[dict[str, str]]:
    wanted = [each for each in query.parameters if each.default is None]
    for values in itertools.product(*(names[str(each.kind)] for each in wanted)):
        yield {each.name: value for each, value in zip(wanted, values, strict=True)}


def random_routes(name: str, network: Network, pairs: int) -> Iterator[dict[str, str]]:
    compounds = sorted({id for step in network.conversions() for id in step[:2]})
    generator = random.Random(0)
    for _ in range(pairs):
        source, target = generator.sample(compounds, 2)
        yield {"network": name, "source": source, "target": target}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=200)
    arguments = parser.parse_args()
    data = shared_folder() / "data"
    logging.getLogger("eigenpath").setLevel(logging.ERROR)

    with scratch_server() as server, ep.connect() as graph:
        java = psutil.Process(server.start().pid)

        def clocks() -> pd.Series:
            processor = time.process_time() + sum(java.cpu_times()[:2])
            return pd.Series({"wall": time.perf_counter(), "processor": processor})

        asked = []
        for name, source in SOURCES.items():
            network = graph.load(data / source, name)
            names = store_runs(graph, name, data) | busiest(network) | {"network": [name]}
            for query in library().values():
                if query.name == "route":
                    asked += [
                        (name, "route", each)
                        for each in random_routes(name, network, arguments.pairs)
                    ]
                else:
                    asked += [(name, query.name, each) for each in questions(query, names)]
        # Neo4j plans a query when it first meets it, which is timed by itself.
        first_uses = {query: ("first use", query, each) for _, query, each in reversed(asked)}
        rows = []
        for name, query, parameters in [*first_uses.values(), *asked]:
            before = clocks()
            found = len(graph.query(query, parameters))
            rows.append({"on": name, "query": query, "found": found > 0, **(clocks() - before)})

    times = pd.DataFrame(rows)
    slowest = times.groupby(["query", "on"], sort=False)[["wall", "processor"]].max()
    print(
        slowest.apply(lambda row: f"{row['wall']:.2f} / {row['processor']:.2f}", axis=1)
        .unstack()
        .to_string()
    )
    print("\nRoutes: the median, and the share of pairs that have one")
    routes = times[times["query"] == "route"].groupby("on", sort=False)
    print(routes.agg({"wall": "median", "processor": "median", "found": "mean"}).round(2))


if __name__ == "__main__":
    main()

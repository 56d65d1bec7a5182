"""The whole flow on a small network and simulated data, whose planted answer is known."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from eigenpath.client.graph import Graph
from eigenpath.demo.network import ORGANISM, write_kgml
from eigenpath.demo.simulate import PLANTED, simulate
from eigenpath.readers import write_table
from eigenpath.results.run import GeneRun, MetaboliteRun


@dataclass(frozen=True)
class Demo:
    genes: GeneRun
    metabolites: MetaboliteRun
    joint: pd.DataFrame
    verdict: str


def run_demo(graph: Graph, folder: Path) -> Demo:
    """The input files are left in `folder/input`, as examples of what eigenpath reads."""
    folder = folder / "input"
    write_kgml(folder / "kgml")
    simulation = simulate(graph.load(folder / "kgml", ORGANISM))
    for name in ("counts", "intensities", "samples"):
        write_table(getattr(simulation, name), folder / f"{name}.tsv")

    earlier = {name for name, on in graph.runs()[["run", "network"]].to_numpy() if on == ORGANISM}

    def options(name: str) -> dict[str, Any]:
        shared = {"samples": folder / "samples.tsv", "network": ORGANISM, "case": "anaerobic"}
        return shared | {"name": name, "replace": name in earlier}

    genes = graph.analyze_genes(folder / "counts.tsv", **options("demo"))
    graph.analyze_genes(folder / "counts.tsv", pathways=True, **options("demo-pathways"))
    metabolites = graph.analyze_metabolites(
        folder / "intensities.tsv", **options("demo-metabolites")
    )

    planted = pd.Series(simulation.planted_genes)
    found = (planted.reindex(genes.drivers.index) * genes.drivers["log2_fold_change"] > 0).sum()
    maps = ", ".join(
        f"{title} {'up' if change > 0 else 'down'}" for title, change in PLANTED.items()
    )
    verdict = (
        f"The data are simulated, with {len(planted)} genes changed: {maps}. "
        f"{found} of the {len(genes.drivers)} drivers are among them."
    )
    return Demo(genes, metabolites, graph.joint(genes, metabolites), verdict)

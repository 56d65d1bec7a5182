"""The whole flow on a small network and simulated data, whose planted answer is known."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from eigenpath.client.graph import Graph
from eigenpath.client.run import GeneRun, JointRun, MetaboliteRun
from eigenpath.demo.network import ORGANISM, write_kgml
from eigenpath.demo.simulate import PLANTED, Simulation, simulate
from eigenpath.export.contents import table_files
from eigenpath.export.writer import write_folder
from eigenpath.loader.read import read_network


@dataclass(frozen=True)
class Demo:
    genes: GeneRun
    metabolites: MetaboliteRun
    joint: JointRun
    verdict: str


def _write_inputs(folder: Path) -> tuple[Path, Simulation]:
    with TemporaryDirectory() as scratch:
        write_kgml(Path(scratch))
        simulation = simulate(read_network(scratch))
        maps = {f"kgml/{file.name}": file.read_bytes() for file in Path(scratch).iterdir()}
    tables = {name: getattr(simulation, name) for name in ("counts", "intensities", "samples")}
    return write_folder(folder, {**maps, **table_files(tables)}, export="demo"), simulation


def run_demo(graph: Graph, folder: Path) -> Demo:
    """Export the runs to `folder`, with their inputs in `input/` as examples of what is read."""
    inputs, simulation = _write_inputs(folder / "input")
    graph.load(inputs / "kgml", ORGANISM)
    earlier = {name for name, on in graph.runs()[["run", "network"]].to_numpy() if on == ORGANISM}

    def options(name: str) -> dict[str, Any]:
        shared = {"samples": inputs / "samples.tsv", "network": ORGANISM, "case": "anaerobic"}
        return shared | {"name": name, "replace": name in earlier}

    genes = graph.analyze_genes(inputs / "counts.tsv", output=folder, **options("demo"))
    graph.analyze_genes(inputs / "counts.tsv", pathways=True, **options("demo-pathways"))
    metabolites = graph.analyze_metabolites(
        inputs / "intensities.tsv", output=folder / "metabolites", **options("demo-metabolites")
    )
    joint = graph.analyze_jointly(
        genes,
        metabolites,
        name="demo-joint",
        replace="demo-joint" in earlier,
        output=folder / "joint",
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
    return Demo(genes, metabolites, joint, verdict)

"""Every command and client call, cold and warm, on three networks; and how the work scales.

    python benchmarks/commands.py [sce-2011] [hsa-2026] [ec-2020] [scaling]

The experiments are simulated, 5 v 5, so that each network has one.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import scratch_server, seconds
from protocols import shared_folder

import eigenpath as ep
from eigenpath.loader.network import Members

KEGG = shared_folder() / "data/kegg"


def simulate(network: ep.Network, of: Members, n: int = 5) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Log2 noise for what the metabolic maps draw, with the TCA cycle raised in group b."""
    generator, ids = np.random.default_rng(0), list(network.metabolic().nodes[of])
    samples = pd.DataFrame({"group": ["a", "b"] * n}).add_prefix("s", axis=0).rename_axis("sample")
    table = pd.DataFrame(generator.normal(8, 0.3, (len(ids), 2 * n)), ids, samples.index.tolist())
    table.loc[list(network.within(["00020"]).nodes[of]), samples["group"] == "b"] += 1.5
    return table.rename_axis("id"), samples


def command(*arguments: object) -> tuple[float, float]:
    """Seconds and peak gigabytes of the whole process, Neo4j aside."""
    began, words = time.perf_counter(), [sys.executable, "-m", "eigenpath", *map(str, arguments)]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - began, usage.ru_maxrss / 1e6


def every_command(source: str, folder: Path, graph: ep.Graph) -> pd.Series:
    """For each: the first command, the same command again, and the call on an open client."""
    network, sheet, out = ep.read_kgml(KEGG / source), folder / "samples.tsv", folder / source
    tables = {of: folder / f"{of}.tsv" for of in ("genes", "compounds")}
    for of, path in tables.items():
        table, samples = simulate(network, of)
        table.to_csv(path, sep="\t")
    samples.to_csv(sheet, sep="\t")
    options = {"samples": sheet, "network": source, "case": "b", "replace": True}
    words = ["--samples", sheet, "--network", source, "--case", "b", "--replace"]
    steps: dict[str, tuple[list[object], Callable[[], object]]] = {
        "load": (
            ["load", KEGG / source, "--name", source],
            partial(graph.load, KEGG / source, source),
        ),
        "sets": (["sets", source], partial(graph.sets, source)),
        "genes -o": (
            ["genes", tables["genes"], *words, "--name", "g", "-o", out],
            lambda: graph.analyze_genes(tables["genes"], name="g", **options).export(out),
        ),
        "genes --published": (
            ["genes", tables["genes"], *words, "--name", "p", "--published"],
            partial(graph.analyze_genes, tables["genes"], name="p", published=True, **options),
        ),
        "metabolites -o": (
            ["metabolites", tables["compounds"], *words, "--name", "m", "-o", out],
            lambda: graph.analyze_metabolites(tables["compounds"], name="m", **options).export(out),
        ),
        "runs list": (["runs", "list"], graph.runs),
        "runs show": (["runs", "show", "g"], partial(graph.run, "g")),
        "runs export": (["runs", "export", "g", "-o", out], lambda: graph.run("g").export(out)),
        "runs compare": (["runs", "compare", "g", "p"], partial(graph.compare, "g", "p")),
        "runs joint": (
            ["runs", "joint", "g", "m", "--replace"],
            partial(graph.analyze_jointly, "g", "m", replace=True),
        ),
        "query drivers": (
            ["query", "drivers", "--param", "run=g"],
            partial(graph.query, "drivers", run="g"),
        ),
        "query route": (
            ["query", "route", "--param", f"network={source}", "source=C00022", "target=C00158"],
            partial(graph.query, "route", network=source, source="C00022", target="C00158"),
        ),
    }
    times = {}
    for name, (arguments, call) in steps.items():
        first, again = command(*arguments)[0], command(*arguments)[0]
        times[f"`{name}`"] = f"{first:.1f} / {again:.1f} / {seconds(call, 3):.2f}"
    first, again = (command("runs", "delete", name)[0] for name in "gp")
    called = seconds(partial(graph.delete_run, "m"), 1)
    times["`runs delete`"] = f"{first:.1f} / {again:.1f} / {called:.2f}"
    return pd.Series(times)


def scaling(graph: ep.Graph) -> None:
    network = graph.load(KEGG / "sce-2011", "scaling")
    sets, (table, samples) = graph.sets("scaling"), simulate(network, "genes", 10)
    generator = np.random.default_rng(0)
    more_sets = {
        f"{name} {copy}": set(generator.choice(table.index, len(members), replace=False))
        for name, members in sets.items()
        for copy in range(10)
    }

    def analysis(*arguments: object) -> float:
        return seconds(partial(ep.analyze_genes, *arguments, case="b"), 3)

    def query_after(runs: int) -> float:
        for index in range(len(graph.runs()), runs):
            graph.analyze_genes(
                table, samples, network="scaling", case="b", name=f"r{index}", resamples=100
            )
        return seconds(partial(graph.query, "view_pathways", run="r0"), 200)

    usual, query = analysis(table, samples, sets), query_after(10)
    wide = analysis(*simulate(network, "genes", 100), sets)
    print(f"Ten times the samples: {wide / usual:.1f}× the time")
    print(f"Ten times the sets: {analysis(table, samples, more_sets) / usual:.1f}× the time")
    print(f"A query on one run, with 100 stored for 10: {query_after(100) / query:.1f}× the time")


def main(names: list[str]) -> None:
    with scratch_server() as server:
        print(f"`db start`: {command('db', 'start')[0]:.1f} s")
        print(f"`--help`: {command('--help')[0]:.2f} s")
        with ep.connect() as graph:
            sources = [name for name in names if name != "scaling"]
            table = pd.DataFrame(
                {name: every_command(name, server.settings.home, graph) for name in sources}
            )
            for row in ["Command", *table], *table.itertuples():
                print("|", " | ".join(row), "|")
            if "scaling" in names:
                scaling(graph)


if __name__ == "__main__":
    main(sys.argv[1:] or ["sce-2011", "hsa-2026", "ec-2020", "scaling"])

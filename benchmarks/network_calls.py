"""True calls and false discovery proportion of `network_q` and its rivals, on a known truth.

python benchmarks/network_calls.py [--trials N] [--sva-trials N] [--table T] [ORGANISM ...]

It calls the steps of `analyze_genes` directly, so that the sets are prepared only once.
`--sva-trials` needs R with sva and limma.
"""

import argparse
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import protocols

import eigenpath as ep
from eigenpath.analysis.preparation.expression import LOW_COUNT
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Floats
from eigenpath.stats.linear_model import Model, fit_linear_model
from eigenpath.stats.membership import Membership
from eigenpath.stats.neighbours import Neighbours
from eigenpath.stats.network_calls import network_calls

LEVEL = 0.1
NETWORKS = {"yeast": "sce-2011", "human": "hsa-2026"}
MISSING_SHARE = 0.15
SHALLOW_SHARE = 0.02


@dataclass(frozen=True)
class Row:
    signal: str
    n: int
    sds: float = 0
    genes: int | None = None

    def __str__(self) -> str:
        shift = f", {self.genes or 'all'} genes, {self.sds:g} SD" if self.sds else ""
        return f"{self.signal}, {self.n} v {self.n}{shift}"


ROWS = [
    Row("Real shape", 3, 2.5, 40),
    Row("Real shape", 5, 2, 40),
    Row("Real shape", 3, 2, 150),
    Row("Real shape", 3, 2),
    Row("Real shape", 5, 1.5),
    Row("Module", 3, 2.5, 20),
    Row("Module", 5, 2, 20),
    Row("Module both ways", 5, 2, 20),
    Row("Scattered", 5, 2, 20),
    Row("Null", 2),
    Row("Null", 3),
    Row("Null", 5),
    Row("Null paired", 4),
    Row("Null with gaps", 3),
    Row("Null shallow", 3),
]


class Organism:
    def __init__(self, name: str, whole_table: bool) -> None:
        shared = protocols.shared_folder()
        network = ep.read_kgml(shared / "data/kegg" / NETWORKS[name])
        self.counts = None
        if name == "yeast":
            table, self.shapes = protocols.yeast_replicates(shared), protocols.yeast_shapes(shared)
            self.counts = protocols.read_omics(shared, "yeast_snf2/counts.tsv.gz")
        else:
            table = protocols.human_tumours(shared, network)
            self.shapes = protocols.human_shapes(shared, network)
        sets = ep.laplacian_sets(network)
        in_sets = table.index.isin(set().union(*sets.values()))
        genes = table.index[in_sets].tolist()
        self.replicates = table if whole_table else table[in_sets]
        self.in_sets = self.replicates.index.isin(genes)
        self.sd = self.replicates.std(axis=1)
        self.distances = protocols.compound_distances(network, genes)
        self.neighbours = Neighbours.of(Membership.of(sets, genes))

    def shifts(self, row: Row, trial: int, generator: np.random.Generator) -> pd.Series:
        if row.signal == "Real shape":
            changes = self.shapes.iloc[:, trial % self.shapes.shape[1]]
            return protocols.real_shape(changes, self.sd, row.genes, row.sds)
        if row.genes is None:
            return 0 * self.sd
        if row.signal == "Scattered":
            moved = protocols.scattered_genes(self.sd.index, row.genes, generator)
        else:
            moved = protocols.local_genes(self.distances, row.genes, generator)
        signs = generator.choice([-1, 1], row.genes if "both ways" in row.signal else 1)
        return (row.sds * signs * self.sd[moved]).reindex(self.sd.index, fill_value=0)

    def trial(self, row: Row, trial: int, seed: list[int]) -> tuple[Floats, Floats]:
        """A table of logs, with the controls first, and each gene's true shift."""
        generator = np.random.default_rng([*seed, trial])
        table, _ = protocols.null_split(self.replicates, row.n, generator)
        values = table.to_numpy(copy=True)
        if "gaps" in row.signal:
            values[generator.random(values.shape) < MISSING_SHARE] = np.nan
        if "shallow" in row.signal and self.counts is not None:
            counts = generator.binomial(self.counts.loc[table.index, table.columns], SHALLOW_SHARE)
            logs = np.log(counts[counts.all(axis=1)])
            counts = counts / np.exp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))
            values = np.log2(counts + 0.5)
            values[(counts >= LOW_COUNT).sum(axis=1) < row.n] = np.nan
        shifts = self.shifts(row, trial, generator).to_numpy()
        values[:, row.n :] += shifts[:, None]
        return values, shifts

    def scores(self, row: Row, values: Floats, shifts: Floats) -> list[tuple[float, float]]:
        """Those of `q`, of `network_q`, and of noise removal alone."""
        blocks = np.eye(row.n) if "paired" in row.signal else np.ones((row.n, 1))
        model = Model(np.vstack([blocks, blocks]), np.repeat([[0.0], [1.0]], row.n, axis=0))
        fit = fit_linear_model(values, model, trend="shallow" in row.signal)
        calls = network_calls(fit, self.in_sets, self.neighbours)
        rivals = benjamini_hochberg(fit.p), calls.q, benjamini_hochberg(calls.p)
        return [score(q, fit.effect, shifts) for q in rivals]


def score(q: Floats, effects: Floats, shifts: Floats) -> tuple[float, float]:
    """The true calls, and the share of the calls whose shift is 0 or has the other sign."""
    called = q <= LEVEL
    true = (called & (effects * shifts > 0)).sum()
    return true, (called.sum() - true) / max(called.sum(), 1)


def sva_scores(trials: list[tuple[Floats, Floats]]) -> list[tuple[float, float]]:
    tables, shifts = zip(*trials, strict=True)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "tables"
        np.array(tables).tofile(file)
        sizes = map(str, (len(tables), *tables[0].shape))
        subprocess.run(["Rscript", Path(__file__).with_name("sva.R"), file, *sizes], check=True)
        results = np.fromfile(file).reshape(len(tables), 2, -1)
    return [score(q, effects, truth) for (q, effects), truth in zip(results, shifts, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("organisms", nargs="*", default=list(NETWORKS))
    parser.add_argument("--trials", type=int, default=300)
    parser.add_argument("--sva-trials", type=int, default=0, help="for the real shapes")
    parser.add_argument("--table", choices=["network", "whole"], default="network")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    gains = []
    for name in arguments.organisms:
        organism = Organism(name, arguments.table == "whole")
        print(f"\n| {name.title()} | Gain | `q` | `network_q` | Noise removal alone | sva |")
        print("|---" + "|--:" * 5 + "|")
        for number, row in enumerate(ROWS):
            if "shallow" in row.signal and organism.counts is None:
                continue
            seed = [arguments.seed, number]
            trials = (organism.trial(row, k, seed) for k in range(arguments.trials))
            scores = np.array([organism.scores(row, *trial) for trial in trials])
            means = scores.mean(axis=0)
            cells = [f"{true:.1f}, {fdp:.3f}" if row.sds else f"{fdp:.1%}" for true, fdp in means]
            gain = means[1, 0] / means[0, 0] if means[0, 0] else np.nan
            sva = ""
            if row.signal == "Real shape":
                gains.append(gain)
                if count := arguments.sva_trials:
                    first = [organism.trial(row, k, seed) for k in range(count)]
                    true, fdp = np.mean(sva_scores(first), axis=0)
                    sva = f"{true / scores[:count, 0, 0].mean():.2f}×, {fdp:.3f}"
            ratio = f"{gain:.2f}×" if row.sds else ""
            print(f"| {row} | {ratio} | {' | '.join(cells)} | {sva} |", flush=True)
    print(f"\nMean gain on real shapes: {np.mean(gains):.2f}×")


if __name__ == "__main__":
    main()

"""Recall and false discovery proportion of `network_q` and its rivals, on planted signal.

python benchmarks/network_calls.py [--trials N] [--rival-trials N] [--seed N] [ORGANISM ...]

It calls the steps of `analyze_genes` directly, so that the sets are prepared only once.
"""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd
import protocols

import eigenpath as ep
from eigenpath.analysis.design.plan import plan_design
from eigenpath.analysis.genes.set_tests import changed_p, published_test
from eigenpath.request.options import Options
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Flags
from eigenpath.stats.linear_model import fit_linear_model
from eigenpath.stats.membership import Membership
from eigenpath.stats.neighbours import Neighbours
from eigenpath.stats.network_calls import network_q
from eigenpath.stats.shared_noise import Pool

LEVEL = 0.1
NETWORKS = {"yeast": "sce-2011", "human": "hsa-2026"}
METHODS = ["`q`", "`network_q`", "Noise removal alone", "Published drivers", "Pathway members"]


@dataclass(frozen=True)
class Row:
    signal: str
    n: int
    sds: float = 0
    genes: int = 20
    paired: bool = False

    def __str__(self) -> str:
        shift = f", {self.genes} genes, {self.sds:g} SD" if self.sds else ""
        return f"{self.signal}, {self.n} v {self.n}{' paired' * self.paired}{shift}"


ROWS = [
    Row("Local", 3, 2.5),
    Row("Local", 5, 2),
    Row("Local", 10, 1.25),
    Row("Local", 3, 4),
    Row("Local", 5, 2, genes=10),
    Row("Local", 5, 2, genes=40),
    Row("Local", 4, 2.25, genes=7),
    Row("Local", 4, 2.25, genes=60),
    Row("Both ways", 5, 2),
    Row("Scattered", 5, 2),
    Row("Scattered", 3, 2.5),
    Row("None", 3),
    Row("None", 5),
    Row("None", 5, paired=True),
]


class Organism:
    def __init__(self, name: str) -> None:
        shared = protocols.shared_folder()
        network = ep.read_kgml(shared / "data/kegg" / NETWORKS[name])
        if name == "yeast":
            table = protocols.yeast_replicates(shared)
        else:
            table = protocols.human_tumours(shared, network)
        sets = ep.laplacian_sets(network)
        genes = sorted(set().union(*sets.values()).intersection(table.index))
        self.replicates = table.loc[genes]
        self.sd = self.replicates.std(axis=1)
        self.distances = protocols.compound_distances(network, genes)
        self.sets = Membership.of(sets, genes)
        self.pathways = Membership.of(ep.pathway_sets(network), genes)
        self.neighbours = Neighbours.of(self.sets)

    def shifts(self, row: Row, generator: np.random.Generator) -> pd.Series:
        if row.signal == "None":
            return self.sd[:0]
        if row.signal == "Scattered":
            moved = protocols.scattered_genes(self.sd.index, row.genes, generator)
        else:
            moved = protocols.local_genes(self.distances, row.genes, generator)
        signs = generator.choice([-1, 1], row.genes if row.signal == "Both ways" else 1)
        return row.sds * signs * self.sd[moved]

    def trial(self, row: Row, seed: list[int], rivals: bool) -> list[tuple[float, float]]:
        """The recall and the false discovery proportion of each of the `METHODS`."""
        generator = np.random.default_rng(seed)
        table, samples = protocols.null_split(self.replicates, row.n, generator)
        shifts = self.shifts(row, generator)
        options = Options(case="b", control="a", block="pair" if row.paired else None)
        design = plan_design(samples, options)
        values = protocols.shifted(table, samples, shifts)[design.samples.index].to_numpy()
        fit = fit_linear_model(values, design.model)
        pool = Pool.of(fit)
        calls: list[Flags] = [
            benjamini_hochberg(fit.p) <= LEVEL,
            network_q(pool, self.neighbours) <= LEVEL,
        ]
        if rivals:
            centred = values - values.mean(axis=1, keepdims=True)
            pathway_q = benjamini_hochberg(changed_p(pool, self.pathways, 2000, seed[-1]))
            calls += [
                benjamini_hochberg(pool.p) <= LEVEL,
                published_test(centred, design, self.sets, 1000, seed[-1]).drivers,
                self.pathways.count_in(pathway_q <= LEVEL) > 0,
            ]
        scores = [protocols.recall_and_fdp(table.index[called], shifts.index) for called in calls]
        return scores + [(np.nan, np.nan)] * (len(METHODS) - len(calls))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("organisms", nargs="*", default=list(NETWORKS))
    parser.add_argument("--trials", type=int, default=300, help="1,000 for every 300 if no signal")
    parser.add_argument("--rival-trials", type=int, default=300, help="for the last three columns")
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    for name in arguments.organisms:
        organism = Organism(name)
        print(f"\n| {name.title()}: signal | Gain | {' | '.join(METHODS)} |")
        print("|---" * (len(METHODS) + 2) + "|")
        for number, row in enumerate(ROWS):
            trials = arguments.trials if row.sds else arguments.trials * 10 // 3
            scores = [
                organism.trial(row, [arguments.seed, number, k], k < arguments.rival_trials)
                for k in range(trials)
            ]
            means = np.nanmean(scores, axis=0)
            gain = f"{means[1, 0] / means[0, 0]:.1f}×" if means[0, 0] else ""
            cells = [f"{recall:.2f}, " * bool(row.sds) + f"{fdp:.3f}" for recall, fdp in means]
            print(f"| {row} | {gain} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

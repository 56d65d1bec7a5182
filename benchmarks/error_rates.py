"""How often eigenpath finds something in real replicates that were split at random.

python benchmarks/error_rates.py [SPLITS]
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from protocols import null_split, read_omics, shared_folder, yeast_replicates

import eigenpath as ep


def main(splits: int) -> None:
    shared, generator = shared_folder(), np.random.default_rng(2027)
    sets = ep.laplacian_sets(ep.read_kgml(shared / "data/kegg/sce-2011"))
    logs = yeast_replicates(shared)
    counts = read_omics(shared, "yeast_snf2/counts.tsv.gz")[logs.columns]
    plasma = pd.read_csv(
        shared / "data/omics/met_breast_plasma/plasma_breast_cancer.csv", index_col=0
    )
    plasma = plasma[plasma.pop("Label") == "Normal"].T

    def genes(table: pd.DataFrame, n: int, **options: object) -> bool:
        run = ep.analyze_genes(*null_split(table, n, generator), sets, case="b", **options)
        return (run.sets["q"] <= 0.05).any() or run.genes["driver"].any()

    def metabolites() -> bool:
        split = null_split(plasma, 10, generator)
        run = ep.analyze_metabolites(*split, {"some": plasma.index[:20]}, case="b")
        return run.loadings["changed"].any()

    def noise(samples: int, features: int, **options: object) -> float:
        table = (
            pd.DataFrame(generator.normal(size=(features, samples)))
            .add_prefix("m", axis=0)
            .add_prefix("s")
        )
        return (
            ep.analyze_metabolites(table, None, {"some": ["m0"]}, **options).loadings["p"] < 0.05
        ).mean()

    trials: dict[str, Callable[[], float]] = {
        "Genes, log2, 3 v 3": lambda: genes(logs, 3),
        "Genes, log2, 5 v 5": lambda: genes(logs, 5),
        "Genes, raw counts, 3 v 3": lambda: genes(counts, 3),
        "Genes, raw counts, 5 v 5": lambda: genes(counts, 5),
        "Genes, log2, 3 random pairs": lambda: genes(logs, 3, block="pair"),
        "Genes, log2, 5 random pairs": lambda: genes(logs, 5, block="pair"),
        "Genes, log2, 3 v 3, `--published`": lambda: genes(logs, 3, published=True),
        "Metabolites, 10 v 10": metabolites,
        "Loadings of simulated noise, 10 × 282": lambda: noise(10, 282),
        "Loadings of simulated noise, 77 × 63": lambda: noise(77, 63),
        "The same, `--published`": lambda: noise(77, 63, published=True),
    }
    print("| Trial | Found |\n|---|--:|")
    for name, trial in trials.items():
        print(f"| {name} | {np.mean([trial() for _ in range(splits)]):.1%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)

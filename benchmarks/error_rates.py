"""How often a whole analysis finds something in real replicates that were split at random.

python benchmarks/error_rates.py [SPLITS]
"""

import sys
from typing import Any

import numpy as np
import pandas as pd
from protocols import null_split, read_omics, shared_folder, yeast_replicates

import eigenpath as ep


def main(splits: int) -> None:
    shared, generator = shared_folder(), np.random.default_rng(2027)
    sets = ep.laplacian_sets(ep.read_kgml(shared / "data/kegg/sce-2011"))
    logs = yeast_replicates(shared)
    counts = read_omics(shared, "yeast_snf2/counts.tsv.gz")[logs.columns]

    def genes(table: pd.DataFrame, n: int, **options: Any) -> tuple[bool, bool]:
        run = ep.analyze_genes(*null_split(table, n, generator), sets, case="b", **options)
        return (run.sets["q"] <= 0.05).any(), run.genes["changed"].any()

    def loadings(samples: int, features: int, **options: Any) -> float:
        table = pd.DataFrame(generator.normal(size=(features, samples)))
        table = table.add_prefix("m", axis=0).add_prefix("s")
        run = ep.analyze_metabolites(table, None, {"some": table.index[:5]}, **options)
        return (run.loadings["p"] < 0.05).mean()

    print("| Null splits | Any set at q ≤ 0.05 | Any changed gene |\n|---|--:|--:|")
    for name, trial in {
        "Log2, 3 v 3": lambda: genes(logs, 3),
        "Raw counts, 2 v 2": lambda: genes(counts, 2),
        "Raw counts, 5 v 5": lambda: genes(counts, 5),
        "Log2, 3 random pairs": lambda: genes(logs, 3, block="pair"),
        "Log2, 3 v 3, `--published`": lambda: genes(logs, 3, published=True),
    }.items():
        any_set, any_gene = np.mean([trial() for _ in range(splits)], axis=0)
        print(f"| {name} | {any_set:.1%} | {any_gene:.1%} |", flush=True)

    print("\n| Simulated noise | Loadings with p < 0.05 |\n|---|--:|")
    for name, share in {
        "10 samples × 282": lambda: loadings(10, 282),
        "77 samples × 63": lambda: loadings(77, 63),
        "The same, `--published`": lambda: loadings(77, 63, published=True),
    }.items():
        print(f"| {name} | {np.mean([share() for _ in range(splits)]):.1%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)

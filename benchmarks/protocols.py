"""Trials with a known truth: real replicates split at random, with a simulated shift added.

The data are not part of the project. `EIGENPATH_TEST_DATA` names their folder.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import shortest_path

from eigenpath.loader.network import Network
from eigenpath.sets.laplacian import adjacency


def shared_folder() -> Path:
    if "EIGENPATH_TEST_DATA" not in os.environ:
        raise SystemExit("Set EIGENPATH_TEST_DATA to the folder of real data.")
    return Path(os.environ["EIGENPATH_TEST_DATA"])


def read_omics(shared: Path, file: str) -> pd.DataFrame:
    return pd.read_csv(shared / "data/omics" / file, sep="\t", index_col=0)


def log2_normalised(counts: pd.DataFrame) -> pd.DataFrame:
    """The genes with no zero count, normalised by the median of ratios."""
    logs = pd.DataFrame(np.log2(counts[(counts > 0).all(axis=1)]))
    return logs - logs.sub(logs.mean(axis=1), axis=0).median()


def yeast_replicates(shared: Path) -> pd.DataFrame:
    """The 42 good wild-type replicates of Gierlinski et al. 2015, in log2."""
    good = read_omics(shared, "yeast_snf2/samples.tsv").query("group == 'WT' and qc == 'ok'")
    return log2_normalised(read_omics(shared, "yeast_snf2/counts.tsv.gz")[good.index])


def human_tumours(shared: Path, network: Network) -> pd.DataFrame:
    """The 27 pancreatic tumours, in log2, by KEGG id where the network knows the symbol."""
    samples = read_omics(shared, "paired_pdac/samples.tsv")
    table = read_omics(shared, "paired_pdac/genes_log2.tsv.gz")
    return by_kegg_id(table[samples.index[samples["group"] != "normal"]].dropna(), network)


def by_kegg_id(table: pd.DataFrame, network: Network) -> pd.DataFrame:
    genes = network.catalogues["genes"]
    renamed = table.rename(index={genes.name(id): id for id in network.nodes["genes"]})
    return renamed[~renamed.index.duplicated()]


def null_split(
    replicates: pd.DataFrame, n: int, generator: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table and its sample sheet: random groups `a` and `b` of n, and a random `pair`."""
    table = replicates.iloc[:, generator.permutation(replicates.shape[1])[: 2 * n]]
    sheet = {"group": ["a"] * n + ["b"] * n, "pair": [f"pair{k}" for k in range(n)] * 2}
    return table, pd.DataFrame(sheet, index=table.columns)


def compound_distances(network: Network, genes: Sequence[str]) -> pd.DataFrame:
    """The number of edges from each compound to each of `genes`; infinite if there is no path."""
    nodes, neighbours = adjacency(network.without_overviews())
    kinds = pd.Series(dict(nodes))
    compounds = np.flatnonzero(kinds == "compounds")
    steps = shortest_path(neighbours, unweighted=True, indices=compounds)
    return pd.DataFrame(steps, kinds.index[compounds], kinds.index)[list(genes)]


def local_genes(distances: pd.DataFrame, size: int, generator: np.random.Generator) -> pd.Index:
    """The genes nearest to a random compound that reaches so many. Ties are broken at random."""
    steps = distances.to_numpy()
    for compound in generator.permutation(len(steps)):
        if np.isfinite(steps[compound]).sum() >= size:
            order = np.argsort(steps[compound] + generator.random(steps.shape[1]))
            return distances.columns[order[:size]]
    raise ValueError(f"No compound reaches {size} measured genes.")


def scattered_genes(genes: pd.Index, size: int, generator: np.random.Generator) -> pd.Index:
    return genes[generator.permutation(len(genes))[:size]]


def shifted(table: pd.DataFrame, samples: pd.DataFrame, shifts: pd.Series) -> pd.DataFrame:
    """The table, with each gene's shift added in group `b`."""
    return table + np.outer(shifts.reindex(table.index, fill_value=0), samples["group"] == "b")


def recall_and_fdp(called: pd.Index, truth: pd.Index) -> tuple[float, float]:
    """The share of the truth that was called, and the share of the calls that are false."""
    hits = len(called.intersection(truth))
    return hits / max(len(truth), 1), (len(called) - hits) / max(len(called), 1)

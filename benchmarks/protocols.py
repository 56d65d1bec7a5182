"""Trials with a known truth: real replicates split at random, with a simulated shift added.

The data are not part of the project. `EIGENPATH_TEST_DATA` names their folder.
"""

import os
from collections.abc import Sequence
from itertools import combinations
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


def fold_changes(logs: pd.DataFrame, groups: pd.Series, case: str, control: str) -> pd.Series:
    means = logs.T.groupby(groups).mean()
    return means.loc[case] - means.loc[control]


def yeast_shapes(shared: Path) -> pd.DataFrame:
    """Genes by contrasts: the log2 fold changes of eight real experiments."""
    arrays = read_omics(shared, "yeast_piano/log2_by_orf.tsv.gz")
    groups = read_omics(shared, "yeast_piano/samples.tsv")["group"]
    shapes = {
        f"{case} v {control}": fold_changes(arrays, groups, case, control)
        for control, case in combinations(groups.unique(), 2)
    }
    groups = read_omics(shared, "yeast_snf2/samples.tsv").query("qc == 'ok'")["group"]
    logs = log2_normalised(read_omics(shared, "yeast_snf2/counts.tsv.gz")[groups.index])
    shapes["snf2"] = fold_changes(logs, groups, "Snf2", "WT")
    groups = read_omics(shared, "../studies/yeast_chemostat/samples.tsv")["group"]
    logs = log2_normalised(read_omics(shared, "../studies/yeast_chemostat/counts.tsv"))
    shapes["chemostat"] = fold_changes(logs, groups, "chemostat", "batch")
    return pd.DataFrame(shapes)


def human_shapes(shared: Path, network: Network) -> pd.DataFrame:
    """Genes by contrasts: the log2 fold changes of seven real experiments."""
    data = shared / "data"
    logs = log2_normalised(pd.read_csv(data / "studies/human_hypoxia/counts.csv.gz", index_col=0))
    samples = read_omics(shared, "../studies/human_hypoxia/samples.tsv")
    shapes = {
        f"hypoxia {time}": fold_changes(logs, part["oxygen"], "hypoxia", "normoxia")
        for time, part in samples.groupby("time")
    }
    airway = data / "omics/human_airway"
    logs = log2_normalised(pd.read_csv(airway / "airway_rawcounts.csv", index_col=0))
    groups = pd.read_csv(airway / "airway_metadata.csv", index_col=0)["dex"]
    shapes["airway"] = fold_changes(logs, groups, "treated", "control")
    symbols = pd.read_csv(data / "ncbi/Homo_sapiens.gene_info.gz", sep="\t", index_col="Symbol")
    ensembl = symbols["dbXrefs"].str.extract(r"(ENSG\d+)")[0].dropna()
    shapes = {name: ensembl.map(shape) for name, shape in shapes.items()}

    groups = read_omics(shared, "paired_pdac/samples.tsv")["group"]
    logs = read_omics(shared, "paired_pdac/genes_log2.tsv.gz")
    shapes["pancreas"] = fold_changes(logs, groups, "tumor", "normal")
    kidney = pd.read_csv(data / "studies/paired_kidney/genes_de.csv.gz", index_col=0)
    shapes["kidney"] = kidney["Log2FC"]
    table = pd.DataFrame({name: shape.groupby(level=0).mean() for name, shape in shapes.items()})
    return by_kegg_id(table, network)


def real_shape(changes: pd.Series, sd: pd.Series, kept: int | None, sds: float) -> pd.Series:
    """A shift for each gene of `sd`, in proportion to its centred fold change in a real contrast.

    Only the `kept` largest stay, or all. Their median |shift| / SD is `sds`; if all stay, that of
    the 40 largest such ratios is.
    """
    changes = changes.reindex(sd.index)
    changes = (changes - changes.median()).fillna(0)
    ratios = changes.abs() / sd
    if kept is None:
        return changes * sds / ratios.nlargest(40).median()
    largest = changes.abs().nlargest(kept).index
    return changes.where(changes.index.isin(largest), 0) * sds / ratios[largest].median()

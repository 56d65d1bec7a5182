"""A simulated experiment on the demo network: yeast grown with and without oxygen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenpath.loader.network import Kind, Network

PLANTED = {"Sterol biosynthesis": 1.0, "TCA cycle": -1.0, "Fatty acid beta-oxidation": -1.0}
"""The mean log2 change, without oxygen, of each map's genes and compounds."""
_REPLICATES = 5


@dataclass(frozen=True)
class Simulation:
    counts: pd.DataFrame
    intensities: pd.DataFrame
    samples: pd.DataFrame
    planted_genes: Mapping[str, float]


def simulate(network: Network, seed: int = 0) -> Simulation:
    """Raw read counts by gene symbol and peak areas by compound name, at uneven depths."""
    generator = np.random.default_rng(seed)
    groups = np.repeat(["aerobic", "anaerobic"], _REPLICATES)
    names = pd.Index(
        [f"{group}_{k % _REPLICATES + 1}" for k, group in enumerate(groups)], name="sample"
    )

    def abundances(of: Kind, level: float) -> pd.DataFrame:
        ids = list(network.nodes[of])
        changes = pd.Series(_planted(network, of)).reindex(ids, fill_value=0).to_numpy()
        spread = np.sqrt(0.6 / generator.chisquare(10, (len(ids), 1)))
        logs = (
            generator.normal(level, 1.2, (len(ids), 1))
            + generator.normal(0, 0.3, len(names))
            + np.outer(changes * generator.uniform(0.5, 2, len(ids)), groups == "anaerobic")
            + spread * generator.normal(size=(len(ids), len(names)))
        )
        labels = pd.Index([network.catalogues[of].name(id) for id in ids], name=of[:-1])
        return pd.DataFrame(2**logs, labels, names.rename(None))

    expected = abundances("genes", 10)
    return Simulation(
        counts=pd.DataFrame(generator.poisson(expected), expected.index, expected.columns),
        intensities=abundances("compounds", 16).round(1),
        samples=pd.DataFrame({"group": groups}, names),
        planted_genes=_planted(network, "genes"),
    )


def _planted(network: Network, of: Kind) -> dict[str, float]:
    return {
        id: change for title, change in PLANTED.items() for id in network.within([title]).nodes[of]
    }

"""The parts of a run's tables that every analysis builds in the same way."""

import numpy as np
import pandas as pd

from eigenpath.analysis.genes.set_tests import SetTest
from eigenpath.analysis.job import Job
from eigenpath.analysis.published.regions import find_regions
from eigenpath.stats.arrays import Sets
from eigenpath.stats.loadings import Components

SHOWN_COMPONENTS = 10


def sample_tables(
    samples: pd.DataFrame, components: Components, at_least: int = 0
) -> dict[str, pd.DataFrame]:
    """A run's `scores` and `components`."""
    variances = components.variances
    names = pd.Index([f"PC{k + 1}" for k in range(len(variances))], name="component")
    shown = names[: max(SHOWN_COMPONENTS, at_least)]
    scores = pd.DataFrame(components.scores, samples.index, names)[shown]
    explained = {"variance": variances, "explained": variances / variances.sum()}
    return {"scores": samples.join(scores), "components": pd.DataFrame(explained, names)}


def with_regions(
    job: Job, features: pd.DataFrame, hits: pd.DataFrame, sets: pd.DataFrame, members: Sets
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The features and the sets, each with its `region`, and the regions."""
    leading = {name: members[name] for name in sets.index[sets["leading"]]}
    regions, of_hit, of_set = find_regions(hits, leading, job.pathways, job.titles)
    sets = sets.assign(region=of_set.reindex(sets.index, fill_value=""))
    sets.insert(0, "name", [job.titles.get(id, id) for id in sets.index])
    return features.assign(region=of_hit.reindex(features.index, fill_value="")), sets, regions


def gene_tables(job: Job, genes: pd.DataFrame, test: SetTest) -> dict[str, pd.DataFrame]:
    """A gene run's `genes`, `sets` and `regions`, each with the strongest first."""
    genes = genes.assign(
        driver_q=test.driver_q,
        driver=test.drivers,
        description=[job.catalogue.descriptions.get(id, "") for id in genes.index],
    )
    genes.insert(0, "name", genes.index.map(job.catalogue.name))
    weight = genes["t"].abs()
    genes = genes.iloc[np.lexsort((-weight, ~test.drivers))]
    sets = test.sets.sort_index()
    sets = sets.iloc[np.lexsort((-sets["score"].abs(), ~sets["leading"]))]
    drivers = genes[genes["driver"]]
    hits = drivers.assign(weight=drivers["t"].abs())
    genes, sets, regions = with_regions(job, genes, hits, sets, job.sets)
    return {"genes": genes, "sets": sets, "regions": regions}

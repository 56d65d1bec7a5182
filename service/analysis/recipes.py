"""Which recipe a job follows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from eigenpath.analysis.genes.default import analyse_gene_samples
from eigenpath.analysis.genes.ranked import analyse_gene_ranking
from eigenpath.analysis.job import Job
from eigenpath.analysis.metabolites.default import analyse_metabolite_samples
from eigenpath.analysis.metabolites.ranked import analyse_metabolite_ranking
from eigenpath.analysis.published.genes import published_gene_ranking, published_gene_samples
from eigenpath.analysis.published.metabolites import published_metabolites
from eigenpath.errors import InputError
from eigenpath.results.result import Result
from eigenpath.stats.blas import one_blas_thread

_RECIPES: dict[tuple[str, str, str], Callable[[Job], Result]] = {
    ("genes", "samples", "default"): analyse_gene_samples,
    ("genes", "ranking", "default"): analyse_gene_ranking,
    ("genes", "samples", "published"): published_gene_samples,
    ("genes", "ranking", "published"): published_gene_ranking,
    ("metabolites", "samples", "default"): analyse_metabolite_samples,
    ("metabolites", "ranking", "default"): analyse_metabolite_ranking,
    ("metabolites", "samples", "published"): published_metabolites,
}


@one_blas_thread
def analyse(job: Job) -> Result:
    data = "ranking" if job.options.ranked else "samples"
    method = "published" if job.options.published else "default"
    recipe = _RECIPES.get((job.request.kind, data, method))
    if recipe is None:
        raise InputError("--published does not apply to a results table of metabolites.")
    result = recipe(job)
    if result.record.fold_changes == "standard deviations":
        # Differences of z-scores served to rank the regions, but they are no fold changes.
        return replace(result, features=result.features.assign(log2_fold_change=np.nan))
    return result

"""Gene analysis: from an expression table to changed genes, leading sets and regions."""

from dataclasses import replace

import pandas as pd

from eigenpath.analysis.genes.calls import call_genes
from eigenpath.analysis.genes.drivers import gene_result
from eigenpath.analysis.genes.set_tests import tested_sets
from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.measurements import prepare
from eigenpath.analysis.tables import centred, component_tables, value_tables
from eigenpath.regions.response import Response
from eigenpath.regions.scores import sample_scores
from eigenpath.regions.significance import DRAWS
from eigenpath.results.result import Result
from eigenpath.stats.loadings import principal_components


def analyse_gene_samples(job: Job) -> Result:
    measured = prepare(job)
    design = measured.design
    calls = call_genes(job, measured)
    sets = tested_sets(job, calls)

    on_network = calls.in_sets
    if job.network:
        on_network = on_network | measured.features.index.isin(job.network.nodes["genes"])
    components = principal_components(centred(measured.values[on_network]))
    response = Response(
        "genes",
        calls.genes,
        calls.fit,
        groups=design.groups or ["", *design.effect_names],
        has_control=design.has_reference or not design.groups,
    )
    result = gene_result(
        job,
        response,
        sets,
        {**measured.findings, "resamples": DRAWS},
        mapping=measured.mapping,
        **component_tables(design.samples, components),
        **value_tables(measured, on_network),
    )
    values = pd.DataFrame(measured.values, measured.features.index, result.values.columns)
    return replace(result, sample_scores=sample_scores(values, result.features))

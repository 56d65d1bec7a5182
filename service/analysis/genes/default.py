"""Gene analysis: from an expression table to changed genes, leading sets and regions."""

import numpy as np

from eigenpath.analysis.genes.calls import call_genes
from eigenpath.analysis.genes.set_tests import tested_sets
from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.measurements import prepare
from eigenpath.analysis.published.answer import about_genes
from eigenpath.analysis.published.drivers import call_drivers
from eigenpath.analysis.published.regions import with_regions
from eigenpath.analysis.tables import centred, component_tables, gene_table, set_table, value_tables
from eigenpath.results.result import Result
from eigenpath.stats.loadings import principal_components


def analyse_gene_samples(job: Job) -> Result:
    measured = prepare(job)
    calls = call_genes(job, measured)
    resamples = job.options.resamples or 10_000
    sets = tested_sets(job, calls, resamples)

    members = calls.genes[calls.in_sets]
    t = members["t"].to_numpy()
    directions = [
        ((sets["leading"] & (sets["direction"] == direction)).to_numpy(), genes)
        for direction, genes in (("up", t > 0), ("down", t < 0), ("mixed", t != 0))
    ]
    driver_q, drivers = np.ones(len(calls.genes)), np.zeros(len(calls.genes), dtype=bool)
    driver_q[calls.in_sets], drivers[calls.in_sets], rule = call_drivers(
        calls.membership,
        directions,
        members["changed"].to_numpy(),
        job.cutoffs.driver_q,
        "has itself moved",
    )
    genes = gene_table(job, calls.genes.assign(driver_q=driver_q, driver=drivers))
    hits = genes[genes["driver"]]
    hits = hits.assign(weight=hits["t"].abs())

    on_network = calls.in_sets
    if job.network:
        on_network = on_network | measured.features.index.isin(job.network.nodes["genes"])
    components = principal_components(centred(measured.values[on_network]))
    result = Result(
        job.record(**measured.findings, resamples=resamples, rule=rule),
        job.network,
        mapping=measured.mapping,
        **with_regions(job, genes, hits, set_table(job, sets), job.sets),
        **component_tables(measured.design.samples, components),
        **value_tables(measured, on_network),
    )
    return result.with_answer(about_genes(result))

"""Gene analysis: from an expression table to leading sets, drivers and regions."""

from typing import Any

import numpy as np
import pandas as pd

from eigenpath.analysis.design.plan import plan_design
from eigenpath.analysis.genes.ranked import run_ranking
from eigenpath.analysis.genes.set_tests import (
    changed_p,
    default_test,
    needs_wider_pool,
    published_test,
)
from eigenpath.analysis.job import Job, SetSource
from eigenpath.analysis.preparation.expression import log_expression
from eigenpath.analysis.preparation.mapping import USED, mapping_table, rows_by_feature
from eigenpath.analysis.published.drivers import GENE_Q
from eigenpath.analysis.tables import gene_tables, sample_tables
from eigenpath.errors import DesignError
from eigenpath.loader.network import Network
from eigenpath.results.run import GeneRun
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Floats
from eigenpath.stats.blas import one_blas_thread
from eigenpath.stats.linear_model import Model, fit_linear_model, is_testable
from eigenpath.stats.loadings import principal_components
from eigenpath.stats.membership import Membership
from eigenpath.stats.network_calls import network_q
from eigenpath.stats.shared_noise import Pool

_PUBLISHED_WARNING = (
    "On small experiments the published recipe reports sets and drivers even when nothing "
    "changed. Use it to compare with the literature, and the default for conclusions."
)
_NUMERIC_WARNING = (
    "With a numeric phenotype, GSA 1.03.3 takes its residuals against the wrong samples' values. "
    "That slip is reproduced here, so the scores depend on the order of samples and sets."
)


def analyze_genes(
    table: Any,
    samples: Any,
    sets: SetSource,
    *,
    network: Network | None = None,
    id_map: Any = None,
    **options: Any,
) -> GeneRun:
    """Test `sets` against a table with genes in rows and samples in columns.

    `table`, `samples`, `sets` and `id_map` may each be a file. A `network` supplies gene symbols,
    region names and views. The other keywords are the command's options (docs/designs.md).
    """
    job = Job.of("genes", table, samples, id_map, network, options)
    return run_genes(job.with_given_sets(sets))


@one_blas_thread
def run_genes(job: Job) -> GeneRun:
    options = job.options
    options.refuse("component select no_phenotype", "to genes")
    if options.ranked:
        return run_ranking(job)
    if options.published:
        options.refuse("covariate", "with --published, as GSA has no covariates")
    experiment = job.read_experiment()
    design = plan_design(experiment.samples, options)
    matching = job.match(experiment.values.index, experiment.annotations)
    rows = rows_by_feature(matching.table["ids"].tolist(), job.members)
    table = experiment.values[design.samples.index].to_numpy()
    expression = log_expression(table, rows, design, options.scale)
    notes = [*experiment.notes, *design.notes, *matching.notes, *expression.notes]

    kept = expression.expressed & is_testable(expression.values, design.model)
    if not kept.any():
        raise DesignError(
            f"None of the {len(rows):,} genes in the sets can be tested: each is constant, too "
            f"low or missing. The values were taken as {expression.scale}; --scale overrides that."
        )
    reasons = np.where(expression.expressed, "constant, or too few values", "too low")
    outcomes = dict(zip(rows, np.where(kept, USED, reasons).tolist(), strict=True))
    ids = [id for id in rows if outcomes[id] == USED]
    values, membership = expression.values[kept], Membership.of(job.sets, ids)
    fit = fit_linear_model(values, design.model, trend=expression.trend)
    centred = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))

    q = benjamini_hochberg(fit.p)
    informed_q: Floats = np.full(len(ids), np.nan)
    resamples = options.resamples or (1_000 if options.published else 10_000)
    if options.published:
        test = published_test(centred, design, membership, resamples, options.seed)
        notes += [_PUBLISHED_WARNING, *[_NUMERIC_WARNING] * bool(options.phenotype)]
        if np.isnan(values).any():
            notes.append("For the published test, missing values became their gene's mean.")
    else:
        others = expression.background[: None if needs_wider_pool(membership) else 0]
        other_t = _moderated_t(others, design.model, expression.trend)
        pool = Pool.of(fit, expression.background)
        informed_q = network_q(pool, membership)
        set_p = changed_p(pool, membership, resamples, options.seed)
        test = default_test(fit, membership, set_p, other_t, np.minimum(q, informed_q) <= GENE_Q)

    genes = pd.DataFrame(
        {
            "direction": np.where(fit.effect < 0, "down", "up"),
            "log2_fold_change": fit.effect,
            "t": test.t,
            "p": fit.p,
            "q": q,
            "network_q": informed_q,
        },
        index=pd.Index(ids, name="id"),
    )
    if not fit.directed:
        genes["group"] = np.array(design.groups[1:])[fit.largest_effect]
    return GeneRun(
        record=job.record(
            comparison=design.comparison,
            scale=expression.scale,
            resamples=resamples,
            rule=test.driver_rule,
            s0=test.s0,
            notes=notes,
        ),
        network=job.network,
        mapping=mapping_table(matching, rows, outcomes, job.catalogue),
        **sample_tables(design.samples, principal_components(centred)),
        **gene_tables(job, genes, test),
    )


def _moderated_t(values: Floats, model: Model, trend: bool) -> Floats:
    testable = values[is_testable(values, model)]
    return fit_linear_model(testable, model, trend=trend).t if len(testable) else np.empty(0)

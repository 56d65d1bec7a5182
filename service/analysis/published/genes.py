"""The gene analysis of Jacobson and Emerton (2012): R's GSA, then Fisher's test for drivers."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from eigenpath.analysis.genes.ranked import rank_sets
from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.effects import prepare_effects
from eigenpath.analysis.preparation.measurements import prepare
from eigenpath.analysis.published.answer import about_genes
from eigenpath.analysis.published.drivers import call_drivers
from eigenpath.analysis.published.regions import with_regions
from eigenpath.analysis.tables import centred, component_tables, gene_table, set_table, value_tables
from eigenpath.results.result import Result
from eigenpath.stats.adjust import benjamini_hochberg, simes
from eigenpath.stats.linear_model import fit_linear_model
from eigenpath.stats.loadings import principal_components
from eigenpath.stats.maxmean import maxmean_test
from eigenpath.stats.membership import Membership

_FALSE_ALARMS = (
    "On small experiments the published recipe reports sets and drivers even when nothing "
    "changed. Use it to compare with the literature, and the default for conclusions."
)
_GSA_SLIP = (
    "With a numeric phenotype, GSA 1.03.3 takes its residuals against the wrong samples' values. "
    "That slip is reproduced here, so the scores depend on the order of samples and sets."
)
_NO_SAMPLES = (
    "A results table has no samples, so this test cannot control for correlation between genes, "
    "and its q-values are too small for co-regulated sets. Give the matrix if you have it."
)


def published_gene_samples(job: Job) -> Result:
    measured = prepare(job)
    in_sets = measured.features.index.isin(job.members)
    measured = replace(
        measured, features=measured.features[in_sets], values=measured.values[in_sets]
    )
    design, values = measured.design, centred(measured.values)
    membership = Membership.of(job.sets, measured.features.index.tolist())
    permutations = job.options.resamples or 1_000
    numeric = "phenotype" in design.samples
    test = maxmean_test(
        values,
        design.model,
        membership,
        permutations,
        job.options.seed,
        pairs=design.pairs(),
        numeric=numeric,
    )
    leading = (test.q <= job.cutoffs.set_q) & (test.scores != 0)
    rising = "up" if len(design.groups) < 3 else "mixed"
    sets = _sets(membership).assign(
        score=test.scores,
        p=test.p,
        q=test.q,
        leading=leading,
        direction=np.where(test.scores < 0, "down", rising),
    )
    every_gene = np.ones(len(values), dtype=bool)
    driver_q, drivers, rule = call_drivers(
        membership, [(leading, every_gene)], every_gene, job.cutoffs.driver_q
    )

    fit = fit_linear_model(measured.values, design.model, trend=measured.trend)
    genes = measured.features.assign(
        direction=np.where(fit.effect < 0, "down", "up"),
        log2_fold_change=fit.effect,
        t=test.gene_scores,
        p=fit.p,
        q=benjamini_hochberg(fit.p),
        driver_q=driver_q,
        driver=drivers,
    )
    if not fit.directed:
        genes["group"] = np.array(design.effect_names)[fit.largest_effect]

    record = job.record(**measured.findings, resamples=permutations, rule=rule, s0=test.s0)
    record.notes.append(_FALSE_ALARMS)
    if numeric:
        record.notes.append(_GSA_SLIP)
    if np.isnan(measured.values).any():
        record.notes.append("For the published test, missing values became their gene's mean.")
    result = Result(
        record,
        job.network,
        **_tables(job, genes, sets, measured.mapping),
        **component_tables(design.samples, principal_components(values)),
        **value_tables(measured),
    )
    return result.with_answer(about_genes(result))


def published_gene_ranking(job: Job) -> Result:
    """With no samples, Subramanian's test, with its pooled q, stands in for GSA."""
    effects, cutoffs = prepare_effects(job), job.cutoffs
    draws = job.options.resamples or 10_000
    genes, membership, test = rank_sets(job, effects, draws, published=True)
    scores = genes["t"].to_numpy()

    leading, rising, rose = test.q <= cutoffs.set_q, test.es > 0, scores > 0
    if genes["q"].notna().any():
        moved = genes["q"].to_numpy() <= cutoffs.fdr
        evidence = f"has itself moved (q ≤ {cutoffs.fdr})"
    else:
        moved, evidence = np.zeros(len(genes), dtype=bool), "is in the leading edge of one"
        for edge in compress(test.leading_edges, leading):
            moved[edge] = scores[edge] != 0
    directions = [(leading & rising, rose), (leading & ~rising, ~rose)]
    driver_q, drivers, rule = call_drivers(
        membership, directions, moved, cutoffs.driver_q, evidence
    )

    names = genes["name"].to_numpy()
    changed_q = benjamini_hochberg(simes(genes["p"].fillna(1).to_numpy(), membership))
    sets = _sets(membership).assign(
        score=test.nes,
        p=test.p,
        q=test.q,
        leading=leading,
        direction=np.where(rising, "up", "down"),
        changed_q=changed_q if genes["p"].notna().any() else np.nan,
        es=test.es,
        leading_edge=pd.Series([names[edge].tolist() for edge in test.leading_edges]).to_numpy(),
    )
    genes = genes.assign(direction=np.where(rose, "up", "down"), driver_q=driver_q, driver=drivers)
    record = job.record(**effects.findings, resamples=draws, rule=rule)
    record.notes.append(_NO_SAMPLES)
    result = Result(record, job.network, **_tables(job, genes, sets, effects.mapping))
    return result.with_answer(about_genes(result))


def _sets(membership: Membership) -> pd.DataFrame:
    index = pd.Index(membership.names, name="id")
    return pd.DataFrame({"size": membership.sizes.astype(int)}, index=index)


def _tables(
    job: Job, genes: pd.DataFrame, sets: pd.DataFrame, mapping: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    genes = gene_table(job, genes.assign(network_q=np.nan, changed=genes["q"] <= job.cutoffs.fdr))
    drivers = genes[genes["driver"]]
    hits = drivers.assign(weight=drivers["t"].abs())
    tables = with_regions(job, genes, hits, set_table(job, sets, genes.index), job.sets)

    # The paper tests only the genes in the sets.
    untested = (mapping["feature"] != "") & ~mapping["feature"].isin(genes.index)
    reasons = np.where(mapping["match"] == "matched", "in no set", "not used")
    mapping = mapping.assign(
        status=mapping["status"].mask(untested, reasons),
        feature=mapping["feature"].mask(untested, ""),
    )
    return tables | {"mapping": mapping}

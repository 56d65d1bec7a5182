"""Metabolite analysis: from a table of intensities to changed metabolites, sets and regions."""

import numpy as np

from eigenpath.analysis.job import Job
from eigenpath.analysis.metabolites.component import choose_component
from eigenpath.analysis.metabolites.own_tests import case_and_control
from eigenpath.analysis.metabolites.sets import enrichment_columns, metabolite_sets
from eigenpath.analysis.preparation.measurements import prepare
from eigenpath.analysis.published.answer import about_metabolites
from eigenpath.analysis.published.regions import with_regions
from eigenpath.analysis.tables import component_tables, value_tables, with_set_names
from eigenpath.results.columns import METABOLITES, in_declared_order
from eigenpath.results.result import Result
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.linear_model import fit_linear_model
from eigenpath.stats.loadings import correlation_p, held_out_loadings, welch_test
from eigenpath.stats.membership import Membership
from eigenpath.stats.ranked import ranked_test


def analyse_metabolite_samples(job: Job) -> Result:
    options, cutoffs = job.options, job.cutoffs
    measured = prepare(job)
    design = measured.design
    half_minimum = np.nanmin(measured.values, axis=1, keepdims=True) - 1
    values = np.where(np.isnan(measured.values), half_minimum, measured.values)
    choice = choose_component(values, design, options.component)
    held_out = held_out_loadings(choice.components, choice.index)
    p = correlation_p(held_out, len(design.samples) - design.model.nuisance_basis.shape[1] - 1)
    change, t, own_p = np.full((3, len(values)), np.nan)
    if design.has_phenotype:
        fit = fit_linear_model(values, design.model)
        change, t, own_p = fit.effect, fit.t, fit.p
    if options.select == "welch":
        t, own_p = welch_test(*case_and_control(measured))
    own_q = benjamini_hochberg(own_p)
    hit = own_q <= cutoffs.fdr if design.has_phenotype else p < cutoffs.loading_p
    loadings = measured.features.assign(
        r=choice.loadings,
        held_out_r=held_out,
        p=p,
        q=benjamini_hochberg(p),
        log2_fold_change=change,
        t=t,
        phenotype_p=own_p,
        phenotype_q=own_q,
        hit=hit,
        changed=hit & design.has_phenotype,
        direction=np.where((t if design.has_phenotype else choice.loadings) < 0, "down", "up"),
    )
    members = metabolite_sets(job, loadings, measured.annotations, measured.mapping)
    membership = Membership.of(members, loadings.index.tolist())
    draws = options.resamples or 10_000
    test = ranked_test(choice.loadings, membership, draws, options.seed, published=False)
    sets = enrichment_columns(membership, loadings, test)
    sets = sets.assign(
        leading=test.q <= cutoffs.set_q, direction=np.where(test.es > 0, "up", "down")
    )
    sets = with_set_names(job, sets.sort_values("gsea_p"))
    loadings = loadings.iloc[np.lexsort((-loadings["r"].abs(), ~loadings["hit"]))]
    loadings = in_declared_order(loadings.drop(columns="row"), METABOLITES)
    hits = loadings[loadings["hit"]]
    tables = component_tables(design.samples, choice.components, choice.index + 1)
    tables["components"]["p"] = choice.p
    record = job.record(
        **measured.findings,
        resamples=draws,
        rule=f"has q ≤ {cutoffs.fdr} in its own test",
        component=choice.index + 1,
        component_p=choice.corrected_p,
    )
    result = Result(
        record,
        job.network,
        mapping=measured.mapping,
        **with_regions(job, loadings, hits.assign(weight=hits["r"].abs()), sets, members),
        **tables,
        **value_tables(measured),
    )
    return result.with_answer(about_metabolites(result))

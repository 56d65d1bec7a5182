"""Metabolite analysis: tested loadings and enriched sets (Yamamoto et al. 2014)."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from eigenpath.analysis.design.plan import Design, plan_design
from eigenpath.analysis.enrichment import hit_table, measured_sets, sets_of_features
from eigenpath.analysis.job import Job, SetSource
from eigenpath.analysis.metabolites.component import Choice, choose_component
from eigenpath.analysis.preparation.intensities import as_published, prepare
from eigenpath.analysis.preparation.mapping import USED, mapping_table, rows_by_feature
from eigenpath.analysis.published.drivers import GENE_Q, SET_Q
from eigenpath.analysis.tables import sample_tables, with_regions
from eigenpath.errors import DesignError
from eigenpath.loader.network import Network
from eigenpath.matching import Matching
from eigenpath.request.options import Options
from eigenpath.results.run import MetaboliteRun
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Floats
from eigenpath.stats.blas import one_blas_thread
from eigenpath.stats.linear_model import fit_linear_model
from eigenpath.stats.loadings import (
    autoscale,
    correlation_p,
    held_out_loadings,
    principal_components,
    welch_test,
)
from eigenpath.stats.membership import Membership
from eigenpath.stats.ranked import ranked_test

ALPHA = 0.05


def analyze_metabolites(
    table: Any,
    samples: Any,
    sets: SetSource,
    *,
    network: Network | None = None,
    id_map: Any = None,
    **options: Any,
) -> MetaboliteRun:
    """Test the loadings of one principal component, and `sets` for enrichment in them.

    The arguments are as for `analyze_genes`. With `samples=None` there need be no phenotype.
    """
    job = Job.of("metabolites", table, samples, id_map, network, options)
    return run_metabolites(job.with_given_sets(sets))


@one_blas_thread
def run_metabolites(job: Job) -> MetaboliteRun:
    options = job.options
    options.refuse("ranked", "to metabolites; `eigenpath enrich` tests a list")
    if options.published:
        options.refuse("block covariate", "to metabolites with --published")
    experiment = job.read_experiment()
    design = plan_design(experiment.samples, options, optional=True)
    matching = job.match(experiment.values.index, experiment.annotations)
    rows = rows_by_feature([[feature] for feature in _feature_ids(job, matching)])
    table = experiment.values[design.samples.index].to_numpy()
    if options.published:
        prepared = as_published(table, rows, options.scale)
    else:
        prepared = prepare(table, rows, design, options.scale)

    adjusted = design.model.adjust(prepared.values)
    kept = np.abs(adjusted).max(axis=1) > 1e-12 * np.abs(prepared.values).max(axis=1)
    if kept.sum() < 2:
        raise DesignError("Fewer than two metabolites are detected and vary, so there is no PCA.")
    reasons = np.where(prepared.detected, "constant", "mostly missing")
    outcomes = dict(zip(rows, np.where(kept, USED, reasons).tolist(), strict=True))
    first_rows = {id: group[0] for id, group in rows.items() if outcomes[id] == USED}
    matched = matching.table.iloc[list(first_rows.values())]
    loadings = pd.DataFrame(
        {"name": [label or id for id, label in zip(first_rows, matched["input"], strict=True)]},
        index=pd.Index(list(first_rows), name="id"),
    )

    components = principal_components(autoscale(adjusted[kept]))
    choice = choose_component(components, design, options.component or int(options.published))
    loadings = loadings.assign(
        **_loading_columns(choice, design, options),
        **_phenotype_columns(prepared.values[kept], prepared.logged, design, options),
    )
    agrees = adjusted[kept] @ choice.trend * loadings["r"] > 0
    loadings, rule = _select(loadings, agrees, choice, options)
    loadings["ids"] = [list(ids) for ids in matched["ids"]]

    members = sets_of_features(job.sets, job.spelled, matched.set_axis(loadings.index))
    resamples = options.resamples or 10_000
    sets = _set_table(
        measured_sets(members, list(first_rows)), loadings, choice, options, resamples
    )
    loadings = loadings.iloc[np.lexsort((-loadings["r"].abs(), ~loadings["hit"]))]
    hits = loadings[loadings["hit"]]
    loadings, sets, regions = with_regions(
        job, loadings, hits.assign(weight=hits["r"].abs()), sets, members
    )
    tables = sample_tables(design.samples, choice.components, choice.index + 1)
    tables["components"]["p"] = choice.p
    return MetaboliteRun(
        record=job.record(
            comparison=design.comparison,
            scale=prepared.scale,
            resamples=resamples,
            rule=rule,
            component=choice.index + 1,
            component_p=choice.corrected_p,
            notes=[*experiment.notes, *design.notes, *matching.notes, *prepared.notes],
        ),
        network=job.network,
        loadings=loadings,
        sets=sets,
        regions=regions,
        mapping=mapping_table(matching, rows, outcomes, job.catalogue),
        **tables,
    )


def _feature_ids(job: Job, matching: Matching) -> list[str]:
    """A row's KEGG ids, or else its label. By default, rows of one compound share an id."""
    seen: Counter[str] = Counter()
    translated = job.network is not None or job.id_map is not None
    features: list[str] = []
    for label, ids in matching.table[["input", "ids"]].itertuples(index=False):
        feature = " ; ".join(ids) if ids and translated else label or "unnamed"
        seen[feature] += 1
        apart = seen[feature] > 1 and (job.options.published or not ids)
        features.append(f"{feature} (row {len(features) + 1})" if apart else feature)
    return features


def _loading_columns(choice: Choice, design: Design, options: Options) -> dict[str, Floats]:
    columns = {"r": choice.components.loadings[:, choice.index].clip(-1, 1)}
    if not options.published:
        columns["held_out_r"] = held_out_loadings(choice.components, choice.index)
    df = len(design.samples) - design.model.nuisance_basis.shape[1] - 1
    p = correlation_p(columns.get("held_out_r", columns["r"]), df)
    return columns | {"p": p, "q": benjamini_hochberg(p)}


def _phenotype_columns(
    values: Floats, logged: bool, design: Design, options: Options
) -> dict[str, Floats]:
    """Each metabolite's own test: the moderated t, or Welch's if it selects or is unlogged."""
    change, t, p = np.full((3, len(values)), np.nan)
    if options.select == "welch":
        options.refuse("block covariate", "with --select welch")
        if len(design.groups) != 2:
            raise DesignError("--select welch compares two groups. Give --case and --control.")
    if design.has_phenotype:
        fit = fit_linear_model(values, design.model)
        fit = fit if logged else fit.unmoderated()
        t, p = fit.t, fit.p
        change = fit.effect if logged else change
    if len(design.groups) == 2:
        control, case = (values[:, mask] for mask in design.group_masks)
        if options.select == "welch" or options.published:
            t, p = welch_test(case, control)
        if not logged:
            means = np.array([case.mean(axis=1), control.mean(axis=1)])
            change = np.subtract(*np.log2(np.where(means > 0, means, np.nan)))
    q = benjamini_hochberg(p)
    return {"log2_fold_change": change, "t": t, "phenotype_p": p, "phenotype_q": q}


def _select(
    loadings: pd.DataFrame, agrees: "pd.Series[bool]", choice: Choice, options: Options
) -> tuple[pd.DataFrame, str]:
    """Mark the hits. A loading is about a component, so by default it alone changes nothing."""
    hit, rule = loadings["p"] < ALPHA, f"has a loading with p < {ALPHA}"
    moved = loadings["phenotype_q"] <= GENE_Q
    if options.select == "welch" and options.published:
        hit, rule = loadings["phenotype_p"] < ALPHA, f"has p < {ALPHA} in Welch's t-test"
    elif options.select == "welch":
        hit, rule = moved, f"has q ≤ {GENE_Q} in Welch's t-test"
    elif choice.corrected_p is not None and not options.published:
        hit &= moved & agrees & (choice.corrected_p <= ALPHA)
        rule += (
            f" on a component associated with the phenotype (p ≤ {ALPHA}), and its own test "
            f"against the phenotype agrees in sign at q ≤ {GENE_Q}"
        )
    signs = loadings["t" if options.select == "welch" else "r"]
    changed = hit & (options.published or choice.corrected_p is not None)
    return loadings.assign(
        hit=hit, changed=changed, direction=np.where(signs < 0, "down", "up")
    ), rule


def _set_table(
    membership: Membership, loadings: pd.DataFrame, choice: Choice, options: Options, draws: int
) -> pd.DataFrame:
    names = loadings["name"].tolist()
    up, down = (
        hit_table(membership, (loadings["hit"] & (loadings["direction"] == way)).to_numpy(), names)
        for way in ("up", "down")
    )
    shared = ["detected", "background"]
    sides = up.drop(columns=shared).add_prefix("up_"), down.drop(columns=shared).add_prefix("down_")
    r = loadings["r"].to_numpy()
    test = ranked_test(r, membership, draws, options.seed, published=options.published)
    # A ranking by a component that ignores the phenotype says nothing about the phenotype.
    unrelated = not options.published and (choice.corrected_p or 0) > ALPHA
    sets = pd.concat([up[shared], *sides], axis=1).assign(
        es=test.es,
        nes=test.nes,
        gsea_p=1.0 if unrelated else test.p,
        gsea_q=1.0 if unrelated else test.q,
    )
    sets["leading_edge"] = [[names[each] for each in edge] for edge in test.leading_edges]
    sets["members"] = [loadings.index[membership.members(k)].tolist() for k in range(len(up))]
    rises = (sets["up_q"] <= SET_Q) | (sets["gsea_q"] <= SET_Q) & (test.es > 0)
    falls = (sets["down_q"] <= SET_Q) | (sets["gsea_q"] <= SET_Q) & (test.es < 0)
    way = np.select(
        [rises & falls, rises, falls, test.es > 0], ["mixed", "up", "down", "up"], "down"
    )
    sets = sets.assign(leading=rises | falls, direction=way).sort_index()
    best = sets[["up_p", "down_p", "gsea_p"]].min(axis=1)
    return sets.iloc[np.lexsort((-sets["nes"].abs(), best, ~sets["leading"]))]

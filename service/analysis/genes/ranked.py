"""Gene analysis of a results table, which has a score for each gene and no samples."""

from itertools import compress

import numpy as np
import pandas as pd

from eigenpath.analysis.genes.set_tests import SetTest, needs_wider_pool, set_table
from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.mapping import (
    USED,
    mapping_table,
    merge_note,
    merge_rows,
    other_rows,
    rows_by_feature,
)
from eigenpath.analysis.published.drivers import GENE_Q, SET_Q, STANDS_OUT_P, call_drivers
from eigenpath.analysis.tables import gene_tables
from eigenpath.errors import InputError
from eigenpath.readers import read_ranking
from eigenpath.results.run import GeneRun
from eigenpath.stats.adjust import benjamini_hochberg, simes
from eigenpath.stats.membership import Membership
from eigenpath.stats.ranked import ranked_test

_LIMIT = (
    "A results table has no samples, so this test cannot control for correlation between genes, "
    "and its q-values are too small for co-regulated sets. Give the matrix if you have it."
)


def run_ranking(job: Job) -> GeneRun:
    options = job.options
    options.refuse("group case control phenotype block covariate where scale", "with --ranked")
    if job.samples is not None:
        raise InputError("--samples does not apply with --ranked.")
    ranking = read_ranking(job.table, worksheet=options.worksheet)
    matching = job.match(ranking.values.index, ranking.annotations)
    rows = rows_by_feature(matching.table["ids"].tolist(), job.members)
    table = ranking.values[["log2_fold_change", "score", "p", "q"]].to_numpy()
    columns = ["log2_fold_change", "t", "p", "q"]
    genes = pd.DataFrame(merge_rows(table, rows), pd.Index(list(rows), name="id"), columns)
    genes = genes.dropna(subset="t").assign(network_q=np.nan)
    ids, scores = genes.index.tolist(), genes["t"].to_numpy()
    membership = Membership.of(job.sets, ids)
    others = table[other_rows(len(table), rows) & needs_wider_pool(membership), 1]
    pool = np.append(scores, np.sort(others[~np.isnan(others)]))
    if not ids or np.ptp(pool) == 0:
        raise InputError("The genes in the sets have no scores, or all the same one.")
    resamples = options.resamples or 10_000
    pooled = Membership.of(job.sets, ids + [""] * (len(pool) - len(ids)))
    test = ranked_test(pool, pooled, resamples, options.seed, published=options.published)

    rising, rose = test.es > 0, scores > 0
    # When much has changed, no set beats the rest after correction. As with a matrix, it is then
    # enough that a set has changed and stands out.
    changed_q = benjamini_hochberg(simes(genes["p"].fillna(1).to_numpy(), membership))
    leading = test.q <= SET_Q
    if not options.published:
        leading |= (changed_q <= SET_Q) & (test.p <= STANDS_OUT_P)
    if genes["q"].notna().any():
        moved, evidence = genes["q"].to_numpy() <= GENE_Q, f"has itself moved (q ≤ {GENE_Q})"
    else:
        moved, evidence = np.zeros(len(ids), dtype=bool), "is in the leading edge of one"
        for edge in compress(test.leading_edges, leading):
            moved[edge] = scores[edge] != 0
    driver_q, drivers, rule = call_drivers(
        membership, [(leading & rising, rose), (leading & ~rising, ~rose)], moved, evidence
    )
    names = genes.index.map(job.catalogue.name).to_numpy()
    sets = set_table(membership, test.nes, test.p, test.q, leading, np.where(rising, "up", "down"))
    sets = sets.assign(
        changed_q=changed_q if genes["p"].notna().any() else np.nan,
        es=test.es,
        leading_edge=[names[each].tolist() for each in test.leading_edges],
    )
    genes.insert(0, "direction", np.where(rose, "up", "down"))
    outcomes = dict.fromkeys(rows, "no score") | dict.fromkeys(ids, USED)
    return GeneRun(
        record=job.record(
            comparison=f"Genes are ranked by {ranking.statistic}. Up means positive in the table.",
            resamples=resamples,
            rule=rule,
            notes=[*ranking.notes, *matching.notes, *merge_note(rows, "gene", "the mean"), _LIMIT],
        ),
        network=job.network,
        mapping=mapping_table(matching, rows, outcomes, job.catalogue),
        scores=pd.DataFrame(),
        components=pd.DataFrame(),
        **gene_tables(job, genes, SetTest(sets, scores, driver_q, drivers, rule)),
    )

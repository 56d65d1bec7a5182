"""Regions found from a gene run and a metabolite run together."""

import hashlib

import numpy as np
import pandas as pd

from eigenpath.analysis.metabolites.findings import response_table
from eigenpath.analysis.wording import counted
from eigenpath.errors import InputError
from eigenpath.regions.find import find_regions
from eigenpath.regions.response import Response
from eigenpath.regions.steps import steps_of
from eigenpath.regions.wording import list_regions
from eigenpath.request.cutoffs import Cutoffs
from eigenpath.request.inputs import Input
from eigenpath.results.columns import JOINT_FEATURES, in_declared_order
from eigenpath.results.record import Record, RecordedOptions
from eigenpath.results.result import Result
from eigenpath.stats.blas import one_blas_thread

_NO_SAMPLES = (
    "The two runs' effects are joined, and not their samples, so q does not allow for correlation "
    "among genes or metabolites. Only those that their own run calls changed can be in a region."
)


@one_blas_thread
def analyse_jointly(genes: Result, metabolites: Result, seed: int) -> Result:
    """All measured genes and metabolites count, not only those in a region of their own."""
    _check(genes, metabolites)
    assert genes.network
    cutoffs = Cutoffs(fdr=max(genes.record.cutoffs.fdr, metabolites.record.cutoffs.fdr))
    on_network = genes.features.index.isin(steps_of(genes.network).network.nodes["genes"])
    gene_table = genes.features[on_network]
    if "changed" not in gene_table:
        raise InputError(
            f"{genes.name} was made by eigenpath {genes.record.version}, which did not store its "
            "calls. Run it again with --replace."
        )
    metabolite_table = metabolites.features.assign(
        p=metabolites.features["phenotype_p"], q=metabolites.features["phenotype_q"]
    )
    responses = [
        Response("genes", gene_table),
        Response("compounds", response_table(metabolites.features)),
    ]
    found = find_regions(responses, genes.network, level=cutoffs.region_q, seed=seed)

    features = pd.concat(
        [
            gene_table.assign(kind="gene", region=found.of_features[0]),
            metabolite_table.assign(kind="metabolite", region=found.of_features[1]),
        ]
    )
    features = features[~features.index.duplicated()]
    features = features.assign(hit=features["region"] != "")
    features = features.iloc[np.lexsort((-features["t"].abs().fillna(0), ~features["hit"]))]
    features = in_declared_order(features, JOINT_FEATURES).filter(list(JOINT_FEATURES))
    sources = genes.record, metabolites.record
    record = Record(
        kind="joint",
        parameters=RecordedOptions(seed=seed),
        given=["seed"],
        inputs={each.kind: _as_input(each) for each in sources},
        sets="no sets",
        network=genes.record.network,
        fingerprint=genes.record.fingerprint,
        comparison=" ".join(
            f"{each.kind.capitalize()} ({each.name}): {each.comparison}" for each in sources
        ),
        cutoffs=cutoffs,
        fold_changes=next(
            (each.fold_changes for each in sources if each.fold_changes != "log2"), "log2"
        ),
        resamples=0,
        rule="is in a joint region",
        notes=[_NO_SAMPLES],
        warnings=[warning for each in sources for warning in each.warnings],
    )
    result = Result(
        record, genes.network, features.drop(columns="group", errors="ignore"), found.table
    )
    return result.with_answer(_answer(result))


def _check(genes: Result, metabolites: Result) -> None:
    if (genes.record.kind, metabolites.record.kind) != ("genes", "metabolites"):
        raise InputError("A joint run takes a gene run, and then a metabolite run.")
    if genes.network is None or genes.record.fingerprint != metabolites.record.fingerprint:
        raise InputError(
            f"{genes.name} and {metabolites.name} must be on one network. Run both with the same "
            "--network."
        )
    if metabolites.features["t"].isna().all():
        raise InputError(
            f"{metabolites.name} has no phenotype, so it has no changes to join to the genes'. "
            "Run it with --case or --phenotype."
        )


def _as_input(record: Record) -> Input:
    content = record.model_dump_json(exclude={"created", "name", "network"}).encode()
    return Input(file=record.name, sha256=hashlib.sha256(content).hexdigest())


def _answer(result: Result) -> str:
    regions, kinds = result.regions, result.features["kind"]
    measured = (
        f"{counted((kinds == 'gene').sum(), 'gene')} and "
        f"{counted((kinds == 'metabolite').sum(), 'metabolite')}"
    )
    if regions.empty:
        finding = f"No region stands out among {measured}."
    else:
        lead = "responded, led by" if len(regions) > 1 else "responded:"
        finding = (
            f"Among {measured}, {counted(len(regions), 'region')} {lead} {list_regions(regions)}."
        )
    return " ".join([*result.record.warnings, finding])

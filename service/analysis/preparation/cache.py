"""A table that many contrasts share is read and matched once, and known again by its content."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.features import Features
from eigenpath.readers import Experiment, read_experiment, set_aside, table_files

_TABLES_KEPT = 2


@dataclass(frozen=True)
class _Keyed:
    """A job that compares by `key`: all of it that the cached step depends on."""

    key: tuple[Any, ...]
    job: Job = field(compare=False)
    experiment: Experiment | None = field(default=None, compare=False)


def read_and_match(job: Job) -> tuple[Experiment, Features]:
    """The job's table and its features. Callers share these, and must not change them."""
    options, inputs = job.options, job.request.inputs
    named = {role: (each.file, each.sha256) for role, each in inputs.items()}
    columns = tuple(options.sample_columns)
    table = (named["table"], named.get("samples"), columns, options.worksheet, options.replicate)
    experiment = _read(_Keyed(table, job))
    if not options.published and _has_extras(_Keyed(table, job)):
        kept = [options.case, options.control, *(value for _, value in options.conditions)]
        experiment = set_aside(experiment, kept)
    # The cache holds the job, and so its network, whose id can then be no other object's.
    ids = (id(job.network), job.members, bool(job.sets_as_given), named.get("id_map"))
    key = (table, experiment.values.shape, job.request.kind, options.published, ids)
    return experiment, _match(_Keyed(key, job, experiment))


@lru_cache(_TABLES_KEPT)
def _read(keyed: _Keyed) -> Experiment:
    job, options = keyed.job, keyed.job.options
    experiment = read_experiment(
        job.table,
        job.samples,
        sample_columns=options.sample_columns,
        worksheet=options.worksheet,
        replicate=options.replicate,
    )
    if table_files(job.table):
        return experiment
    return replace(experiment, values=experiment.values.copy())  # the user may change theirs


@lru_cache(_TABLES_KEPT)
def _has_extras(keyed: _Keyed) -> bool:
    return set_aside(_read(keyed)) is not _read(keyed)


@lru_cache(_TABLES_KEPT)
def _match(keyed: _Keyed) -> Features:
    assert keyed.experiment is not None
    values = keyed.experiment.values
    return Features.of(keyed.job, values.index, keyed.experiment.annotations, values.to_numpy())

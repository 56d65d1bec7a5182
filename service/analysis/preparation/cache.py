"""A table that many contrasts share is read and matched once, and known again by its content."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache

import pandas as pd

from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.features import Features
from eigenpath.readers import Experiment, read_experiment, set_aside

_TABLES_KEPT = 2


@dataclass(frozen=True)
class _Keyed:
    """A job that compares by `key`: all of it that a cached step depends on."""

    key: Hashable
    job: Job = field(compare=False)
    experiment: Experiment | None = field(default=None, compare=False)


def read_and_match(job: Job) -> tuple[Experiment, Features]:
    """The job's table and its features. Callers share these, and must not change them."""
    if hasattr(job.table, "obs"):  # an AnnData is too large to hold on to
        experiment = _without_extras(_read(job), job)
        return experiment, _match(experiment, job)
    options = job.options
    inputs = {role: (each.file, each.sha256) for role, each in job.request.inputs.items()}
    heading = job.table.index.name if isinstance(job.table, pd.DataFrame) else None
    layout = (heading, tuple(options.sample_columns), options.worksheet, options.replicate)
    table = (inputs["table"], inputs.get("samples"), layout)
    experiment, has_extras = _read_once(_Keyed(table, job))
    if has_extras:
        experiment = _without_extras(experiment, job)
    # The cache holds the job, and so its network, whose id can then be no other object's.
    ids = (id(job.network), job.members, bool(job.sets_as_given), inputs.get("id_map"))
    rules = (job.request.kind, options.published, options.sets_column)
    key = (table, tuple(experiment.samples.index), rules, ids)
    return experiment, _match_once(_Keyed(key, job, experiment))


def _read(job: Job) -> Experiment:
    return read_experiment(
        job.table,
        job.samples,
        sample_columns=job.options.sample_columns,
        worksheet=job.options.worksheet,
        replicate=job.options.replicate,
    )


def _without_extras(experiment: Experiment, job: Job) -> Experiment:
    """Without QC samples, blanks and tallies of reads, unless the options name them."""
    options = job.options
    named = [options.case, options.control, *(value for _, value in options.conditions)]
    return experiment if options.published else set_aside(experiment, named)


def _match(experiment: Experiment, job: Job) -> Features:
    values = experiment.values
    return Features.of(job, values.index, experiment.annotations, values.to_numpy())


@lru_cache(_TABLES_KEPT)
def _read_once(keyed: _Keyed) -> tuple[Experiment, bool]:
    """The table, and whether it has anything to set aside."""
    experiment = _read(keyed.job)
    if isinstance(keyed.job.table, pd.DataFrame):  # the user may go on to change theirs
        experiment = replace(experiment, values=experiment.values.copy())
    return experiment, set_aside(experiment) is not experiment


@lru_cache(_TABLES_KEPT)
def _match_once(keyed: _Keyed) -> Features:
    assert keyed.experiment is not None
    return _match(keyed.experiment, keyed.job)

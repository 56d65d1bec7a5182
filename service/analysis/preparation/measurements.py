"""The one step from a table of samples to measurements that a model can be fitted to."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from eigenpath.analysis.design.plan import Design, plan_design
from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.expression import log_expression
from eigenpath.analysis.preparation.features import Features
from eigenpath.analysis.preparation.intensities import log_intensities
from eigenpath.analysis.preparation.mapping import USED
from eigenpath.analysis.preparation.normalised import Normaliser
from eigenpath.errors import DesignError
from eigenpath.readers import read_experiment
from eigenpath.request.options import Scale
from eigenpath.stats.arrays import Floats


@dataclass(frozen=True)
class Measurements:
    design: Design
    features: pd.DataFrame
    """Every testable feature, sorted by id: its `name`, its `ids`, and its first input `row`."""
    values: Floats
    """Those features by the design's samples, in log2, and NaN where missing."""
    annotations: pd.DataFrame
    """The text columns of the input table, for each of its rows."""
    mapping: pd.DataFrame
    scale: Scale
    trend: bool
    """Whether the variance depends on the mean."""
    notes: list[str]
    warnings: list[str]
    """What is wrong with the samples, in sentences for the answer."""

    @property
    def findings(self) -> dict[str, Any]:
        """What the run's record keeps of the preparation."""
        return {
            "comparison": self.design.comparison,
            "scale": self.scale,
            "notes": self.notes,
            "warnings": self.warnings,
        }


def prepare(job: Job, normalise: Normaliser | None = None) -> Measurements:
    """Read the job's table, plan its design, match its rows, and normalise it."""
    options, of_genes = job.options, job.request.kind == "genes"
    experiment = read_experiment(
        job.table, job.samples, sample_columns=options.sample_columns, worksheet=options.worksheet
    )
    design = plan_design(experiment.samples, options, optional=not of_genes)
    features = Features.of(job, experiment.values.index, experiment.annotations)
    table = experiment.values[design.samples.index].to_numpy()
    normalise = normalise or (log_expression if of_genes else log_intensities)
    normalised = normalise(table, features.rows, design, options.scale)

    outcomes = dict(zip(features.rows, normalised.outcomes.tolist(), strict=True))
    if of_genes and not any(outcomes.get(gene) == USED for gene in job.members):
        raise DesignError(
            "None of the genes in the sets can be tested: each is constant, too low or missing. "
            f"The values were taken as {normalised.scale}; --scale overrides that."
        )
    return Measurements(
        design=design,
        features=features.table(outcomes),
        values=normalised.values[normalised.outcomes == USED],
        annotations=experiment.annotations,
        mapping=features.mapping(outcomes),
        scale=normalised.scale,
        trend=normalised.trend,
        notes=[*experiment.notes, *design.notes, *features.matching.notes, *normalised.notes],
        warnings=[],
    )

"""Each metabolite's own test against the phenotype, on the values that were observed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.measurements import Measurements
from eigenpath.errors import DesignError
from eigenpath.stats.absence import absence_p
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Floats
from eigenpath.stats.floor import allow_for_floor
from eigenpath.stats.linear_model import Fit, fit_linear_model, is_testable
from eigenpath.stats.loadings import welch_test


@dataclass(frozen=True)
class OwnTests:
    columns: pd.DataFrame
    """In the order of the measurements' features."""
    fit: Fit | None
    """Of the same rows. There is none without a phenotype."""


def own_tests(job: Job, measured: Measurements) -> OwnTests:
    """The moderated t, or Welch's; and for a metabolite that a group lacks, a test of that."""
    design, index = measured.design, measured.features.index
    if job.options.select in ("moderated", "welch") and not design.has_phenotype:
        raise DesignError(f"--select {job.options.select} needs groups or a phenotype to test.")
    if not design.has_phenotype:
        names = ["log2_fold_change", "t", "phenotype_p", "phenotype_q"]
        return OwnTests(pd.DataFrame(np.nan, index, names).assign(changed=False), None)

    fit = fit_linear_model(measured.values, design.model, trend=measured.trend)
    if measured.at_floor is not None and measured.at_floor.any():
        fit = allow_for_floor(fit, measured.at_floor, design.group_masks)
    columns = pd.DataFrame({"log2_fold_change": fit.effect, "t": fit.t, "p": fit.p}, index)
    if job.options.select == "welch":
        job.options.refuse("block covariate", "with --select welch")
        columns["t"], columns["p"] = welch_test(*case_and_control(measured))
    if not fit.directed:
        columns["group"] = np.array(design.effect_names)[fit.largest_effect]
    if design.groups:
        columns = _with_absences(columns, measured)
    q = benjamini_hochberg(columns["p"].to_numpy())
    columns = columns.rename(columns={"p": "phenotype_p"}).assign(
        phenotype_q=q,
        changed=q <= job.cutoffs.fdr,
        direction=np.where(columns["t"] < 0, "down", "up"),
    )
    return OwnTests(columns, fit)


def case_and_control(measured: Measurements) -> tuple[Floats, Floats]:
    """The values of the two groups, for Welch's t."""
    if len(measured.design.groups) != 2:
        raise DesignError("--select welch compares two groups. Give --case and --control.")
    control, case = (measured.values[:, mask] for mask in measured.design.group_masks)
    return case, control


def _with_absences(columns: pd.DataFrame, measured: Measurements) -> pd.DataFrame:
    """A metabolite that one group lacks has no fold change, and its absence is what is tested."""
    design, missing = measured.design, np.isnan(measured.values)
    dropped = int((measured.mapping["status"] == "mostly missing").sum())
    p, group = absence_p(missing, design.group_masks, dropped)
    # Gaps that fill whole batches say nothing of the groups.
    absent = (group >= 0) & is_testable(missing.astype(float), design.model)
    absent &= ~(columns["p"].to_numpy() < p)
    in_control = group == 0
    z = special.ndtri(p / 2)
    columns = columns.assign(
        log2_fold_change=columns["log2_fold_change"].mask(absent),
        t=columns["t"].mask(absent, np.where(in_control, -z, z)),
        p=columns["p"].mask(absent, p),
        absent_from=np.where(absent, np.array(design.groups)[group], ""),
    )
    if "group" in columns:
        columns["group"] = columns["group"].mask(absent, columns["absent_from"])
    return columns


def effect_sizes(features: pd.DataFrame) -> "pd.Series[float]":
    """Fold changes for ranking. Appearing or vanishing counts as much as the largest change."""
    changes = features["log2_fold_change"]
    if "absent_from" not in features:
        return changes
    largest = max(1.0, changes.abs().fillna(0).max())
    return changes.mask(features["absent_from"] != "", largest * np.sign(features["t"]))

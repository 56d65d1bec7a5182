"""A sample sheet and the user's options become a linear model, or a reason why they cannot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenpath.analysis.design.sheet import labels, listing, numbers, select, spelling
from eigenpath.errors import DesignError
from eigenpath.request.options import Options
from eigenpath.stats.arrays import Floats, Integers
from eigenpath.stats.linear_model import Model

_CONTROL = re.compile(
    r"control|ctrl|wt|wild[ _-]?type|untreated|vehicle|mock|placebo|baseline|normal|healthy",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Design:
    samples: pd.DataFrame
    """The samples in use, by name, with their `group` or `phenotype`, and `block`."""
    model: Model
    groups: Sequence[str]
    """The reference first. Empty for a numeric phenotype, or none."""
    comparison: str
    """What is compared, and what "up" means."""
    notes: Sequence[str]

    @property
    def has_phenotype(self) -> bool:
        return self.model.effects.size > 0

    @property
    def group_masks(self) -> list[np.ndarray]:
        """Which samples are in each group. Without groups, all are in one."""
        masks = [(self.samples["group"] == group).to_numpy() for group in self.groups]
        return masks or [np.ones(len(self.samples), dtype=bool)]

    def pairs(self) -> Integers | None:
        """The positions of each block's two samples, for the published paired test."""
        if "block" not in self.samples:
            return None
        blocks = list(self.samples.groupby("block").indices.values())
        if len(self.groups) != 2 or any(
            sorted(self.samples["group"].iloc[block]) != sorted(self.groups) for block in blocks
        ):
            raise DesignError(
                "With --published, each block must be a pair of one case and one control. "
                "Leave out --published for other blocks."
            )
        return np.array(blocks)


def plan_design(sheet: pd.DataFrame, options: Options, *, optional: bool = False) -> Design:
    """With `optional`, a sheet that says nothing about its samples gives a model of no effects."""
    sheet = select(sheet, options.conditions)
    if not (options.published and options.phenotype):  # there GSA depends on the samples' order
        sheet = sheet.sort_index()  # so that the order of the columns cannot change a resample
    columns: dict[str, pd.Series[str]] = {}
    groups: list[str] = []
    if options.phenotype:
        columns["phenotype"] = labels(sheet, options.phenotype, "--phenotype")
    elif options.no_phenotype:
        options.refuse("group case control", "with --no-phenotype")
    elif not optional or len(sheet.columns) or options.group or options.case or options.control:
        columns["group"] = _group_column(sheet, options)
        groups = _groups(columns["group"], options)
    if options.block:
        columns["block"] = labels(sheet, options.block, "--block")
    covariates = [labels(sheet, name, "--covariate") for name in options.covariate]

    used = sheet.index[columns["group"].isin([*groups, ""])] if groups else sheet.index
    notes = []
    for column in [*columns.values(), *covariates]:
        if (blank := used[column[used] == ""]).size:
            notes.append(f"Samples with no {column.name} were left out: {listing(blank)}.")
            used = used.difference(blank, sort=False)
    samples = pd.DataFrame(columns, index=sheet.index).loc[used].rename_axis("sample")

    nuisance = {f"--covariate {column.name}": _covariate(column[used]) for column in covariates}
    if options.block:
        nuisance[f"--block {options.block}"] = _indicators(samples["block"])
    if options.phenotype:
        samples["phenotype"] = _phenotype(columns["phenotype"][used])
        effects = samples[["phenotype"]].to_numpy()
        comparison = f"Up means rising with {options.phenotype} ({len(used)} samples)."
    elif groups:
        effects = _indicators(samples["group"], groups[1:])
        comparison = _compare_groups(samples["group"], groups)
    else:
        effects = np.empty((len(used), 0))
        comparison = f"No phenotype ({len(used)} samples): a component's sign is a convention."
    if nuisance:
        adjusted = ", ".join(term.partition(" ")[2] for term in nuisance)
        comparison += f" Adjusted for {adjusted}."
    return Design(samples, _testable_model(nuisance, effects), groups, comparison, notes)


def _group_column(sheet: pd.DataFrame, options: Options) -> "pd.Series[str]":
    if options.group:
        return labels(sheet, options.group, "--group")
    if spelling("group", sheet.columns):
        return labels(sheet, "group", "--group")
    if sheet.columns.empty:
        raise DesignError(
            "Nothing says which group each sample is in. Give a sample sheet with --samples, "
            "or use --ranked for a table of results."
        )
    named = [label for label in (options.case, options.control) if label]
    candidates = [
        column
        for column in sheet.columns
        if len(sheet.columns) == 1 or all(spelling(label, sheet[column]) for label in named)
    ]
    if len(candidates) != 1:
        raise DesignError(
            f"Say which column holds the groups with --group: {listing(sheet.columns, 20)}."
        )
    return labels(sheet, candidates[0], "--group")


def _groups(column: "pd.Series[str]", options: Options) -> list[str]:
    found = sorted(set(column) - {""})

    def named(option: str, wanted: str | None) -> str | None:
        if wanted and not spelling(wanted, found):
            raise DesignError(
                f"{option} {wanted}: no sample is in that group. "
                f"Column {column.name!r} holds {listing(found)}."
            )
        return wanted and spelling(wanted, found)

    case, control = named("--case", options.case), named("--control", options.control)
    if len(found) < 2 or (case and case == control):
        raise DesignError(
            f"A comparison needs two different groups. Column {column.name!r} holds "
            f"{listing(found)}."
        )
    if case and control:
        return [control, case]
    if not control:
        others = [group for group in found if group != case]
        likely = others if len(others) == 1 else [g for g in others if _CONTROL.fullmatch(g)]
        control = likely[0] if len(likely) == 1 else None
    if len(found) > 2 and not case:
        control = control or found[0]
    elif not control or len(found) > 2:
        raise DesignError(
            f"Which group is the case, and which the control? Give --case and --control from "
            f"{listing(found)}."
        )
    return [control, *(group for group in found if group != control)]


def _compare_groups(column: "pd.Series[str]", groups: Sequence[str]) -> str:
    sizes = column.value_counts().reindex(list(groups), fill_value=0)
    if (sizes < 2).any():
        raise DesignError(
            f"There are no replicates in {listing(sizes.index[sizes < 2])}: a group needs two "
            "samples or more. Choose other groups, or give a numeric column as --phenotype."
        )
    control, *cases = (f"{group} (n = {size})" for group, size in sizes.items())
    if len(cases) == 1:
        return f"Up means higher in {cases[0]} than in {control}."
    return (
        f"Any difference among {len(groups)} groups is tested. Up means higher than in {control}, "
        f"in whichever differs most from it of {', '.join(cases)}."
    )


def _indicators(column: "pd.Series[str]", levels: Sequence[str] | None = None) -> Floats:
    wanted = np.array(sorted(set(column)) if levels is None else levels, dtype=object)
    return np.asarray(column.to_numpy(dtype=object)[:, None] == wanted, dtype=float)


def _phenotype(column: "pd.Series[str]") -> "pd.Series[float]":
    values = numbers(column)
    if values.isna().any():
        raise DesignError(
            f"Column {column.name!r} must hold numbers, but has "
            f"{listing(column[values.isna()].unique())}. Correct it, or use it as --group."
        )
    if values.nunique() < 2:
        raise DesignError(f"Column {column.name!r} does not vary among the samples in use.")
    return values


def _covariate(column: "pd.Series[str]") -> Floats:
    """Numbers as they are, labels as levels. Mostly numbers means a slip among numbers."""
    if numbers(column).notna().mean() <= 0.5:
        return _indicators(column)
    values = _phenotype(column).to_numpy()
    return np.asarray(values - values.mean())[:, None]


def _testable_model(nuisance: dict[str, Floats], effects: Floats) -> Model:
    intercept = np.ones((len(effects), 1))
    model = Model(np.hstack([intercept, *nuisance.values()]), effects)
    if not model.estimable:
        alone = [
            term
            for term, columns in nuisance.items()
            if not Model(np.hstack([intercept, columns]), effects).estimable
        ]
        raise DesignError(
            f"The comparison is confounded with {' and '.join(alone or nuisance)}: the data "
            "cannot tell the two apart. Leave that out, or add samples that separate them."
        )
    if model.df < (1 if effects.shape[1] else 2):
        raise DesignError(
            f"{len(effects)} samples leave nothing to estimate the noise from in this design. "
            "Add replicates, or leave out a block or covariate."
        )
    return model

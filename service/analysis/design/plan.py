"""A sample sheet and the user's options become a linear model, or a reason why they cannot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from eigenpath.analysis.design import meaning, units
from eigenpath.analysis.design.groups import has_reference
from eigenpath.analysis.design.hypothesis import Contrast, Hypothesis, is_difference
from eigenpath.analysis.design.sheet import labels, listing, refuse_ambiguous, select
from eigenpath.analysis.design.specify import from_formula, from_shorthand, quoted
from eigenpath.errors import DesignError
from eigenpath.request.options import Options
from eigenpath.stats.arrays import Flags, Integers
from eigenpath.stats.linear_model import Model


@dataclass(frozen=True)
class Design:
    samples: pd.DataFrame
    """The model's rows, by name, with their `group` (their condition), `phenotype` and `block`."""
    model: Model
    contrast: Contrast
    effect_names: Sequence[str]
    """A label for each column of the model's effects."""
    conditions: Sequence[str]
    """The values of `group`, in order."""
    groups: Sequence[str]
    """The conditions, if each effect is one of them less the first. Otherwise empty."""
    has_reference: bool
    """False if several groups are compared with one that only the alphabet puts first."""
    comparison: str
    """What is compared, and what "up" means."""
    columns: "pd.Index[str]"
    """The table's samples that are in use. Without merging, these are the model's rows."""
    replicates: "pd.Series[str] | None"
    """With --replicate, what each of the `columns` is merged into."""
    subjects: "pd.Series[str] | None"
    """With blocks that are nested in groups, the block that each sample is then averaged into."""
    notes: Sequence[str]
    warnings: Sequence[str]

    @property
    def has_phenotype(self) -> bool:
        return self.model.effects.size > 0

    @cached_property
    def group_masks(self) -> list[Flags]:
        """Which samples are in each condition. Without conditions, all are in one."""
        masks = [(self.samples["group"] == group).to_numpy() for group in self.conditions]
        return masks or [np.ones(len(self.samples), dtype=bool)]

    @cached_property
    def column_masks(self) -> list[Flags]:
        """Which of the `columns` are in each condition."""
        units = pd.Series(self.columns)
        for into in (self.replicates, self.subjects):
            if into is not None:
                units = units.map(into)
        positions = self.samples.index.get_indexer(pd.Index(units))
        return [mask[positions] for mask in self.group_masks]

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
    """The design that the options ask for, on a sheet of text with one row for each sample.

    With `optional`, a sheet that says nothing about its samples gives a model of no effects.

    >>> sheet = pd.DataFrame({"group": ["control", "drug"] * 2}, index=list("abcd"))
    >>> plan_design(sheet, Options()).comparison
    'Up means higher in drug (n = 2) than in control (n = 2).'
    """
    _refuse_ignored_options(options)
    sheet = select(sheet, options.conditions)
    if not (options.published and options.phenotype):  # there GSA depends on the samples' order
        sheet = sheet.sort_index()  # so that the order of the columns cannot change a resample
    if options.formula:
        specified = from_formula(sheet, options)
    else:
        specified = from_shorthand(sheet, options, optional)
    hypothesis, columns = specified.hypothesis, specified.hypothesis.variables.index
    warnings = list(specified.warnings)
    if hypothesis.tested:
        named = [*hypothesis.variables.columns, options.block or "", options.replicate or ""]
        warnings += units.overlooked_columns(sheet, hypothesis, [n.casefold() for n in named])

    block = _units(sheet, options.block, "--block", columns)
    replicates = subjects = None
    if (unit := _units(sheet, options.replicate, "--replicate", columns)) is not None:
        if options.formula and block is None and not units.is_nested(unit, hypothesis):
            _refuse_confounding(hypothesis, unit, "--replicate ", options)
        replicates = units.name_replicates(unit, hypothesis)
        hypothesis = units.merged(hypothesis, replicates)
        block = None if block is None else _block_of_replicates(block, replicates)
    if block is not None and not options.published and _compares_blocks(block, hypothesis):
        subjects, block = block, None
        hypothesis = units.merged(hypothesis, subjects)

    groups = _plain_groups(hypothesis, specified.groups, options)
    comparison = _describe(hypothesis, specified.groups, options)
    adjusted = [name for name in hypothesis.variables.columns if name not in hypothesis.tested]
    contrast = hypothesis.contrast()
    if block is not None:
        adjusted.append(str(block.name))
        contrast["formula"] += f" + {quoted(str(block.name))}"
    if adjusted:
        comparison += f" Adjusted for {', '.join(adjusted)}."
    if subjects is not None:
        comparison += f" The samples of each {subjects.name} were averaged, and count as one."
    last_factor = hypothesis.variables[hypothesis.factors[-1]] if hypothesis.factors else None
    levels = [] if last_factor is None else list(map(str, last_factor.cat.categories))
    several = len(hypothesis.weights) > 1
    return Design(
        samples=_sample_table(hypothesis, block),
        model=_testable_model(hypothesis, block, options),
        contrast=contrast,
        effect_names=groups[1:] or list(hypothesis.weights.index),
        conditions=list(hypothesis.conditions.cat.categories) if hypothesis.factors else [],
        groups=groups,
        has_reference=not several or bool(options.control) or has_reference(levels),
        comparison=comparison,
        columns=columns,
        replicates=replicates,
        subjects=subjects,
        notes=specified.notes,
        warnings=warnings,
    )


def _refuse_ignored_options(options: Options) -> None:
    if options.published:
        options.refuse("differs_by formula replicate", "with --published")
    if options.no_phenotype:
        options.refuse("group case control phenotype differs_by formula", "with --no-phenotype")
    if options.phenotype:
        options.refuse("group case control", "with --phenotype; --where keeps only some groups")
    if options.formula:
        options.refuse(
            "group case phenotype differs_by covariate",
            "with --formula, which holds the whole design",
        )
    else:
        options.refuse("contrast", "without --formula")


def _units(
    sheet: pd.DataFrame, name: str | None, option: str, used: "pd.Index[str]"
) -> "pd.Series[str] | None":
    if not name:
        return None
    column = labels(sheet, name, option)[used]
    refuse_ambiguous(column, column.unique())
    return column


def _block_of_replicates(block: "pd.Series[str]", replicates: "pd.Series[str]") -> "pd.Series[str]":
    blocks = block.groupby(replicates)
    if (split := blocks.nunique() > 1).any():
        raise DesignError(
            f"--replicate would merge samples of different {block.name}: "
            f"{listing(split.index[split])}. Give each unit its own label, or leave out --block."
        )
    return blocks.first()


def _compares_blocks(block: "pd.Series[str]", hypothesis: Hypothesis) -> bool:
    """Whether the blocks are nested in what is tested, with enough of them to be the replicates."""
    if not hypothesis.tested or block.is_unique or not units.is_nested(block, hypothesis):
        return False
    per_condition = block.groupby(hypothesis.conditions, observed=True).nunique()
    return bool(per_condition.min() > 1 and block.nunique() > 2)


def _plain_groups(hypothesis: Hypothesis, chosen: Sequence[str], options: Options) -> list[str]:
    if not options.formula:
        return [] if options.differs_by else list(chosen)
    if hypothesis.tested != hypothesis.factors or len(hypothesis.weights) > 1:
        return []
    weights = meaning.condition_weights(hypothesis).sort_values()
    is_plain = len(weights) == hypothesis.conditions.nunique() == 2 and np.allclose(
        weights, [-1, 1]
    )
    return weights.index.tolist() if is_plain else []


def _describe(hypothesis: Hypothesis, groups: Sequence[str], options: Options) -> str:
    if options.formula:
        return meaning.describe_contrast(hypothesis)
    count = f"({len(hypothesis.matrix)} samples)"
    if not hypothesis.tested:
        return f"No phenotype {count}: a component's sign is a convention."
    first, *others = (hypothesis.variables[name] for name in hypothesis.tested)
    sizes = first.value_counts(sort=False)
    if groups and (sizes < 2).any():
        raise DesignError(
            f"There are no replicates in {listing(sizes.index[sizes < 2])}: a group needs two "
            "samples or more. Choose other groups, or give a numeric column as --phenotype."
        )
    if not others:
        if groups:
            return meaning.describe_groups(sizes)
        return f"Up means rising with {options.phenotype} {count}."
    response = f"the slope with {first.name}"
    if groups:
        response = f"the change from {groups[0]} to {' or '.join(groups[1:])}"
    levels = list(others[0].cat.categories)
    return meaning.describe_interaction(response, str(others[0].name), levels)


def _sample_table(hypothesis: Hypothesis, block: "pd.Series[str] | None") -> pd.DataFrame:
    samples = pd.DataFrame(index=hypothesis.variables.index)
    if hypothesis.factors:
        samples["group"] = hypothesis.conditions.astype(str)
    if numeric := [name for name in hypothesis.tested if name not in hypothesis.factors]:
        samples["phenotype"] = hypothesis.variables[numeric[0]]
    if block is not None:
        samples["block"] = block
    return samples


def _within(model: Model, block: "pd.Series[str] | None") -> Model:
    if block is None:
        return model
    indicators = pd.get_dummies(block).to_numpy(dtype=float)
    return replace(model, nuisance=np.hstack([model.nuisance, indicators]))


def _testable_model(
    hypothesis: Hypothesis, block: "pd.Series[str] | None", options: Options
) -> Model:
    model = _within(hypothesis.model(), block)
    if not model.estimable:
        _refuse_confounding(hypothesis, block, "--block ", options)
    for subjects in units.subjects_in(hypothesis) if options.formula else []:
        _refuse_confounding(hypothesis, subjects, "", options)
    if options.formula and not is_difference(model):
        raise DesignError(
            f"--contrast {options.contrast!r} tests a level, not a difference, so it would find "
            "everything changed. Subtract one coefficient from another, or keep the intercept."
        )
    if model.df < (1 if model.effects.shape[1] else 2):
        raise DesignError(
            f"{len(model.effects)} samples leave nothing to estimate the noise from in this "
            "design. Add replicates, or leave out a block or covariate."
        )
    return model


def _refuse_confounding(
    hypothesis: Hypothesis, block: "pd.Series[str] | None", given_as: str, options: Options
) -> None:
    """Stop if the effects cannot be estimated, and name the term that stands in the way."""
    if _within(hypothesis.model(), block).estimable:
        return
    bare = hypothesis.model(adjusting_for=())
    if not bare.estimable:
        present = listing(hypothesis.conditions.cat.categories, 20)
        raise DesignError(
            f"The comparison needs each combination of {' and '.join(hypothesis.tested)}, but "
            f"there are too few, or only {present}. Choose levels that have them with --where."
        )
    prefix = "" if options.formula else "--covariate "
    others = [name for name in hypothesis.variables.columns if name not in hypothesis.tested]
    models = {prefix + name: hypothesis.model(adjusting_for=[name]) for name in others}
    if block is not None:
        models[f"{given_as}{block.name}"] = _within(bare, block)
    alone = [term for term, model in models.items() if not model.estimable]
    raise DesignError(
        f"The comparison is confounded with {' and '.join(alone or models)}: the data cannot tell "
        "the two apart. Leave that out, or add samples that separate them. To compare groups of "
        "subjects that were each measured several times, give the subjects as --block, and test "
        "only what is the same within each; --where chooses one time."
    )

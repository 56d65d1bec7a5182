"""What a user can ask for. The CLI, Python keywords and batch plans all end up here."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from eigenpath.errors import InputError
from eigenpath.loader.network import Members
from eigenpath.request.cutoffs import Cutoffs

RunKind = Literal["genes", "metabolites", "joint"]
Scale = Literal["counts", "linear", "log", "log2", "log10", "ln", "zscore"]
Selection = Literal["moderated", "loadings", "welch"]


_NOT_IN_THE_PAPERS = "covariate differs_by formula contrast fdr"
_ABOUT_SAMPLES = (
    "group case control phenotype no_phenotype block covariate differs_by formula contrast "
    "replicate component select"
)


def _names_in(formula: str) -> list[str]:
    """The words of a formula, and what stands between its backticks."""
    return [name.strip("`") for name in re.findall(r"`[^`]+`|[^\W\d][\w.]*", formula)]


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value or []


def _as_conditions(value: Any) -> Any:
    if isinstance(value, Mapping):
        return [
            f"{column}={each}"
            for column, wanted in value.items()
            for each in (wanted if isinstance(wanted, list | tuple | set) else [wanted])
        ]
    return _as_list(value)


def _as_label(value: Any) -> Any:
    return None if value is None else str(value).strip()


Label = Annotated[str | None, BeforeValidator(_as_label)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class Keywords(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def parse(cls, keywords: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(keywords)
        except ValidationError as error:
            problem = error.errors()[0]
            option = problem["loc"][0]
            if problem["type"] == "extra_forbidden":
                raise InputError(f"There is no option {option!r}.") from None
            raise InputError(f"{option}={problem['input']!r}: {problem['msg']}.") from None

    @property
    def given(self) -> list[str]:
        """The names of the options that differ from their defaults."""
        return list(self.model_dump(exclude_defaults=True))

    def refuse(self, names: str, reason: str) -> None:
        """Stop at any of the space-separated options, which would otherwise be ignored."""
        for name in names.split():
            if name in self.given:
                raise InputError(f"--{name.replace('_', '-')} does not apply {reason}.")


class Options(Keywords):
    """How to analyse a table. docs/designs.md explains each."""

    group: Label = None
    case: Label = None
    control: Label = None
    phenotype: Label = None
    no_phenotype: bool = False
    block: Label = None
    covariate: Names = ()
    differs_by: Label = None
    formula: Label = None
    contrast: Label = None
    replicate: Label = None
    where: Annotated[tuple[str, ...], BeforeValidator(_as_conditions)] = ()
    scale: Scale | None = None
    worksheet: Label = None
    ranked: bool = False
    published: bool = False
    component: Annotated[int, Field(ge=1)] | None = None
    select: Selection | None = None
    sets_column: Label = None
    fdr: Annotated[float, Field(gt=0, lt=1)] | None = None
    resamples: Annotated[int, Field(ge=100, le=1_000_000)] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        for condition in self.where:
            if "=" not in condition:
                raise InputError(f"--where takes COLUMN=VALUE, not {condition!r}.")
        if self.phenotype and (self.case or self.control):
            raise InputError(
                "Give either --phenotype, or --case and --control. To keep only some groups "
                "with --phenotype, use --where."
            )
        if self.published:
            self.refuse(_NOT_IN_THE_PAPERS, "with --published, which follows the paper")
        if self.ranked:
            self.refuse(_ABOUT_SAMPLES, "with --ranked, as a results table has no samples")
        return self

    @property
    def cutoffs(self) -> Cutoffs:
        return Cutoffs() if self.fdr is None else Cutoffs(fdr=self.fdr)

    @property
    def conditions(self) -> list[tuple[str, str]]:
        pairs = (condition.partition("=") for condition in self.where)
        return [(column.strip(), value.strip()) for column, _, value in pairs]

    @property
    def sample_columns(self) -> list[str]:
        """The columns of the sample sheet that the options name."""
        named = [self.group or "group", self.phenotype, self.block, *self.covariate]
        named += [self.differs_by, self.replicate, *_names_in(self.formula or "")]
        return [column for column in named if column] + [column for column, _ in self.conditions]


class SetChoice(Keywords):
    """Which sets to cut from a network."""

    of: Members = "genes"
    threshold: Annotated[float, Field(ge=1, le=10)] | None = None
    step: bool = False
    pathways: bool = False
    within: Names = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.threshold is not None) + self.step + self.pathways > 1:
            raise InputError("Give only one of --threshold, --step and --pathways.")
        return self

    @classmethod
    def cuts(cls) -> list[str]:
        return [name for name in cls.model_fields if name != "of"]

    @property
    def method(self) -> str:
        return "pathways" if self.pathways else "step" if self.step else "threshold"

    def __str__(self) -> str:
        cut = {
            "pathways": "pathway sets",
            "step": "Laplacian step sets",
            "threshold": f"Laplacian sets at threshold {self.threshold or 1:g}",
        }[self.method]
        return f"{cut} within {', '.join(self.within)}" if self.within else cut

"""What a run remembers about itself: the content of `run.json`.

A stored record must open in every later version, so nothing here is checked against `Options`.
"""

from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from eigenpath.request.cutoffs import Cutoffs
from eigenpath.request.inputs import Input
from eigenpath.request.options import RunKind

FoldChanges = Literal["log2", "assumed log2", "standard deviations"]


@cache
def installed_version() -> str:
    return version("eigenpath")


class RecordedOptions(BaseModel):
    """A run's options as plain data. Only those that shape how a result is shown are named."""

    model_config = ConfigDict(extra="allow", frozen=True)

    phenotype: str | None = None
    differs_by: str | None = None
    formula: str | None = None
    ranked: bool = False
    published: bool = False
    select: str | None = None
    seed: int = 0


class Request(BaseModel):
    """What was asked of which data."""

    kind: RunKind
    parameters: RecordedOptions
    given: list[str] = []
    """The names of the parameters that differed from their defaults."""
    inputs: dict[str, Input]
    sets: str = "given sets"
    collection: str | None = None
    network: str | None = None
    fingerprint: str | None = None
    version: str = Field(default_factory=installed_version)

    @property
    def given_options(self) -> dict[str, Any]:
        return self.parameters.model_dump(mode="json", include=set(self.given))


class Record(Request):
    """A request, and what the analysis decided on the way to its answer."""

    name: str = "unnamed"
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    answer: str = ""
    """The result in a few sentences."""
    comparison: str
    """What was compared, and what "up" means."""
    contrast: dict[str, Any] | None = None
    """The comparison as data: the model's formula, and the weights of its terms."""
    cutoffs: Cutoffs = Cutoffs()
    scale: str | None = None
    fold_changes: FoldChanges = "log2"
    """The unit of the values. Z-scores give no fold changes, and logs may be of another base."""
    preparation: list[str] = []
    """How the values were filtered and normalised, in sentences for a methods section."""
    resamples: int
    rule: str
    """What made a gene a driver, or a metabolite a hit."""
    s0: float | None = None
    component: int | None = None
    component_p: float | None = None
    """Of the component's association with the phenotype, corrected for choosing it."""
    notes: list[str]
    warnings: list[str] = []
    """What the checks of the samples found. The answer repeats them."""

    @property
    def has_ratios(self) -> bool:
        """Whether effects compare two groups. A slope, an interaction and a z-score do not."""
        options = self.parameters
        of_two_groups = not (options.phenotype or options.differs_by or options.formula)
        return of_two_groups and self.fold_changes != "standard deviations"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def seed(self) -> int:
        return self.parameters.seed

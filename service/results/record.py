"""What a run remembers about itself: the content of `run.json`."""

import hashlib
import os
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel, Field, computed_field

from eigenpath.errors import InputError
from eigenpath.request.options import Options, Scale

RunKind = Literal["genes", "metabolites"]


class Input(BaseModel):
    file: str | None
    """The name alone: a run gets sent to others, who have no use for the folder."""
    sha256: str


class Request(BaseModel):
    """All that determines a run's result."""

    kind: RunKind
    parameters: Options
    inputs: dict[str, Input]
    sets: str = "given sets"
    collection: str | None = None
    network: str | None = None
    fingerprint: str | None = None
    version: str = Field(default_factory=lambda: version("eigenpath"))

    @property
    def digest(self) -> str:
        text = self.model_dump_json(
            include=set(Request.model_fields), exclude={"inputs": {"__all__": {"file"}}}
        )
        return hashlib.sha256(text.encode()).hexdigest()


class Record(Request):
    name: str = "unnamed"
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    comparison: str
    """What was compared, and what "up" means."""
    scale: Scale | None = None
    resamples: int
    rule: str
    """What made a gene a driver, or a metabolite a hit."""
    s0: float | None = None
    component: int | None = None
    component_p: float | None = None
    """Of the component's association with the phenotype, corrected for choosing it."""
    notes: list[str]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def seed(self) -> int:
        return self.parameters.seed


def describe_inputs(**sources: Any) -> dict[str, Input]:
    return {role: _describe(source) for role, source in sources.items() if source is not None}


def _describe(source: Any) -> Input:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if path.is_fifo():  # hashing would drain it
            raise InputError(f"{source} is a pipe. Save it as a file, which may be gzipped.")
        try:
            with path.open("rb") as stream:
                return Input(
                    file=path.name, sha256=hashlib.file_digest(stream, "sha256").hexdigest()
                )
        except OSError as error:
            raise InputError(f"{source} cannot be read: {error.strerror}.") from None
    if isinstance(source, Mapping):
        source = pd.Series({str(key): str(value) for key, value in source.items()})
    frames = [source.to_df(), source.obs, source.var] if hasattr(source, "obs") else [source]
    digest = hashlib.sha256()
    for frame in map(pd.DataFrame, frames):
        digest.update(repr(frame.columns.tolist()).encode())
        digest.update(pd.util.hash_pandas_object(frame, categorize=False).to_numpy().tobytes())
    return Input(file=None, sha256=digest.hexdigest())

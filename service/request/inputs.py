"""The forms that a user's inputs may take, and the hashes that tie a run to them."""

import hashlib
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias, Union

import pandas as pd
from pydantic import BaseModel

from eigenpath.errors import InputError


class AnnotatedData(Protocol):
    """An `anndata.AnnData`, without the need to import it."""

    @property
    def X(self) -> Any: ...  # noqa: N802
    @property
    def obs(self) -> Any: ...
    @property
    def var(self) -> Any: ...


File: TypeAlias = str | os.PathLike[str]
TableSource: TypeAlias = Union[
    File, Sequence[File], pd.DataFrame, "pd.Series[float]", AnnotatedData
]
SheetSource: TypeAlias = Union[File, pd.DataFrame, "pd.Series[str]"]
IdMapSource: TypeAlias = File | pd.DataFrame | Mapping[str, str]
SetSource: TypeAlias = File | Mapping[str, Collection[str]]
ListSource: TypeAlias = File | Collection[str]
Conditions: TypeAlias = str | Sequence[str] | Mapping[str, object]

_CELLS_AT_ONCE = 10_000


class Input(BaseModel):
    file: str | None
    """The name alone: a run gets sent to others, who have no use for the folder."""
    sha256: str


def describe_inputs(**sources: Any) -> dict[str, Input]:
    """The name and hash of each source that is given, by its role."""
    return {role: _describe(source) for role, source in sources.items() if source is not None}


def _describe(source: Any) -> Input:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if path.is_dir():
            return _describe_files([each for each in path.iterdir() if each.is_file()])
        return Input(file=path.name, sha256=_file_hash(path))
    if isinstance(source, list | tuple):
        return _describe_files([Path(each).expanduser() for each in source])
    digest = hashlib.sha256()
    for part in _contents(source):
        digest.update(part)
    return Input(file=None, sha256=digest.hexdigest())


def _describe_files(paths: Sequence[Path]) -> Input:
    """Files of one sample each. Their names count, as they name the samples."""
    contents = sorted((path.name, _file_hash(path)) for path in paths)
    digest = hashlib.sha256(repr(contents).encode())
    return Input(file=f"{len(paths)} files", sha256=digest.hexdigest())


def _file_hash(path: Path) -> str:
    if path.is_fifo():  # hashing would drain it
        raise InputError(f"{path} is a pipe. Save it as a file, which may be gzipped.")
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def _contents(source: Any) -> Iterator[bytes]:
    if hasattr(source, "obs"):
        yield from _contents(source.obs)
        yield from _contents(source.var)
        # In parts, so that a sparse or backed matrix is never dense or whole in memory.
        for part, _, _ in source.chunked_X(_CELLS_AT_ONCE):
            if hasattr(part, "tocsr"):
                rows = part.tocsr()
                yield from (each.tobytes() for each in (rows.indptr, rows.indices, rows.data))
            else:
                yield part.tobytes()
        return
    if isinstance(source, Mapping):
        source = pd.Series({str(key): str(value) for key, value in source.items()})
    frame = pd.DataFrame(source)
    yield repr(frame.columns.tolist()).encode()
    yield pd.util.hash_pandas_object(frame, categorize=False).to_numpy().tobytes()

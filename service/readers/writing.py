"""Writing tables whose text stays text in a spreadsheet."""

import gzip
import os
from functools import cache
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from eigenpath.errors import InputError
from eigenpath.readers.cells import inert, quoted, text
from eigenpath.readers.documents import FilePath


def write_table(frame: pd.DataFrame, target: FilePath | TextIO) -> None:
    """Write TSV. A named index comes first, lists are joined by "; ", and missing is empty."""
    columns: list[tuple[object, pd.Series[Any]]]
    columns = [(name, frame.iloc[:, j]) for j, name in enumerate(frame.columns)]
    levels = [(name, i) for i, name in enumerate(frame.index.names) if name is not None]
    columns[:0] = [(name, frame.index.get_level_values(i).to_series()) for name, i in levels]
    cells = [[_cell(name), *_column(values)] for name, values in columns]
    content = "\n".join(map("\t".join, zip(*cells, strict=True))) + "\n"
    if isinstance(target, str | os.PathLike):
        write_text(content, target)
    else:
        target.write(content)


def write_text(content: str, path: FilePath) -> None:
    file, encoded = Path(path).expanduser(), content.encode()
    try:
        file.write_bytes(gzip.compress(encoded, mtime=0) if file.suffix == ".gz" else encoded)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error


def _column(values: "pd.Series[Any]") -> list[str]:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiub":
        return ["" if value != value else str(value) for value in values.tolist()]
    cells = values.tolist()
    if set(map(type, cells)) == {str}:  # labels repeat
        return list(map(cache(_cell), cells))
    return list(map(_cell, cells))


def _cell(value: object) -> str:
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple | np.ndarray):
        value = "; ".join(map(str, value))
    return quoted(inert(value)) if isinstance(value, str) else quoted(inert(text(value)))

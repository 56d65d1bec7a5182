"""Whole tables as compact data, which the page sorts, filters, searches and saves."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from eigenpath.report.figure import Spec


class Heading(NamedTuple):
    """A column that the page shows."""

    column: str
    label: str
    meaning: str = ""
    style: str = ""
    """How templates/tables.js writes its cells. By default, as their type suggests."""


def page_table(
    table: pd.DataFrame, headings: Sequence[Heading], subsets: Mapping[str, str] | None = None
) -> Spec:
    """Every column is saved by the page's download, and those with `headings` are shown.

    `subsets` offers the reader parts of the table: under each label, the rows where that column is
    true or filled. The first is chosen at the start, and the column "" gives all rows.
    """
    columns = {str(name): _encoded(table[name].to_numpy(), str(name)) for name in table}
    if table.index.name:
        columns = {str(table.index.name): _encoded(table.index.to_numpy()), **columns}
    return {
        "length": len(table),
        "columns": [{"name": name, **column} for name, column in columns.items()],
        "headings": [heading._asdict() for heading in headings],
        "subsets": list((subsets or {}).items()),
    }


def is_probability(column: str) -> bool:
    return column.rpartition("_")[2] in ("p", "q")


def _encoded(values: np.ndarray[Any, Any], name: str = "") -> Spec:
    """Numbers as bytes, and repeated text as numbers. JSON's digits take ten times as long."""
    if values.dtype.kind == "f":
        # Single precision ends at 1e-38, and p-values go lower.
        return {"type": "number", **_array(values, "<f8" if is_probability(name) else "<f4")}
    if values.dtype.kind in "iu":
        return {"type": "count", **_array(values, "<i4")}
    if values.dtype.kind == "b":
        return {"type": "flag", **_array(values, "u1")}
    if len(values) and isinstance(values[0], list | tuple):
        lengths = np.fromiter(map(len, values), int, len(values))
        items = np.array(list(chain.from_iterable(values)), object)
        return {"type": "list", "items": _encoded(items), **_smallest(lengths)}
    codes, levels = pd.factorize(values)
    if len(levels) == len(values):
        return {"type": "text", "levels": levels.tolist()}
    return {"type": "text", "levels": ["", *levels.tolist()], **_smallest(codes + 1)}


def _smallest(counts: np.ndarray[Any, Any]) -> Spec:
    return _array(counts, np.min_scalar_type(counts.max(initial=0)).newbyteorder("<").str)


def _array(values: np.ndarray[Any, Any], dtype: str) -> Spec:
    with np.errstate(over="ignore"):
        return {"dtype": dtype[-2:], "bytes": b64encode(values.astype(dtype).tobytes()).decode()}

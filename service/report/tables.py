"""Whole tables as compact data, which the page sorts, filters, searches and saves."""

import zlib
from base64 import b64encode
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic_core import to_json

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
    arrays = {str(name): table[name].to_numpy() for name in table}
    if table.index.name:
        arrays = {str(table.index.name): table.index.to_numpy(), **arrays}
    texts: list[list[str]] = []
    return {
        "length": len(table),
        "columns": [{"name": name, **_encoded(each, texts)} for name, each in arrays.items()],
        "texts": zipped(texts),
        "headings": [heading._asdict() for heading in headings],
        "subsets": list((subsets or {}).items()),
    }


def zipped(value: Any, level: int = 1) -> str:
    """JSON, deflated and in base64, as the page's `unzipped` reads it."""
    return b64encode(zlib.compress(to_json(value, inf_nan_mode="null"), level)).decode()


def _encoded(values: np.ndarray[Any, Any], texts: list[list[str]]) -> Spec:
    """Numbers as bytes, since their digits take ten times as long to write.

    A column's distinct texts are added to `texts`, and it keeps their positions.
    """
    if values.dtype.kind == "f":
        # Single precision ends at 1e-38, and p-values go lower.
        sizes = np.abs(values[np.isfinite(values) & (values != 0)])
        is_extreme = ((sizes < 1e-37) | (sizes > 1e37)).any()
        return {"type": "number", **_array(values, "<f8" if is_extreme else "<f4")}
    if values.dtype.kind in "iu":
        return {"type": "count", **_array(values, "<i4")}
    if values.dtype.kind == "b":
        return {"type": "flag", **_array(values, "u1")}
    if len(values) and isinstance(values[0], list | tuple):
        lengths = np.fromiter(map(len, values), int, len(values))
        items = np.array(list(chain.from_iterable(values)), object)
        return {"type": "list", "items": _encoded(items, texts), **_smallest(lengths)}
    codes, distinct = pd.factorize(values)
    column = {"type": "text", "texts": len(texts)}
    if len(distinct) == len(values):
        texts.append(distinct.tolist())
        return column
    texts.append(["", *distinct.tolist()])  # the code of a missing value is -1
    return column | _smallest(codes + 1)


def _smallest(counts: np.ndarray[Any, Any]) -> Spec:
    return _array(counts, np.min_scalar_type(counts.max(initial=0)).newbyteorder("<").str)


def _array(values: np.ndarray[Any, Any], dtype: str) -> Spec:
    return {"dtype": dtype[-2:], "bytes": b64encode(values.astype(dtype).tobytes()).decode()}

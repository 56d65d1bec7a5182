"""A table as JSON: `[index name, index, {column: values}]`. Every number comes back exactly."""

from typing import Any

import pandas as pd
from pydantic_core import from_json, to_json


def table_to_json(table: pd.DataFrame) -> bytes:
    """NaN and infinities are written as Python writes them, since JSON has no words for them."""
    index = None if isinstance(table.index, pd.RangeIndex) else table.index.tolist()
    content = [table.index.name, index, column_lists(table)]
    return to_json(content, inf_nan_mode="constants", fallback=_numpy_as_python)


def table_from_json(text: str) -> pd.DataFrame:
    name, index, columns = from_json(text, allow_inf_nan=True)
    return pd.DataFrame(columns, index=None if index is None else pd.Index(index, name=name))


def column_lists(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): column.tolist() for name, column in table.items()}


def _numpy_as_python(value: Any) -> Any:
    return None if value is pd.NA else value.tolist()

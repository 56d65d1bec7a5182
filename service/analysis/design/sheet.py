"""The columns of a sample sheet, found and read as people type them."""

import re
from collections.abc import Iterable

import pandas as pd

from eigenpath.errors import DesignError
from eigenpath.readers import cells


def listing(names: Iterable[object], most: int = 8) -> str:
    return cells.listing(map(repr, names), most) or "none"


def spelling(wanted: str, names: Iterable[str]) -> str | None:
    """The name that `wanted` means, in any letter case."""
    matches = [name for name in names if name.casefold() == wanted.casefold()]
    return wanted if wanted in matches else next(iter(matches), None)


def labels(sheet: pd.DataFrame, name: str, option: str) -> "pd.Series[str]":
    """A column with one spelling for each label."""
    column = spelling(name, sheet.columns)
    if column is None:
        found = f"its columns are {listing(sheet.columns)}" if len(sheet.columns) else None
        raise DesignError(
            f"{option} {name}: the sample sheet has no such column; "
            f"{found or 'give one with --samples'}."
        )
    first: dict[str, str] = {}
    for label in sheet[column]:
        first.setdefault(_folded(label), label)
    return sheet[column].map(lambda label: first[_folded(label)])


def _folded(label: str) -> str:
    """Letter case tells labels apart only in yeast's gene names: SNF2 has what snf2 lacks."""
    return label if re.fullmatch(r"([A-Z]{3}|[a-z]{3})\d+", label) else label.casefold()


def numbers(column: "pd.Series[str]") -> "pd.Series[float]":
    """NaN where a cell is no finite number."""
    if column.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").any():
        raise DesignError(
            f"In column {column.name!r}, a comma as in {column[column.str.contains(',')].iloc[0]} "
            "could mark decimals or thousands. Write the numbers without commas."
        )
    values = pd.to_numeric(column.str.replace(",", "."), errors="coerce").astype(float)
    return values.where(values.abs() < float("inf"))


def select(sheet: pd.DataFrame, conditions: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """The samples that have, in each named column, one of the values given for it."""
    wanted: dict[str, set[str]] = {}
    for name, value in conditions:
        column = labels(sheet, name, "--where")
        label = spelling(value, column)
        if label is None:
            raise DesignError(
                f"--where {name}={value} matches no sample. "
                f"That column holds {listing(column.unique())}."
            )
        wanted.setdefault(str(column.name), set()).add(label)
    kept = sheet.index
    for name, values in wanted.items():
        kept = kept[labels(sheet, name, "--where")[kept].isin(values)]
    if kept.empty:
        raise DesignError("No sample meets all the --where conditions together.")
    return sheet.loc[kept]

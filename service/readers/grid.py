"""The grid: a header over a body of cells, which every table passes through."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eigenpath.readers import headings
from eigenpath.readers.cells import MISSING_TEXT, identifiers, texts
from eigenpath.readers.documents import Document
from eigenpath.readers.numbers import MISSING, numbers_or_gaps, to_numbers
from eigenpath.readers.rows import spread


@dataclass(frozen=True)
class Grid:
    """Columns go by position, as headings may repeat. Plain numbers are already parsed."""

    name: str
    header: list[str]
    body: pd.DataFrame
    subheaders: list[list[str]] = field(default_factory=list)  # further rows above the numbers
    decimal: str | None = None
    notes: list[str] = field(default_factory=list)
    start: int = 1  # no column before this one holds measurements
    fixed: bool = False  # the file's format says that the columns from `start` on are the samples
    lookups: tuple[Document, ...] = ()  # other tables in the file that may describe the features
    _text: dict[int, list[str]] = field(default_factory=dict, init=False)

    def text(self, column: int) -> list[str]:
        if column not in self._text:
            self._text[column] = identifiers(self.body.iloc[:, column])
        return self._text[column]

    def texts(self, columns: Sequence[int]) -> pd.DataFrame:
        """Columns as text under distinct names, with "" for a missing value."""
        names = distinct([self.header[j] for j in columns])
        cells = [["" if c in MISSING_TEXT else c for c in self.text(j)] for j in columns]
        rows = pd.RangeIndex(len(self.body))
        return pd.DataFrame(dict(zip(names, cells, strict=True)), index=rows, dtype=str)

    def numbers(self, columns: Sequence[int], labels: Sequence[str]) -> NDArray[np.float64]:
        block = self.body.iloc[:, list(columns)]
        names = [self.header[j] for j in columns]
        return to_numbers(block, self.decimal, self.name, labels, names)

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers, or nothing at all."""
        return [
            dtype.kind in "fiu" or holds_numbers(self.body.iloc[:, j])
            for j, dtype in enumerate(self.body.dtypes)
        ]

    @property
    def numeric_columns(self) -> list[int]:
        """Where those columns are, leaving out the first, which names the rows."""
        return [j for j in range(1, len(self.header)) if self.numeric[j]]

    def select(self, columns: Sequence[int]) -> "Grid":
        label = 0 if self.start > 1 or not columns else columns[0]  # of the rows above the numbers
        return replace(
            self,
            header=[self.header[j] for j in columns],
            body=self.body.iloc[:, list(columns)],
            subheaders=[[row[j] for j in (label, *columns[1:])] for row in self.subheaders],
            start=max(1, sum(j < self.start for j in columns)),
        )

    def headless(self, header: Sequence[str]) -> "Grid":
        """The same table when its first row turns out to be data."""
        first = pd.DataFrame([self.header], columns=self.body.columns, dtype=object)
        body = pd.concat([first, self.body.astype(object)], ignore_index=True)
        return replace(self, header=list(header), body=body)

    def has_row_numbers(self) -> bool:
        if self.header[0] not in headings.ROW_NUMBER or not self.numeric[0]:
            return False
        counts = [str(number) for number in range(len(self.body) + 1)]
        return self.text(0) in (counts[1:], counts[:-1])


def holds_numbers(column: "pd.Series[Any]") -> bool:
    filled = column[~(column.isna() | column.isin(MISSING))].tolist()
    return numbers_or_gaps(texts(spread(filled, 100)))


def distinct(names: Sequence[str]) -> list[str]:
    """Names told apart as in pandas and R: a, a.1, a.2."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, copies = name, 0
        while candidate in taken:
            copies += 1
            candidate = f"{name}.{copies}"
        taken[candidate] = None
    return list(taken)

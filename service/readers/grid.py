"""The grid: a header over a body of cells, which every table passes through."""

import io
import os
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eigenpath.errors import InputError
from eigenpath.readers import headings
from eigenpath.readers.cells import MISSING_TEXT, identifiers, listing, text, texts
from eigenpath.readers.documents import Document, read_document
from eigenpath.readers.numbers import (
    MISSING,
    decimal_mark,
    is_missing,
    is_number,
    mostly_numbers,
    to_numbers,
)
from eigenpath.readers.rows import (
    MOST_HEAD_ROWS,
    Rows,
    corner,
    find_rows,
    names_columns,
    split,
    spread,
)

Source = str | os.PathLike[str] | pd.DataFrame

_SAMPLED_CELLS = 2000
_PADDED_ID = re.compile(r"0\d+")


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

    def text(self, column: int) -> list[str]:
        return self._column_as_text(column)

    @cached_property
    def _column_as_text(self) -> Callable[[int], list[str]]:
        body = self.body  # not `self`, so that no cycle keeps a large table in memory
        return cache(lambda column: identifiers(body.iloc[:, column]))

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
            dtype.kind in "fiu" or _holds_numbers(self.body.iloc[:, j])
            for j, dtype in enumerate(self.body.dtypes)
        ]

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

    def ids_first(self) -> "Grid":
        """The first column names the rows, unless it plainly cannot and another can."""
        if len(self.header) < 3 or not len(self.body):
            return self
        first, counting = self.header[0], self.has_row_numbers()
        if first in headings.ID and not counting:
            return self
        cells = self.text(0)
        serial = stem(first) != first and stem(first) in map(stem, self.header[1:])
        measured = self.numeric[0] and (serial or not "".join(cells).isdecimal())
        described = self.numeric[0] and first in headings.ANNOTATION
        others = range(1, len(self.header))
        # Vendors put their own numbering first, and the compound's name further on.
        choices = [j for j in others if self.header[j] in headings.COMPOUND and not self.numeric[j]]
        if all(cells) and headings.are_feature_ids(cells):
            choices = []
        if counting or measured or described or _repeats(cells):
            named = [j for j in others if self.header[j] and self.header[j] in headings.ID]
            worded = [
                j for j in others if not self.numeric[j] and self.header[j] not in headings.GROUP
            ]
            choices += [j for j in named + worded if not _repeats(self.text(j))]
            # Where comparisons are stacked, the ids repeat too, but far less.
            fewest = 0 if counting else 4 * len(set(cells))
            choices += [j for j in named + worded if len(set(self.text(j))) > fewest]
        for j in choices[:1]:
            return self.select([j, *range(counting, j), *range(j + 1, len(self.header))])
        if measured and first not in headings.PEAK:
            raise InputError(
                f"{self.name} has no column of names: it starts with {first!r}, which holds "
                "none. Save it with its row names, under a heading such as 'id'."
            )
        return self


def stem(name: str) -> str:
    """A name without its numbers: replicates share one."""
    return re.sub(r"\d+", "", name)


def _repeats(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * len(set(filled)) <= len(filled) or 10 * len(filled) < len(cells)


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


def read_grid(source: Source) -> Grid:
    """A small table, all text."""
    if isinstance(source, pd.DataFrame):
        return from_frame(source)
    return parse(read_document(source))


def parse(document: Document, *, numbers: bool = False) -> Grid:
    """Lines as a grid. With `numbers`, the numeric bulk never becomes Python strings."""
    rows = find_rows(document)
    lines, subheaders, mark, numeric = rows.lines, [], None, set()
    if numbers and lines:
        size = max(5, _SAMPLED_CELLS // len(rows.header))
        sample = [split(line, rows.separator) for line in spread(lines[::-1], size)]
        subheaders = _subheaders(
            rows.header, (split(line, rows.separator) for line in lines[:-1]), sample
        )
        lines = lines[len(subheaders) :]
        columns = list(zip(*(row for row in sample if row not in subheaders), strict=False))
        numeric = {j for j, cells in enumerate(columns) if j and _parses_safely(cells)}
        measured = [j for j in numeric if rows.header[j] not in headings.ANNOTATION] or numeric
        mark = decimal_mark(cell for j in measured for cell in columns[j])
        last = max((j for j in numeric if any(columns[j])), default=0)
        if cut := [number for number, width in rows.short.items() if width <= last]:
            raise InputError(
                f"{document.name} has fewer cells than its header's {len(rows.header)} on line "
                f"{listing(cut)}. Complete these rows, with empty cells for missing values."
            )
    body = _parse_body(rows, lines, numeric, mark, document.name)
    grid = Grid(document.name, rows.header, body, subheaders, mark, document.notes + rows.notes)
    return _without_empty_columns(grid)


def from_frame(frame: pd.DataFrame, name: str = "the table", *, numbers: bool = False) -> Grid:
    """A DataFrame as a grid. Its index is the first column, unless that only counts rows."""
    if frame.columns.nlevels > 1 or frame.index.nlevels > 1:
        raise InputError(f"{name} has a MultiIndex. Give it one level of row and column names.")
    header = ["" if re.match(r"Unnamed: \d+$", name) else name for name in texts(frame.columns)]
    body = frame.set_axis(range(1, frame.shape[1] + 1), axis=1)
    labelled = frame.index.name is not None or frame.index.dtype.kind not in "iu"
    if numbers and header and not labelled:
        named = bool(text(frame.columns[0])) and header[0] in headings.ID
        counting = frame.index.equals(pd.RangeIndex(len(frame)))
        labelled = not named and (not counting or _holds_numbers(frame.iloc[:, 0]))
    body = body.reset_index(drop=True)
    if labelled:
        header = [text(frame.index.name), *header]
        body = pd.concat([pd.Series(frame.index, name=0), body], axis=1)
    elif numbers:
        body = body.dropna(how="all")  # a worksheet's blank rows
    subheaders = []
    if numbers and (body.dtypes.iloc[1:].map(attrgetter("kind")) == "O").mean() > 0.5:
        sample = [texts(body.iloc[i]) for i in spread(range(len(body))[::-1], 20)]
        subheaders = _subheaders(
            header, (texts(body.iloc[i]) for i in range(len(body) - 1)), sample
        )
    return Grid(name, header, body.iloc[len(subheaders) :], subheaders)


def _parse_body(
    rows: Rows, lines: list[str], numeric: set[int], mark: str | None, name: str
) -> pd.DataFrame:
    columns = range(len(rows.header))
    if not lines:
        return pd.DataFrame(columns=columns, dtype=object)
    missing: Any = dict.fromkeys(numeric, ("", "NA", "NaN", "nan", "null", "N/A", "#N/A"))
    try:
        with warnings.catch_warnings():
            # Columns of mixed numbers and text are expected: `to_numbers` finishes them.
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            body = pd.read_csv(
                io.BytesIO(b"\n".join(map(str.encode, lines))),
                sep=rows.separator,
                header=None,
                skipinitialspace=True,
                dtype={j: object for j in columns if j not in numeric},
                keep_default_na=False,
                na_values=missing,
                # While the mark is in doubt, numbers that have one must stay text.
                decimal=mark or "\a",
                low_memory=len(columns) < 5000,
            )
    except pd.errors.ParserError:
        body = pd.DataFrame()
    if body.shape != (len(lines), len(columns)):
        raise InputError(f"{name} has stray quotes that hide where its cells end. Remove them.")
    return body


def _holds_numbers(column: "pd.Series[Any]") -> bool:
    filled = column[~(column.isna() | column.isin(MISSING))].tolist()
    cells = [cell for cell in texts(spread(filled, 100)) if not is_missing(cell)]
    return not cells or mostly_numbers(cells)


def _parses_safely(cells: Sequence[str]) -> bool:
    """Whether a column is numbers, and not ids that would lose their leading zeros."""
    numeric = mostly_numbers(cells) or all(map(is_missing, cells))
    return numeric and not any(map(_PADDED_ID.fullmatch, cells))


def _subheaders(
    header: list[str], top: Iterable[list[str]], sample: list[list[str]]
) -> list[list[str]]:
    """The rows between the first one and the block of numbers.

    They have only words where the last rows have numbers, or leave the table's corner empty.
    """
    bottom = sample[: (len(sample) + 1) // 2]
    columns = [
        j for j, cells in enumerate(zip(*bottom, strict=False)) if j and mostly_numbers(cells)
    ]
    top = list(islice(top, MOST_HEAD_ROWS))
    width = corner(header)
    naming = next((i for i, row in enumerate(top) if any(row[:width])), None)
    found = top[: naming + 1] if naming is not None and names_columns(top[naming], width) else []
    for row in top[len(found) :]:
        cells = [row[j] for j in columns]
        data = any(map(is_number, cells)) or mostly_numbers(cells) or all(map(is_missing, cells))
        width = corner(found[0]) if found and header[0] else 0
        in_corner = 2 * sum(map(bool, row[:width])) < width - 1
        if (data and not in_corner) or len(columns) < 2:
            break
        found.append(row)
    return found


def _without_empty_columns(grid: Grid) -> Grid:
    kept = [j for j, heading in enumerate(grid.header) if heading or any(grid.text(j))]
    return grid if len(kept) == len(grid.header) else grid.select(kept)

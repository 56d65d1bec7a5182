"""A table's layout: which way round it is, and which of its cells are measurements."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eigenpath.errors import InputError
from eigenpath.readers import headings
from eigenpath.readers.cells import listing, texts
from eigenpath.readers.formats import Table
from eigenpath.readers.grid import Grid, distinct, stem
from eigenpath.readers.numbers import is_number


@dataclass(frozen=True)
class Matrix:
    values: NDArray[np.float64]  # features x samples
    features: list[str]
    samples: list[str]
    annotations: pd.DataFrame  # a row for each feature
    attributes: pd.DataFrame  # a row for each sample
    left_out: list[str]  # samples that the sheet does not list
    notes: list[str]


def with_full_header(grid: Grid, wanted: Collection[str]) -> Grid:
    """Settle a header of several rows: sample names on top, sample attributes beneath."""
    labels = texts(grid.body.iloc[:30, 0])
    count = 0  # rows such as "Label,0,0,1,1" look like measurements
    while count < len(labels) - 1 and _is_attribute(labels[count], wanted):
        count += 1
    rows = [grid.header, *grid.subheaders, *(texts(grid.body.iloc[i]) for i in range(count))]
    if len(rows) == 1:
        return grid
    grid = replace(grid, body=grid.body.iloc[count:])
    # Vendors' exports leave the corner empty, and name the annotations in the last header row.
    corner = next((j for j, cell in enumerate(rows[0]) if cell), 0)
    naming = rows[len(grid.subheaders)]
    start = max(corner + 1 if corner > 1 else 1, _first_sample(grid))
    top = next((row for row in rows if len({*row[start:]} - {""}) == len(row[start:])), rows[0])
    left = naming if corner > 1 or top is naming else rows[0]
    # One cell may name both its row and its column, as in "Group     HMDB_ID".
    header = [re.split(r"\s{3,}", cell)[-1] for cell in left[:start]] + top[start:]
    subheaders = [
        [re.split(r"\s{3,}", row[corner if corner > 1 else 0])[0], *row[1:]]
        for row in rows
        if row[start:] != top[start:]
    ]
    return replace(grid, header=header, subheaders=subheaders)


def _first_sample(grid: Grid) -> int:
    return next((j for j, numeric in enumerate(grid.numeric) if j and numeric), 1)


def _is_attribute(heading: str, wanted: Collection[str]) -> bool:
    return heading in headings.ATTRIBUTE or heading.casefold() in wanted


def find_sample_column(grid: Grid, wanted: Collection[str]) -> tuple[int | None, list[str]]:
    """With no sheet to go by: the column of sample names, or None if the header has them."""
    first, rest = grid.header[0], grid.header[1:]
    if grid.subheaders or first in headings.FEATURE:
        return None, []
    for j, heading in enumerate(grid.header):
        if heading in headings.SAMPLE and len(set(grid.text(j))) == len(grid.body):
            return j, []
    labels = grid.text(0)
    measured = [h for h, numeric in zip(rest, grid.numeric[1:], strict=True) if numeric]
    if headings.are_feature_ids(labels):
        return None, []
    in_rows = (
        first in headings.SAMPLE
        or any(heading.casefold() in wanted for heading in rest)
        or headings.are_feature_ids(measured)
        or (_is_grouping(grid, 1) and (_are_serial(labels) or not _are_serial(measured)))
    )
    if in_rows:
        return 0, [f"Read each row of {grid.name} as a sample ({listing(labels, 2)})."]
    if first and first not in headings.NAME and all(map(is_number, measured)):
        raise InputError(
            f"{grid.name} has no header: its first row is {listing(grid.header, 4)}. "
            "Add a row that names the samples."
        )
    return None, [f"Read each column of {grid.name} as a sample ({listing(measured, 2)})."]


def _are_serial(names: Sequence[str]) -> bool:
    """Whether names differ mostly by their numbers, as those of samples do."""
    return 2 * len(set(map(stem, names))) <= len(names)


def _is_grouping(grid: Grid, column: int) -> bool:
    heading = grid.header[column]
    if heading in headings.ANNOTATION or (grid.numeric[column] and heading not in headings.GROUP):
        return False
    return 2 <= len(set(grid.text(column))) <= len(grid.body) / 2


def sample_like(table: Table) -> list[int]:
    """The columns that are samples, unless a sheet says otherwise."""
    header, numeric = table.grid.header, table.grid.numeric
    if table.sample_start is not None:
        return list(range(table.sample_start, len(header)))
    return [j for j in range(1, len(header)) if numeric[j] and header[j] not in headings.ANNOTATION]


def samples_in_columns(table: Table, listed: Collection[str] | None) -> Matrix:
    """`listed` are the samples that a sheet names."""
    grid, notes = table.grid, []
    others = range(1, len(grid.header))
    found = sample_like(table)
    numeric = {j for j in others if grid.numeric[j]}
    if listed is None and table.sample_start is None and (rest := sorted(numeric - set(found))):
        shown = listing((grid.header[j] for j in rest), 10)
        notes.append(f"Read as annotations, not samples: {shown}.")
    columns = found if listed is None else [j for j in others if grid.header[j] in listed]
    used, features = set(columns), grid.text(0)
    samples = [grid.header[j] for j in columns]
    attributes = {row[0]: [row[j] for j in columns] for row in grid.subheaders}
    if attributes:
        notes.append(f"Read as sample attributes: the rows {listing(map(repr, attributes))}.")
    for name, values in table.attributes.items():
        attributes[name] = [values.get(sample, "") for sample in samples]
    return Matrix(
        grid.numbers(columns, features),
        features,
        samples,
        grid.texts(sorted(set(others) - used - set(found))),
        pd.DataFrame(attributes, index=range(len(samples)), dtype=str),
        [grid.header[j] for j in found if j not in used],
        notes,
    )


def samples_in_rows(
    grid: Grid, column: int, listed: Collection[str] | None, wanted: Collection[str]
) -> Matrix:
    """`column` holds the sample names, and `wanted` are attributes whatever they hold."""
    names = grid.text(column)
    rows = [i for i, name in enumerate(names) if listed is None or name in listed]
    others = [j for j in range(len(grid.header)) if j != column]
    # Attributes come first, so a few numbers among that block's text are attributes too.
    block = 0
    for j in others[: len(others) // 2]:
        if not grid.numeric[j] and j - block <= 5:
            block = j
    described = [
        j
        for j in others
        if j <= block or not grid.numeric[j] or _is_attribute(grid.header[j], wanted)
    ]
    measured = sorted(set(others) - set(described))
    kept = replace(grid, body=grid.body.iloc[rows]) if len(rows) < len(names) else grid
    samples, features = [names[i] for i in rows], [grid.header[j] for j in measured]
    labels = distinct([row[column] or row[0] for row in grid.subheaders])
    annotations = [[row[j] for j in measured] for row in grid.subheaders]
    shown = listing((grid.header[j] for j in described), 10)
    return Matrix(
        kept.numbers(measured, samples).T,
        features,
        samples,
        pd.DataFrame(dict(zip(labels, annotations, strict=True)), range(len(features)), dtype=str),
        kept.texts(described),
        [name for name in names if listed is not None and name not in listed],
        [f"Read as sample attributes, not features: {shown}."] if described else [],
    )

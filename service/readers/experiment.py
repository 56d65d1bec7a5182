"""An experiment: measurements, with what is known of each feature and each sample."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eigenpath.errors import InputError
from eigenpath.readers import headings, layout
from eigenpath.readers.attributes import find_group, overlay, tidy
from eigenpath.readers.cells import listing, text
from eigenpath.readers.documents import Document
from eigenpath.readers.formats import Table, read_table
from eigenpath.readers.grid import Grid, Source, parse
from eigenpath.readers.ranking import is_results_table
from eigenpath.readers.sheets import Classes, Match, match_sheet, read_sheet

_NAME_COLUMNS = 8  # sample names are sought in this many columns of text
_MISSING_CODES = (-99, -999, -9999)


@dataclass(frozen=True)
class Experiment:
    """Every input feature is a row, under its label as given, which may repeat or be ""."""

    values: pd.DataFrame  # features x samples, float64, NaN where missing
    annotations: pd.DataFrame  # the same rows: the columns that are not samples, as text
    samples: pd.DataFrame  # a row for each column of `values`, as text, "" where missing
    notes: tuple[str, ...]  # decisions that the user should know of


def read_experiment(
    table: Source,
    samples: "Source | pd.Series[str] | None" = None,
    *,
    sample_columns: Sequence[str] = (),
    worksheet: str | None = None,
) -> Experiment:
    """Read a table of measurements, and match it to its sample sheet by name.

    `table` is a file, a DataFrame or an AnnData, with samples in rows or in columns. `samples`
    is a sheet, a CLS file, a DataFrame or a Series. `sample_columns` are never taken for
    features, even if they hold numbers; they need not exist.
    """
    wanted = {text(name).casefold() for name in sample_columns}
    source = read_table(table, worksheet)
    sheet = None if samples is None else read_sheet(samples)
    name = source.grid.name
    matrix, match = _lay_out(source, sheet if isinstance(sheet, Grid) else None, wanted)
    _check(matrix, name)
    notes = [*source.grid.notes, *matrix.notes]
    if matrix.left_out:
        notes.append(
            f"Left out, as the sample sheet does not list them: {listing(matrix.left_out)}."
        )

    described = matrix.attributes.set_axis(pd.Index(matrix.samples, dtype=str))
    if match:
        given, remarks = match.describe(matrix.samples)
        described, notes = overlay(described, given), notes + remarks
    elif isinstance(sheet, Classes):
        described = overlay(described, sheet.describe(matrix.samples))
    elif group := find_group(described, wanted, in_table=not source.attributes):
        described = described.assign(group=described[group])
        notes.append(f"The groups are those of {group!r}, unless --group names another column.")
    described, remarks = tidy(described.rename_axis("sample"), wanted)
    notes += remarks

    index = pd.Index(matrix.features, dtype=str)
    values = pd.DataFrame(matrix.values, index, described.index.rename(None), copy=False)
    if (coded := np.isin(matrix.values, _MISSING_CODES)).any():
        notes.append(f"{coded.sum():,} cells of {matrix.values[coded][0]:g} count as missing.")
        values = values.mask(coded)
    if (empty := np.asarray(values.isna().all())).any():
        notes.append(f"Left out, as they have no values: {listing(values.columns[empty])}.")
        values, described = values.loc[:, ~empty], described[~empty]
    annotations = matrix.annotations.set_axis(index)
    for lookup in source.lookups:
        annotations = _annotate(annotations, lookup)
    return Experiment(values, annotations, described, tuple(notes))


def _lay_out(
    table: Table, sheet: Grid | None, wanted: set[str]
) -> tuple[layout.Matrix, Match | None]:
    grid, fixed = table.grid, table.sample_start is not None
    if len(grid.header) < 2 or not len(grid.body):
        raise InputError(
            f"{grid.name} holds no measurements; it starts {listing(grid.header, 3)!r}. It "
            "needs a header and rows, in columns separated by tabs, commas or semicolons."
        )
    if not fixed:
        if is_results_table(grid):
            raise InputError(
                f"{grid.name} is a table of results ({listing(grid.header, 7)}), not of samples. "
                "Add --ranked to use it, or give the measurements that it came from."
            )
        grid = layout.with_full_header(grid.ids_first(), wanted)
    match, column = None, None
    notes: list[str] = []
    if sheet:
        # Negative keys stand for the header: all of it, then the part that looks like samples.
        candidates = {-2: grid.header[table.sample_start or 1 :]}
        candidates[-1] = [grid.header[j] for j in layout.sample_like(replace(table, grid=grid))]
        columns = range(0 if fixed else len(grid.header))
        named = [
            j for j in columns if not (j and grid.numeric[j]) or grid.header[j] in headings.SAMPLE
        ]
        candidates |= {j: grid.text(j) for j in named[:_NAME_COLUMNS]}
        key, match = match_sheet(sheet, candidates, grid.name)
        column = None if key < 0 else key
    elif not fixed:
        column, notes = layout.find_sample_column(grid, wanted)
    listed = match.pairs if match else None
    if column is None:
        matrix = layout.samples_in_columns(replace(table, grid=grid), listed)
    else:
        known = {heading.casefold() for heading in sheet.header} if sheet else set()
        matrix = layout.samples_in_rows(grid, column, listed, wanted | known)
    return replace(matrix, notes=notes + matrix.notes), match


def _check(matrix: layout.Matrix, name: str) -> None:
    if np.isnan(matrix.values).all():
        raise InputError(f"{name} has no columns of numbers. Give the table of measurements.")
    if "" in matrix.samples:
        position = matrix.samples.index("") + 1
        raise InputError(f"Sample number {position} of {name} has no name. Name or remove it.")
    if repeated := [sample for sample, count in Counter(matrix.samples).items() if count > 1]:
        raise InputError(
            f"{name} has several samples named {listing(repeated)}. Give each its own name."
        )
    if len(rows := np.flatnonzero(np.isinf(matrix.values).any(axis=1))):
        raise InputError(
            f"{name} has infinite values for {listing(matrix.features[i] for i in rows)}. "
            "Empty these cells; if they are logs of zero, give the values before the log."
        )


def _annotate(annotations: pd.DataFrame, lookup: Document) -> pd.DataFrame:
    """Add the columns of another table in the same file, if it lists the same features."""
    try:
        grid = parse(lookup)
    except InputError:
        return annotations  # a worksheet of remarks
    # mwTab writes a name's commas as underscores in one block and not in the other.
    keys = [label.replace(",", "_") for label in annotations.index]
    for j in range(min(_NAME_COLUMNS, len(grid.header))):
        theirs = pd.Index([label.replace(",", "_") for label in grid.text(j)])
        if 2 * pd.Index(keys).isin(theirs).sum() <= len(keys):
            continue
        extra = grid.texts(
            [k for k, h in enumerate(grid.header) if k != j and h not in annotations]
        )
        if theirs.tolist() != keys:
            extra = extra.set_axis(theirs)[~theirs.duplicated()].reindex(keys).fillna("")
        return pd.concat([annotations, extra.set_axis(annotations.index)], axis=1)
    return annotations

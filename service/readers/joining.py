"""One file for each sample, as STAR, HTSeq, featureCounts, RSEM, Salmon and kallisto write."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from eigenpath.errors import InputError
from eigenpath.readers import headings
from eigenpath.readers.cells import listing
from eigenpath.readers.documents import MAX_CELLS, check_limit, read_document
from eigenpath.readers.grid import Grid
from eigenpath.readers.numbers import is_number
from eigenpath.readers.parsing import from_frame, parse


def table_files(table: object) -> list[Path]:
    """The files that a path, a folder or a list of paths stands for; none for anything else."""
    if isinstance(table, list | tuple):
        return [file for each in table for file in table_files(each)]
    if not isinstance(table, str | os.PathLike):
        return []
    path = Path(table).expanduser().absolute()
    if not path.is_dir():
        return [path]
    if files := sorted(file for file in path.glob("[!.]*") if file.is_file()):
        return files
    raise InputError(f"The folder {table} holds no files. Name each sample's file.")


def join_files(files: Sequence[Path], worksheet: str | None) -> Grid:
    """A table with a column for each file, named by what tells its path from the others."""
    columns, kinds = [], {}
    for file in files:
        values, kind = _read_sample(file, worksheet)
        columns.append(values)
        kinds[kind] = file.name
        check_limit("The joined table", len(values) * len(files), MAX_CELLS, "cells")
    if len(kinds) > 1:
        raise InputError(f"{listing(kinds.values())} are not of one kind. Give one file a sample.")
    table = pd.concat(columns, axis=1, keys=_sample_names(files)).droplevel(1)
    table = table[~table.index.isin(headings.TALLIES)].rename_axis("id")
    notes = [f"Joined {len(files)} files by their ids, taking {kind} of each."]
    if len(table) > min(map(len, columns)):
        notes.append("Some files lack ids that others have. Those values count as missing.")
    return replace(from_frame(table, "the joined files"), notes=notes, fixed=True)


def _read_sample(file: Path, worksheet: str | None) -> "tuple[pd.Series[float], str]":
    """A file's counts, or its only measurements; and which column that is."""
    grid = parse(read_document(file, worksheet), numbers=True)
    if len(grid.header) > 1 and all(map(is_number, grid.header[1:])):
        grid = grid.headless(["id"] + [""] * (len(grid.header) - 1))
    ids = grid.text(0)
    columns = [j for j in grid.numeric_columns if grid.header[j] not in headings.ANNOTATION]
    kind = "the one column of values"
    if reads := [j for j in columns if grid.header[j] in headings.READS]:
        columns, kind = reads, f"the column {grid.header[reads[0]]!r}"
    elif len(columns) == 3 and "N_unmapped" in ids[:1]:
        columns, kind = columns[:1], "STAR's unstranded counts"
    if len(columns) != 1:
        raise InputError(
            f"{file.name} is not one sample's file: it has {len(columns)} columns of values. Give "
            "only files with a column of ids and one of counts, or one table of all samples."
        )
    # An id that repeats is joined by its turn.
    turn = pd.Series(ids).groupby(ids).cumcount()
    return pd.Series(grid.numbers(columns, ids)[:, 0], pd.MultiIndex.from_arrays([ids, turn])), kind


def _sample_names(files: Sequence[Path]) -> list[str]:
    """Paths without the folders and the endings that they all share."""
    root = os.path.commonpath([file.parent for file in files])
    names = [file.relative_to(root).as_posix() for file in files]
    ending = os.path.commonprefix([name[::-1] for name in names])[::-1]  # noqa: RUF071
    shared = re.search(r"[/._-]\D.*", ending)
    return [name.removesuffix(shared[0]) for name in names] if shared else names

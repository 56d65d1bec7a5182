"""AnnData, in memory or as .h5ad. Single cells are summed by replicate, a block at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eigenpath.errors import InputError
from eigenpath.readers.cells import listing, texts
from eigenpath.readers.documents import MAX_CELLS, FilePath, check_limit
from eigenpath.readers.grid import from_frame
from eigenpath.readers.layout import Matrix
from eigenpath.readers.replicates import are_counts, are_single_cells, merge_samples, sum_by_unit

_BLOCK = 20_000_000  # values that are read at a time
_INSPECTED = 200  # observations that show what a matrix holds


def open_h5ad(path: FilePath) -> Any:
    try:
        from anndata import read_h5ad
    except ImportError as error:
        raise InputError(f"{path} is AnnData. To read it: pip install 'eigenpath[h5ad]'") from error
    try:
        return read_h5ad(Path(path).expanduser(), backed="r")
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"Cannot read {path} as AnnData. Check the path, or save it again."
        ) from error


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """`obs` or `var`, with "" for a missing value."""
    grid = from_frame(frame.rename_axis("id"))
    return grid.texts(range(1, len(grid.header))).set_axis(pd.Index(texts(frame.index), dtype=str))


def to_matrix(data: Any, obs: pd.DataFrame, replicate: str | None, design: Sequence[str]) -> Matrix:
    """`X` as it is; or, with `replicate`, counts summed within it and the `design` columns."""
    if data.X is None:
        raise InputError("The AnnData has no X. Put the layer to analyse there.")
    layers = {"X": (data.X, data.var)}
    if "counts" in data.layers:
        layers["layers['counts']"] = (data.layers["counts"], data.var)
    if data.raw is not None:
        layers["raw.X"] = (data.raw.X, data.raw.var)
    counted = next((name for name, (x, _) in layers.items() if are_counts(x[:_INSPECTED])), None)
    single_cells = are_single_cells(layers[counted or "X"][0][:_INSPECTED])
    if single_cells and replicate is None:
        raise InputError(
            f"The AnnData holds {len(obs):,} single cells, and cells are not replicates. Add "
            f"--replicate with the column that names each cell's donor or sample, among "
            f"{listing(obs.columns, 20)}. If each is a bulk sample, name a column that says which."
        )
    if single_cells and counted is None and not obs[replicate].is_unique:
        raise InputError(
            "Cells are summed as raw counts, and the AnnData has none in X, layers['counts'] or "
            "raw.X. Put them in one of these."
        )
    (matrix, var), unit, notes = layers["X"], np.arange(len(obs)), []
    if replicate is not None and counted is not None:
        matrix, var = layers[counted]
        unit, obs = merge_samples(obs.replace({replicate: {"": "\0"}}), [replicate, *design])
        keys = [replicate] if obs[replicate].is_unique else [replicate, *design]
        obs = obs.set_axis(obs[list(dict.fromkeys(keys))].agg(" ".join, axis=1))
        notes.append(
            f"Summed {counted} of {len(unit):,} cells by {replicate!r}: {len(obs)} samples."
        )
    check_limit("The AnnData", len(obs) * len(var), MAX_CELLS, "cells")
    values = _sum_in_blocks(matrix, unit, len(obs))
    if replicate is not None and (unnamed := (obs[replicate] == "\0").to_numpy()).any():
        notes.append(f"Left out {unnamed[unit].sum():,} cells that have no {replicate!r}.")
        values, obs = values[~unnamed], obs[~unnamed]
    return Matrix(values.T, texts(var.index), obs.index.tolist(), as_text(var), obs, [], notes)


def _sum_in_blocks(matrix: Any, unit: Any, units: int) -> Any:
    """Slices go along the axis by which the matrix is stored, so a file is read once."""
    height, width = matrix.shape
    if getattr(matrix, "format", None) == "csc":
        step = max(1, _BLOCK // height)
        return np.hstack(
            [sum_by_unit(matrix[:, j : j + step], unit) for j in range(0, width, step)]
        )
    sums, step = np.zeros((units, width)), max(1, _BLOCK // width)
    for i in range(0, height, step):
        present, within = np.unique(unit[i : i + step], return_inverse=True)
        sums[present] += sum_by_unit(matrix[i : i + step], within)
    return sums

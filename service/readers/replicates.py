"""The one rule by which the lanes, cells or repeated rows of a sample become one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_FEWEST_CELLS = 50
_MOST_READS_IN_A_CELL = 50_000


def merge_samples(
    sheet: pd.DataFrame, keys: Sequence[str]
) -> tuple[NDArray[np.intp], pd.DataFrame]:
    """Number the units of rows that agree in `keys`, and give a sheet with a row for each.

    A unit has its first row's name, and "" where its rows disagree. A row whose first key is
    empty stays alone.

    >>> sheet = pd.DataFrame({"mouse": ["a", "a", "b"], "lane": ["1", "2", "1"]})
    >>> unit, merged = merge_samples(sheet, ["mouse"])
    >>> unit.tolist(), merged["lane"].tolist()
    ([0, 0, 1], ['', '1'])
    """
    alone = np.where(sheet[keys[0]] == "", np.arange(len(sheet)), -1)
    unit = sheet.groupby([alone, *(sheet[key].to_numpy() for key in keys)], sort=False).ngroup()
    agreed = sheet.groupby(unit.to_numpy()).nunique() <= 1
    firsts = sheet[~unit.duplicated().to_numpy()]
    return np.asarray(unit, dtype=np.intp), firsts.where(agreed.to_numpy(), "")


def sum_by_unit(values: Any, unit: NDArray[np.intp]) -> NDArray[np.float64]:
    """Add up the rows (samples) of each unit. A sparse matrix is never made dense."""
    from scipy import sparse

    sums = sparse.csr_array((np.ones(len(unit)), (unit, np.arange(len(unit))))) @ values
    return np.asarray(sums.toarray() if hasattr(sums, "toarray") else sums)


def are_single_cells(values: Any) -> bool:
    """Whether rows of expression are many, and too sparse or too shallow to be bulk samples."""
    if values.shape[0] < _FEWEST_CELLS:
        return False
    sample = values.toarray() if hasattr(values, "toarray") else np.asarray(values)
    zeros = np.median((sample == 0).mean(axis=1))
    shallow = are_counts(sample) and np.median(sample.sum(axis=1)) < _MOST_READS_IN_A_CELL
    return bool(zeros > 0.75 or shallow)


def are_counts(values: Any) -> bool:
    stored = values.data if hasattr(values, "toarray") else np.asarray(values)
    return bool(np.all((stored >= 0) & (stored == np.round(stored))))

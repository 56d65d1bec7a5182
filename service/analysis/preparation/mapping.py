"""The rows of a table that measure each feature, and how their values are merged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from eigenpath.readers.replicates import sum_by_unit
from eigenpath.stats.arrays import Floats, Integers

USED = "used"


@dataclass(frozen=True)
class Rows:
    """Pairs of a feature and a row of the table, in the order of the features."""

    features: list[str]
    """Sorted, so that the order of the rows cannot matter."""
    feature: Integers
    row: Integers
    are_parts: bool = False
    """Whether a feature's rows add up to it, as isotopologues do."""

    @classmethod
    def of(cls, features_of_rows: Sequence[Sequence[str]], *, are_parts: bool = False) -> "Rows":
        """From the features that each row measures.

        >>> Rows.of([["b"], ["a"], [], ["b"]]).row.tolist()
        [1, 0, 3]
        """
        named = list(chain.from_iterable(features_of_rows))
        rows = np.repeat(np.arange(len(features_of_rows)), list(map(len, features_of_rows)))
        features = sorted(dict.fromkeys(named))
        positions = pd.Index(features, dtype=object).get_indexer(pd.Index(named, dtype=object))
        order = np.argsort(positions, kind="stable")
        return cls(features, positions[order], rows[order], are_parts)

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.feature, minlength=len(self.features))

    @cached_property
    def starts(self) -> Integers:
        """The position of each feature's first pair."""
        return np.asarray(np.cumsum(self.counts) - self.counts)

    @property
    def first(self) -> Integers:
        return self.row[self.starts]

    def note(self, what: str, rule: str) -> list[str]:
        if not (merged := (self.counts > 1).sum()):
            return []
        return [f"Rows of one {what} were merged by {rule} ({merged:,} in all)."]


def merge_rows(values: Floats, rows: Rows, *, add: bool = False) -> Floats:
    """The mean of each feature's rows, sample by sample, or with `add` their sum."""
    merged = values[rows.first]
    if (several := rows.counts > 1).any():
        pairs = several[rows.feature]
        unit = np.unique(rows.feature[pairs], return_inverse=True)[1]
        merged[several] = combine(values[rows.row[pairs]], unit, add=add)
    return merged


def merge_log_rows(logs: Floats, rows: Rows) -> Floats:
    """The mean of each feature's rows, with no jump where a bright or a faint one is missing."""
    present = ~np.isnan(logs)
    if present.all() or (rows.counts == 1).all():
        return merge_rows(logs, rows)
    counts = present.sum(axis=1, keepdims=True)
    means = np.nansum(logs, axis=1, keepdims=True) / np.where(counts, counts, np.nan)
    aligned = merge_rows(logs - means, rows) + merge_rows(means, rows)
    return np.where(rows.counts[:, None] > 1, aligned, logs[rows.first])


def combine(values: Floats, unit: Integers, *, add: bool = False) -> Floats:
    """The mean or the sum of each unit's rows, over those that have a value; NaN if none has."""
    counts = sum_by_unit(~np.isnan(values), unit.astype(np.intp))
    sums = sum_by_unit(np.nan_to_num(values), unit.astype(np.intp))
    return np.where(counts > 0, sums if add else sums / counts.clip(1), np.nan)

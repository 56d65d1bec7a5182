"""What an experiment says of each feature: how far it moved, and how surely."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from eigenpath.loader.network import Members
from eigenpath.stats.arrays import Flags, Floats
from eigenpath.stats.linear_model import Fit

MOVED_P = 0.05
"""A feature can join a region if it is called changed, or its own p is at most this."""
TELLING_P = 0.01
"""It adds to the region's evidence below this p."""
MOVED_SHARE = 0.3
"""Without p-values, for both it must be in this share of the ranking, half of it at each end."""


class Direction(NamedTuple):
    sign: str
    """`up` or `down`. Among several groups with no control, it is `mixed`."""
    group: str = ""
    """With several groups, the one in which the features are up, down or highest."""


@dataclass(frozen=True)
class Response:
    """The results of one experiment's genes or metabolites.

    `table` has a row for each feature, with `name`, `ids` (a list of network ids),
    `log2_fold_change`, `t`, `p` and `changed`. Without fold changes, `t` is the size of a
    change. Without p-values, the table is a bare ranking.

    `fit` lets the null keep the features' correlation. Its rows are those of the table, or those
    labelled `fitted`. If it has several effects, `groups` names its groups, the reference first,
    and `has_control` says whether that reference was chosen or merely came first.
    """

    kind: Members
    table: pd.DataFrame
    fit: Fit | None = None
    fitted: pd.Index | None = None
    groups: Sequence[str] = ()
    has_control: bool = False

    def select(self, rows: Flags) -> "Response":
        table = self.table[rows]
        if self.fit is None:
            return replace(self, table=table)
        fitted = self.table.index if self.fitted is None else self.fitted
        kept = fitted.isin(table.index)
        return replace(self, table=table, fit=self.fit.select(kept), fitted=fitted[kept])

    @cached_property
    def fit_rows(self) -> "np.ndarray[tuple[int], np.dtype[np.intp]]":
        """The positions in the table of the fit's rows."""
        if self.fit is None:
            return np.empty(0, dtype=np.intp)
        return self.table.index.get_indexer(
            self.table.index if self.fitted is None else self.fitted
        )

    @cached_property
    def p(self) -> Floats:
        """The p-values. Some tables have only adjusted ones, which err on the safe side."""
        column = "q" if "q" in self.table and self.table["p"].isna().all() else "p"
        return self.table[column].to_numpy(dtype=float)

    @cached_property
    def is_ranking(self) -> bool:
        return bool(np.isnan(self.p).all())

    @cached_property
    def called(self) -> Flags:
        """Which features changed. A bare ranking cannot say, so there all of them count."""
        return np.asarray(self.table["changed"].to_numpy(dtype=bool) | self.is_ranking)

    @cached_property
    def effect(self) -> Floats:
        """The fold change or, if the table has none, its score."""
        known = "log2_fold_change" if self.table["log2_fold_change"].notna().any() else "t"
        effect = self.table[known].to_numpy(dtype=float)
        # What is absent from one group has no finite fold change, and counts as the largest.
        largest = np.abs(effect[np.isfinite(effect)]).max(initial=0) or 1.0
        unknown = np.sign(self.table["t"].to_numpy(dtype=float)) * largest
        effect = np.where(np.isnan(effect), unknown, effect).clip(-largest, largest)
        return np.asarray(np.nan_to_num(effect))

    @cached_property
    def z(self) -> Floats:
        """The signed normal score of each p-value or, in a bare ranking, of each rank."""
        if not self.is_ranking:
            p = np.nan_to_num(self.p, nan=1).clip(1e-300, 1)
            return np.asarray(np.copysign(special.ndtri(p / 2), self.effect))
        ranks = self.table["t"].rank().to_numpy()
        z = special.ndtri((ranks - 0.5) / self.table["t"].count())
        return np.where(z * self.effect > 0, z, 0.0)

    @cached_property
    def telling_z(self) -> float:
        """The |z| beyond which a feature is evidence for its region."""
        return _z_of(MOVED_SHARE if self.is_ranking else TELLING_P)

    def evidence(self, z: Floats) -> Floats:
        """What each telling z adds to a cluster's mass: z² beyond the least that tells or, for
        a rank, Fisher's -2 ln p."""
        if self.is_ranking:
            return np.asarray(-2 * special.log_ndtr(-np.abs(z)))
        return np.asarray((np.square(z) - self.telling_z**2).clip(0))

    def sizes(self) -> dict[Direction, Floats]:
        """How far each feature moved in each direction, or 0 if it may not have.

        A fold change is reduced by one standard error, so that a noisy one counts for less.
        """
        if self.is_ranking:
            trust = 1.0 * (np.abs(self.z) > _z_of(MOVED_SHARE))
        else:
            t = np.fmax(self.table["t"].abs().to_numpy(dtype=float), np.abs(self.z))
            trust = (1 - 1 / t.clip(_z_of(MOVED_P))) * ((self.p <= MOVED_P) | self.called)
        return {way: (effect * trust).clip(0) for way, effect in self._effects().items()}

    def _effects(self) -> dict[Direction, Floats]:
        if self.fit is None or self.fit.directed:
            return {Direction("up"): self.effect, Direction("down"): -self.effect}
        means = np.zeros((len(self.table), self.fit.coefficients.shape[1] + 1))
        means[self.fit_rows, 1:] = np.nan_to_num(self.fit.coefficients)
        groups = self.groups or [f"group {at + 1}" for at in range(means.shape[1])]
        if self.has_control:
            return {
                Direction(sign, group): factor * means[:, at]
                for at, group in enumerate(groups[1:], start=1)
                for sign, factor in (("up", 1), ("down", -1))
            }
        above_lowest = means - means.min(axis=1, keepdims=True)
        return {Direction("mixed", group): above_lowest[:, at] for at, group in enumerate(groups)}


def _z_of(p: float) -> float:
    return float(-special.ndtri(p / 2))

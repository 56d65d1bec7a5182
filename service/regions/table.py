"""The regions of a run, as tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from eigenpath.regions.response import Direction, Response
from eigenpath.stats.arrays import Sets

_COLUMNS = {
    "name": object,
    "direction": object,
    "score": float,
    "q": float,
    "log2_fold_change": float,
    "up": int,
    "down": int,
    "sets": int,
    "drivers": object,
    "pathways": object,
    "genes": object,
    "reactions": object,
    "compounds": object,
}


@dataclass(frozen=True)
class Region:
    name: str
    direction: Direction
    score: float
    q: float
    members: list[tuple[int, int]]
    """Each member's response and its row there, by position, the strongest first."""
    pathways: list[str] = field(default_factory=list)
    reactions: list[str] = field(default_factory=list)
    compounds: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Regions:
    table: pd.DataFrame
    """R1, R2 and so on, the largest response first."""
    of_features: "list[pd.Series[str]]"
    """For each response, the region of each row of its table, or ""."""
    _of_id: dict[str, str]

    @classmethod
    def of(cls, regions: Sequence[Region], responses: Sequence[Response]) -> "Regions":
        labels = [np.full(len(each.table), "", dtype=object) for each in responses]
        names = [each.table["name"].to_numpy() for each in responses]
        ids = [each.table["ids"].to_numpy() for each in responses]
        changed = [each.called for each in responses]
        changes = [each.table["log2_fold_change"].to_numpy(dtype=float) for each in responses]
        rows, of_id = {}, {}
        for number, region in enumerate(sorted(regions, key=lambda each: -each.score), start=1):
            label, members = f"R{number}", region.members
            for source, row in members:
                labels[source][row] = label
                of_id |= dict.fromkeys(
                    ids[source][row] or [responses[source].table.index[row]], label
                )
            up = sum(responses[source].effect[row] > 0 for source, row in members)
            if region.direction.group and region.direction.sign != "mixed":
                up = len(members) if region.direction.sign == "up" else 0
            genes = [member for member in members if responses[member[0]].kind == "genes"]
            rows[label] = {
                "name": region.name,
                "direction": _direction(region, up),
                "score": region.score,
                "q": region.q,
                "log2_fold_change": np.median([changes[source][row] for source, row in members]),
                "up": up,
                "down": len(members) - up,
                "sets": 0,
                "drivers": [names[source][row] for source, row in members if changed[source][row]],
                "pathways": region.pathways,
                "genes": [id for source, row in genes for id in ids[source][row]],
                "reactions": region.reactions,
                "compounds": region.compounds,
                "group": region.direction.group,
            }
        columns = dict(_COLUMNS)
        if any(each.fit is not None and not each.fit.directed for each in responses):
            columns["group"] = object
        index = pd.Index(list(rows), name="id", dtype=object)
        table = pd.DataFrame(list(rows.values()), index, list(columns)).astype(columns)
        series = [
            pd.Series(each, response.table.index)
            for each, response in zip(labels, responses, strict=True)
        ]
        return cls(table, series, of_id)

    def of_sets(self, sets: Sets) -> "pd.Series[str]":
        """For each set, the region that holds most of its members, or "" if none holds any."""
        homes = {
            name: next(iter(held.most_common(1)), ("", 0))[0]
            for name, held in self._held(sets).items()
        }
        return pd.Series(homes, dtype=object)

    def with_sets(self, sets: Sets) -> "Regions":
        """With the column `sets`: how many of these sets hold any of each region's members."""
        counts = Counter(region for held in self._held(sets).values() for region in held)
        column = np.array([counts[region] for region in self.table.index], dtype=int)
        return replace(self, table=self.table.assign(sets=column))

    def _held(self, sets: Sets) -> dict[str, Counter[str]]:
        # Sorted, so that a tie goes to the same region in every process.
        return {
            name: Counter(self._of_id[id] for id in sorted(self._of_id.keys() & members))
            for name, members in sets.items()
        }


def _direction(region: Region, up: int) -> str:
    if region.direction.sign == "mixed" or 0 < up < len(region.members):
        return "mixed"
    return "up" if up else "down"

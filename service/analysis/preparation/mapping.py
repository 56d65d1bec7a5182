"""The table's rows and the features that they become."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from eigenpath.loader.network import Catalogue
from eigenpath.matching import Matching
from eigenpath.stats.arrays import Floats

USED = "used"


def rows_by_feature(features: Sequence[Sequence[str]]) -> dict[str, list[int]]:
    """The rows that measure each feature, sorted by feature so that row order cannot matter."""
    rows: dict[str, list[int]] = {}
    for row, ids in enumerate(features):
        for id in ids:
            rows.setdefault(id, []).append(row)
    return dict(sorted(rows.items()))


def merge_rows(values: Floats, rows: Mapping[str, Sequence[int]], *, add: bool = False) -> Floats:
    """The mean of each feature's rows, sample by sample, or with `add` their sum."""
    starts = np.cumsum([0, *map(len, rows.values())])
    members = np.array([row for group in rows.values() for row in group], dtype=int)
    merger = sparse.csr_array(
        (np.ones(len(members)), np.arange(len(members)), starts), shape=(len(rows), len(members))
    )
    chosen = values[members]
    counts = merger @ ~np.isnan(chosen)
    sums = merger @ np.nan_to_num(chosen)
    return np.where(counts > 0, sums if add else sums / counts.clip(1), np.nan)


def mapping_table(
    matching: Matching,
    rows: Mapping[str, Sequence[int]],
    outcomes: Mapping[str, str],
    catalogue: Catalogue,
) -> pd.DataFrame:
    """What became of every input row. `outcomes` says, by feature, `USED` or why not."""
    table = matching.table
    match = table["status"].to_numpy(dtype=object)
    outcome = np.full(len(table), "not used", dtype=object)
    tested_as = np.full(len(table), "", dtype=object)
    for feature, group in rows.items():
        fate = outcomes[feature]
        for row in group:
            if not outcome[row].startswith(USED):
                outcome[row] = f"{USED}, merged" if fate == USED and len(group) > 1 else fate
                tested_as[row] = feature if fate == USED else ""
    ids = table["ids"].tolist()
    return pd.DataFrame(
        {
            "input": table["input"].to_numpy(dtype=object),
            "id": ["; ".join(each) for each in ids],
            "name": ["; ".join(map(catalogue.name, each)) if each else "" for each in ids],
            "match": match,
            "how": table["how"].to_numpy(dtype=object),
            "status": outcome,
            "candidates": table["candidates"].to_numpy(dtype=object),
            "feature": tested_as,
        }
    )


def merge_note(rows: Mapping[str, Sequence[int]], what: str, rule: str) -> list[str]:
    merged = sum(len(group) > 1 for group in rows.values())
    note = f"Rows of one {what} were merged by {rule} ({merged:,} in all); mapping.tsv marks them."
    return [note] if merged else []

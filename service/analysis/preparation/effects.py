"""The one step from a table of results to an effect for each gene or metabolite."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.features import Features
from eigenpath.analysis.preparation.mapping import USED, merge_note, merge_rows
from eigenpath.readers import read_ranking


@dataclass(frozen=True)
class Effects:
    features: pd.DataFrame
    """Every feature with a score, sorted by id: its `name`, `ids` and first input `row`, and the
    table's `log2_fold_change`, score (`t`), `p` and `q`, which are NaN where it has none."""
    annotations: pd.DataFrame
    mapping: pd.DataFrame
    comparison: str
    notes: list[str]

    @property
    def findings(self) -> dict[str, Any]:
        """What the run's record keeps of the preparation."""
        return {"comparison": self.comparison, "notes": self.notes}


def prepare_effects(job: Job) -> Effects:
    job.options.refuse("where scale", "with --ranked")
    ranking = read_ranking(job.table, worksheet=job.options.worksheet)
    features = Features.of(job, ranking.values.index, ranking.annotations)
    table = ranking.values[["log2_fold_change", "score", "p", "q"]].to_numpy()
    columns = ["log2_fold_change", "t", "p", "q"]
    merged = pd.DataFrame(merge_rows(table, features.rows), list(features.rows), columns)
    scored = np.where(merged["t"].notna(), USED, "no score").tolist()
    outcomes = dict(zip(features.rows, scored, strict=True))
    kind = job.request.kind
    return Effects(
        features=features.table(outcomes).join(merged),
        annotations=ranking.annotations,
        mapping=features.mapping(outcomes),
        comparison=(
            f"{kind.capitalize()} are ranked by {ranking.statistic}. "
            "Up means positive in the table."
        ),
        notes=[
            *ranking.notes,
            *features.matching.notes,
            *merge_note(features.rows, kind.removesuffix("s"), "the mean"),
        ],
    )

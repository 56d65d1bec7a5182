"""A metabolite run's result, in a few plain sentences."""

from typing import Any

import numpy as np
import pandas as pd

from eigenpath.analysis.metabolites.classes import shifted_classes
from eigenpath.analysis.metabolites.own_tests import effect_sizes
from eigenpath.analysis.wording import counted, in_prose, up_and_down
from eigenpath.loader.network import Catalogue
from eigenpath.results.record import Record
from eigenpath.results.result import Result

_NAMED = 3


def about_metabolites(result: Result) -> str:
    record, features = result.record, result.features
    tested = counted(len(features), "metabolite")
    changed = features[features["changed"]]
    sentences = list(record.warnings)
    if not changed.empty:
        lead = f" ({up_and_down(changed)}), most of all" if len(changed) > _NAMED else ":"
        strongest = in_prose(_strongest(changed, record))
        sentences.append(f"{len(changed):,} of {tested} changed{lead} {strongest}.")
    elif features["phenotype_q"].notna().any():
        sentences.append(f"None of {tested} changed at q ≤ {record.cutoffs.fdr}.")
    elif record.parameters.ranked:
        sentences.append(f"The table ranks {tested}, but has no p-values to call any changed.")
    else:
        component = f"PC{record.component}"
        sentences.append(
            f"With no phenotype, nothing is called changed. {len(result.hits):,} of {tested} load "
            f"on {component}, which has {result.components['explained'][component]:.0%} of the "
            "variance."
        )

    if len(result.regions) == 1:
        sentences.append(f"One region moved together: {_first(result.regions)}.")
    elif len(result.regions):
        count = len(result.regions)
        sentences.append(
            f"{count} regions moved together. The first are: {_first(result.regions)}."
        )
    elif len(changed) > 1:
        sentences.append("They form no connected region.")

    catalogue = result.network.catalogues["compounds"] if result.network else Catalogue()
    if shifts := shifted_classes(features, catalogue)[:_NAMED]:
        sentences.append(f"{in_prose(map(str, shifts))}.")
    return " ".join(sentences)


def _first(regions: pd.DataFrame) -> str:
    """A region of compounds is named for them, so its members need no second mention."""
    first = regions[["name", "direction"]].head(_NAMED).itertuples(index=False)
    return "; ".join(f"{name} ({direction})" for name, direction in first)


def _strongest(changed: pd.DataFrame, record: Record) -> list[str]:
    """By the near end of each change's confidence interval, so that both size and doubt count."""
    certain_share = (1 - 2 / changed["t"].abs()).clip(lower=0.01)
    size = (effect_sizes(changed).abs() * certain_share).fillna(0)
    first = changed.iloc[np.lexsort((changed["phenotype_p"], -size))[:_NAMED]]
    return [f"{row['name']} ({_change(row, record)})" for _, row in first.iterrows()]


def _change(row: "pd.Series[Any]", record: Record) -> str:
    if row.get("absent_from"):
        return f"not detected in {row['absent_from']}"
    change = abs(float(row["log2_fold_change"]))
    if record.fold_changes != "log2" or not record.has_ratios or np.isnan(change):
        return str(row["direction"])
    fold = 2**change
    return f"{row['direction']} {fold:,.{0 if fold >= 10 else 1}f}-fold"

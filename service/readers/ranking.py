"""Results tables (DESeq2, limma, edgeR, .rnk) as a ranking of features."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eigenpath.errors import InputError
from eigenpath.readers import headings
from eigenpath.readers.cells import listing
from eigenpath.readers.documents import read_document
from eigenpath.readers.grid import Grid, Source, from_frame, parse
from eigenpath.readers.numbers import is_missing, is_number

Floats = NDArray[np.float64]

_KINDS = {
    "statistic": headings.STATISTIC,
    "log2_fold_change": headings.FOLD_CHANGE,
    "ratio": headings.RATIO,
    "p": headings.P,
    "q": headings.Q,
    "score": headings.SCORE,
}
_NUMBERS = (headings.ANNOTATION, *_KINDS.values())
_FILTER = 0.1  # a whole table has p-values above any usual cut-off


@dataclass(frozen=True)
class Ranking:
    """Every input row is kept, under its label as given."""

    values: pd.DataFrame  # score, log2_fold_change, p, q; NaN where the table has none
    annotations: pd.DataFrame  # the same rows: the other columns, as text
    statistic: str  # what the score is, for the user
    notes: tuple[str, ...]


def read_ranking(source: "Source | pd.Series[float]", *, worksheet: str | None = None) -> Ranking:
    """Rank a results table by its test statistic, else by signed -log10 p."""
    if isinstance(source, pd.Series):
        source = source.rename_axis("id").to_frame("score")
    if isinstance(source, pd.DataFrame):
        return _rank(from_frame(source, numbers=True))
    document = read_document(source, worksheet)
    grid = parse(document, numbers=True)
    if len(grid.header) == 2 and _is_value(grid.header[1]):
        grid = grid.headless(["id", "score"])
    ranking = _rank(grid)
    document.refuse_rivals()
    return ranking


def is_results_table(grid: Grid) -> bool:
    """Whether the numbers are those of a test. Samples may stand beside them in a wider table."""
    if len(grid.header) == 2:
        return grid.numeric[1] and (is_number(grid.header[1]) or bool(_find_columns(grid)))
    if len(grid.header) > 200:
        return False
    # A single letter may as well be an element or a nucleotide.
    found = {k: js for k, js in _find_columns(grid).items() if len(grid.header[js[0]]) > 1}
    rest = sum(
        numeric and not any(heading in family for family in _NUMBERS)
        for heading, numeric in zip(grid.header[1:], grid.numeric[1:], strict=True)
    )
    return len(found) >= 2 and bool(found.keys() & {"p", "q"}) and rest < 4


def _find_columns(grid: Grid) -> dict[str, list[int]]:
    numeric = [j for j in range(1, len(grid.header)) if grid.numeric[j]]
    found = {kind: [j for j in numeric if grid.header[j] in _KINDS[kind]] for kind in _KINDS}
    return {kind: columns for kind, columns in found.items() if columns}


def _rank(grid: Grid) -> Ranking:
    grid = grid.ids_first()
    if len(grid.header) < 2 or not len(grid.body):
        raise InputError(f"{grid.name} holds no results. It needs rows with an id and a score.")
    found = _find_columns(grid) or ({"score": [1]} if len(grid.header) == 2 else {})
    for columns in found.values():
        if len(columns) > 1:
            raise InputError(
                f"{grid.name} has the columns {listing(grid.header[j] for j in columns)}, which "
                "mean the same. Keep those of one comparison."
            )
    used = [columns[0] for columns in found.values()]
    labels = grid.text(0)
    data = dict(zip(found, grid.numbers(used, labels).T, strict=True))
    data = {kind: values for kind, values in data.items() if not np.isnan(values).all()}
    names = {kind: grid.header[columns[0]] for kind, columns in found.items()}
    if "ratio" in data and "log2_fold_change" not in data:
        data["log2_fold_change"] = _log2_ratio(data["ratio"])
        names["log2_fold_change"] = f"log2 of {names['ratio']}"
    _check_p_values(grid.name, data, names, labels)
    score, statistic, notes = _score(grid, data, names, labels)
    _check_score(grid.name, score, statistic, labels)
    if grid.subheaders:
        skipped = listing(repr(row[0]) for row in grid.subheaders)
        notes.append(f"Left out, as they hold only text: the rows {skipped}.")
    index = pd.Index(labels, dtype=str)
    values = pd.DataFrame(data | {"score": score}, index)
    others = [j for j in range(1, len(grid.header)) if j not in used]
    # Other statistics are no annotations, and their digits could pass for ids.
    others = [j for j in others if not grid.numeric[j] or grid.header[j] in headings.FEATURE]
    return Ranking(
        values.reindex(columns=["score", "log2_fold_change", "p", "q"]),
        grid.texts(others).set_axis(index),
        statistic,
        (*grid.notes, *notes),
    )


def _is_value(cell: str) -> bool:
    """Whether the first row's cell is a score, if a spoilt one, and so no heading."""
    return is_number(cell) or is_missing(cell) or bool(re.search(r"^#|\d[.,]\d", cell))


def _log2_ratio(ratio: Floats) -> Floats:
    """Fold changes come as ratios, as signed ratios (-2 for a half), or already as logs."""
    if (ratio < 0).any() and (np.abs(ratio) < 1).any():
        return ratio
    with np.errstate(divide="ignore"):
        return np.where(ratio < 0, -1.0, 1.0) * np.log2(np.abs(ratio))


def _check_p_values(
    name: str, data: dict[str, Floats], names: dict[str, str], labels: list[str]
) -> None:
    for kind in (kind for kind in ("q", "p") if kind in data):
        if len(rows := np.flatnonzero((data[kind] < 0) | (data[kind] > 1))):
            raise InputError(
                f"In {name}, {names[kind]} is outside 0 to 1 for "
                f"{listing(labels[i] for i in rows)}. Give the p-values themselves."
            )
        if (largest := np.nanmax(data[kind])) <= _FILTER:
            raise InputError(
                f"{name} holds only significant features (its largest {names[kind]} is "
                f"{largest:.2g}), which cannot be ranked against the rest. "
                "Export the whole results table, unfiltered."
            )


def _score(
    grid: Grid, data: dict[str, Floats], names: dict[str, str], labels: list[str]
) -> tuple[Floats, str, list[str]]:
    change, statistic = data.get("log2_fold_change"), data.get("statistic")
    # DESeq2's likelihood-ratio test also calls its statistic "stat", but it has no sign.
    if statistic is not None and (
        (statistic < 0).any() or change is None or not (change < 0).any()
    ):
        return statistic, names["statistic"], []
    kind = "p" if "p" in data else "q"
    if change is not None and kind in data:
        with np.errstate(divide="ignore"):
            strength = -np.log10(data[kind])
        notes = []
        if (zero := np.isinf(strength)).any():
            strength[zero] = np.nanmax(strength[~zero]) + 1
            rows = listing(labels[i] for i in np.flatnonzero(zero))
            notes.append(f"Ranked just beyond all others, as {names[kind]} is 0: {rows}.")
        return np.sign(change) * strength, f"signed -log10 {kind}", notes
    for kind in ("score", "log2_fold_change"):
        if kind in data:
            return data[kind], names[kind], []
    raise InputError(
        f"{grid.name} has nothing to rank by among {listing(grid.header, 10)}. It needs a test "
        "statistic (stat, t), or a log fold change with a p-value, or just two columns: id and "
        "score. For a table of samples, leave out --ranked."
    )


def _check_score(name: str, score: Floats, statistic: str, labels: list[str]) -> None:
    if len(rows := np.flatnonzero(np.isinf(score))):
        raise InputError(
            f"In {name}, {statistic} is infinite for {listing(labels[i] for i in rows)}. "
            "Give these rows finite scores, or remove them."
        )
    if len(np.unique(score[~np.isnan(score)])) < 2:
        raise InputError(
            f"In {name}, {statistic} is the same in every row, so there is no ranking. "
            "Give a score that differs between features."
        )

"""Results tables (DESeq2, limma, edgeR, .rnk) as a ranking of features."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eigenpath.errors import InputError
from eigenpath.readers import headings
from eigenpath.readers.cells import MISSING_TEXT, listing
from eigenpath.readers.documents import read_document
from eigenpath.readers.grid import Grid, Source, from_frame, parse
from eigenpath.readers.numbers import is_missing, is_number

Floats = NDArray[np.float64]
Conditions = Sequence[tuple[str, str]]
Columns = dict[str, list[int]]  # kind: where it is

_KINDS = {
    "statistic": headings.STATISTIC,
    "log2_fold_change": headings.FOLD_CHANGE,
    "ln": headings.LN_FOLD_CHANGE,
    "log10": headings.LOG10_FOLD_CHANGE,
    "ratio": headings.RATIO,
    "effect": headings.EFFECT,
    "p": headings.P,
    "q": headings.Q,
    "score": headings.SCORE,
}
_CHANGES = ("log2_fold_change", "ln", "log10", "ratio")
_NUMBERS = (headings.ANNOTATION, *_KINDS.values())
_FILTER = 0.1  # a whole table has p-values above any usual cut-off
_FEWEST_FOR_BOTH_SIGNS = 10


@dataclass(frozen=True)
class Ranking:
    """Every input row is kept, under its label as given."""

    values: pd.DataFrame  # score, log2_fold_change, p, q; NaN where the table has none
    annotations: pd.DataFrame  # the same rows: the other columns, as text
    statistic: str  # what the score is, for the user
    notes: tuple[str, ...]

    def require_both_signs(self) -> None:
        """Refuse a score that cannot tell up from down. A test of enrichment alone can use one."""
        score = self.values["score"].dropna()
        if len(score) >= _FEWEST_FOR_BOTH_SIGNS and not score.min() < 0 < score.max():
            raise InputError(
                f"{self.statistic!r} is never {'positive' if score.min() < 0 else 'negative'}, so "
                "it cannot tell up from down. Give a signed statistic or log fold changes for all "
                "features; not absolute values, ranks, or ratios under a log's heading."
            )


def read_ranking(
    source: "Source | pd.Series[float]", *, worksheet: str | None = None, where: Conditions = ()
) -> Ranking:
    """Rank a results table by its test statistic, else by signed -log10 p.

    Args:
        source: A file, a DataFrame, or a Series of scores by id.
        worksheet: The worksheet to read from a workbook.
        where: Pairs of a column and a value, which choose rows. Among comparisons that stand
            side by side, `("comparison", name)` chooses one.

    >>> table = pd.DataFrame({"id": ["x", "y"], "t.A": [2, -1], "logFC.A": [1, -0.5]})
    >>> read_ranking(table, where=[("comparison", "A")]).values["score"].tolist()
    [2.0, -1.0]
    """
    if isinstance(source, list | tuple):
        raise InputError("--ranked takes one results table. Give one file.")
    if isinstance(source, pd.Series):
        source = source.rename_axis("id").to_frame("score")
    if isinstance(source, pd.DataFrame):
        return _rank(from_frame(source, numbers=True), where)
    document = read_document(source, worksheet)
    grid = parse(document, numbers=True)
    if len(grid.header) == 2 and _is_value(grid.header[1]):
        grid = grid.headless(["id", "score"])
    ranking = _rank(grid, where)
    document.refuse_rivals()
    return ranking


def is_results_table(grid: Grid) -> bool:
    """Whether the numbers are those of a test. Samples may stand beside them in a wider table."""
    if len(grid.header) > 200:
        return False
    comparisons = list(_find_comparisons(grid).values())
    if len(grid.header) == 2:
        return grid.numeric[1] and (is_number(grid.header[1]) or any(comparisons))
    # A single letter may as well be an element or a nucleotide.
    found = {kind for kind, js in comparisons[0].items() if len(grid.header[js[0]]) > 1}
    tested = {j for comparison in comparisons for js in comparison.values() for j in js}
    rest = sum(
        grid.numeric[j] and not any(grid.header[j] in family for family in _NUMBERS)
        for j in set(range(1, len(grid.header))) - tested
    )
    return len(found) >= 2 and bool(found & {"p", "q"}) and rest < 4


def _split_heading(heading: str) -> tuple[str, str] | None:
    """A column's kind and its comparison: "adj.P.Val.KO" gives ("q", "KO").

    limma's "B" is no effect, and "-log10(p)" is no p-value.
    """
    cuts = [gap.start() for gap in re.finditer(r"[\W_]+", heading[:200])]
    parts = [(heading[:i], heading[i:]) for i in cuts] + [(heading[i:], heading[:i]) for i in cuts]
    for part, rest in sorted([(heading, ""), *parts], key=lambda pair: -len(pair[0])):
        for kind, family in _KINDS.items():
            if part in family and part != "B" and not re.match(r"\W*(neg)?_?log(?![a-z])", rest):
                return kind, rest.strip(" ._-:|()[]")
    return None


def _find_comparisons(grid: Grid) -> dict[str, Columns]:
    """The columns of each comparison. "unnamed" has those whose headings name none."""
    found: dict[str, Columns] = {"": {}}
    for j in range(1, len(grid.header)):
        if grid.numeric[j] and (parts := _split_heading(grid.header[j])):
            found.setdefault(parts[1], {}).setdefault(parts[0], []).append(j)
    for name, kinds in list(found.items()):
        if name and all(len(grid.header[js[0]]) <= len(name) + 2 for js in kinds.values()):
            del found[name]  # "T_1" and "P_1" alone are samples
    signed = {name: kinds for name, kinds in found.items() if kinds.keys() - {"p", "q", "score"}}
    comparisons = {name: kinds for name, kinds in signed.items() if len(kinds) > 1}
    comparisons = comparisons or {
        n: kinds for n, kinds in signed.items() if kinds.keys() & _CHANGES
    }
    if len(comparisons) > 1:
        return {name or "unnamed": kinds for name, kinds in comparisons.items()}
    # In a table of one comparison, other names are only remarks, as in "p-value (Welch)".
    name = next(iter(comparisons), "")
    remarked: Columns = {}
    for kind in ("p", "q", "log2_fold_change"):
        if len(columns := [j for kinds in found.values() for j in kinds.get(kind, [])]) == 1:
            remarked[kind] = columns
    return {name or "unnamed": remarked | found[""] | found[name]}


def _choose(grid: Grid, where: Conditions) -> tuple[Grid, Columns]:
    """The rows and the columns of one comparison."""
    grid = grid.ids_first()
    wanted: dict[str, set[str]] = {}
    for name, value in where:
        wanted.setdefault(name.casefold(), set()).add(value.casefold())
    for j, heading in enumerate(grid.header):
        if values := wanted.pop(heading.casefold(), None):
            cells = pd.Index(grid.text(j), dtype=str)
            if absent := values - set(cells.str.casefold()):
                raise InputError(
                    f"--where {heading}={min(absent)} matches no row of {grid.name}. "
                    f"That column holds {listing(cells.unique(), 10, quote=True)}."
                )
            grid = replace(grid, body=grid.body[cells.str.casefold().isin(values)])
    grid = grid.ids_first() if where else grid  # ids that no longer repeat now show as such
    comparisons, names = _find_comparisons(grid), wanted.pop("comparison", None)
    if wanted:
        raise InputError(f"--where {min(wanted)}: {grid.name} has only {listing(grid.header, 20)}.")
    chosen = [kinds for name, kinds in comparisons.items() if not names or name.casefold() in names]
    if len(chosen) != 1:
        raise InputError(
            f"{grid.name} holds the comparisons {listing(comparisons, 20, quote=True)}. "
            f"Choose one, as with --where {shlex.quote('comparison=' + min(comparisons))}."
        )
    return grid, chosen[0]


def _refuse_stacked(grid: Grid, used: Sequence[int]) -> None:
    """Comparisons are stacked if ids come again under each level of some columns, equally often."""
    naming = [j for j, name in enumerate(grid.header) if not j or name in headings.FEATURE]
    for column in naming:
        ids = pd.Series(grid.text(column))
        repeated = (ids.duplicated(keep=False) & ~ids.isin(["", "-", *MISSING_TEXT])).to_numpy()
        if repeated.mean() < 0.25:
            continue
        others = grid.texts([j for j in range(len(grid.header)) if j not in (*naming, *used)])
        ids, others = ids[repeated], others[repeated]
        met = others.groupby(ids).nunique()  # how many of a column's levels each id is found under
        levels = others.loc[:, ((met > 1).mean() >= 0.9) & (met.mean() > others.nunique() / 4)]
        if levels.empty:
            continue
        rows = ids.groupby([ids, *(levels[name] for name in levels)]).size()
        if (rows.groupby(level=0).nunique() == 1).mean() >= 0.8:
            first = levels.iloc[0].items()
            choice = " ".join("--where " + shlex.quote(f"{name}={cell}") for name, cell in first)
            raise InputError(
                f"{grid.name} holds several comparisons, one under another: {levels.columns[0]} "
                f"is {listing(levels.iloc[:, 0].unique(), 10, quote=True)}. "
                f"Choose one, as with {choice}."
            )


def _rank(grid: Grid, where: Conditions) -> Ranking:
    grid, found = _choose(grid, where)
    if len(grid.header) < 2 or not len(grid.body):
        raise InputError(f"{grid.name} holds no results. It needs rows with an id and a score.")
    found = found or ({"score": [1]} if len(grid.header) == 2 else {})
    if found.keys() & _CHANGES:
        found.pop("effect", None)
    for columns in found.values():
        if len(columns) > 1:
            raise InputError(
                f"{grid.name} has the columns {listing(grid.header[j] for j in columns)}, which "
                "mean the same. Keep those of one comparison."
            )
    used = [columns[0] for columns in found.values()]
    _refuse_stacked(grid, used)
    labels = grid.text(0)
    data = dict(zip(found, grid.numbers(used, labels).T, strict=True))
    data = {kind: values for kind, values in data.items() if not np.isnan(values).all()}
    names = {kind: grid.header[columns[0]] for kind, columns in found.items()}
    if "effect" in data and "se_b" in grid.header:  # sleuth's b is a natural log
        data["ln"], names["ln"] = data["effect"], names["effect"]
    if kind := next((kind for kind in _CHANGES if kind in data), None):
        data["effect"] = data["log2_fold_change"] = _to_log2(data[kind], kind)
        names["effect"] = names[kind] if kind == "log2_fold_change" else f"log2 of {names[kind]}"
    _check_p_values(grid.name, data, names, labels)
    score, statistic, notes = _score(grid, data, names, labels)
    index = pd.Index(labels, dtype=str)
    values = pd.DataFrame(data | {"score": score}, index)
    values = values.reindex(columns=["score", "log2_fold_change", "p", "q"])
    if (infinite := np.isinf(values["log2_fold_change"].to_numpy())).any():
        notes.append(f"Infinite fold changes are left empty: {listing(index[infinite])}.")
        values[infinite] = values[infinite].replace([np.inf, -np.inf], np.nan)
    _check_score(grid.name, values["score"].to_numpy(), statistic, labels)
    if grid.subheaders:
        skipped = listing((row[0] for row in grid.subheaders), quote=True)
        notes.append(f"Left out, as they hold only text: the rows {skipped}.")
    others = [j for j in range(1, len(grid.header)) if j not in used]
    # Other statistics are no annotations, and their digits could pass for ids.
    others = [j for j in others if not grid.numeric[j] or grid.header[j] in headings.FEATURE]
    return Ranking(values, grid.texts(others).set_axis(index), statistic, (*grid.notes, *notes))


def _is_value(cell: str) -> bool:
    """Whether the first row's cell is a score, if a spoilt one, and so no heading."""
    return is_number(cell) or is_missing(cell) or bool(re.search(r"^#|\d[.,]\d", cell))


def _to_log2(change: Floats, kind: str) -> Floats:
    """A plain "fold change" may be a ratio, a signed ratio (-2 for a half), or already a log."""
    # Cuffdiff writes infinity as the largest number that there is.
    change = np.where(np.abs(change) > 1e300, np.copysign(np.inf, change), change)
    if kind == "ratio" and not ((change < 0).any() and (np.abs(change) < 1).any()):
        with np.errstate(divide="ignore"):
            return np.where(change < 0, -1.0, 1.0) * np.log2(np.abs(change))
    return change * float(np.log2({"ln": np.e, "log10": 10}.get(kind, 2)))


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
    change, statistic = data.get("effect"), data.get("statistic")
    # DESeq2's likelihood-ratio test also calls its statistic "stat", but it has no sign.
    if statistic is not None and ((statistic < 0).any() or change is None):
        return _follow_change(grid.name, "statistic", data, names)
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
    for kind in ("statistic", "score", "effect"):
        if kind in data:
            return _follow_change(grid.name, kind, data, names)
    raise InputError(
        f"{grid.name} has nothing to rank by among {listing(grid.header, 10)}. It needs a test "
        "statistic (stat, t), or a log fold change with a p-value, or just two columns: id and "
        "score. For a table of samples, leave out --ranked."
    )


def _follow_change(
    name: str, kind: str, data: dict[str, Floats], names: dict[str, str]
) -> tuple[Floats, str, list[str]]:
    """A score with the fold change's sign, if it has none of its own or the opposite one."""
    score, heading = data[kind], names[kind]
    if "effect" not in data or kind == "effect":
        return score, heading, []
    direction = np.sign(data["effect"])
    if not (score < 0).any():
        return direction * score, f"{heading} with the sign of {names['effect']}", []
    # Weak effects may differ in sign by chance, so rows count by the size of their score.
    signed = np.nan_to_num(direction * score, posinf=0, neginf=0)
    agreement = signed.sum() / (np.abs(signed).sum() or np.nan)
    if abs(agreement) < 0.5:
        raise InputError(
            f"In {name}, {heading} and {names['effect']} often disagree in sign, so they are not "
            "the statistic and the log fold change of one comparison. Remove the wrong one."
        )
    if agreement < 0:
        note = f"{heading} opposes {names['effect']} in sign. Up and down follow the fold change."
        return -score, f"{heading} with its sign reversed", [note]
    return score, heading, []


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

"""Numbers as people and spreadsheets spell them."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eigenpath.errors import InputError
from eigenpath.readers.cells import listing, text, texts

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "none", "missing", "filtered"}
    | {"nd", "n.d.", "n.d", "n/d", "nf", "n/f", "bdl", "bql", "blq", "<lod", "<loq", "<lloq"}
    | {"lod", "loq", "blod", "bloq"}
    | {"< lod", "< loq", "< lloq", "-", "--", "---", "–", "\u2014", ".", "?", "\\n"}
)


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands}'’ \u202f\u2009]\d{{3}})+)"
    number = rf"({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[+−-]?\d+)?"
    return re.compile(rf"[+−–-]?({number}|inf|infinity)", re.IGNORECASE | re.ASCII)


_SPELLING = {".": _spelling(".", ","), ",": _spelling(",", ".")}
# A bound or a spreadsheet's error marks a column of measurements, though it is not one itself.
_FAILED = re.compile(r"[<>] ?[\d.,]+$|#[A-Z/0]+[!?]$")
_TO_PYTHON = {
    mark: str.maketrans(f"{mark}−–", ".--", f"{other}'’ \u202f\u2009")
    for mark, other in (".,", ",.")
}


def is_number(cell: str) -> bool:
    return bool(_SPELLING["."].fullmatch(cell) or _SPELLING[","].fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether these are measurements, allowing for gaps and a few stray words."""
    filled = (cell for cell in cells if not is_missing(cell))
    return sum(1 if is_number(cell) or _FAILED.match(cell) else -1 for cell in filled) > 0


def numbers_or_gaps(cells: Sequence[str]) -> bool:
    return mostly_numbers(cells) or all(map(is_missing, cells))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that these cells show: "" if they use none, None if they leave it open.

    "1,157,497" and "0.25" prove a point, "0,25" proves a comma, and "1,204" proves nothing.
    """
    proofs = {".": 0, ",": 0}
    doubtful = {".": 0, ",": 0}
    whole = set()
    for cell in cells:
        if cell.isdecimal():
            whole.add(cell)
            continue
        marks = [mark for mark, spelling in _SPELLING.items() if spelling.fullmatch(cell)]
        if len(marks) == 1:
            proofs[marks[0]] += 1
        elif marks and ("." in cell or "," in cell):
            doubtful["." if "." in cell else ","] += 1
    if any(proofs.values()):
        return max(proofs, key=proofs.__getitem__)
    # Three digits after every mark, among whole numbers below 1000, is how counts are grouped.
    like_counts = len(whole - {"0"}) >= 3 and max(map(len, whole)) <= 3
    if doubtful[","]:
        return "." if like_counts and doubtful[","] >= 30 else None
    if doubtful["."]:
        return None if like_counts else "."
    return ""


def to_numbers(
    block: pd.DataFrame, mark: str | None, name: str, rows: Sequence[str], columns: Sequence[str]
) -> NDArray[np.float64]:
    """A block of cells as floats. `name`, `rows` and `columns` say where a bad cell is."""
    as_text = np.array([dtype.kind not in "fiu" for dtype in block.dtypes], dtype=bool)
    if not as_text.any():
        return block.to_numpy(np.float64, na_value=np.nan)
    values = np.empty(block.shape, order="F")
    values[:, ~as_text] = block.loc[:, ~as_text].to_numpy(np.float64, na_value=np.nan)
    flat, distinct = pd.factorize(block.loc[:, as_text].to_numpy(object).ravel())
    codes = flat.reshape(len(block), -1)
    cells = [cell if type(cell) is float else text(cell) for cell in distinct.tolist()]
    words = [cell for cell in cells if isinstance(cell, str)]

    def places(faulty: Sequence[bool]) -> str:
        at = np.argwhere(np.append(faulty, False)[codes])
        headings = np.asarray(columns)[as_text]
        examples = [
            f"{cells[codes[i, j]]!r} in row {rows[i]}, column {headings[j]}" for i, j in at[:3]
        ]
        more = f"; and {len(at) - 3:,} more" if len(at) > 3 else ""
        return "; ".join(listing([place]) for place in examples) + more

    mark = mark or decimal_mark(words + texts(values[:100, ~as_text][:, :100].ravel()))
    if mark is None:
        doubtful = [isinstance(c, str) and is_number(c) and bool({*c} & {*".,"}) for c in cells]
        raise InputError(
            f"{name} does not show whether its marks are decimal or separate thousands: "
            f"{places(doubtful)}. Save it with decimal points and no thousands separators."
        )
    numbers = [_number(cell, mark or ".") if isinstance(cell, str) else cell for cell in cells]
    if None in numbers:
        raise InputError(
            f"{name} has text where a number with a decimal {'comma' if mark == ',' else 'point'} "
            f"belongs: {places([number is None for number in numbers])}. "
            "Correct these cells, or empty them if the value is missing."
        )
    values[:, as_text] = np.array([*numbers, np.nan], dtype=np.float64)[codes]
    return values


def _number(cell: str, mark: str) -> float | None:
    if _SPELLING[mark].fullmatch(cell):
        return float(cell.translate(_TO_PYTHON[mark]))
    return np.nan if is_missing(cell) else None

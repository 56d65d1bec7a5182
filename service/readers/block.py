"""Which of a table's columns names its rows, and which are the block of measurements."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from eigenpath.errors import InputError
from eigenpath.readers import headings
from eigenpath.readers.grid import Grid
from eigenpath.readers.rows import spread

_MOST_NUMBERS_AMONG_TEXT = 8


def ids_first(grid: Grid) -> Grid:
    """The first column names the rows, unless it plainly cannot and another can."""
    if len(grid.header) < 3 or not len(grid.body):
        return grid
    first, counting = grid.header[0], grid.has_row_numbers()
    if first in headings.ID and not counting:
        return grid
    cells, others = grid.text(0), range(1, len(grid.header))
    serial = stem(first) != first and stem(first) in map(stem, grid.header[1:])
    measured = grid.numeric[0] and (serial or not "".join(cells).isdecimal())
    described = grid.numeric[0] and first in headings.ANNOTATION
    words = [j for j in others if not grid.numeric[j] and grid.header[j] not in headings.GROUP]
    # Vendors put their own numbering first, and the compound's name further on.
    choices = [j for j in words if grid.header[j] in headings.COMPOUND]
    if all(cells) and headings.are_feature_ids(cells):
        choices = []
    if counting or measured or described or _repeats(cells):
        named = [j for j in others if grid.header[j] and grid.header[j] in headings.ID]
        choices += [j for j in named + words if not _repeats(grid.text(j))]
        # Where comparisons are stacked, the ids repeat too, but far less.
        fewest = 0 if counting else 4 * len(set(cells))
        choices += [j for j in named + words if len(set(grid.text(j))) > fewest]
    if choices:
        kept = others if counting else range(len(grid.header))
        return grid.select([choices[0], *(j for j in kept if j != choices[0])])
    if measured and first not in headings.PEAK:
        raise InputError(
            f"{grid.name} has no column of names: it starts with {first!r}, which holds "
            "none. Save it with its row names, under a heading such as 'id'."
        )
    return grid


def stem(name: str) -> str:
    """A name without its numbers: replicates share one."""
    return re.sub(r"\d+", "", name)


def _repeats(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * len(set(filled)) <= len(filled) or 10 * len(filled) < len(cells)


def sample_columns(grid: Grid) -> list[int]:
    """The columns of measurements, if each column is a sample."""
    if grid.fixed:
        return list(range(grid.start, len(grid.header)))
    block = _block(grid, headings.ANNOTATION.__contains__, _unlike_samples)
    return [j for j in block if grid.header[j] not in headings.ANNOTATION]


def feature_columns(grid: Grid) -> list[int]:
    """The columns of measurements, if each row is a sample."""
    block = _block(grid, headings.ATTRIBUTE.has_word_of, _unlike_features)
    return [j for j in block if grid.header[j] not in headings.ATTRIBUTE]


def _block(
    grid: Grid,
    describes: Callable[[str], bool],
    is_unlike: Callable[["pd.Series[float]", pd.DataFrame], bool],
) -> list[int]:
    """Columns of numbers, without those at the edges that describe the rows.

    Such a column stands among the text at the left, has a heading that `describes`, or has values
    that are unlike those of the block's middle. One stays if it is named as others are ("WT1"),
    or if the rows above describe it.
    """
    block = [j for j in grid.numeric_columns if j >= grid.start]
    stems = [stem(heading) for heading in grid.header]
    counts = Counter(stems[j] for j in block)
    for text in (j for j in range(grid.start, len(grid.header)) if not grid.numeric[j]):
        left, right = block[: bisect(block, text)], block[bisect(block, text) :]
        serial = {stems[j] for j in right if counts[stems[j]] > 1}
        if len(left) > _MOST_NUMBERS_AMONG_TEXT or any(stems[j] in serial for j in left):
            break
        if len(right) > 2 * len(left) or (serial and all(counts[stems[j]] == 1 for j in left)):
            block = right
    rows = grid.body.iloc[list(spread(range(len(grid.body)), 200))]
    middle = spread(block[len(block) // 4 : len(block) - len(block) // 4], 20)

    def is_odd(j: int) -> bool:
        if describes(grid.header[j]) and 2 * counts[stems[j]] <= len(block):
            return True
        if counts[stems[j]] > 1 or any(row[j] for row in grid.subheaders) or len(rows) < 6:
            return False
        cells = rows.iloc[:, [j, *(k for k in middle if k != j)]]
        numbers = cells.apply(pd.to_numeric, errors="coerce")
        return is_unlike(numbers.iloc[:, 0], numbers.iloc[:, 1:].dropna(axis=1, how="all"))

    for edge in (0, -1):
        while len(block) > 2 and is_odd(block[edge]):
            del block[edge]
    return block


def _unlike_samples(column: "pd.Series[float]", samples: pd.DataFrame) -> bool:
    """Samples have values of one size, and mostly agree on which features are abundant."""
    if len(column) < 10 or samples.shape[1] < 2:
        return False
    low, high = np.nanquantile(samples, [0.01, 0.99])
    if column.nunique() < 2 or not low <= column.median() <= high:
        return True
    agreement = samples.assign(own=column).corr("spearman", min_periods=10).fillna(0).iloc[0]
    usual = agreement.iloc[1:-1].median()
    return bool(usual > 0.6 and agreement.iloc[-1] < usual / 2)


def _unlike_features(column: "pd.Series[float]", features: pd.DataFrame) -> bool:
    """What is noted of a sample has fewer digits than any measurement from an instrument."""
    if features.shape[1] < 5 or column.nunique() < 2:
        return False
    varying = features.loc[:, features.nunique() > 1]
    digits, decimals = _precision(column)
    theirs = [_precision(values) for _, values in varying.items()]
    # A scarce metabolite has few digits too, but as many decimals as the rest.
    scarce = any(decimals >= other > 0 for _, other in theirs)
    return bool(theirs) and digits <= 3 and digits < min(theirs)[0] and not scarce


def _precision(values: "pd.Series[float]") -> tuple[int, int]:
    """The most significant digits, and the most decimals, that the values have."""
    numbers = [np.format_float_positional(abs(float(x)), trim="-") for x in values.dropna()[:50]]
    digits = max(len(number.replace(".", "").lstrip("0")) for number in numbers)
    return digits, max(len(number.partition(".")[2]) for number in numbers)

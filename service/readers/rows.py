"""Lines as the rows of a table: its separator, its header, and what around it is not data."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from eigenpath.errors import InputError
from eigenpath.readers import headings
from eigenpath.readers.cells import join, listing, texts
from eigenpath.readers.documents import MAX_CELLS, Document, check_limit
from eigenpath.readers.numbers import is_missing, is_number, mostly_numbers, numbers_or_gaps

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_MOST_HEAD_ROWS = 60
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Rows:
    separator: str
    header: list[str]
    lines: list[str]  # below the header; none is wider than it
    short: dict[int, int]  # line number: how many cells it has, where that is too few
    notes: list[str]


def split(line: str, separator: str = "\t") -> list[str]:
    if '"' not in line:
        return texts(line.split(separator))
    try:
        return texts(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
    except csv.Error as error:
        raise InputError(f"Check the quotes in the line that starts {line[:40]!r}.") from error


def spread(items: Sequence[_Item], count: int) -> Sequence[_Item]:
    """About `count` items from end to end, starting with the first."""
    return items[:: max(1, len(items) // count)]


def find_separator(lines: Sequence[str]) -> str:
    """The separator that cuts most lines into the same number of cells; a tab if none does."""
    sample = [line for line in chain(lines[:20], spread(lines[20:], 20)) if line.strip()]
    sample = [line for line in sample if not line.startswith("#")] or sample

    def agreement(separator: str) -> int:
        widths = Counter(_width(line, separator) for line in sample if separator in line)
        del widths[1]
        if 2 * widths.total() < len(sample):
            return 0
        return max((count + widths[width - 1] for width, count in widths.items()), default=0)

    best = "\t" if agreement("\t") else max(";,|", key=agreement)
    if agreement(best):
        return best
    return " " if agreement(" ") > 0.8 * len(sample) else "\t"


def find_rows(document: Document) -> Rows:
    """Leave out blank rows, comments, titles above the header and remarks below the table."""
    separator = find_separator(document.lines)
    lines = document.lines
    if separator == " ":
        words = (split(line.strip(), " ") if '"' in line else line.split() for line in lines)
        separator, lines = "\t", list(map(join, words))
    numbers, lines, widths = _records(document, lines, separator)
    if not lines:
        raise InputError(f"{document.name} holds no table. Check that it is the right file.")
    usual = Counter([w for line, w in zip(lines, widths, strict=True) if line[0] != "#"])
    width = max(usual, key=lambda w: (usual[w], w), default=widths[-1])
    check_limit(document.name, width * len(lines), MAX_CELLS, "cells")
    start, header = _find_header(lines, separator, width, document.name)
    stop, notes = len(lines), []
    while stop > start + 2 and _is_remark(split(lines[stop - 1], separator), len(header)):
        stop -= 1
        notes.append(f"Left out line {numbers[stop]} of {document.name}, which is not data.")

    body, short, long = [], {}, []
    for i in range(start + 1, stop):
        line = lines[i]
        if widths[i] != len(header) or line[0] == "#":
            cells = split(line, separator)
            if line[0] == "#" and (len(cells) != len(header) or not any(cells[1:])):
                continue
            if len(cells) < len(header):
                short[numbers[i]] = len(cells)
            elif any(cells[len(header) :]):
                long.append(numbers[i])
            line = join((cells + [""] * len(header))[: len(header)], separator)
        # A header may come again, and a row of dashes may rule it off.
        nameless = line[:1] in separator and all(map(is_missing, split(line, separator)))
        if line != lines[start] and not nameless:
            body.append(line)
    if long:
        raise InputError(
            f"{document.name} has more cells than its header's {len(header)} on line "
            f"{listing(long)}. Put quotes around cells that hold the separator {separator!r}."
        )
    return Rows(separator, header, body, short, notes)


def _width(line: str, separator: str) -> int:
    return "".join(line.split('"')[::2]).count(separator) + 1


def _records(
    document: Document, lines: list[str], separator: str
) -> tuple[list[int], list[str], list[int]]:
    """The numbers, text and widths of the lines with content; a quoted cell may span lines."""
    numbers, records, widths = [], [], []
    blank = separator + ' \t"\xa0'
    numbered = enumerate(lines, document.first_line)
    for number, line in numbered:
        if not line.lstrip(blank):
            continue
        if '"' not in line or line[0] == "#":
            width = line.count(separator) + 1
        elif line.count('"') % 2 == 0 and "\n" not in line:
            width = _width(line, separator)
        else:
            cells = _continued(line, numbered, separator, f"line {number} of {document.name}")
            line, width = join(cells, separator), len(cells)
        numbers.append(number)
        records.append(line)
        widths.append(width)
    return numbers, records, widths


def _continued(line: str, rest: Iterator[tuple[int, str]], separator: str, place: str) -> list[str]:
    lines = chain([line], (" " + following for _, following in rest))
    try:
        cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(f"A quote on {place} is never closed. Close or remove it.") from error
    return [" ".join(cell.split()) for cell in cells]


def _find_header(lines: list[str], separator: str, width: int, name: str) -> tuple[int, list[str]]:
    """The first row that spans the table, and its cells padded to the table's width."""
    sample = [split(line, separator) for line in spread(lines[::-1], 10)]
    used = {j for row in sample if len(row) == width for j, cell in enumerate(row) if cell}
    for i, line in enumerate(lines[:1000]):
        cells = split(line, separator)
        filled = sum(map(bool, cells))
        one_short = len(cells) == filled == width - 1 and width - 1 in used
        spanning = len(cells) > max(used, default=0) and 2 * (filled + (not cells[0])) > len(used)
        following = (split(line, separator) for line in lines[i + 1 : i + _MOST_HEAD_ROWS])
        fills_the_rest = corner(cells) >= 2 and 2 * filled > width - corner(cells) + 1
        if len(cells) == width and fills_the_rest and _rows_in_corner(cells, following):
            return i, cells
        if not (one_short or spanning):
            continue
        below = [split(line, separator) for line in lines[i + 1 : i + 2 + 2000 // width][:50]]
        # These are headers only if the data follow directly: "#gene,a,b", a lone "group",
        # and a row with the gaps that merged cells leave.
        gaps = not one_short and any(cells[j - 1] and not cells[j] for j in used if j)
        doubtful = gaps or cells[0].startswith("#") or len(cells) == 1 < width
        if (doubtful and not _starts_data(below)) or (below and _is_title(cells[0], below[0][0])):
            continue
        if spanning:
            cells[0] = cells[0].removeprefix("#").strip()
            return i, cells + [""] * (width - len(cells))
        if not cells[0].startswith("#"):
            _check_row_names(cells[0], below, name)
            return i, ["", *cells]
    raise InputError(
        f"{name} has no header with the {width} cells that most rows have; it starts "
        f"{lines[0][:40]!r}. Give every column a name, and quote cells that hold {separator!r}."
    )


def corner(cells: Sequence[str]) -> int:
    """How many empty cells a row starts with."""
    return next((j for j, cell in enumerate(cells) if cell), 0)


def _rows_in_corner(first: list[str], following: Iterable[list[str]]) -> list[list[str]]:
    """The rows under `first`'s empty corner, down to the headings of the columns there; or none."""
    width, rows = corner(first), []
    for row in following:
        rows.append(row)
        if cells := [cell for cell in row[:width] if cell]:
            known = any(cell in headings.ID or cell in headings.ANNOTATION for cell in cells)
            return rows if known and not any(map(is_number, cells)) else []
    return []


def find_subheaders(
    header: list[str], top: Iterable[list[str]], sample: list[list[str]]
) -> list[list[str]]:
    """The rows between the first one and the block of numbers.

    They have only words where the last rows have numbers, or leave the table's corner empty.
    """
    bottom = sample[: (len(sample) + 1) // 2]
    numeric = map(mostly_numbers, zip(*bottom, strict=False))
    columns = [j for j, is_numeric in enumerate(numeric) if j and is_numeric]
    top = list(islice(top, _MOST_HEAD_ROWS))
    found = _rows_in_corner(header, top)
    for row in top[len(found) :]:
        cells = [row[j] for j in columns]
        data = any(map(is_number, cells)) or numbers_or_gaps(cells)
        width = corner(found[0]) if found and header[0] else 0
        in_corner = 2 * sum(map(bool, row[:width])) < width - 1
        if (data and not in_corner) or len(columns) < 2:
            break
        found.append(row)
    return found


def _is_title(first: str, first_below: str) -> bool:
    """Whether the next row starts as a header does ("gene", "sample") and this one does not."""
    usual = first in headings.ID or first in headings.ATTRIBUTE
    return not usual and bool(headings.plain(first_below)) and first_below in headings.ID


def _check_row_names(heading: str, below: list[list[str]], name: str) -> None:
    """R leaves out the heading of its row names. A hand may leave out the last one instead."""
    if heading in headings.ID and below and len(row := below[0]) > 1:
        text_then_numbers = is_number(row[-1]) and not is_number(row[1])
        if not (row[0].isdecimal() or row[0] == row[1] or text_then_numbers):
            raise InputError(
                f"The header of {name} has one cell fewer than its rows. Give every column a "
                f"name, and quote cells that hold the separator: see the row of {row[0]}."
            )


def _starts_data(rows: list[list[str]]) -> bool:
    """Whether the first row is like the others, and so no header."""
    first, *rest = rows or [[""]]
    return not first[0].startswith("#") and (
        any(map(is_number, first[1:])) or any(row[-1] == first[-1] for row in rest)
    )


def _is_remark(cells: list[str], width: int) -> bool:
    return (len(cells) == 1 < width and " " in cells[0]) or bool(_SUMMARY.fullmatch(cells[0]))

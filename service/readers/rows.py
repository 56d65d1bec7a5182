"""Lines as the rows of a table: its separator, its header, and what around it is not data."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from eigenpath.errors import InputError
from eigenpath.readers.cells import join, listing, texts
from eigenpath.readers.documents import Document, check_limit
from eigenpath.readers.numbers import is_number

MAX_CELLS = 200_000_000

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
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
    return " " if agreement(" ") else "\t"


def find_rows(document: Document) -> Rows:
    """Leave out blank rows, comments, titles above the header and remarks below the table."""
    separator = find_separator(document.lines)
    lines = document.lines
    if separator == " ":
        separator, lines = "\t", [join(_words(line)) for line in lines]
    numbers, lines, widths = _records(document, lines, separator)
    if not lines:
        raise InputError(f"{document.name} holds no table. Check that it is the right file.")
    usual = Counter(w for line, w in zip(lines, widths, strict=True) if line[0] != "#")
    width = max(usual, key=lambda w: (usual[w], w), default=widths[-1])
    check_limit(document.name, width * len(lines), MAX_CELLS, "cells")
    start, header = _find_header(lines, separator, width)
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
        if line != lines[start]:
            body.append(line)
    if long:
        raise InputError(
            f"{document.name} has more cells than its header's {len(header)} on line "
            f"{listing(long)}. Put quotes around cells that hold the separator {separator!r}."
        )
    return Rows(separator, header, body, short, notes)


def _words(line: str) -> list[str]:
    return split(line.strip(), " ") if '"' in line else line.split()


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


def _find_header(lines: list[str], separator: str, width: int) -> tuple[int, list[str]]:
    """The first row that spans the table, and its cells padded to the table's width."""
    sample = [split(line, separator) for line in spread(lines[::-1], 10)]
    used = {j for row in sample if len(row) == width for j, cell in enumerate(row) if cell}
    for i, line in enumerate(lines[:1000]):
        cells = split(line, separator)
        filled = sum(map(bool, cells))
        if cells[0].startswith("#") and not _is_commented_header(lines, i, separator, width):
            continue
        if len(cells) == width - 1 and width - 1 in used and filled == len(cells):
            # R's write.table leaves the heading of the row names out.
            if width > 2 or _starts_data(lines[i + 1 :], separator):
                return i, ["", *cells]
        elif len(cells) > max(used, default=0) and 2 * (filled + (not cells[0])) > len(used):
            cells[0] = cells[0].removeprefix("#").strip()
            return i, cells + [""] * (width - len(cells))
    raise InputError(
        f"Found no header with the {width} cells that most rows have; the first line starts "
        f"{lines[0][:40]!r}. Give every column a name, and quote cells that hold {separator!r}."
    )


def _is_commented_header(lines: list[str], i: int, separator: str, width: int) -> bool:
    """Whether a line such as "#gene,a,b" is the header: it is if the data follow directly."""
    fits = len(split(lines[i], separator)) == width
    return fits and _starts_data(lines[i + 1 :], separator)


def _starts_data(lines: list[str], separator: str) -> bool:
    """Whether the first line is like the others, and so no header."""
    first, *rest = [split(line, separator) for line in lines[:50]] or [[""]]
    return not first[0].startswith("#") and (
        any(map(is_number, first[1:])) or any(row[-1] == first[-1] for row in rest)
    )


def _is_remark(cells: list[str], width: int) -> bool:
    return (len(cells) == 1 < width and " " in cells[0]) or bool(_SUMMARY.fullmatch(cells[0]))

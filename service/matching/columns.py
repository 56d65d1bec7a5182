"""Ids that stand beside the labels: in the table's own text columns, or in an id map."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from eigenpath.matching.labels import BLANKS, Spellings, fold, split_names
from eigenpath.matching.lookup import Lookup
from eigenpath.matching.result import ALIAS, UNKNOWN, Match, joined

_SAMPLE = 100
_NUMBERS = re.compile(r"[\d\s;,|/.+-]+")
_ID_HEADER = re.compile(r"kegg|chebi|entrez|symbol|gene.?name|orf", re.IGNORECASE)
_OTHER_NUMBERS = re.compile(r"pubchem|[cs]id\b|hgnc|mgi|mim|row|index|length", re.IGNORECASE)


class Column(NamedTuple):
    header: str
    cells: list[str]
    holds_ids: bool = False
    """As opposed to names, which are weaker evidence."""


def text_columns(frame: pd.DataFrame | None) -> list[Column]:
    return [
        Column(" ".join(str(header).split()), [str(cell).strip() for cell in cells.tolist()])
        for header, cells in (() if frame is None else frame.items())
    ]


def readable(columns: Sequence[Column], lookup: Lookup, *, trusted: bool = False) -> list[Column]:
    """The columns whose cells the lookup knows, best first.

    A `trusted` column is the only one that a map offers, so it need not prove itself.
    """
    ranked = []
    for header, cells, _ in columns:
        distinct = [cell for cell in dict.fromkeys(cells) if cell.casefold() not in BLANKS]
        sample = distinct[:: len(distinct) // _SAMPLE + 1]
        named = trusted or _ID_HEADER.search(header)
        if not sample or (not named and len(distinct) < len(cells) / 4):
            continue
        if sum(bool(_NUMBERS.fullmatch(cell)) for cell in sample) > len(sample) / 2:
            if not _holds_id_numbers(header, distinct, lookup, trusted):
                continue
            cells, sample = _prefixed(cells, lookup), _prefixed(sample, lookup)
        by_id = sum(
            bool(lookup.find_id(split_names(f"{cell};")[0]).ids)
            for cell in sample
            if cell.strip(";|/ ")
        )
        hows = Counter(match.how for match in map(lookup.find, sample) if match.ids)
        if named or (hows.total() >= len(sample) / 5 and 2 * hows[ALIAS] < hows.total()):
            holds_ids = 2 * by_id > hows.total()
            share = hows.total() / len(sample)
            rank = (holds_ids, "kegg" in header.casefold(), share * len(distinct))
            ranked.append((rank, Column(header, cells, holds_ids)))
    return [column for _, column in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def _holds_id_numbers(header: str, cells: Sequence[str], lookup: Lookup, trusted: bool) -> bool:
    if all("." in cell.removesuffix(".0") for cell in cells):  # EC numbers
        return True
    unlabelled = trusted and not lookup.number_prefix and not _OTHER_NUMBERS.search(header)
    return bool(unlabelled or lookup.number_header.search(header)) and (
        lookup.misread_numbers(cells) is None
    )


def _prefixed(cells: list[str], lookup: Lookup) -> list[str]:
    if not lookup.number_prefix:
        return cells
    return [
        re.sub(r"(?<![\w:.])(\d+)(?:\.0)?", rf"{lookup.number_prefix}\1", cell) for cell in cells
    ]


class IdMap:
    """A table that relates ids of several kinds, many to many. Its columns are told by content."""

    def __init__(self, frame: pd.DataFrame, lookup: Lookup) -> None:
        self.columns = text_columns(frame)
        self._lookup = lookup
        self._indexes: dict[int, tuple[Spellings, dict[str, list[int]]]] = {}
        if len(self.columns) == 2 and all(isinstance(header, str) for header in frame.columns):
            for column in self.columns:  # with no header, the first pair was taken for one
                column.cells.append(column.header)

    def translate(self, labels: Collection[str]) -> tuple[dict[str, Match], str]:
        """The matches of the labels that the map lists, and which columns gave them."""
        keys = {label: fold(label) for label in labels}
        wanted = set(keys.values()) - BLANKS
        overlaps = [self._overlap(column, wanted) for column in self.columns]
        if not any(overlaps):
            return {}, ""
        source = self.columns[overlaps.index(max(overlaps))]
        others = [column for column in self.columns if column is not source]
        targets = readable(others, self._lookup, trusted=len(others) == 1)
        rows = _rows_by_id(source.cells)
        spellings = Spellings(rows, bare_numbers=True)
        matches = {}
        for label, key in keys.items():
            ids = spellings.find(key)
            if not ids and len(names := split_names(label)) > 1:
                ids = [id for name in names for id in spellings.find(fold(name))]
            if ids and (match := self._read([row for id in ids for row in rows[id]], targets)).ids:
                matches[label] = match
        route = f"from {source.header!r} to {', '.join(repr(each.header) for each in targets)}"
        return matches, route

    def _read(self, rows: list[int], targets: list[Column]) -> Match:
        for target in targets:
            cells = dict.fromkeys(target.cells[row] for row in rows)
            if (match := joined([self._lookup.find(cell) for cell in cells])).ids:
                return match
        return UNKNOWN

    def _overlap(self, column: Column, wanted: set[str]) -> int:
        ids = _rows_by_id(column.cells)
        spellings = Spellings(ids, bare_numbers=True)
        found = [key for key in wanted if spellings.find(key)]
        numbers = sorted(int(key) for key in wanted if key.isdecimal() and len(key) < 12)
        if len(numbers) < len(wanted) / 2:
            return len(found)
        # Any two lists of numbers share a few, and row numbers hit many.
        counting = len(numbers) > 9 and numbers[-1] - numbers[0] < 2 * len(numbers)
        return (
            len(found)
            if len(found) >= (0.9 if counting else 0.1) * min(len(wanted), len(ids))
            else 0
        )


def _rows_by_id(cells: list[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, cell in enumerate(cells):
        for id in split_names(cell):
            rows.setdefault(id, []).append(row)
    return rows

"""Which of the text columns of a table or an id map hold ids or names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from eigenpath.matching.assignment import ALIAS, INDIRECT_IDS
from eigenpath.matching.labels import BLANKS
from eigenpath.matching.lookup import Lookup

_SAMPLE = 100
_NUMBERS = re.compile(r"[\d\s;,|/.+-]+")
_ID_HEADER = re.compile(r"kegg|chebi|hmdb|ensembl|entrez|symbol|gene.?name|orf", re.IGNORECASE)
_OTHER_NUMBERS = re.compile(r"pubchem|chebi|[cs]id\b|hgnc|mgi|mim|row|index|length", re.IGNORECASE)


class Column(NamedTuple):
    header: str
    cells: list[str]
    holds_ids: bool = False
    """As opposed to names, which are weaker evidence."""
    indirect: bool = False
    """Whether the ids are weaker still."""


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
    for header, cells, *_ in columns:
        distinct = [cell for cell in dict.fromkeys(cells) if cell.casefold() not in BLANKS]
        sample = distinct[:: len(distinct) // _SAMPLE + 1]
        named = trusted or _ID_HEADER.search(header)
        if not sample or (not named and len(distinct) < len(cells) / 4):  # classes, not ids
            continue
        if sum(bool(_NUMBERS.fullmatch(cell)) for cell in sample) > len(sample) / 2:
            if not _holds_id_numbers(header, distinct, lookup, trusted):
                continue
            cells, sample = prefixed(header, cells, lookup), prefixed(header, sample, lookup)
        hows = [found.how for found in map(lookup.find, sample) if found.ids]
        convincing = len(hows) >= len(sample) / 5 and 2 * hows.count(ALIAS) < len(hows)
        if named or convincing:
            holds_ids = 2 * sum(how.endswith(" id") for how in hows) > len(hows)
            holds_own_ids = holds_ids and lookup.own_id in hows
            indirect = 2 * sum(how in INDIRECT_IDS for how in hows) > len(hows)
            coverage = len(hows) / len(sample) * len(distinct)
            rank = holds_ids, not indirect, holds_own_ids, coverage
            ranked.append((rank, Column(header, cells, holds_ids, indirect)))
    return [column for _, column in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def prefixed(header: str, cells: list[str], lookup: Lookup) -> list[str]:
    """The cells, with bare numbers written as ids of the database that the header names."""
    prefix = lookup.number_prefix(header)
    if not prefix:
        return cells
    return [
        re.sub(r"(\d+)(?:\.0)?", rf"{prefix}\1", cell) if _NUMBERS.fullmatch(cell) else cell
        for cell in cells
    ]


def _holds_id_numbers(header: str, cells: Sequence[str], lookup: Lookup, trusted: bool) -> bool:
    if all("." in cell.removesuffix(".0") for cell in cells):  # EC numbers
        return True
    named = lookup.number_prefix(header) is not None
    unnamed = trusted and not _OTHER_NUMBERS.search(header)
    return (named or unnamed) and lookup.misread_numbers(cells) is None

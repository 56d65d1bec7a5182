"""Which of the text columns of a table or an id map hold ids or names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from eigenpath.matching.labels import BLANKS
from eigenpath.matching.lookup import Lookup
from eigenpath.matching.result import ALIAS, KEGG_ID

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
        if not sample or (not named and len(distinct) < len(cells) / 4):  # classes, not ids
            continue
        if sum(bool(_NUMBERS.fullmatch(cell)) for cell in sample) > len(sample) / 2:
            if not _holds_id_numbers(header, distinct, lookup, trusted):
                continue
            cells, sample = _prefixed(cells, lookup), _prefixed(sample, lookup)
        hows = [match.how for match in map(lookup.find, sample) if match.ids]
        if named or (len(hows) >= len(sample) / 5 and 2 * hows.count(ALIAS) < len(hows)):
            holds_ids = 2 * sum(how.endswith(" id") for how in hows) > len(hows)
            rank = holds_ids, KEGG_ID in hows, len(hows) / len(sample) * len(distinct)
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

"""What became of one label, and of a table of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from eigenpath.readers.cells import listing


@dataclass(frozen=True)
class Matching:
    table: pd.DataFrame
    """A row for each label, in order: `input`, `ids` (a tuple), `status`, `how`, `candidates`."""
    notes: tuple[str, ...]


class Match(NamedTuple):
    ids: tuple[str, ...] = ()
    how: str = ""
    candidates: tuple[str, ...] = ()
    """The ids that were considered and passed over."""
    failure: str = "unknown"
    """The status, if there are no ids."""


UNKNOWN = Match()
NO_ID = Match(failure="no id")
DAMAGED = Match(failure="damaged by a spreadsheet")

KEGG_ID = "KEGG id"
MEMBER = "set member"
SYMBOL = "symbol"
ALIAS = "alias"
SEVERAL = "several names"


def damage_note(cells: Iterable[str], place: str) -> str:
    return (
        f"A spreadsheet has damaged these ids in {place}: {listing(map(repr, sorted(cells)))}. "
        "Export that file again with its ids as text."
    )


def ambiguous(candidates: Iterable[str], how: str) -> Match:
    return Match((), how, tuple(sorted(candidates)), "ambiguous")


def sole(ids: Sequence[str], how: str) -> Match:
    """A match if there is one id to choose from."""
    if len(distinct := set(ids)) > 1:
        return ambiguous(distinct, how)
    return Match((ids[0],), how) if ids else UNKNOWN


def joined(parts: Sequence[Match]) -> Match:
    """The match of a row that goes by several names."""
    if len(parts) == 1:
        return parts[0]
    ids = tuple(dict.fromkeys(id for part in parts for id in part.ids))
    others = {id for part in parts for id in part.candidates}.difference(ids)
    if not ids:
        return ambiguous(others, SEVERAL) if others else UNKNOWN
    hows = {part.how for part in parts if part.ids}
    return Match(ids, hows.pop() if len(hows) == 1 else SEVERAL, tuple(sorted(others)))

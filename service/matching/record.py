"""The outcome of matching, as the user sees it: a table with notes, or a refusal."""

from collections.abc import Set
from itertools import zip_longest

import pandas as pd

from eigenpath.errors import InputError
from eigenpath.matching.evidence import Evidence
from eigenpath.matching.labels import fold, is_damaged
from eigenpath.matching.lookup import KeggLookup
from eigenpath.matching.result import DAMAGED, Match, Matching, damage_note
from eigenpath.readers.cells import listing

_EXAMPLES = 5
_REMEDIES = {
    "ambiguous": "Give their ids in a column or with --id-map.",
    DAMAGED.failure: "Export the table again with its ids as text.",
}


def record(evidence: Evidence) -> Matching:
    lookup, matches = evidence.lookup, evidence.matches

    def status(match: Match) -> str:
        return "not in the network" if lookup.targets.isdisjoint(match.ids) else "matched"

    table = pd.DataFrame(
        {
            "input": evidence.labels,
            "ids": pd.Series([match.ids for match in matches], dtype=object),
            "status": [status(match) if match.ids else match.failure for match in matches],
            "how": [match.how for match in matches],
            "candidates": [
                "; ".join(map(lookup.describe, match.candidates)) if match.candidates else ""
                for match in matches
            ],
        }
    )
    notes = list(evidence.notes)
    for outcome, remedy in _REMEDIES.items():
        if labels := table["input"][table["status"] == outcome].tolist():
            notes.append(f"Not matched, as {outcome}: {listing(map(repr, labels))}. {remedy}")
    return Matching(table, tuple(notes))


def note_absent_members(matching: Matching, members: Set[str]) -> Matching:
    """Say which members of the user's sets no row stands for, as they drop out of every test."""
    present = set(matching.table["input"].tolist()).union(*matching.table["ids"].tolist())
    absent = sorted(members - present)
    notes = list(matching.notes)
    if absent:
        notes.append(
            f"{len(absent):,} of the sets' {len(members):,} members are not in the table, such as "
            f"{listing(map(repr, _spread(absent)))}."
        )
    if damaged := [member for member in absent if is_damaged(fold(member))]:
        notes.append(damage_note(damaged, "the sets"))
    return Matching(matching.table, tuple(notes))


def mismatch(evidence: Evidence, of: str) -> InputError:
    lookup, labels = evidence.lookup, evidence.labels
    missed = [
        label
        for label, match in zip(labels, evidence.matches, strict=True)
        if lookup.targets.isdisjoint(match.ids)
    ]
    given = ["given", *(label[:40] for label in _spread(missed))]
    expected = ["expected", *(lookup.describe(id)[:60] for id in _spread(sorted(lookup.targets)))]
    width = max(map(len, given))
    pairs = [f"  {a:{width}}   {b}" for a, b in zip_longest(given, expected, fillvalue="")]

    count = f"Only {len(labels) - len(missed):,}" if len(missed) < len(labels) else "None"
    source = "the network" if isinstance(lookup, KeggLookup) else "the sets"
    remedy = "Check the organism and the id column, or translate the ids with --id-map FILE."
    if lookup.number_prefix and any(label.isdecimal() for label in missed):
        remedy += " A bare number could be any database's: write ChEBI ids as CHEBI:15377."
    if isinstance(lookup, KeggLookup) and not lookup.catalogue.names:
        remedy += " This network has ids alone, as it was loaded without KEGG's name lists."
    headline = f"{count} of the table's {len(labels):,} rows match the {of} of {source}."
    return InputError("\n".join([headline, *pairs, *evidence.notes, remedy]))


def _spread(items: list[str]) -> list[str]:
    return items[:: len(items) // _EXAMPLES or 1][:_EXAMPLES]

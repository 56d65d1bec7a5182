"""Every source of evidence about a row is weighed, and the outcome is put on record."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Literal

import pandas as pd

from eigenpath.errors import InputError
from eigenpath.loader.network import Network
from eigenpath.matching.columns import IdMap, readable, text_columns
from eigenpath.matching.compounds import CompoundLookup
from eigenpath.matching.genes import GeneLookup
from eigenpath.matching.labels import fold
from eigenpath.matching.lookup import Lookup
from eigenpath.matching.result import ALIAS, DAMAGED, KEGG_ID, MEMBER, Match, Matching, ambiguous

Members = Literal["genes", "compounds"]
_LITTLE = 0.25


def match_genes(
    labels: Sequence[str],
    *,
    network: Network | None = None,
    known: Collection[str] = (),
    annotations: pd.DataFrame | None = None,
    id_map: pd.DataFrame | None = None,
) -> Matching:
    """Match a table's rows to the genes of a network, or else to the `known` members of sets.

    `annotations` holds the table's text columns, row for row. Raises `InputError` when little
    matches, both of the table and of the genes to be tested.
    """
    lookup = _lookup("genes", network, known)
    labels = [str(label) for label in labels]
    matches, notes = _match(labels, lookup, annotations, id_map)
    _withdraw_doubtful_aliases(labels, matches, lookup)

    # Aliases are left out here, as those of one organism are often symbols in another.
    firm = [match.ids for match in matches if match.ids and not match.how.endswith(ALIAS)]
    found = {id for ids in firm for id in ids}
    expected = set(known) or {gene for gene, _ in network.links("genes")} if network else set(known)
    if lookup.targets.isdisjoint(id for match in matches for id in match.ids) or (
        len(firm) < _LITTLE * len(labels) and len(found & expected) < _LITTLE * len(expected)
    ):
        raise _mismatch(labels, matches, lookup, notes, "genes")
    return _record(labels, matches, lookup, notes)


def match_compounds(
    labels: Sequence[str],
    *,
    network: Network | None = None,
    known: Collection[str] = (),
    annotations: pd.DataFrame | None = None,
    id_map: pd.DataFrame | None = None,
) -> Matching:
    """As `match_genes`, for metabolites. Raises `InputError` only if nothing matches."""
    lookup = _lookup("compounds", network, known)
    labels = [str(label) for label in labels]
    matches, notes = _match(labels, lookup, annotations, id_map)
    if lookup.targets.isdisjoint(id for match in matches for id in match.ids):
        raise _mismatch(labels, matches, lookup, notes, "compounds")
    return _record(labels, matches, lookup, notes)


def translate_sets(
    sets: Mapping[str, Collection[str]],
    of: Members,
    network: Network | None,
    id_map: pd.DataFrame | None = None,
    *,
    keep: Iterable[str] = (),
) -> dict[str, frozenset[str]]:
    """Sets with their members as KEGG ids. A member that cannot be translated stays as it is.

    Pass the table's labels as `keep`. Those members stay too, beside their ids, so that a row is
    in the sets that name it even when its other columns make it another compound or gene.
    """
    if network is None:
        return {name: frozenset(map(str, members)) for name, members in sets.items()}
    lookup = _lookup(of, network, ())
    members = sorted({str(member) for each in sets.values() for member in each})
    kept = set(map(str, keep))
    ids = {
        member: (*match.ids, member) if member in kept or not match.ids else match.ids
        for member, match in zip(members, _match(members, lookup, None, id_map)[0], strict=True)
    }
    return {
        name: frozenset(id for member in each for id in ids[str(member)])
        for name, each in sets.items()
    }


def _lookup(of: Members, network: Network | None, known: Collection[str]) -> Lookup:
    if network is None:
        return Lookup(known)
    return (GeneLookup if of == "genes" else CompoundLookup)(known, network)


def _match(
    labels: list[str], lookup: Lookup, annotations: pd.DataFrame | None, id_map: pd.DataFrame | None
) -> tuple[list[Match], list[str]]:
    """A label that is an id stands. An id column or the id map beats a name; the rest fill gaps."""
    own = {label: lookup.find(label) for label in dict.fromkeys(labels)}
    notes = []
    if (misread := lookup.misread_numbers(labels)) is not None:
        own |= {label: misread for label in own if label.isdecimal()}
        if misread is not DAMAGED:
            notes.append("The labels look like row numbers, so they were not read as Entrez ids.")
    matches = [own[label] for label in labels]
    unsettled = [row for row, match in enumerate(matches) if match.how not in (KEGG_ID, MEMBER)]
    if not unsettled:
        return matches, notes

    def consider(row: int, match: Match | None, how: str, overrules: bool) -> None:
        present = matches[row]
        if not match or not match.ids or (present.ids and not overrules):
            return
        if (
            set(match.ids) <= set(present.candidates)
            and present.ids
            and (lookup.targets.isdisjoint(match.ids))
        ):
            return  # the generic entry of a name that has found its isomer
        passed_over = {*present.ids, *present.candidates, *match.candidates}.difference(match.ids)
        how += f", {ALIAS}" if match.how == ALIAS else ""
        matches[row] = Match(match.ids, how, tuple(sorted(passed_over)))

    columns = text_columns(annotations)
    beside = readable(columns, lookup)
    mapper = None if id_map is None else IdMap(id_map, lookup)
    if mapper:
        mapped, route = mapper.translate({labels[row] for row in unsettled})
        for row in unsettled:
            consider(row, mapped.get(labels[row]), "id map", overrules=True)
        routes = [route] if mapped else []
    # Weakest first among the columns that overrule, and strongest first among those that do not.
    ordered = [each for each in reversed(beside) if each.holds_ids]
    for header, cells, holds_ids in ordered + [each for each in beside if not each.holds_ids]:
        for row in unsettled:
            if holds_ids or not matches[row].ids:
                consider(row, lookup.find(cells[row]), f"{header} column", holds_ids)
    if mapper:
        for column in columns:
            gaps = [row for row in unsettled if not matches[row].ids]
            cells = column.cells
            mapped, route = mapper.translate(
                {cells[row] for row in gaps if not cells[row].isdecimal()}
            )
            for row in gaps:
                consider(row, mapped.get(cells[row]), f"id map of {column.header}", overrules=False)
            routes += [route] if mapped else []
        notes.append(
            f"The id map was read {', and '.join(routes)}."
            if routes
            else "The id map was not used: it links none of the table's ids to a known one."
        )
    for row in unsettled:
        if labels[row] in lookup.known and matches[row].ids != own[labels[row]].ids:
            matches[row] = matches[row]._replace(ids=(*matches[row].ids, labels[row]))
    return matches, notes


def _withdraw_doubtful_aliases(labels: list[str], matches: list[Match], lookup: Lookup) -> None:
    """If another row is that gene too, an alias is probably the old name of a different one."""
    aliases = [row for row, match in enumerate(matches) if match.ids and match.how.endswith(ALIAS)]
    doubted = {id for row in aliases for id in matches[row].ids}
    claims = defaultdict(set)
    for label, match in zip(labels, matches, strict=True):
        if len(match.ids) == 1 and match.ids[0] in doubted:
            by_alias = fold(label) if match.how == ALIAS else ALIAS
            claims[match.ids[0]].add(by_alias if match.how.endswith(ALIAS) else "")
    for row in aliases:
        ids = matches[row].ids
        if any(len(claims[id]) > 1 for id in ids):
            doubt = ambiguous(ids, "alias of a gene that has another row")
            matches[row] = (
                Match((labels[row],), MEMBER, ids) if labels[row] in lookup.known else doubt
            )


def _record(labels: list[str], matches: list[Match], lookup: Lookup, notes: list[str]) -> Matching:
    off_network = lookup.targets.isdisjoint
    status = [
        ("not in the network" if off_network(match.ids) else "matched")
        if match.ids
        else match.failure
        for match in matches
    ]
    table = pd.DataFrame(
        {
            "input": labels,
            "ids": pd.Series([match.ids for match in matches], dtype=object),
            "status": status,
            "how": [match.how for match in matches],
            "candidates": [
                "; ".join(map(lookup.describe, match.candidates)) if match.candidates else ""
                for match in matches
            ],
        }
    )
    counts = Counter(status)
    for outcome, remedy in (
        ("ambiguous", "Give their ids in a column or with --id-map"),
        (DAMAGED.failure, "Export the table again with its ids as text"),
    ):
        if counts[outcome]:
            rows = (label for label, each in zip(labels, status, strict=True) if each == outcome)
            listed = ", ".join(map(repr, islice(rows, 5))) + (
                ", ..." if counts[outcome] > 5 else ""
            )
            notes.append(f"Not matched, as {outcome}: {counts[outcome]:,} ({listed}). {remedy}.")
    return Matching(table, tuple(notes))


def _mismatch(
    labels: list[str], matches: list[Match], lookup: Lookup, notes: list[str], of: Members
) -> InputError:
    missed = [
        label
        for label, match in zip(labels, matches, strict=True)
        if lookup.targets.isdisjoint(match.ids)
    ]
    given = ["given", *(label[:40] for label in _spread(missed))]
    expected = ["expected", *map(lookup.describe, _spread(sorted(lookup.targets)))]
    width = max(map(len, given))
    pairs = [f"  {a:{width}}   {b}" for a, b in zip_longest(given, expected, fillvalue="")]
    source = "the sets" if type(lookup) is Lookup else "the network"
    remedy = "Check the organism and the id column, or translate the ids with --id-map FILE."
    if of == "compounds" and any(label.isdecimal() for label in missed):
        remedy += " A bare number could be any database's: write ChEBI ids as CHEBI:15377."
    count = f"Only {len(labels) - len(missed):,} of the table's {len(labels):,} rows match"
    return InputError("\n".join([f"{count} the {of} of {source}.", *pairs, *notes, remedy]))


def _spread(items: list[str]) -> list[str]:
    return items[:: len(items) // 5 or 1][:5]

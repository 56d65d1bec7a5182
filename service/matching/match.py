"""Tables and sets are brought to the same ids."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import pandas as pd

from eigenpath.errors import InputError
from eigenpath.loader.network import Members, Network
from eigenpath.matching.compounds import CompoundLookup
from eigenpath.matching.evidence import Evidence
from eigenpath.matching.genes import GeneLookup
from eigenpath.matching.lookup import Lookup
from eigenpath.matching.record import mismatch, record
from eigenpath.matching.result import ALIAS, SYMBOL, Matching
from eigenpath.readers.cells import listing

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
    evidence = _weigh(labels, "genes", network, known, annotations, id_map)
    evidence.withdraw_doubtful_aliases()
    expected = [set(known)]
    if network:
        expected.append({gene for gene, _ in network.links("genes")})
        _note_foreign_case(evidence, network)
    if _nothing_matches(evidence) or _little_matches(evidence, expected):
        raise mismatch(evidence, "genes")
    if known and expected[0].isdisjoint(id for match in evidence.matches for id in match.ids):
        raise InputError(
            "The table matches the network, but holds no member of the sets, such as "
            f"{listing(map(repr, sorted(known)), 3)}. Check that the sets are of this organism, "
            "with one id in a cell, or translate them with --id-map FILE."
        )
    return record(evidence)


def match_compounds(
    labels: Sequence[str],
    *,
    network: Network | None = None,
    known: Collection[str] = (),
    annotations: pd.DataFrame | None = None,
    id_map: pd.DataFrame | None = None,
) -> Matching:
    """As `match_genes`, for metabolites. Raises `InputError` only if nothing matches."""
    evidence = _weigh(labels, "compounds", network, known, annotations, id_map)
    if _nothing_matches(evidence):
        raise mismatch(evidence, "compounds")
    return record(evidence)


def translate_sets(
    sets: Mapping[str, Collection[str]],
    of: Members,
    network: Network | None,
    id_map: pd.DataFrame | None = None,
) -> dict[str, frozenset[str]]:
    """Sets with their members as KEGG ids. A member that cannot be translated stays as it is."""
    ids: dict[str, tuple[str, ...]] = {}
    if network is not None:
        members = sorted(set().union(*sets.values()))
        matches = _weigh(members, of, network, (), None, id_map).matches
        ids = {
            member: match.ids
            for member, match in zip(members, matches, strict=True)
            if match.ids not in ((), (member,))
        }
    if not ids:
        return {name: frozenset(each) for name, each in sets.items()}
    return {
        name: frozenset(id for member in each for id in ids.get(member, (member,)))
        for name, each in sets.items()
    }


def _weigh(
    labels: Iterable[str],
    of: Members,
    network: Network | None,
    known: Collection[str],
    annotations: pd.DataFrame | None,
    id_map: pd.DataFrame | None,
) -> Evidence:
    if network is None:
        lookup = Lookup(known)
    else:
        lookup = GeneLookup(known, network) if of == "genes" else CompoundLookup(known, network)
    evidence = Evidence([str(label) for label in labels], lookup)
    evidence.add(annotations, id_map)
    return evidence


def _nothing_matches(evidence: Evidence) -> bool:
    return evidence.lookup.targets.isdisjoint(id for match in evidence.matches for id in match.ids)


def _little_matches(evidence: Evidence, expected: list[set[str]]) -> bool:
    """A genome holds few metabolic genes and a panel covers few, so both must fall short."""
    # Aliases do not count, as those of one organism are often symbols in another.
    firm = [match.ids for match in evidence.matches if match.ids and not match.how.endswith(ALIAS)]
    found = {id for ids in firm for id in ids}
    coverage = max((len(found & genes) / len(genes) for genes in expected if genes), default=0)
    return max(len(firm) / len(evidence.labels), coverage) < _LITTLE


def _note_foreign_case(evidence: Evidence, network: Network) -> None:
    """Mouse symbols are mostly human ones in another letter case."""
    symbols = [
        (label.strip(), network.catalogues["genes"].name(match.ids[0]))
        for label, match in zip(evidence.labels, evidence.matches, strict=True)
        if match.how == SYMBOL and match.ids
    ]
    other = [(label, symbol) for label, symbol in symbols if label != symbol]
    if len(other) > len(evidence.labels) / 2:
        evidence.notes.append(
            f"Most symbols are in another letter case than KEGG's ({' for '.join(other[0])}). "
            f"Check that the table is of the network's organism, {network.organism}."
        )

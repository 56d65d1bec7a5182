"""Looking a label up among the members of sets. Genes and compounds add KEGG's catalogue."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property

from eigenpath.loader.network import Catalogue, Kind, Network
from eigenpath.matching.labels import BLANKS, Spellings, fold, is_damaged, split_names
from eigenpath.matching.result import DAMAGED, KEGG_ID, MEMBER, NO_ID, UNKNOWN, Match, joined, sole


class Lookup:
    """Every index is built on first need, so that a table of KEGG ids pays for none."""

    number_header = re.compile(r"entrez|ncbi|gene.?id|kegg|chebi|pubchem", re.IGNORECASE)
    """A column of bare numbers holds ids only under such a header."""
    number_prefix = ""
    final: tuple[str, ...] = (KEGG_ID, MEMBER)
    """The kinds of match that no other column may overrule."""

    def __init__(self, known: Collection[str]) -> None:
        self.known = frozenset(known)
        self.targets = self.known
        """The ids that count as matched."""

    def find(self, label: str) -> Match:
        key = fold(label)
        if label in self.known:
            return joined([Match((label,), MEMBER), *self._find_each(label)])
        if key in BLANKS:
            return NO_ID
        if (whole := self._find_member(key)) is not UNKNOWN:
            return whole
        return DAMAGED if is_damaged(key) else joined(self._find_each(label) or [UNKNOWN])

    def misread_numbers(self, labels: Sequence[str]) -> Match | None:
        """What to say of the bare numbers among the labels, if they are no ids."""
        return None

    def describe(self, id: str) -> str:
        return id

    def _find_each(self, label: str) -> list[Match]:
        names = split_names(label)
        return [] if names == [label] else [self.find(name) for name in names]

    def _find_member(self, key: str) -> Match:
        return sole(self._members.find(key), MEMBER)

    @cached_property
    def _members(self) -> Spellings:
        return Spellings(self.known)


class KeggLookup(Lookup, ABC):
    """KEGG's catalogue first, and then the `known` members that are not KEGG's."""

    kind: Kind

    def __init__(self, known: Collection[str], network: Network) -> None:
        self.network = network
        self.catalogue: Catalogue = network.catalogues[self.kind]
        self.drawn = network.nodes[self.kind]
        super().__init__([id for id in known if not self.has(id)])
        self.targets = frozenset(known).union(self.drawn)

    def find(self, label: str) -> Match:
        if self.has(label):
            return Match((label,), KEGG_ID)
        key = fold(label)
        if key in BLANKS:
            return NO_ID
        match = self._find_in_kegg(label, key)
        if match.ids or not self.known:
            return match
        member = Match((label,), MEMBER) if label in self.known else self._find_member(key)
        return member._replace(candidates=match.candidates) if member.ids else match

    def has(self, id: str) -> bool:
        return id in self.drawn or id in self.catalogue.names

    def describe(self, id: str) -> str:
        name = self.catalogue.name(id)
        return id if name == id else f"{id} ({name})"

    @abstractmethod
    def _find_in_kegg(self, label: str, key: str) -> Match: ...

    @cached_property
    def _xrefs(self) -> dict[str, list[str]]:
        ids: dict[str, list[str]] = {}
        for id, others in self.catalogue.xrefs.items():
            for other in others:
                ids.setdefault(other.casefold(), []).append(id)
        return ids

"""A metabolic network: the union of an organism's KEGG maps."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeVar

from eigenpath.loader.errors import SourceError

Kind = Literal["genes", "reactions", "compounds"]
KINDS: tuple[Kind, ...] = ("genes", "reactions", "compounds")
Members = Literal["genes", "compounds"]
"""What sets can be made of."""
Role = Literal["CATALYZES", "SUBSTRATE_OF", "PRODUCES"]
ROLES: tuple[Role, ...] = ("CATALYZES", "SUBSTRATE_OF", "PRODUCES")
Maps = Sequence[str]
"""The sorted ids of the maps on which a node or an edge is drawn."""

_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Pathway:
    id: str
    name: str
    number: int

    @property
    def metabolic(self) -> bool:
        return self.number < 1100

    @property
    def overview(self) -> bool:
        return 1100 <= self.number < 1300


@dataclass(frozen=True)
class Catalogue:
    """What KEGG calls the entries of one kind, whether or not a map draws them."""

    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Gene symbols or compound names by id, the primary one first. May be empty for an id."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """A gene's product, or a reaction's equation."""
    xrefs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Ids in other databases, with KEGG's prefixes: `chebi:15377`, `ncbi-geneid:7`, `up:P1`."""

    def name(self, id: str) -> str:
        return next(iter(self.names.get(id, ())), id)

    @cached_property
    def json(self) -> bytes:
        parts = [self.names, self.descriptions, self.xrefs]
        return json.dumps(parts, sort_keys=True, separators=(",", ":")).encode()


@dataclass(frozen=True, repr=False)
class Network:
    organism: str
    pathways: Mapping[str, Pathway]
    nodes: Mapping[Kind, Mapping[str, Maps]]
    edges: Mapping[Role, Mapping[tuple[str, str], Maps]]
    """Keyed by (gene or compound, reaction), whichever way the edge points in the graph."""
    reversible: frozenset[str]
    catalogues: Mapping[Kind, Catalogue]
    fingerprint: str = ""
    """SHA-256 of the whole source's content. File names, order and layout do not count."""

    def __repr__(self) -> str:
        return f"<Network {self.organism}: {self.counts}>"

    @property
    def counts(self) -> str:
        nodes = ", ".join(f"{len(self.nodes[kind]):,} {kind}" for kind in KINDS)
        return f"{len(self.pathways):,} maps, {nodes}"

    @cached_property
    def titles(self) -> dict[str, str]:
        return {id: pathway.name for id, pathway in self.pathways.items()}

    def links(self, of: Kind) -> set[tuple[str, str]]:
        """The distinct (gene, reaction) or (compound, reaction) pairs."""
        roles = ROLES[:1] if of == "genes" else ROLES[1:]
        return {pair for role in roles for pair in self.edges[role]}

    def members(self, of: Kind) -> dict[str, frozenset[str]]:
        """The genes, reactions or compounds that each map draws."""
        members: dict[str, list[str]] = {pathway: [] for pathway in self.pathways}
        for node, maps in self.nodes[of].items():
            for pathway in maps:
                members[pathway].append(node)
        return {pathway: frozenset(nodes) for pathway, nodes in members.items()}

    def within(self, pathways: Iterable[str]) -> "Network":
        """The part drawn on the given maps, each named by its id, number or title."""
        kept = {self.find_pathway(pathway) for pathway in pathways}
        return replace(
            self,
            pathways={id: pathway for id, pathway in self.pathways.items() if id in kept},
            nodes={kind: _drawn_on(kept, nodes) for kind, nodes in self.nodes.items()},
            edges={role: _drawn_on(kept, edges) for role, edges in self.edges.items()},
        )

    def without_overviews(self) -> "Network":
        """The detailed maps, unless overview maps are all that there is."""
        detailed = [id for id, pathway in self.pathways.items() if not pathway.overview]
        return self.within(detailed) if detailed else self

    def chosen(self, within: Sequence[str]) -> "Network":
        """The part that makes the Laplacian: the maps `within`, or else the detailed ones."""
        return self.within(within) if within else self.without_overviews()

    def metabolic(self) -> "Network":
        """The metabolic maps, or else the most detailed ones that there are."""
        metabolic = [id for id, pathway in self.pathways.items() if pathway.metabolic]
        return self.within(metabolic) if metabolic else self.without_overviews()

    def find_pathway(self, text: str) -> str:
        if text in self.pathways:
            return text
        wanted = text.strip().casefold().removeprefix("path:").removeprefix("map")
        for id, pathway in self.pathways.items():
            if wanted in (id.casefold(), f"{pathway.number:05}", pathway.name.casefold()):
                return id
        example = next(iter(self.pathways.values()))
        raise SourceError(
            f"The network has no pathway {text!r}. Give a map's id or its whole title, "
            f"such as {example.id} or {example.name!r}."
        )

    def with_fingerprint(self) -> "Network":
        content = [
            self.organism,
            sorted((id, pathway.name, pathway.number) for id, pathway in self.pathways.items()),
            [sorted(self.nodes[kind].items()) for kind in KINDS],
            [sorted(self.edges[role].items()) for role in ROLES],
            sorted(self.reversible),
        ]
        names = b"".join(self.catalogues[kind].json for kind in KINDS)
        digest = hashlib.sha256(json.dumps(content).encode() + names)
        return replace(self, fingerprint=digest.hexdigest())


def _drawn_on(kept: Collection[str], items: Mapping[_Key, Maps]) -> dict[_Key, Maps]:
    return {
        item: remaining
        for item, maps in items.items()
        if (remaining := [pathway for pathway in maps if pathway in kept])
    }

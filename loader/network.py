"""A metabolic network, whatever its source: genes, reactions and compounds, in pathways."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from eigenpath.loader.drawing import Drawing
from eigenpath.loader.errors import SourceError

Kind = Literal["genes", "reactions", "compounds"]
KINDS: tuple[Kind, ...] = ("genes", "reactions", "compounds")
Members = Literal["genes", "compounds"]
"""What sets can be made of."""
Role = Literal["CATALYZES", "SUBSTRATE_OF", "PRODUCES"]
ROLES: tuple[Role, ...] = ("CATALYZES", "SUBSTRATE_OF", "PRODUCES")
SIDES: tuple[Role, ...] = ("SUBSTRATE_OF", "PRODUCES")
Link = tuple[str, str]
"""A gene or a compound, and a reaction."""
Maps = Sequence[str]
"""The sorted ids of the pathways that hold a node or an edge. Currency is in none."""

_Key = TypeVar("_Key")


class Conversion(NamedTuple):
    substrate: str
    product: str
    reaction: str
    main: bool
    """Whether the main carbon chain runs this way. KEGG's maps draw little else."""


@dataclass(frozen=True)
class Source:
    """Who made a network, for the methods of a paper."""

    name: str
    citation: str = ""
    licence: str = ""


@dataclass(frozen=True)
class Pathway:
    """A KEGG map, or a subsystem of a model."""

    id: str
    name: str
    number: int | None = None
    """KEGG's number for the map."""
    metabolic: bool = True
    """Whether it is one stretch of metabolism, and not about signalling, disease or bookkeeping."""
    overview: bool = False
    """Whether it sums up other maps."""


@dataclass(frozen=True)
class Catalogue:
    """What the source calls the entries of one kind, whether or not a pathway holds them."""

    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Gene symbols or compound names by id, the primary one first. May be empty for an id."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """A gene's product, or a reaction's equation."""
    xrefs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Ids in other databases, each with its prefix: `chebi:15377`, `ncbi-geneid:7`, `up:P1`."""
    tables: Sequence[str] = ()
    """The file names of the tables of ids that were added to the source's own."""

    def name(self, id: str) -> str:
        return next(iter(self.names.get(id, ())), id)

    def extended(self, other: "Catalogue") -> "Catalogue":
        """This catalogue with what only the other has. Primary names and descriptions stay."""
        return Catalogue(
            _joined(self.names, other.names),
            {**other.descriptions, **self.descriptions},
            _joined(self.xrefs, other.xrefs),
            tuple(dict.fromkeys([*self.tables, *other.tables])),
        )

    @cached_property
    def json(self) -> bytes:
        parts = [dict(part.items()) for part in (self.names, self.descriptions, self.xrefs)]
        return json.dumps(parts, sort_keys=True, separators=(",", ":")).encode()


@dataclass(frozen=True, repr=False)
class Network:
    """Genes joined to the reactions that they catalyse, and those to their compounds."""

    organism: str
    """KEGG's code for the organism, or a model's id. It is the network's default name."""
    pathways: Mapping[str, Pathway]
    nodes: Mapping[Kind, Mapping[str, Maps]]
    edges: Mapping[Role, Mapping[Link, Maps]]
    """Every edge, currency included, whichever way it points in the graph."""
    reversible: frozenset[str]
    catalogues: Mapping[Kind, Catalogue]
    fingerprint: str = ""
    """SHA-256 of the source's chemistry and names. File names, order and layout do not count."""
    source: Source = Source("an unnamed network")
    species: str = ""
    """Such as `Homo sapiens`, where it is known."""
    taxon: int | None = None
    """NCBI's taxonomy id, where it is known."""
    origin: str = field(default="", compare=False)
    """The arguments of `eigenpath load` that load it again, quoted for a shell, where known."""
    same_compound: Mapping[str, str] = field(default_factory=dict)
    """For each anomer of a sugar, the id of the node that stands for all its forms."""
    currency: frozenset[str] = frozenset()
    """Compounds such as water and ATP, all of whose links are `currency_links`."""
    currency_links: frozenset[Link] = frozenset()
    """Links that join nothing up: those of currency, of a compound where it is only a cofactor,
    and of exchange, biomass and pool reactions."""
    compartments: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The names of each reaction's compartments, if the source has any."""
    gene_rules: Mapping[str, str] = field(default_factory=dict)
    """Each reaction's rule, such as `(a and b) or c`, if the source has any."""
    main_pairs: Mapping[str, Sequence[Sequence[str]]] = field(default_factory=dict)
    """Each reaction's [substrate, product] pairs along the carbon chain, if the source tells."""
    drawings: Mapping[str, Drawing] = field(default_factory=dict, compare=False)
    """The coordinates of each map, if the source has any."""

    def __repr__(self) -> str:
        return f"<Network {self.organism}: {self.counts}>"

    @property
    def counts(self) -> str:
        nodes = ", ".join(f"{len(self.nodes[kind]):,} {kind}" for kind in KINDS)
        numbered = any(pathway.number is not None for pathway in self.pathways.values())
        return f"{len(self.pathways):,} {'maps' if numbered else 'pathways'}, {nodes}"

    @cached_property
    def titles(self) -> dict[str, str]:
        return {id: pathway.name for id, pathway in self.pathways.items()}

    def links(self, of: Kind) -> set[Link]:
        """The distinct (gene, reaction) or (compound, reaction) pairs, without currency links."""
        if of == "genes":
            return set(self.edges["CATALYZES"])
        return {*self.edges["SUBSTRATE_OF"], *self.edges["PRODUCES"]} - self.currency_links

    def members(self, of: Kind) -> dict[str, frozenset[str]]:
        """The genes, reactions or compounds of each pathway."""
        members: dict[str, list[str]] = {pathway: [] for pathway in self.pathways}
        for node, maps in self.nodes[of].items():
            for pathway in maps:
                members[pathway].append(node)
        return {pathway: frozenset(nodes) for pathway, nodes in members.items()}

    def within(self, pathways: Iterable[str]) -> "Network":
        """The part in the given pathways, each named by its id, number or title."""
        kept = {self.find_pathway(pathway) for pathway in pathways}
        if len(kept) == len(self.pathways):
            return self
        return replace(
            self,
            pathways={id: pathway for id, pathway in self.pathways.items() if id in kept},
            nodes={kind: _on_maps(kept, nodes) for kind, nodes in self.nodes.items()},
            edges={role: _on_maps(kept, edges) for role, edges in self.edges.items()},
        )

    def without_overviews(self) -> "Network":
        """The detailed maps, unless overview maps are all that there is."""
        return self._detailed

    def chosen(self, within: Sequence[str]) -> "Network":
        """The part that makes the Laplacian: the maps `within`, or else the detailed ones."""
        return self.within(within) if within else self._detailed

    def metabolic(self) -> "Network":
        """The metabolic maps, or else the most detailed ones that there are."""
        return self._metabolic

    @cached_property
    def backbone(self) -> "Network":
        """The chemistry alone: the metabolic maps, with no currency links and anomers merged."""
        return self._metabolic.without_currency().with_anomers_merged()

    def without_currency(self) -> "Network":
        """The same nodes, with no currency links among the edges."""
        if not self.currency_links:
            return self
        sides = {
            side: {
                link: maps
                for link, maps in self.edges[side].items()
                if link not in self.currency_links
            }
            for side in SIDES
        }
        return replace(self, edges={**self.edges, **sides}, currency_links=frozenset())

    def with_anomers_merged(self) -> "Network":
        """Each anomer's pathways and links go to the compound that stands for it."""
        same = self.same_compound
        compounds = _merged(self.nodes["compounds"], same)
        sides = {}
        for side in SIDES:
            links = self.edges[side]
            moved = {link: (same[link[0]], link[1]) for link in links if link[0] in same}
            sides[side] = _merged(links, moved)
        return replace(
            self,
            nodes={**self.nodes, "compounds": compounds},
            edges={**self.edges, **sides},
            currency_links=frozenset((same.get(id, id), each) for id, each in self.currency_links),
        )

    def conversions(self) -> list[Conversion]:
        """The backbone's steps from one compound to the next, where one map has both.

        A reaction is listed in the direction in which it is written, and a transport not at all.
        """
        same = self.same_compound
        edges = self.backbone.edges
        # On KEGG, a compound is on both sides where two maps draw a reaction in opposite ways.
        carried = set()
        if self.compartments:
            carried = edges["SUBSTRATE_OF"].keys() & edges["PRODUCES"].keys()
        products = defaultdict(list)
        for (product, reaction), maps in edges["PRODUCES"].items():
            products[reaction].append((product, maps))
        main = {
            (same.get(substrate, substrate), same.get(product, product), reaction)
            for reaction, pairs in self.main_pairs.items()
            for substrate, product in pairs
        }
        steps = [
            (substrate, product, reaction)
            for (substrate, reaction), maps in edges["SUBSTRATE_OF"].items()
            for product, others in products[reaction]
            if substrate != product
            and not set(maps).isdisjoint(others)
            and not carried.issuperset([(substrate, reaction), (product, reaction)])
        ]
        return [Conversion(*step, main=step in main or not main) for step in sorted(steps)]

    def find_pathway(self, text: str) -> str:
        """The id of the pathway with this id, number or title, in any letter case."""
        if text in self.pathways:
            return text
        wanted = text.strip().casefold().removeprefix("path:")
        for id, pathway in self.pathways.items():
            accepted = [id.casefold(), pathway.name.casefold()]
            if pathway.number is not None:
                accepted += [f"{pathway.number:05}", f"map{pathway.number:05}"]
            if wanted in accepted:
                return id
        close = [each for each in self.pathways.values() if wanted in each.name.casefold()]
        example = next(iter(close or self.pathways.values()))
        raise SourceError(
            f"The network has no pathway {text!r}. Give a pathway's id or its whole title, "
            f"such as {example.id} or {example.name!r}."
        )

    def with_fingerprint(self) -> "Network":
        """Readers call this before they add ids from other tables, which must not count."""
        content: list[object] = [
            self.organism,
            sorted((id, pathway.name, pathway.number) for id, pathway in self.pathways.items()),
            [sorted(self.nodes[kind].items()) for kind in KINDS],
            [sorted(self.edges[role].items()) for role in ROLES],
            sorted(self.reversible),
        ]
        # Stored runs cite their network's fingerprint, so a KEGG source's must never change.
        if self.compartments:
            content += [
                sorted(self.currency_links),
                sorted(self.compartments.items()),
                sorted(self.gene_rules.items()),
            ]
        names = b"".join(self.catalogues[kind].json for kind in KINDS)
        digest = hashlib.sha256(json.dumps(content).encode() + names)
        return replace(self, fingerprint=digest.hexdigest())

    @cached_property
    def _detailed(self) -> "Network":
        detailed = [id for id, pathway in self.pathways.items() if not pathway.overview]
        return self.within(detailed) if detailed else self

    @cached_property
    def _metabolic(self) -> "Network":
        metabolic = [id for id, pathway in self.pathways.items() if pathway.metabolic]
        return self.within(metabolic) if metabolic else self._detailed


def _on_maps(kept: set[str], items: Mapping[_Key, Maps]) -> dict[_Key, Maps]:
    return {
        item: maps if kept.issuperset(maps) else [pathway for pathway in maps if pathway in kept]
        for item, maps in items.items()
        if not kept.isdisjoint(maps)
    }


def _merged(items: Mapping[_Key, Maps], targets: Mapping[_Key, _Key]) -> dict[_Key, Maps]:
    merged = dict(items)
    for item, target in targets.items():
        if item in merged:
            merged[target] = sorted({*merged.pop(item), *merged.get(target, ())})
    return merged


def _joined(
    first: Mapping[str, Sequence[str]], second: Mapping[str, Sequence[str]]
) -> dict[str, Sequence[str]]:
    joined = dict(first)
    for id, values in second.items():
        known = first.get(id, ())
        joined[id] = [*known, *(value for value in values if value not in known)]
    return joined

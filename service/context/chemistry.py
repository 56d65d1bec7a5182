"""A network's reactions, looked up by their genes and compounds."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from eigenpath.loader.network import Maps, Network, Role
from eigenpath.regions.steps import steps_of


class Reaction(NamedTuple):
    """Without its currency compounds. A transport has the same compounds on both sides."""

    id: str
    substrates: tuple[str, ...]
    products: tuple[str, ...]
    genes: tuple[str, ...]
    reversible: bool
    pathways: Maps


class Chemistry:
    """An index of the reactions among which regions are found."""

    def __init__(self, network: Network) -> None:
        self.network = steps_of(network).network
        self._genes = self._by_reaction("CATALYZES")
        self._substrates = self._by_reaction("SUBSTRATE_OF")
        self._products = self._by_reaction("PRODUCES")
        self.reaction = cache(self._reaction)

    def __contains__(self, reaction: str) -> bool:
        return reaction in self.network.nodes["reactions"]

    def _reaction(self, id: str) -> Reaction:
        substrates, products = self._substrates.get(id, []), self._products.get(id, [])
        pathways = self.network.nodes["reactions"][id]
        if set(substrates).intersection(products):
            # Two maps may write one reaction in opposite directions. The first is followed.
            edges = self.network.edges
            first = min(edges["SUBSTRATE_OF"][compound, id][0] for compound in substrates)
            substrates = [each for each in substrates if first in edges["SUBSTRATE_OF"][each, id]]
            products = [each for each in products if first in edges["PRODUCES"][each, id]]
        return Reaction(
            id,
            tuple(sorted(substrates)),
            tuple(sorted(products)),
            tuple(sorted(self._genes.get(id, ()))),
            id in self.network.reversible,
            pathways,
        )

    def reactions_of(self, members: Iterable[str]) -> list[str]:
        """The reactions of any of these genes or compounds."""
        return sorted({id for member in members for id in self._by_member.get(member, ())})

    def degree(self, member: str) -> int:
        """In how many reactions a gene or a compound takes part."""
        return len(self._by_member.get(member, ()))

    def name(self, id: str) -> str:
        """Of a gene or a compound."""
        is_gene = id in self.network.nodes["genes"]
        return self.network.catalogues["genes" if is_gene else "compounds"].name(id)

    def equation(self, reaction: Reaction) -> str:
        """Such as `Fumarate ⇌ (S)-Malate`."""
        left = " + ".join(map(self.name, reaction.substrates))
        right = " + ".join(map(self.name, reaction.products))
        if not left or not right:
            return self.network.catalogues["reactions"].name(reaction.id)
        if left == right:
            return f"Transport of {left}"
        return f"{left} {'⇌' if reaction.reversible else '→'} {right}"

    @cached_property
    def _by_member(self) -> dict[str, set[str]]:
        reactions = defaultdict(set)
        for links in self.network.edges.values():
            for member, reaction in links:
                reactions[member].add(reaction)
        return reactions

    def _by_reaction(self, role: Role) -> dict[str, list[str]]:
        members = defaultdict(list)
        for member, reaction in self.network.edges[role]:
            members[reaction].append(member)
        return members

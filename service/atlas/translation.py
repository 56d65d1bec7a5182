"""What networks with different ids have in common: reactions and compounds."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from eigenpath.loader.network import Kind, Members, Network
from eigenpath.loader.xrefs import xref

_OWN_IDS = ""
_Nodes = dict[str, set[str]]
"""For each id in a database, the nodes of one network that have it."""


def share_ids(networks: Sequence[Network], of: Members) -> bool:
    """Whether they call their genes, or their compounds, by mostly the same ids."""
    first, *others = (network.nodes[of].keys() for network in networks)
    return all(2 * len(first & other) > min(len(first), len(other)) for other in others)


def translations(networks: Sequence[Network], of: Members) -> list[pd.DataFrame]:
    """For each network, pairs of a `row` that all the networks have and one of its own `id`s.

    A row is a compound or, for genes, a reaction. Reactions that have the same genes in every
    network are one row, so that an enzyme with many substrates counts once.
    """
    nodes = _common_nodes(networks, "reactions" if of == "genes" else of)
    members = nodes
    if of == "genes":
        members = [_genes(network, each) for network, each in zip(networks, nodes, strict=True)]
    rows: dict[tuple[frozenset[str], ...], str] = {}
    for row in sorted(set(members[0]).intersection(*members)):
        rows.setdefault(tuple(frozenset(each[row]) for each in members), row)
    return [
        pd.DataFrame(
            [(row, id) for row in rows.values() for id in sorted(each[row])], columns=["row", "id"]
        )
        for each in members
    ]


def _common_nodes(networks: Sequence[Network], kind: Kind) -> list[_Nodes]:
    """Each network's nodes by their ids in the database in which the networks share the most."""
    known = [_by_database(network, kind) for network in networks]

    def shared(database: str) -> int:
        return len(set(known[0][database]).intersection(*(each[database] for each in known)))

    best = max(sorted(known[0]), key=shared, default=_OWN_IDS)
    return [each[best] for each in known]


def _by_database(network: Network, kind: Kind) -> dict[str, _Nodes]:
    databases: dict[str, _Nodes] = defaultdict(lambda: defaultdict(set))
    xrefs, same = network.catalogues[kind].xrefs, network.same_compound
    for id in network.nodes[kind]:
        references = [f"{_OWN_IDS}:{id}", xref("kegg", id), *xrefs.get(id, ())]
        for reference in filter(None, references):
            database, _, accession = reference.partition(":")
            label = accession if database in (_OWN_IDS, "kegg") else reference
            databases[database][label].add(same.get(id, id))
    return databases


def _genes(network: Network, reactions: _Nodes) -> _Nodes:
    """The same ids with the reactions' genes, if they have any."""
    catalysts = defaultdict(set)
    for gene, reaction in network.links("genes"):
        catalysts[reaction].add(gene)
    genes = {id: set().union(*(catalysts[each] for each in own)) for id, own in reactions.items()}
    return {id: found for id, found in genes.items() if found}

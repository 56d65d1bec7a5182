"""A `Network` becomes nodes and edges, inside a transaction that the caller owns."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from eigenpath.loader.network import KINDS, Kind, Network
from eigenpath.loader.writer import Writer, node_key

LABELS: dict[Kind, str] = {"genes": "Gene", "reactions": "Reaction", "compounds": "Compound"}


def write_network(write: Writer, network: Network, owner: Mapping[str, Any]) -> None:
    """`owner` holds the `Network` node's `key`, `name`, and the `prefix` of its nodes' keys."""
    prefix = owner["prefix"]
    detailed, metabolic = network.without_overviews(), network.metabolic()

    def node(kind: str, id: str, name: str, **more: Any) -> dict[str, Any]:
        return {
            "key": node_key(prefix, kind, id),
            "network": owner["name"],
            "id": id,
            "name": name,
        } | more

    counts = {kind: len(network.nodes[kind]) for kind in KINDS} | {
        "pathways": len(network.pathways)
    }
    write.nodes(
        "Network",
        [{**owner, **counts, "organism": network.organism, "fingerprint": network.fingerprint}],
    )
    write.packs("Catalogue", owner, {kind: network.catalogues[kind].json for kind in KINDS})
    write.nodes(
        "Pathway",
        (
            node("pathways", id, each.name, number=each.number, overview=each.overview)
            | {"metabolic": each.metabolic, "shown": id in metabolic.pathways}
            for id, each in network.pathways.items()
        ),
    )
    reaction_counts = Counter(compound for compound, _ in detailed.links("compounds"))
    for kind, label in LABELS.items():
        catalogue = network.catalogues[kind]
        write.nodes(
            label,
            (
                node(kind, id, catalogue.name(id), synonyms=catalogue.names.get(id, []))
                | {
                    "description": catalogue.descriptions.get(id),
                    "reversible": id in network.reversible if kind == "reactions" else None,
                    "reactions": reaction_counts[id] if kind == "compounds" else None,
                }
                for id in network.nodes[kind]
            ),
        )

    for role, edges in network.edges.items():
        rows = []
        for (id, reaction), maps in edges.items():
            other = node_key(prefix, "genes" if role == "CATALYZES" else "compounds", id)
            start, end = other, node_key(prefix, "reactions", reaction)
            if role == "PRODUCES":
                start, end = end, start
            rows.append(
                (start, end, {"maps": maps, "shown": (id, reaction) in detailed.edges[role]})
            )
        write.edges(role, rows)

    drawn: dict[str, list[str]] = {}
    for kind in KINDS:
        for pathway, members in network.members(kind).items():
            keys = drawn.setdefault(node_key(prefix, "pathways", pathway), [])
            keys += [node_key(prefix, kind, id) for id in members]
    write.memberships("IN_PATHWAY", drawn)
    shared = Counter(
        pair for maps in metabolic.nodes["compounds"].values() for pair in combinations(maps, 2)
    )
    write.edges(
        "SHARES_COMPOUNDS",
        (
            (
                node_key(prefix, "pathways", first),
                node_key(prefix, "pathways", second),
                {"compounds": count},
            )
            for (first, second), count in shared.items()
        ),
    )

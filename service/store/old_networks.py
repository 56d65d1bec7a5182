"""A network of format 1, which had only its nodes, edges and catalogues, is brought up to date."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from eigenpath.loader.anomers import find_anomers
from eigenpath.loader.kegg import KEGG
from eigenpath.loader.kegg.kgml import numbered_pathway
from eigenpath.loader.network import KINDS, ROLES, Catalogue, Kind, Link, Maps, Network, Role
from eigenpath.loader.organisms import BY_KEGG_CODE
from eigenpath.loader.write import write_shortcuts
from eigenpath.loader.writer import Execute, Writer, node_key
from eigenpath.store.networks import rewrite_network
from eigenpath.store.nodes import Properties


def upgrade_network(execute: Execute, owner: Properties, catalogues: Mapping[str, Any]) -> None:
    """Add all that can be worked out from the graph. Coordinates need the source's files.

    `catalogues` holds the parsed JSON of each kind. Nothing is taken away or changed, so 0.1.0
    can still read the network.
    """
    network = _read_from_graph(execute, owner, catalogues)
    rewrite_network(execute, owner, network)
    write_shortcuts(Writer(execute), network, owner["prefix"])


def _read_from_graph(execute: Execute, owner: Properties, parsed: Mapping[str, Any]) -> Network:
    prefix = owner["prefix"]
    pathways = {}
    nodes: dict[Kind, dict[str, list[str]]] = {kind: defaultdict(list) for kind in KINDS}
    for row in execute("read_pathways", prefix=node_key(prefix, "pathways", "")):
        pathways[row["id"]] = numbered_pathway(row["id"], row["name"], row["number"])
        for kind in KINDS:
            for id in row[kind]:
                nodes[kind][id].append(row["id"])
    reactions = execute("read_reactions", prefix=node_key(prefix, "reactions", ""))[0]["reactions"]
    edges: dict[Role, dict[Link, Maps]] = {role: {} for role in ROLES}
    for reaction, _, links in reactions:
        for role, other, maps in links:
            edges[role][other, reaction] = maps
    catalogues = {kind: Catalogue(*parsed[kind]) for kind in KINDS}
    known = BY_KEGG_CODE.get(owner["organism"])
    return Network(
        organism=owner["organism"],
        pathways=pathways,
        nodes={kind: dict(sorted(nodes[kind].items())) for kind in KINDS},
        edges={role: dict(sorted(edges[role].items())) for role in ROLES},
        reversible=frozenset(reaction for reaction, reversible, _ in reactions if reversible),
        catalogues=catalogues,
        fingerprint=owner["fingerprint"],
        source=KEGG,
        species=known.species if known else "",
        taxon=known.taxon if known else None,
        same_compound=find_anomers(catalogues["compounds"].names, nodes["compounds"]),
    )

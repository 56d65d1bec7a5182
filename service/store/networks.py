"""Networks go into the graph once, and come back out as a `Network`."""

import json
from collections import defaultdict
from dataclasses import dataclass

from eigenpath.errors import StoreError
from eigenpath.loader.anomers import find_anomers
from eigenpath.loader.kegg import KEGG
from eigenpath.loader.kegg.kgml import numbered_pathway
from eigenpath.loader.network import KINDS, ROLES, Catalogue, Kind, Maps, Network, Role
from eigenpath.loader.write import write_network
from eigenpath.loader.writer import Statements, Writer, node_key
from eigenpath.store.nodes import Properties, find, key_of, new_owner, read_packs, require


@dataclass(frozen=True)
class StoredNetwork:
    name: str
    key: str
    prefix: str
    content: Network

    def confirm(self, run: Statements) -> None:
        """Before writing results: is this still the network of that name?"""
        if require(run, "network", self.name)["prefix"] != self.prefix:
            raise StoreError(f"Network {self.name!r} was replaced meanwhile. Run this again.")


def save_network(run: Statements, network: Network, name: str, replace: bool) -> str:
    """Returns a sentence on what happened. Replacing never costs a run its network."""
    owner = new_owner("network", name)
    outcome = f"Loaded {name}."
    if old := find(run, owner["key"]):
        if old["fingerprint"] == network.fingerprint:
            return f"{name} is already loaded with this content."
        if not replace:
            raise StoreError(
                f"A network named {name!r} is loaded with other content. "
                "Choose another --name, or add --replace."
            )
        if run("runs_on", key=old["key"]):
            aside = f"{name[:180]}@{old['prefix'][:8]}"
            run("rename_network", key=old["key"], new_key=key_of("network", aside), name=aside)
            outcome += f" The network that it replaces has runs, and is kept as {aside}."
        else:
            run("delete", key=old["key"])
    write_network(Writer(run), network, owner)
    return outcome


def delete_network(run: Statements, name: str) -> None:
    key = require(run, "network", name)["key"]
    if runs := run("runs_on", key=key):
        raise StoreError(
            f"Network {name!r} has runs, such as {runs[0]['name']!r}. Delete them first."
        )
    run("delete", key=key)


def read_network(run: Statements, owner: Properties) -> StoredNetwork:
    prefix = owner["prefix"]
    pathways = {}
    nodes: dict[Kind, dict[str, list[str]]] = {kind: defaultdict(list) for kind in KINDS}
    for row in run("read_pathways", prefix=node_key(prefix, "pathways", "")):
        pathways[row["id"]] = numbered_pathway(row["id"], row["name"], row["number"])
        for kind in KINDS:
            for id in row[kind]:
                nodes[kind][id].append(row["id"])
    reactions = run("read_reactions", prefix=node_key(prefix, "reactions", ""))[0]["reactions"]
    edges: dict[Role, dict[tuple[str, str], Maps]] = {role: {} for role in ROLES}
    for reaction, _, links in reactions:
        for role, other, maps in links:
            edges[role][other, reaction] = maps
    packs = read_packs(run, owner)
    catalogues = {kind: Catalogue(*json.loads(packs[kind])) for kind in KINDS}
    content = Network(
        organism=owner["organism"],
        pathways=pathways,
        nodes={kind: dict(sorted(nodes[kind].items())) for kind in KINDS},
        edges=edges,
        reversible=frozenset(reaction for reaction, reversible, _ in reactions if reversible),
        catalogues=catalogues,
        source=KEGG,
        same_compound=find_anomers(catalogues["compounds"].names, nodes["compounds"]),
        fingerprint=owner["fingerprint"],
    )
    return StoredNetwork(owner["name"], owner["key"], prefix, content)

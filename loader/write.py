"""A `Network` becomes nodes and edges, inside a transaction that the caller owns."""

from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from typing import Any

from eigenpath.loader.documents import to_documents
from eigenpath.loader.network import KINDS, SIDES, Kind, Network, Role
from eigenpath.loader.routes import route_steps
from eigenpath.loader.writer import Writer, node_key

LABELS: dict[Kind, str] = {"genes": "Gene", "reactions": "Reaction", "compounds": "Compound"}
DOCUMENT_LABEL = "Catalogue"
_LONGEST_NAME_IN_CAPTION = 14

_Row = dict[str, Any]
_Edge = tuple[str, str, _Row]


def write_network(write: Writer, network: Network, owner: Mapping[str, Any]) -> None:
    """`owner` holds the `Network` node's `key`, `name`, and the `prefix` of its nodes' keys."""
    prefix = owner["prefix"]
    # The documents are made while the server works on the rest.
    with ThreadPoolExecutor(1) as background:
        documents = background.submit(to_documents, network)
        for label, rows in node_rows(network, owner).items():
            write.nodes(label, rows)
        for role, edges in _reaction_edges(network, prefix).items():
            write.edges(role, edges)
        write.memberships("IN_PATHWAY", _pathway_members(network, prefix))
        write.edges("SHARES_COMPOUNDS", _pathway_links(network, prefix))
        write_shortcuts(write, network, prefix)
        write.documents(DOCUMENT_LABEL, owner, documents.result())


def write_shortcuts(write: Writer, network: Network, prefix: str) -> None:
    """The edges between compounds, by which a route is found quickly."""

    def key(compound: str) -> str:
        return node_key(prefix, "compounds", compound)

    write.edges(
        "SAME_AS",
        (
            (key(anomer), key(compound), {})
            for anomer, compound in network.same_compound.items()
            if anomer in network.nodes["compounds"]
        ),
    )
    reactions = _reaction_properties(network)
    steps = []
    for step in route_steps(network):
        properties = step._asdict() | {"caption": reactions[step.reaction]["caption"]}
        steps.append((key(properties.pop("start")), key(properties.pop("end")), properties))
    write.edges("BECOMES", steps)


def node_rows(network: Network, owner: Mapping[str, Any]) -> dict[str, list[_Row]]:
    """The properties of every node, by label."""

    def row(kind: str, id: str, name: str) -> _Row:
        key = node_key(owner["prefix"], kind, id)
        return {"key": key, "network": owner["name"], "id": id, "name": name}

    in_views = network.metabolic().pathways
    rows = {
        "Network": [{**owner, **_network_properties(network)}],
        "Pathway": [
            row("pathways", id, each.name)
            | {"number": each.number, "overview": each.overview, "metabolic": each.metabolic}
            | {"shown": id in in_views}
            for id, each in network.pathways.items()
        ],
    }
    particular: dict[Kind, Mapping[str, _Row]] = {
        "genes": {},
        "reactions": _reaction_properties(network),
        "compounds": _compound_properties(network),
    }
    for kind, label in LABELS.items():
        catalogue = network.catalogues[kind]
        rows[label] = [
            row(kind, id, catalogue.name(id))
            | {"synonyms": catalogue.names.get(id, [])}
            | {"description": catalogue.descriptions.get(id)}
            | particular[kind].get(id, {})
            for id in network.nodes[kind]
        ]
    return rows


def _network_properties(network: Network) -> _Row:
    return {
        **{kind: len(network.nodes[kind]) for kind in KINDS},
        "pathways": len(network.pathways),
        "organism": network.organism,
        "species": network.species or None,
        "source": network.source.name,
        "citation": network.source.citation or None,
        "licence": network.source.licence or None,
        "origin": network.origin or None,
        "fingerprint": network.fingerprint,
    }


def _reaction_properties(network: Network) -> dict[str, _Row]:
    """A caption is the reaction's first gene, or else its product, and its id."""
    labels: dict[str, str] = {}
    ends: dict[Kind, Role] = {"genes": "CATALYZES", "compounds": "PRODUCES"}
    for kind, role in ends.items():
        name = network.catalogues[kind].name
        detailed = network.without_overviews().edges[role]
        # What only an overview map draws comes last.
        ranked = sorted(
            (link not in detailed, name(link[0]), link[1])
            for link in network.edges[role].keys() - network.currency_links
        )
        for _, label, reaction in ranked:
            if len(label) > _LONGEST_NAME_IN_CAPTION:
                label = label[: _LONGEST_NAME_IN_CAPTION - 1] + "…"
            labels.setdefault(reaction, label)
    return {
        id: {
            "caption": f"{labels.get(id, '')} {id}".lstrip(),
            "reversible": id in network.reversible,
            "compartments": network.compartments.get(id),
            "gene_rule": network.gene_rules.get(id),
        }
        for id in network.nodes["reactions"]
    }


def _compound_properties(network: Network) -> dict[str, _Row]:
    edges = network.without_overviews().edges
    reactions = Counter(id for id, _ in {link for side in SIDES for link in edges[side]})
    return {
        id: {"reactions": reactions[id], "currency": id in network.currency}
        for id in network.nodes["compounds"]
    }


def _reaction_edges(network: Network, prefix: str) -> dict[str, list[_Edge]]:
    detailed = network.without_overviews()
    rows: dict[str, list[_Edge]] = {}
    for role, edges in network.edges.items():
        rows[role] = []
        for link, maps in edges.items():
            start = node_key(prefix, "compounds" if role in SIDES else "genes", link[0])
            end = node_key(prefix, "reactions", link[1])
            if role == "PRODUCES":
                start, end = end, start
            properties = {"maps": maps, "shown": link in detailed.edges[role]}
            if role in SIDES and link in network.currency_links:
                properties |= {"shown": False, "currency": True}
            rows[role].append((start, end, properties))
    return rows


def _pathway_members(network: Network, prefix: str) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for kind in KINDS:
        for pathway, members in network.members(kind).items():
            held = keys.setdefault(node_key(prefix, "pathways", pathway), [])
            held += [node_key(prefix, kind, id) for id in members]
    return keys


def _pathway_links(network: Network, prefix: str) -> Iterator[_Edge]:
    compounds = network.metabolic().nodes["compounds"]
    shared = Counter(pair for maps in compounds.values() for pair in combinations(maps, 2))
    for pair, count in shared.items():
        first, second = (node_key(prefix, "pathways", id) for id in pair)
        yield first, second, {"compounds": count}

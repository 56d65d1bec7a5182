"""The pathway views of Jacobson and Emerton (2012), and the joint view of two runs."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any, Literal, get_args

import networkx as nx
import pandas as pd

from eigenpath.errors import InputError
from eigenpath.loader.network import Kind
from eigenpath.results.run import Run

ViewKind = Literal["pathways", "compounds", "links"]
_KINDS: dict[Kind, str] = {"genes": "gene", "compounds": "compound"}


def pathway_view(run: Run, kind: ViewKind = "pathways", radius: int = 1) -> "nx.Graph[str]":
    """Search breadth-first from each hit, through the maps' genes and compounds.

    The "pathways" view keeps the hits' kind of node and the pathways. "compounds" adds the
    compounds on two or more of those pathways, and "links" one edge between pathways that share
    any. A run with no network shows its hits in their regions.
    """
    if kind not in get_args(ViewKind) or radius < 1:
        raise InputError(f"A view is one of {get_args(ViewKind)}, with a radius of 1 or more.")
    hits = {
        id: _hit_attributes(run.member_kind, hit)
        for feature, hit in run.hits.iterrows()
        for id in (run.ids_of(str(feature)) if run.network else None) or [str(feature)]
    }
    context = _drawings(run) if run.network else _regions(run)
    context.add_nodes_from(hits.items())
    reached = set(hits)
    for _ in range(radius):
        reached |= nx.node_boundary(context, reached)
    kinds = nx.get_node_attributes(context, "kind")
    pathways = sorted(node for node in reached if kinds[node] == "pathway")
    kept = {node for node in reached if kinds[node] != "compound" or run.member_kind == "compound"}
    shared = {
        compound: among
        for compound in sorted(nx.node_boundary(context, pathways))
        if kinds[compound] == "compound"
        and len(among := sorted(set(context[compound]).intersection(pathways))) > 1
    }
    if kind == "compounds":
        kept.update(shared)
    view = _in_order(context, kept)
    if kind == "links":
        for among in shared.values():
            for pair in combinations(among, 2):
                view.add_edge(
                    *pair, compounds=view.get_edge_data(*pair, {}).get("compounds", 0) + 1
                )
    return view


def joint_view(meetings: pd.DataFrame) -> "nx.DiGraph[str]":
    """The rows of the query `drivers_beside_metabolites`, as a directed graph."""
    view: nx.DiGraph[str] = nx.DiGraph()
    for _, row in meetings.iterrows():
        view.add_node(row["reaction_id"], kind="reaction", name=row["reaction"])
        for kind in _KINDS.values():
            hit = row.filter(like=f"{kind}_").rename(lambda column: column.partition("_")[2])
            view.add_node(hit["id"], **_hit_attributes(kind, pd.Series({**hit, "name": row[kind]})))
        view.add_edge(row["gene_id"], row["reaction_id"], role="catalyzes")
        ends = row["compound_id"], row["reaction_id"]
        view.add_edge(*(ends if row["role"] == "substrate" else ends[::-1]), role=row["role"])
    return view


def signed_fold_change(log2_fold_change: float) -> float:
    """The paper's scale: a ratio below 1 becomes −1/ratio."""
    return float(2 ** min(abs(log2_fold_change), 1000) * (-1 if log2_fold_change < 0 else 1))


def _hit_attributes(kind: str, hit: "pd.Series[Any]") -> dict[str, Any]:
    attributes = {"kind": kind, "name": hit["name"], "direction": hit["direction"]}
    if hit.get("region"):
        attributes["region"] = hit["region"]
    if pd.notna(change := hit["log2_fold_change"]):
        attributes |= {"log2_fold_change": float(change), "fold_change": signed_fold_change(change)}
    return attributes


def _drawings(run: Run) -> "nx.Graph[str]":
    """Each metabolic map, joined to the genes and compounds that it draws."""
    assert run.network
    network = run.network.metabolic()
    graph: nx.Graph[str] = nx.Graph()
    for id, pathway in network.pathways.items():
        graph.add_node(id, kind="pathway", name=pathway.name)
    for of, kind in _KINDS.items():
        name = network.catalogues[of].name
        graph.add_nodes_from((id, {"kind": kind, "name": name(id)}) for id in network.nodes[of])
        graph.add_edges_from((id, each) for id, maps in network.nodes[of].items() for each in maps)
    return graph


def _regions(run: Run) -> "nx.Graph[str]":
    graph: nx.Graph[str] = nx.Graph()
    for id, name in run.regions["name"].items():
        graph.add_node(f"region {id}", kind="region", name=name)
    regions = run.hits["region"]
    graph.add_edges_from((str(id), f"region {region}") for id, region in regions.items() if region)
    return graph


def _in_order(graph: "nx.Graph[str]", nodes: Iterable[str]) -> "nx.Graph[str]":
    """A subgraph whose order does not depend on Python's hashing, so that files repeat."""
    part: nx.Graph[str] = nx.Graph()
    part.add_nodes_from((node, graph.nodes[node]) for node in sorted(nodes))
    part.add_edges_from(sorted(edge for edge in graph.edges(list(part)) if edge[1] in part))
    return part

"""The pathway views of Jacobson and Emerton (2012), and the joint view of two runs."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import TYPE_CHECKING, Literal, get_args

import pandas as pd

from eigenpath.context.graph import Attributes, PlainGraph, measured_attributes
from eigenpath.errors import InputError
from eigenpath.loader.network import Network
from eigenpath.results.result import Result

if TYPE_CHECKING:
    import networkx as nx

ViewKind = Literal["pathways", "compounds", "links"]


def pathway_view(result: Result, kind: ViewKind = "pathways", radius: int = 1) -> "nx.Graph[str]":
    """`view_graph`, for networkx."""
    return view_graph(result, kind, radius).to_networkx()


def view_graph(result: Result, kind: ViewKind = "pathways", radius: int = 1) -> PlainGraph:
    """Search breadth-first from each hit, through the metabolic pathways' genes and compounds.

    The "pathways" view keeps the hits' kind of node and the pathways. "compounds" adds the
    compounds on two or more of those pathways, and "links" one edge between pathways that share
    any. Currency compounds join nothing up. A run with no network shows its hits in their regions.
    """
    if kind not in get_args(ViewKind) or radius < 1:
        raise InputError(f"A view is one of {get_args(ViewKind)}, with a radius of 1 or more.")
    hits = _hits(result)
    if result.network is None:
        return _in_regions(result, hits)
    network = result.network.metabolic()
    genes = network.nodes["genes"]
    compounds = {
        id: maps for id, maps in network.nodes["compounds"].items() if id not in network.currency
    }
    maps_of = {**genes, **compounds}
    if not result.record.parameters.published:
        # A measured sugar is on the maps of all its anomers.
        merged = result.network.backbone.nodes["compounds"]
        maps_of |= {id: merged[id] for id in hits if id in merged}

    members, pathways = set(hits), set[str]()
    for step in range(radius):
        if step % 2 == 0:
            pathways.update(pathway for id in members for pathway in maps_of.get(id, ()))
        else:
            members.update(id for id, maps in maps_of.items() if not pathways.isdisjoint(maps))
    if result.record.kind == "genes":
        members = {id for id in members if id not in compounds}
    shared = {}
    if kind != "pathways":
        on_several = (id for id in compounds if len(maps_of[id]) > 1)
        among = {id: sorted(pathways.intersection(maps_of[id])) for id in on_several}
        shared = {id: maps for id, maps in among.items() if len(maps) > 1}
    if kind == "compounds":
        members.update(shared)

    view = PlainGraph()
    for id in sorted(members):
        view.nodes[id] = hits.get(id) or _unmeasured(network, id)
        for pathway in sorted(pathways.intersection(maps_of.get(id, ()))):
            view.edges[id, pathway] = {}
    for id in sorted(pathways):
        view.nodes[id] = {"kind": "pathway", "name": network.titles[id]}
    if kind == "links":
        pairs = Counter(pair for maps in shared.values() for pair in combinations(maps, 2))
        view.edges |= {pair: {"compounds": count} for pair, count in sorted(pairs.items())}
    return view


def joint_view(meetings: pd.DataFrame) -> "nx.Graph[str]":
    """The rows of the query `drivers_beside_metabolites`, as a directed graph."""
    view = PlainGraph(directed=True)
    for row in meetings.to_dict("records"):
        view.nodes[row["reaction_id"]] = {"kind": "reaction", "name": row["reaction"]}
        for kind in ("gene", "compound"):
            facts = {key: row.get(f"{kind}_{key}") for key in ("direction", "log2_fold_change")}
            attributes = measured_attributes(facts | {"name": row[kind]})
            view.nodes[row[f"{kind}_id"]] = {"kind": kind, **attributes}
        view.edges[row["gene_id"], row["reaction_id"]] = {"role": "catalyzes"}
        if row["role"] == "substrate":
            view.edges[row["compound_id"], row["reaction_id"]] = {"role": "substrate"}
        else:
            view.edges[row["reaction_id"], row["compound_id"]] = {"role": row["role"]}
    return view.to_networkx()


def _hits(result: Result) -> dict[str, Attributes]:
    """Under their network ids. Of two peaks that may be one compound, the stronger speaks."""
    hits: dict[str, Attributes] = {}
    columns = result.hits.filter(["name", "kind", "direction", "region", "log2_fold_change"])
    names = columns.columns.tolist()
    for feature, values in zip(columns.index, columns.to_numpy().tolist(), strict=True):
        row = dict(zip(names, values, strict=True))
        is_gene = row.get("kind", result.member_kind) == "gene"
        attributes = {"kind": "gene" if is_gene else "compound", **measured_attributes(row)}
        ids = result.ids_of(str(feature)) if result.network else []
        for id in ids or [str(feature)]:
            hits.setdefault(id, attributes)
    return hits


def _unmeasured(network: Network, id: str) -> Attributes:
    if id in network.nodes["genes"]:
        return {"kind": "gene", "name": network.catalogues["genes"].name(id)}
    return {"kind": "compound", "name": network.catalogues["compounds"].name(id)}


def _in_regions(result: Result, hits: dict[str, Attributes]) -> PlainGraph:
    view = PlainGraph(dict(sorted(hits.items())))
    members = defaultdict(list)
    for id, attributes in view.nodes.items():
        members[attributes.get("region")].append(id)
    for region, name in result.regions["name"].items():
        for id in members[region]:
            view.nodes[f"region {region}"] = {"kind": "region", "name": name}
            view.edges[id, f"region {region}"] = {}
    return view

"""A run's results as edges and regions, for Cypher to query."""

from collections.abc import Mapping

import pandas as pd

from eigenpath.loader.network import KINDS, Kind, Members
from eigenpath.loader.writer import Writer, node_key
from eigenpath.results.columns import BOTTLENECKS, COLUMNS, SETS, Column
from eigenpath.results.result import FEATURE_TABLES, Result
from eigenpath.store.collections import Collection
from eigenpath.store.networks import StoredNetwork
from eigenpath.store.nodes import Properties
from eigenpath.store.tables import column_lists

_MEMBERS: dict[str, Members] = {"gene": "genes", "metabolite": "compounds"}
# For sets of metabolites that have no test of their own, the ranked test stands in.
_RANKED_TEST = {"score": "nes", "p": "gsea_p", "q": "gsea_q"}

_NodeKeys = Mapping[Kind, Mapping[str, str]]
"""The key of the node for each gene, reaction and compound id that has one."""


def write_edges(
    write: Writer,
    run: Properties,
    result: Result,
    network: StoredNetwork | None,
    collection: Collection | None,
) -> None:
    """`run` holds the `key` and `prefix` of the run's node, which must exist."""
    keys: dict[Kind, Mapping[str, str]] = {kind: {} for kind in KINDS}
    if network:
        write.edges_from(run["key"], "ON", [(network.key, {})])
        for kind in KINDS:
            keys[kind] = {
                id: node_key(network.prefix, kind, id) for id in network.content.nodes[kind]
            }
    if collection:
        write.edges_from(run["key"], "TESTED", [(collection.key, {})])
        _write_scores(write, run, result.sets, collection)
        keys[collection.of] = collection.member_keys
    in_regions = _write_features(write, run, result, keys)
    _write_regions(write, run, result.regions, in_regions, keys)
    bottlenecks = _properties(result.bottlenecks, BOTTLENECKS)
    write.edges_from(
        run["key"],
        "BOTTLENECK",
        (
            (keys["reactions"][id], row | {"rank": rank})
            for rank, (id, row) in enumerate(bottlenecks.items())
            if id in keys["reactions"]
        ),
    )


def _write_scores(
    write: Writer, run: Properties, sets: pd.DataFrame, collection: Collection
) -> None:
    stand_ins = {
        name: sets[other]
        for name, other in _RANKED_TEST.items()
        if name not in sets and other in sets
    }
    rows = _properties(sets.assign(**stand_ins), SETS)
    write.edges_from(
        run["key"], "SCORED", ((collection.set_key(id), row) for id, row in rows.items())
    )


def _write_features(
    write: Writer, run: Properties, result: Result, keys: _NodeKeys
) -> list[tuple[str, str]]:
    """Only features that have a node get edges. Returns each (region, node's key) among them."""
    features, kind = result.features, result.record.kind
    if kind == "joint":
        members = [_MEMBERS[each] for each in features["kind"]]
    else:
        members = [_MEMBERS[kind.removesuffix("s")]] * len(features)
    nodes = [
        (feature, of, keys[of][id])
        for (feature, ids), of in zip(result.ids.items(), members, strict=True)
        for id in ids or [feature]
        if id in keys[of]
    ]
    has_node = features.index.isin({feature for feature, _, _ in nodes})
    rows = _properties(features[has_node], COLUMNS[FEATURE_TABLES[kind]])
    write.edges_from(run["key"], "MEASURED", ((key, rows[feature]) for feature, _, key in nodes))

    calls = {"genes": "hit" if kind == "joint" else "driver", "compounds": "changed"}
    for called, type in (("genes", "DRIVER"), ("compounds", "CHANGED")):
        edges = [
            (key, rows[feature])
            for feature, of, key in nodes
            if of == called and rows[feature][calls[of]]
        ]
        for direction in ("up", "down"):
            write.edges_from(
                run["key"],
                f"{type}_{direction.upper()}",
                ((key, row) for key, row in edges if row["direction"] == direction),
            )
    return [(region, key) for feature, _, key in nodes if (region := rows[feature].get("region"))]


def _write_regions(
    write: Writer,
    run: Properties,
    regions: pd.DataFrame,
    in_regions: list[tuple[str, str]],
    keys: _NodeKeys,
) -> None:
    rows = _properties(regions, {})
    region_keys = {id: node_key(run["prefix"], "region", id) for id in rows}
    write.nodes(
        "Region",
        (
            row | {"key": region_keys[id], "id": id, "rank": rank}
            for rank, (id, row) in enumerate(rows.items())
        ),
    )
    write.edges_from(run["key"], "FOUND", ((key, {}) for key in region_keys.values()))
    members = {
        region_keys[region]: {
            keys[kind][id] for kind in KINDS for id in row.get(kind, []) if id in keys[kind]
        }
        for region, row in rows.items()
    }
    for region, key in in_regions:
        members[region_keys[region]].add(key)
    write.memberships("IN_REGION", members)


def _properties(table: pd.DataFrame, declared: Mapping[str, Column]) -> dict[str, Properties]:
    """Each row by its id. NaN would pass Cypher's IS NOT NULL, so it is left out."""
    elsewhere = [name for name, column in declared.items() if not column.on_edge]
    columns = column_lists(table.drop(columns=elsewhere, errors="ignore"))
    return {
        id: {name: value for name, value in zip(columns, row, strict=True) if value == value}
        for id, *row in zip(table.index, *columns.values(), strict=True)
    }

"""A run's results as edges and regions, for Cypher to query."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from eigenpath.loader.network import KINDS, Kind, Members
from eigenpath.loader.writer import Writer, node_key
from eigenpath.results.columns import BOTTLENECKS, COLUMNS, SETS, Column
from eigenpath.results.result import FEATURE_TABLES, Result
from eigenpath.store.collections import Collection
from eigenpath.store.networks import StoredNetwork
from eigenpath.store.nodes import Properties
from eigenpath.store.tables import column_lists

# For sets of metabolites that have no test of their own, the ranked test stands in.
_RANKED_TEST = {"score": "nes", "p": "gsea_p", "q": "gsea_q"}

_Edge = tuple[str, str, Properties]
"""An edge from the run: its type, the key of its end, and its properties."""


class _Nodes(NamedTuple):
    """What a run's edges can end at."""

    network: StoredNetwork | None
    collection: Collection | None

    def key(self, kind: Kind, id: str) -> str | None:
        """There is none for an id that is neither on the network nor in a set."""
        if self.collection and kind == self.collection.of:
            return self.collection.member_keys.get(id)
        if self.network and id in self.network.content.nodes[kind]:
            return node_key(self.network.prefix, kind, id)
        return None


class _Measured(NamedTuple):
    kind: Members
    key: str
    row: Properties


def write_edges(
    write: Writer,
    run: Properties,
    result: Result,
    network: StoredNetwork | None,
    collection: Collection | None,
) -> None:
    """`run` holds the `key` and `prefix` of the run's node, which must exist."""
    nodes = _Nodes(network, collection)
    measured = _measured(result, nodes)
    regions = _write_regions(write, run, result.regions, measured, nodes)
    edges: list[_Edge] = [("FOUND", key, {}) for key in regions]
    if network:
        edges.append(("ON", network.key, {}))
    if collection:
        edges.append(("TESTED", collection.key, {}))
        edges += _scores(result.sets, collection)
    edges += [("MEASURED", key, row) for _, key, row in measured]
    edges += _calls(result, measured)
    for rank, (id, row) in enumerate(_properties(result.bottlenecks, BOTTLENECKS).items()):
        if reaction := nodes.key("reactions", id):
            edges.append(("BOTTLENECK", reaction, row | {"rank": rank}))
    write.edges_from(run["key"], edges)


def _measured(result: Result, nodes: _Nodes) -> list[_Measured]:
    """Each node that a feature stands for, with that feature's results."""
    features, run_kind = result.features, result.record.kind
    if run_kind == "joint":
        are_genes = (features["kind"] == "gene").tolist()
    else:
        are_genes = [run_kind == "genes"] * len(features)
    found: list[tuple[str, Members, str]] = []
    for (feature, ids), is_gene in zip(result.ids.items(), are_genes, strict=True):
        kind: Members = "genes" if is_gene else "compounds"
        for id in ids or [feature]:
            if key := nodes.key(kind, id):
                found.append((feature, kind, key))
    has_node = features.index.isin({feature for feature, _, _ in found})
    rows = _properties(features[has_node], COLUMNS[FEATURE_TABLES[run_kind]])
    return [_Measured(kind, key, rows[feature]) for feature, kind, key in found]


def _scores(sets: pd.DataFrame, collection: Collection) -> list[_Edge]:
    stand_ins = {
        name: sets[other]
        for name, other in _RANKED_TEST.items()
        if name not in sets and other in sets
    }
    rows = _properties(sets.assign(**stand_ins), SETS)
    prefix = collection.set_key("")
    return [("SCORED", prefix + id, row) for id, row in rows.items()]


def _calls(result: Result, measured: list[_Measured]) -> Iterator[_Edge]:
    driver = "hit" if result.record.kind == "joint" else "driver"
    for kind, key, row in measured:
        type, column = ("DRIVER", driver) if kind == "genes" else ("CHANGED", "changed")
        if row[column] and row["direction"] in ("up", "down"):
            yield f"{type}_{row['direction'].upper()}", key, row


def _write_regions(
    write: Writer, run: Properties, regions: pd.DataFrame, measured: list[_Measured], nodes: _Nodes
) -> list[str]:
    """Each region, with edges from its genes, reactions and compounds. Returns their keys."""
    rows = _properties(regions, {})
    keys = {id: node_key(run["prefix"], "region", id) for id in rows}
    write.nodes(
        "Region",
        (
            row | {"key": keys[id], "id": id, "rank": rank}
            for rank, (id, row) in enumerate(rows.items())
        ),
    )
    members = {
        keys[region]: {
            key for kind in KINDS for id in row.get(kind, []) if (key := nodes.key(kind, id))
        }
        for region, row in rows.items()
    }
    for _, key, row in measured:
        if row.get("region"):
            members[keys[row["region"]]].add(key)
    write.memberships("IN_REGION", members)
    return list(keys.values())


def _properties(table: pd.DataFrame, declared: Mapping[str, Column]) -> dict[str, Properties]:
    """Each row by its id. NaN would pass Cypher's IS NOT NULL, so it is left out."""
    elsewhere = [name for name, column in declared.items() if not column.on_edge]
    columns = column_lists(table.drop(columns=elsewhere, errors="ignore"))
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    gaps = table[list(columns)].isna()
    for name in gaps.columns[gaps.any()]:
        for at in np.flatnonzero(gaps[name]).tolist():
            del rows[at][name]
    return dict(zip(table.index.tolist(), rows, strict=True))

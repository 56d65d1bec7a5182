"""An atlas as nodes and edges: its modules, their members and regions, and every run's scores."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from eigenpath.atlas.scores import ModuleScores
from eigenpath.errors import StoreError
from eigenpath.loader.writer import Execute, Writer, node_key
from eigenpath.store.database import Database
from eigenpath.store.nodes import (
    EDGES_PER_TRANSACTION,
    Properties,
    delete_owner,
    find,
    key_of,
    new_owner,
    require,
)

_Edge = tuple[str, str, Properties]


def store_atlas(database: Database, atlas: ModuleScores) -> None:
    """Store it in place of any atlas of its name, whole or not at all."""
    owner = new_owner("atlas", atlas.name)
    keys = [node_key(owner["prefix"], "module", id) for id in atlas.modules.index]

    def draft(execute: Execute) -> None:
        Writer(execute).nodes("Module", _module_nodes(atlas, keys))
        execute("make_drafts", prefix=owner["prefix"])

    def score(execute: Execute, edges: list[_Edge]) -> None:
        Writer(execute).edges("MODULE_SCORE", edges)

    def publish(execute: Execute) -> None:
        runs = _unchanged_runs(execute, atlas)
        if find(execute, owner["key"]):
            delete_owner(execute, owner["key"])
        execute("publish_drafts", prefix=owner["prefix"])
        write = Writer(execute)
        facts = {"min_runs": atlas.min_runs, "fdr": atlas.fdr, "created": datetime.now(UTC)}
        write.nodes("Atlas", [owner | facts])
        write.memberships("IN_ATLAS", {owner["key"]: [*keys, *(run["key"] for run in runs)]})
        write.memberships("IN_MODULE", _members(execute, atlas, keys, runs))
        regions = {
            key: {node_key(runs[each.run]["prefix"], "region", each.id) for each in module.regions}
            for key, module in zip(keys, atlas.found, strict=True)
        }
        write.memberships("INSTANCE_OF", regions)

    with database.long_write() as commit:
        commit(draft)
        scores = _scores(atlas, keys)
        while edges := list(islice(scores, EDGES_PER_TRANSACTION // 4)):  # they have properties
            commit(partial(score, edges=edges))
        commit(publish)


def delete_atlas(execute: Execute, name: str) -> None:
    delete_owner(execute, require(execute, "atlas", name)["key"])


def _module_nodes(atlas: ModuleScores, keys: list[str]) -> Iterator[Properties]:
    """Counts of runs are left to the edges, which stay right when a run is deleted."""
    described = atlas.modules[["name", "pathway", "members", "reactions", "compounds"]]
    for rank, (id, row) in enumerate(described.to_dict("index").items()):
        own = {"key": keys[rank], "id": id, "rank": rank, "atlas": atlas.name}
        yield {str(column): value for column, value in row.items()} | own


def _scores(atlas: ModuleScores, keys: list[str]) -> Iterator[_Edge]:
    tables = {
        "score": atlas.scores,
        "error": atlas.errors,
        "q": atlas.q,
        "direction": atlas.directions,
    }
    for run, name in enumerate(atlas.scores.columns):
        columns = {field: table.iloc[:, run].tolist() for field, table in tables.items()}
        for key, *values in zip(keys, *columns.values(), strict=True):
            # NaN would pass Cypher's IS NOT NULL, so it is left out.
            row = {field: each for field, each in zip(columns, values, strict=True) if each == each}
            if "score" in row:
                yield key_of("run", name), key, row


def _unchanged_runs(execute: Execute, atlas: ModuleScores) -> list[Properties]:
    runs = []
    for profile in atlas.aligned.profiles:
        run = find(execute, key_of("run", profile.name))
        if run is None or run["created"].to_native() != profile.record.created:
            raise StoreError(
                f"The run {profile.name!r} was deleted or replaced while the atlas was being "
                "made. Make the atlas again."
            )
        runs.append(run)
    return runs


def _members(
    execute: Execute, atlas: ModuleScores, keys: list[str], runs: list[Properties]
) -> dict[str, set[str]]:
    """The keys of each module's genes or compounds, on every network that the runs are on."""
    aligned = atlas.aligned
    members: dict[str, set[str]] = {key: set() for key in keys}
    profiles = zip(runs, aligned.profiles, strict=True)
    networks = {run["network"]: profile.network for run, profile in profiles if profile.network}
    for name, network in networks.items():
        prefix = require(execute, "network", name)["prefix"]
        for key, module in zip(keys, atlas.found, strict=True):
            ids = aligned.ids_on(network, module.rows)
            members[key].update(node_key(prefix, aligned.of, id) for id in ids)
    return members

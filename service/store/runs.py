"""A run is stored twice over: as edges to query, and as its whole tables to read back."""

import json
from collections.abc import Callable

import pandas as pd

from eigenpath.errors import StoreError
from eigenpath.loader.network import Network
from eigenpath.loader.writer import Statements, Writer
from eigenpath.results.record import Record, Request
from eigenpath.results.result import Result
from eigenpath.store.collections import GIVEN, Collection
from eigenpath.store.nodes import Properties, find, key_of, new_owner, read_packs, require

_ON_THE_NODE = ["name", "description", "ids", "members"]


def is_stored(run: Statements, name: str, request: Request, replace: bool) -> bool:
    """Whether this very request is stored under the name. Another one there is refused."""
    old = find(run, key_of("run", name))
    if old and old["digest"] != request.digest and not replace:
        raise StoreError(
            f"A run named {name!r} is stored with other inputs or options. "
            "Choose another --name, or add --replace."
        )
    return bool(old and old["digest"] == request.digest)


def save_run(run: Statements, result: Result, collection: Collection, replace: bool) -> None:
    record = result.record
    if is_stored(run, record.name, record, replace) and not replace:
        return
    if find(run, key_of("run", record.name)):
        delete_run(run, record.name)
    collection.save(run, method=GIVEN)
    owner, write = new_owner("run", record.name), Writer(run)
    key = owner["key"]
    summary = record.model_dump(exclude={"parameters", "inputs", "cutoffs", "contrast"}) | {
        "parameters": record.parameters.model_dump_json(),
        "inputs": [f"{role}: {each.sha256}" for role, each in record.inputs.items()],
        "digest": record.digest,
        "collection": collection.key,
        "hits": len(result.hits),
        "answer": result.answer,
    }
    write.nodes("Run", [summary | owner])
    packs = {name: _pack(table) for name, table in result.tables.items()}
    write.packs("RunTable", owner, packs | {"record": record.model_dump_json().encode()})
    write.edges("TESTED", [(key, collection.key, {})])
    if collection.network:
        write.edges("ON", [(key, collection.network.key, {})])

    sets = result.sets
    if record.kind == "metabolites":
        sets = sets.assign(score=sets["nes"], p=sets["gsea_p"], q=sets["gsea_q"])
    write.edges("SCORED", ((key, collection.set_key(id), row) for id, row in _rows(sets).items()))
    measured = [
        (key, collection.member_keys[id], row)
        for feature, row in _rows(result.features).items()
        for id in result.ids_of(feature)
        if id in collection.member_keys
    ]
    write.edges("MEASURED", measured)
    call = "driver" if record.kind == "genes" else "changed"
    for way in ("up", "down"):
        called = (edge for edge in measured if edge[2][call] and edge[2]["direction"] == way)
        write.edges(f"{call}_{way}".upper(), called)

    regions = {id: f"{owner['prefix']}region:{id}" for id in result.regions.index}
    rows = result.regions.reset_index().assign(key=list(regions.values()), rank=range(len(regions)))
    write.nodes("Region", json.loads(rows.to_json(orient="records")))
    write.edges("FOUND", ((key, region, {}) for region in regions.values()))
    write.edges(
        "IN_REGION",
        ((node, regions[row["region"]], {}) for _, node, row in measured if row["region"]),
    )


def read_run(run: Statements, name: str, network_named: Callable[[str], Network]) -> Result:
    owner = require(run, "run", name)
    packs = read_packs(run, owner)
    record = Record.model_validate_json(packs.pop("record"))
    record.network = owner.get("network")  # a replaced network is kept under a new name
    network = network_named(record.network) if record.network else None
    return Result.from_tables(
        record, network, {name: _unpack(data) for name, data in packs.items()}
    )


def delete_run(run: Statements, name: str) -> None:
    """Sets that a user gave go with the last run on them."""
    owner = require(run, "run", name)
    run("delete", key=owner["key"])
    collection = find(run, owner["collection"])
    if collection and collection["method"] == GIVEN and not run("runs_on", key=collection["key"]):
        run("delete", key=collection["key"])


def _rows(table: pd.DataFrame) -> dict[str, Properties]:
    """Edge properties by id. NaN would pass Cypher's IS NOT NULL, so it is left out."""
    columns = table.drop(columns=_ON_THE_NODE, errors="ignore").to_dict("list")
    return {
        id: {str(name): value for name, value in zip(columns, row, strict=True) if value == value}
        for id, *row in zip(table.index, *columns.values(), strict=True)
    }


def _pack(table: pd.DataFrame) -> bytes:
    columns = {name: column.tolist() for name, column in table.items()}
    return json.dumps(
        [table.index.name, table.index.name and table.index.tolist(), columns]
    ).encode()


def _unpack(data: bytes) -> pd.DataFrame:
    name, index, columns = json.loads(data)
    return pd.DataFrame(columns, index=pd.Index(index, name=name) if name else None)

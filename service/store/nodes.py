"""Finding the named things of the store, and the tables that they keep whole."""

import secrets
import zlib
from typing import Any, Literal

from eigenpath.errors import InputError, StoreError
from eigenpath.loader.writer import Statements

Named = Literal["network", "run"]
Properties = dict[str, Any]
_LONGEST_NAME = 200
_LISTINGS = {"network": "`eigenpath query networks`", "run": "`eigenpath runs list`"}


def key_of(kind: Named, name: str) -> str:
    if not name.strip() or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(f"A {kind}'s name needs 1 to {_LONGEST_NAME} printable characters.")
    return f"{kind}:{name}"


def new_owner(kind: Named, name: str) -> Properties:
    """A network or a run. The keys of the nodes that it owns start with its `prefix`."""
    return {"key": key_of(kind, name), "name": name, "prefix": f"{secrets.token_hex(6)}:"}


def find(run: Statements, key: str) -> Properties | None:
    return next((row["properties"] for row in run("find", key=key)), None)


def require(run: Statements, kind: Named, name: str) -> Properties:
    found = find(run, key_of(kind, name))
    if found is None:
        remedy = ", and `eigenpath load` adds one" if kind == "network" else ""
        raise StoreError(
            f"There is no {kind} named {name!r}. {_LISTINGS[kind]} lists them{remedy}."
        )
    return found


def read_packs(run: Statements, owner: Properties) -> dict[str, bytes]:
    return {
        row["name"]: zlib.decompress(row["data"]) for row in run("read_packs", key=owner["key"])
    }

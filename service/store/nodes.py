"""Finding the named things of the store, reading their documents, and deleting them."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from eigenpath.errors import InputError, StoreError
from eigenpath.loader.writer import Execute, node_key

Named = Literal["network", "run", "atlas"]
Properties = dict[str, Any]
EDGES_PER_TRANSACTION = 300_000
"""What a transaction can create or delete with room to spare in a heap of 1 GB."""
_LONGEST_NAME = 200
_LIST_COMMANDS = {
    "network": "`eigenpath query networks`",
    "run": "`eigenpath runs list`",
    "atlas": "`eigenpath query atlases`",
}


def key_of(kind: Named, name: str) -> str:
    if not name.strip() or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(f"The {kind}'s name needs 1 to {_LONGEST_NAME} printable characters.")
    return f"{kind}:{name}"


def new_owner(kind: Named, name: str) -> Properties:
    """A network, run or atlas. The keys of the nodes that it owns start with its `prefix`."""
    return {"key": key_of(kind, name), "name": name, "prefix": f"{secrets.token_hex(6)}:"}


def find(execute: Execute, key: str) -> Properties | None:
    return next((row["properties"] for row in execute("find", key=key)), None)


def require(execute: Execute, kind: Named, name: str) -> Properties:
    found = find(execute, key_of(kind, name))
    if found is None:
        remedy = ", and `eigenpath load` adds one" if kind == "network" else ""
        raise StoreError(
            f"There is no {kind} named {name!r}. {_LIST_COMMANDS[kind]} lists them{remedy}."
        )
    return found


def read_documents(
    execute: Execute, owner: Properties, names: Iterable[str] | None = None
) -> dict[str, str]:
    """The text of all a network's or run's documents, or of those of the names that it has."""
    pages = defaultdict(list)
    for name, _, text in sorted(execute("read_pages", **_pages_of(owner, names))[0]["pages"]):
        pages[name].append(text)
    return {name: "".join(texts) for name, texts in pages.items()}


def delete_documents(execute: Execute, owner: Properties, names: Iterable[str]) -> None:
    execute("delete_pages", **_pages_of(owner, names))


def delete_owner(execute: Execute, key: str) -> None:
    """Delete a network, collection or run, with all the nodes that it owns.

    If they have too many edges for one transaction, they become drafts, which no query sees,
    and which the database removes bit by bit once this transaction has ended.
    """
    owner = execute("count_owned_edges", key=key)[0]
    if owner["edges"] > EDGES_PER_TRANSACTION:
        execute("make_drafts", prefix=owner["prefix"])
    execute("delete", key=key)


def _pages_of(owner: Properties, names: Iterable[str] | None) -> dict[str, Any]:
    prefix = node_key(owner["prefix"], "document", "")
    if names is None:
        return {"prefixes": [prefix], "names": None}
    wanted = sorted(set(names))
    return {"prefixes": [f"{prefix}{name}:" for name in wanted], "names": wanted}

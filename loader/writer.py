"""Nodes and edges in batches, inside a transaction that the caller owns."""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Protocol

_BATCH = 20_000


class Statements(Protocol):
    def __call__(self, statement: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run `queries/store/<statement>.cypher`."""


class Writer:
    """Creates nodes and edges in batches. Every node has a unique `key`, and edges name two."""

    def __init__(self, run: Statements) -> None:
        self._run = run

    def nodes(self, label: str, rows: Iterable[Mapping[str, Any]]) -> None:
        self._in_batches("create_nodes", list(rows), label=label)

    def edges(self, type: str, rows: Iterable[tuple[str, str, Mapping[str, Any]]]) -> None:
        self._in_batches("create_edges", list(rows), type=type)

    def memberships(self, type: str, groups: Mapping[str, Collection[str]]) -> None:
        """An edge with no properties from each member to its group."""
        members = sorted(set().union(*groups.values()))
        position = {key: index for index, key in enumerate(members)}
        rows = [[group, sorted(map(position.__getitem__, keys))] for group, keys in groups.items()]
        self._in_batches("create_memberships", rows, type=type, members=members)

    def packs(self, label: str, owner: Mapping[str, Any], contents: Mapping[str, bytes]) -> None:
        """Tables that are only ever read whole, compressed, each on a node of its own."""
        rows = [
            {"key": f"{owner['prefix']}pack:{name}", "name": name, "data": zlib.compress(data, 1)}
            for name, data in contents.items()
        ]
        self.nodes(label, rows)
        self.edges("KEEPS", ((owner["key"], str(row["key"]), {}) for row in rows))

    def _in_batches(self, statement: str, rows: Sequence[object], **parameters: Any) -> None:
        for start in range(0, len(rows), _BATCH):
            self._run(statement, rows=rows[start : start + _BATCH], **parameters)


def node_key(prefix: str, kind: str, id: str) -> str:
    return f"{prefix}{kind}:{id}"

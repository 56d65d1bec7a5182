"""A store of format 1, for the tests and benchmarks of migration.

`format_1_demo.json.xz` holds every node and edge that eigenpath 0.1.0 stored for `eigenpath demo`
and for a `--published` run on the demo's simulated counts. Its tables are not compressed there.
"""

import json
import lzma
import zlib
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import neo4j

from eigenpath.queries import statement
from eigenpath.server import Endpoint

CENSUS = """
MATCH (node:Eigenpath&!Store&!Draft)
RETURN count(node) AS nodes, sum(COUNT { (node)-->(:!Draft) }) AS edges
"""


@cache
def format_1_demo() -> dict[str, Any]:
    """`nodes` by label, and `edges` by type."""
    return json.loads(
        lzma.decompress(Path(__file__).with_name("format_1_demo.json.xz").read_bytes())
    )


def ask(endpoint: Endpoint, cypher: str, **parameters: Any) -> list[list[Any]]:
    """Run Cypher without eigenpath, which would migrate the store first."""
    login = endpoint.user, endpoint.password
    with neo4j.GraphDatabase.driver(
        endpoint.uri, auth=login, notifications_min_severity="OFF"
    ) as driver:
        return [record.values() for record in driver.execute_query(cypher, parameters).records]


def replace_with_format_1(endpoint: Endpoint) -> None:
    """Erase the database, and fill it as 0.1.0 did."""
    ask(endpoint, "MATCH (node) DETACH DELETE node")
    for command in statement("schema").split(";"):
        ask(endpoint, command)
    for label, nodes in format_1_demo()["nodes"].items():
        ask(endpoint, statement("create_nodes"), label=label, rows=list(map(_as_stored, nodes)))
    for type, edges in format_1_demo()["edges"].items():
        ask(endpoint, statement("create_edges"), type=type, rows=edges)


def _as_stored(node: dict[str, Any]) -> dict[str, Any]:
    if "data" in node:
        return node | {"data": zlib.compress(node["data"].encode(), 1)}
    if "created" in node:
        return node | {"created": datetime.fromisoformat(node["created"])}
    return node

"""From format 1, which eigenpath 0.1.0 wrote, to format 2.

Format 1 kept each whole table as compressed JSON on one node, which its owner KEEPS. Format 2
keeps plain JSON on small pages. 0.1.0 does not see pages, so they are added beside the old nodes,
which go only in the last transaction. No value in a run's tables changes.
"""

import json
import zlib

from eigenpath.loader.write import DOCUMENT_LABEL
from eigenpath.loader.writer import Execute, Writer
from eigenpath.store.nodes import Properties
from eigenpath.store.old_networks import upgrade_network
from eigenpath.store.tables import sets_to_json

CHARACTERS_PER_TRANSACTION = 30_000_000
_CHARACTERS_OF_A_NETWORK = 10_000_000  # its new edges and properties weigh about as much
# Every other option was None, False, 0 or [] by default.
_DEFAULT_SELECTION = "loadings"


def convert_some(execute: Execute) -> bool:
    """Convert as much as fits in a transaction. Returns whether that was all."""
    converters = {"Network": _convert_network, "SetCollection": _convert_sets, "Run": _convert_run}
    converted: list[str] = []
    characters = 0
    for row in execute("format_1_unconverted"):
        if characters > CHARACTERS_PER_TRANSACTION:
            return False
        characters += converters[row["label"]](execute, row["owner"])
        converted.append(row["owner"]["key"])
    execute("format_1_remove_tables", deletable=converted)
    execute("format_1_record_rules")
    return True


def _convert_network(execute: Execute, network: Properties) -> int:
    """Like the other two, it returns about how many characters it wrote."""
    catalogues = {kind: json.loads(text) for kind, text in _tables(execute, network).items()}
    upgrade_network(execute, network, catalogues)
    return _CHARACTERS_OF_A_NETWORK


def _convert_sets(execute: Execute, collection: Properties) -> int:
    text = sets_to_json(dict(execute("format_1_read_sets", key=collection["key"])[0]["sets"]))
    Writer(execute).documents(DOCUMENT_LABEL, collection, {"members": text})
    return len(text)


def _convert_run(execute: Execute, run: Properties) -> int:
    tables = _tables(execute, run)
    tables["record"] = _completed_record(tables["record"], run)
    Writer(execute).documents("RunTable", run, tables)
    return sum(map(len, tables.values()))


def _tables(execute: Execute, owner: Properties) -> dict[str, bytes]:
    rows = execute("format_1_read_tables", key=owner["key"])
    return {row["name"]: zlib.decompress(row["data"]) for row in rows}


def _completed_record(text: bytes, run: Properties) -> bytes:
    """The record gains the run's answer, and the names of the options that the user gave."""
    record = json.loads(text)
    record["answer"] = run["answer"]
    record["given"] = [
        name
        for name, value in record["parameters"].items()
        if value and (name, value) != ("select", _DEFAULT_SELECTION)
    ]
    return json.dumps(record).encode()

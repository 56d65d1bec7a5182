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

CHARACTERS_PER_TRANSACTION = 30_000_000
_CHARACTERS_OF_A_NETWORK = 10_000_000  # its new edges and properties weigh about as much
# Every other option was None, False, 0 or [] by default.
_DEFAULT_SELECTION = "loadings"


def convert_some(execute: Execute) -> bool:
    """Convert as many networks and runs as fit in a transaction. Returns whether that was all."""
    converted: list[str] = []
    characters = 0
    for row in execute("format_1_unconverted"):
        if characters > CHARACTERS_PER_TRANSACTION:
            return False
        owner = row["owner"]
        tables = {
            table["name"]: zlib.decompress(table["data"])
            for table in execute("format_1_read_tables", key=owner["key"])
        }
        if row["is_run"]:
            tables["record"] = _completed_record(tables["record"], owner)
            Writer(execute).documents("RunTable", owner, tables)
            characters += sum(map(len, tables.values()))
        else:
            upgrade_network(execute, owner, {kind: json.loads(tables[kind]) for kind in tables})
            for collection in execute("format_1_read_sets", network=owner["key"]):
                sets = {"sets": json.dumps(collection["sets"])}
                Writer(execute).documents(DOCUMENT_LABEL, collection, sets)
            characters += _CHARACTERS_OF_A_NETWORK
        converted.append(owner["key"])
    execute("format_1_remove_tables", deletable=converted)
    execute("format_1_record_rules")
    return True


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

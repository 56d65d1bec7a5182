"""From format 1, which eigenpath 0.1.0 wrote, to format 2.

Format 1 kept each whole table as compressed JSON on one node, which its owner KEEPS. Format 2
keeps plain JSON on small pages. 0.1.0 does not see pages, so they are added beside the old nodes,
which go only in the last transaction.
"""

import zlib

from eigenpath.loader.writer import Execute, Writer

_CHARACTERS_PER_TRANSACTION = 30_000_000


def convert_some(execute: Execute) -> bool:
    """Convert as many networks and runs as fit in a transaction. Returns whether that was all."""
    converted: list[str] = []
    characters = 0
    for row in execute("format_1_unconverted"):
        if characters > _CHARACTERS_PER_TRANSACTION:
            return False
        owner = row["owner"]
        documents = {
            table["name"]: zlib.decompress(table["data"]).decode()
            for table in execute("format_1_read_tables", key=owner["key"])
        }
        Writer(execute).documents("RunTable" if row["is_run"] else "Catalogue", owner, documents)
        converted.append(owner["key"])
        characters += sum(map(len, documents.values()))
    execute("format_1_remove_tables", deletable=converted)
    execute("format_1_record_rules")
    return True

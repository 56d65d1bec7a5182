"""Tables of ids are read: NCBI's `gene_info`, and any whose headers name the databases."""

import csv
import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from eigenpath.loader.errors import SourceError
from eigenpath.loader.network import Members
from eigenpath.loader.xrefs.databases import database_named, xref

MAX_ROWS = 1_000_000
_FILE_NAME = re.compile(
    r"[^.].*\.gene_info(\.gz)?|(?!\.|list_|conv_).*(genes|metabolites|datanodes|hmdb|chebi).*\.tsv(\.gz)?",
    re.IGNORECASE,
)
_GENE_INFO_HEADER = ["#tax_id", "GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs"]
_ENSEMBL_GENE = re.compile(r"ENS[A-Z]*G\d{11}")


class Entry(NamedTuple):
    """One gene or compound of a table."""

    xrefs: Sequence[str]
    names: Sequence[str] = ()
    """The primary one first."""
    coding: bool = False
    """Whether it is a gene for a protein."""


class IdTable(NamedTuple):
    of: Members
    entries: list[Entry]


def tables_beside(source: Path) -> list[Path]:
    """The files that may be id tables: in a folder, or beside a file."""
    folder = source if source.is_dir() else source.parent
    tables = [path for path in folder.glob("*") if _FILE_NAME.fullmatch(path.name)]
    # A table of two databases may need another's ids to reach the network, so it comes last.
    return sorted(tables, key=lambda path: ("_to_" in path.name, path.name))


def read_tables(path: Path) -> list[IdTable]:
    """The tables of a file: one for each organism of a `gene_info`, and none if it has no ids."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace", newline="") as lines:
            rows = _limited(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE), path)
            header = [cell.strip('" ') for cell in next(rows, [])]
            if ".gene_info" not in path.name.lower():
                return _read_columns(header, rows)
            if header[: len(_GENE_INFO_HEADER)] != _GENE_INFO_HEADER:
                raise SourceError(f"{path} does not begin with the header of NCBI's gene_info.")
            return _read_gene_info(rows)
    except (OSError, EOFError, ValueError, zlib.error, csv.Error) as error:
        raise SourceError(f"{path} cannot be read as a table of ids ({error}).") from None


def _limited(rows: Iterator[list[str]], path: Path) -> Iterator[list[str]]:
    for number, row in enumerate(rows):
        if number > MAX_ROWS:
            raise SourceError(f"{path} has over {MAX_ROWS:,} rows. Give one organism's table.")
        if row:
            yield row


def _read_gene_info(rows: Iterator[list[str]]) -> list[IdTable]:
    organisms: dict[str, list[Entry]] = defaultdict(list)
    for taxon, id, symbol, locus, aliases, others, _, _, _, kind, official, *_ in rows:
        if kind == "biological-region" or symbol == "NEWENTRY":
            continue
        written = [("locus tag", locus), *(each.partition(":")[::2] for each in others.split("|"))]
        xrefs = [xref(database, other) for database, other in written if other != "-"]
        # `LOC` and the id stands in for the symbol that a gene does not have.
        names = [] if symbol == f"LOC{id}" else [symbol, official, *aliases.split("|")]
        organisms[taxon].append(
            Entry(
                [f"ncbi-geneid:{id}", *filter(None, xrefs)],
                [name for name in dict.fromkeys(names) if name != "-"],
                coding=kind == "protein-coding",
            )
        )
    return [IdTable("genes", entries) for entries in organisms.values()]


def _read_columns(header: list[str], rows: Iterator[list[str]]) -> list[IdTable]:
    """A table links ids only if it has two databases' of one kind. Compounds are tried first."""
    for of in ("compounds", "genes"):
        named = {column: database_named(name) for column, name in enumerate(header)}
        columns = {column: each for column, each in named.items() if each and each.of == of}
        if len(set(columns.values())) > 1:
            break
    else:
        return []
    entries = {}
    for row in rows:
        cells = [cell.strip('" ') for cell in row]
        xrefs = [
            xref(header[column], id)
            for column in columns
            if column < len(cells)
            for id in cells[column].split(";")
        ]
        if of == "genes":  # these need no header to be recognised
            xrefs += [f"ensembl:{cell}" for cell in cells if _ENSEMBL_GENE.fullmatch(cell)]
        found = tuple(filter(None, xrefs))
        entries[found] = Entry(found)
    return [IdTable(of, list(entries.values()))]

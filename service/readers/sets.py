"""Set files: GMT, and mseapca's two-column CSV and XML."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from eigenpath.errors import InputError
from eigenpath.readers import headings
from eigenpath.readers.cells import enquote, identifiers, inert, join, listing, quoted, text
from eigenpath.readers.documents import Document, FilePath, read_bytes, to_document
from eigenpath.readers.lists import starts_with_ids
from eigenpath.readers.parsing import parse
from eigenpath.readers.rows import split
from eigenpath.readers.writing import write_text

_Members = Iterator[tuple[str, list[str]]]

_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!|file\b)|\xff\xfe<|\xfe\xff\0<")
_PAIR_HEADER = ["set", "member"]
_WEIGHT = re.compile(r",[01]\.\d+$")
_CONTROL = re.compile(r"[\x00-\x1f]")


def read_sets(path: FilePath) -> dict[str, frozenset[str]]:
    """Named sets of ids, in the file's order.

    Args:
        path: A GMT file, or mseapca's CSV or XML. It may be gzipped.

    >>> write_sets({"sterols": ["ERG1", "ERG7"]}, "sets.xml")
    >>> sorted(read_sets("sets.xml")["sterols"])
    ['ERG1', 'ERG7']
    """
    content, name = read_bytes(path), Path(path).name
    if _format(path) == ".xml" or _XML.match(content):
        entries = _from_xml(content, name)
    else:
        document = to_document(content, name)
        wide = any(line.strip().count("\t") > 2 for line in document.lines[:100])
        is_gmt = _format(path) == ".gmt" or (wide and _format(path) != ".csv")
        entries = _from_gmt(document) if is_gmt else _from_pairs(document)
    sets: dict[str, frozenset[str]] = {}
    for title, listed in entries:
        members = frozenset(identifiers(listed)) - {""}
        if not title:
            raise InputError(f"A set in {name} has no name. Name every set.")
        if sets.setdefault(title, members) != members:
            raise InputError(f"{name} has two different sets named {title!r}. Rename one.")
    if not any(sets.values()):
        raise InputError(
            f"{name} holds no sets. Each line of a GMT file has a name, a description and the "
            "members, separated by tabs; each row of a CSV file has a set and one member."
        )
    return sets


def write_sets(sets: Mapping[str, Iterable[str]], path: FilePath) -> None:
    """Write sets to a file, which is replaced if it exists.

    Args:
        sets: The members of each set, by its name.
        path: Its suffix names the format: .gmt, .csv or .xml, and .gz after it.

    >>> write_sets({"sterols": ["ERG1", "ERG7"]}, "sets.gmt")
    >>> Path("sets.gmt").read_text().split()
    ['sterols', 'na', 'ERG1', 'ERG7']
    """
    listed = {text(name): sorted(set(identifiers(members))) for name, members in sets.items()}
    for name, members in listed.items():
        if _CONTROL.search(name + "".join(members)):
            raise InputError(f"The set {name!r} holds a tab or a line break. Remove it.")
    if _format(path) == ".gmt":
        lines = [_line([name, "na", *members], "\t") for name, members in listed.items()]
    elif _format(path) == ".csv":
        pairs = [(name, member) for name, members in listed.items() for member in members or [""]]
        lines = [_line(pair, ",") for pair in [_PAIR_HEADER, *pairs]]
    elif _format(path) == ".xml":
        lines = _to_xml(listed)
    else:
        raise InputError(f"{path} names no format for sets. End it in .gmt, .csv or .xml.")
    write_text("".join(line + "\n" for line in lines), path)


def _line(cells: Iterable[str], separator: str) -> str:
    first, *rest = map(inert, cells)
    # Quotes keep a name from being taken for a comment.
    head = enquote(first) if first.startswith("#") else quoted(first, separator)
    return head + separator + join(rest, separator)


def _format(path: FilePath) -> str:
    return Path(Path(path).name.casefold().removesuffix(".gz")).suffix


def _from_gmt(document: Document) -> _Members:
    # A spreadsheet may have saved it with its own separator.
    separator = next((s for s in "\t;," if any(s in line for line in document.lines)), "\t")
    rows = []
    for number, line in enumerate(document.lines, document.first_line):
        name, *cells = split(line, separator)
        if line.startswith("# "):
            continue
        if any(cells):
            members = [member for cell in cells[1:] if (member := cell.rstrip(",; "))]
            rows.append((name, cells[0], members))
        elif re.search(r"\S  +\S+  +\S", name):
            raise InputError(f"Line {number} of {document.name} has spaces where GMT needs tabs.")
    everyone = {member for _, _, members in rows for member in members}
    described = [description for name, description, _ in rows if description != name]
    also_members = everyone.intersection(described)
    if headings.are_feature_ids(described) or 3 * len(also_members) > max(3, len(rows)):
        raise InputError(
            f"The second column of {document.name} holds members ({listing(described, 3)}), where "
            "GMT has a description. Insert a column there; 'na' will do."
        )
    # Enrichr's libraries may write a weight after each member.
    weighted = all(map(_WEIGHT.search, everyone))
    for name, _, members in rows:
        yield name, [_WEIGHT.sub("", member) for member in members] if weighted else members


def _from_pairs(document: Document) -> _Members:
    grid = parse(document)
    if len(grid.header) == 3 and grid.has_row_numbers():
        grid = grid.select([1, 2])
    if len(grid.header) != 2:
        raise InputError(
            f"{document.name} has {len(grid.header)} columns, where a table of sets has two: the "
            "set and one member. If each line is a whole set, save it as a .gmt file."
        )
    if grid.header[1] in headings.SET and grid.header[0] not in headings.SET:
        grid = grid.select([1, 0])
    elif starts_with_ids(grid):
        grid = grid.headless(["set", "member"])
    sets: dict[str, list[str]] = {}
    for name, member in zip(grid.text(0), grid.text(1), strict=True):
        sets.setdefault(name, []).append(member)
    if len(sets) == len(grid.body) and grid.header != _PAIR_HEADER:
        # MetaboAnalyst's libraries list a whole set in one cell; "A ; B" is one peak's names.
        sets = {name: re.split(r"(?<! ); ", cell) for name, (cell,) in sets.items()}
    yield from sets.items()


def _from_xml(content: bytes, name: str) -> _Members:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}. Correct it.") from error
    if b"<!ENTITY" in content or any(node.tag is etree.Entity for node in root.iter()):
        raise InputError(f"{name} uses XML entities, which are not expanded. Write them out.")
    # mseapca 1.0 wrote metabolite_set; later versions write compound_set.
    for element in root.iter("{*}metabolite_set", "{*}compound_set"):
        members = ["".join(map(str, node.itertext())) for node in element.iter("{*}compound")]
        yield text(element.get("name")), members


def _to_xml(sets: dict[str, list[str]]) -> list[str]:
    from html import escape

    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<file>"]
    for name, members in sets.items():
        lines.append(f' <compound_set name="{escape(name)}">')
        lines += [f"  <compound>{escape(member)}</compound>" for member in members]
        lines.append(" </compound_set>")
    return [*lines, "</file>"]

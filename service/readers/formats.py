"""Formats that wrap a table: GCT, GEO series matrices, mwTab and mzTab-M."""

import re
from dataclasses import replace

import pandas as pd

from eigenpath.errors import InputError
from eigenpath.readers.block import ids_first
from eigenpath.readers.documents import Document, read_document
from eigenpath.readers.grid import Grid
from eigenpath.readers.parsing import Source, from_frame, parse
from eigenpath.readers.rows import find_separator, split

_Attributes = dict[str, dict[str, str]]  # name: sample: value


def read_table(source: Source, worksheet: str | None) -> Grid:
    if isinstance(source, pd.DataFrame):
        return from_frame(source, numbers=True)
    document = read_document(source, worksheet)
    top = [line.lstrip('" ') for line in document.lines[:200] if line.strip()]
    if re.match(r"#1\.[23]\b", top[0]):
        return _gct(document)
    if any(line.startswith(("!Series_", "!series_matrix")) for line in top):
        return _series_matrix(document)
    if any(line.startswith("#METABOLOMICS WORKBENCH") for line in top):
        return _mwtab(document)
    if any(re.match(r"MTD\s+mzTab-version", line) for line in top):
        return _mztab(document)
    document.refuse_rivals()
    return replace(parse(document, numbers=True), lookups=document.others)


def _with_samples(grid: Grid, start: int, attributes: _Attributes) -> Grid:
    """The columns from `start` on are the samples, and their attributes become rows above them."""
    rows = list(grid.subheaders)
    for name, values in attributes.items():
        rows.append([name, *(values.get(sample, "") for sample in grid.header[1:])])
    return replace(grid, subheaders=rows, start=start, fixed=True)


def _gct(document: Document) -> Grid:
    """Line 2 counts rows and samples, and in version 1.3 also the fields that describe each."""
    filled = [i for i, line in enumerate(document.lines[:50]) if re.search(r"\w", line)]
    counts = re.findall(r"\d+", document.lines[filled[1]]) if len(filled) > 3 else []
    if len(counts) not in (2, 4):
        raise InputError(f"Line 2 of {document.name} must count its rows and samples, as in GCT.")
    height, width, row_fields, sample_fields = [*map(int, counts), 1, 0][:4]
    table = document.part(filled[2])
    separator = find_separator(table.lines)
    header, *fields = (split(line, separator) for line in table.lines[: 1 + sample_fields])
    start = 1 + row_fields
    table.lines[1 : 1 + len(fields)] = [""] * len(fields)  # blanked, so lines keep their numbers
    grid = parse(table, numbers=True)
    if (len(grid.body), len(grid.header) - start) != (height, width):
        raise InputError(
            f"{document.name} declares {height:,} rows and {width} samples, but holds "
            f"{len(grid.body):,} and {len(grid.header) - start}. "
            "Copy it again if it was cut short, or correct its line 2."
        )
    attributes = {row[0]: dict(zip(header[start:], row[start:], strict=False)) for row in fields}
    return _with_samples(grid, start, attributes)


def _section(document: Document, begin: str, end: str) -> Document | None:
    opens, closes = (re.compile(rf'"?({pattern})\b').match for pattern in (begin, end))
    start = next((i + 1 for i, line in enumerate(document.lines) if opens(line)), None)
    if start is None:
        return None
    for stop in range(len(document.lines) - 1, start - 1, -1):
        if closes(document.lines[stop]):
            return document.part(start, stop)
    raise InputError(f"{document.name} stops in the middle of its table. Download it again.")


def _series_matrix(document: Document) -> Grid:
    section = _section(document, "!series_matrix_table_begin", "!series_matrix_table_end")
    if section is None or len(section.lines) < 2:
        raise InputError(
            f"{document.name} describes samples but holds no values, as is usual for RNA-seq. "
            "Use the table of counts among the series' supplementary files."
        )
    grid = parse(section, numbers=True)
    separator = find_separator(section.lines)
    attributes: _Attributes = {}
    for line in document.lines[: section.first_line - document.first_line]:
        key, *cells = split(line, separator)
        for sample, cell in zip(grid.header[1:], cells, strict=False):
            if key.startswith("!Sample_characteristics") and cell:
                # Samples need not list their characteristics in the same order.
                name, colon, value = cell.partition(":")
                name, value = (name, value) if colon else ("characteristics", cell)
                attributes.setdefault(name.strip(), {}).setdefault(sample, value.strip())
            elif key in ("!Sample_title", "!Sample_source_name_ch1"):
                attributes.setdefault(key.split("_")[1], {})[sample] = cell
    return _with_samples(grid, 1, attributes)


def _mwtab(document: Document) -> Grid:
    block = "(MS_METABOLITE|NMR_METABOLITE|NMR_BINNED)_DATA"
    section = _section(document, f"{block}_START", f"{block}_END")
    if section is None or len(section.lines) < 2:
        raise InputError(
            f"{document.name} holds no table of metabolites. Use the study's results file."
        )
    attributes: _Attributes = {}
    for line in document.lines:
        if line.startswith("SUBJECT_SAMPLE_FACTORS"):
            _, subject, sample, factors, extra = [*split(line), "", "", "", ""][:5]
            pairs = [pair.partition(":") for pair in factors.split("|")]
            pairs += [pair.partition("=") for pair in extra.split(";")]
            for name, _, value in [*pairs, ("subject", "", subject.strip("-"))]:
                if value.strip():
                    attributes.setdefault(name.strip(), {})[sample] = value.strip()
    if section.lines[1].startswith("Factors"):
        section.lines[1] = ""  # the same attributes again, all in one cell
    lookup = _section(document, "METABOLITES_START", "METABOLITES_END")
    grid = replace(parse(section, numbers=True), lookups=(lookup,) if lookup else ())
    return _with_samples(grid, 1, attributes)


def _mztab(document: Document) -> Grid:
    """The summary's (SML) abundances by assay; metadata (MTD) names the assays and groups them."""
    lines = [line if line.startswith(("SMH", "SML")) else "" for line in document.lines]
    if not any(line.startswith("SML") for line in lines):
        raise InputError(f"{document.name} lists no small molecules. Export it as mzTab-M.")
    grid = parse(replace(document, lines=lines), numbers=True)
    facts = dict([*split(line), "", ""][1:3] for line in document.lines if line.startswith("MTD"))
    assays = [j for j, name in enumerate(grid.header) if name.startswith("abundance_assay")]
    described = [j for j, name in enumerate(grid.header) if j and not name.startswith("abundance")]
    grid = ids_first(grid.select(described + assays))
    keys = [name.removeprefix("abundance_") for name in grid.header[len(described) :]]
    names = {key: facts.get(key) or key for key in keys}
    attributes: _Attributes = {"group": {}, "sample": {}}
    for key, name in names.items():
        attributes["sample"][name] = facts.get(facts.get(f"{key}-sample_ref", ""), "")
        groups = [fact for fact in facts if fact.endswith("-assay_refs") and key in facts[fact]]
        attributes["group"][name] = " ".join(facts.get(g.split("-")[0], g) for g in groups)
    header = grid.header[: len(described)] + list(names.values())
    return _with_samples(replace(grid, header=header), len(described), attributes)

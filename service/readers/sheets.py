"""Sample sheets: finding the column that names the samples, and the row for each sample."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from eigenpath.errors import InputError
from eigenpath.readers import headings
from eigenpath.readers.cells import listing
from eigenpath.readers.documents import Document, read_document
from eigenpath.readers.grid import Grid
from eigenpath.readers.names import pair_names, pair_parts
from eigenpath.readers.parsing import Source, from_frame, parse
from eigenpath.readers.replicates import merge_samples

PairNames = Callable[[Sequence[str], Sequence[str]], dict[str, str]]

_SHEET_TITLE = re.compile("sample|meta ?data|design|pheno|coldata", re.IGNORECASE)


@dataclass(frozen=True)
class Classes:
    """Sample attributes by position, from a CLS file."""

    name: str
    columns: dict[str, list[str]]

    def describe(self, samples: Sequence[str]) -> pd.DataFrame:
        for labels in self.columns.values() or [[]]:
            if len(labels) != len(samples):
                raise InputError(
                    f"{self.name} has {len(labels)} labels, but the table has {len(samples)} "
                    f"samples ({listing(samples)}). A CLS file needs one for each, in order."
                )
        return pd.DataFrame(self.columns, index=list(samples), dtype=str)


@dataclass(frozen=True)
class SheetPairing:
    """How a sheet fits one list of names from the table."""

    sheet: Grid
    column: int
    pairs: dict[str, str]  # the table's name: the sheet's
    share: float  # of all names on either side
    by_parts: bool

    def describe(
        self, samples: Sequence[str], used: Collection[str]
    ) -> tuple[pd.DataFrame, list[str]]:
        """The sheet's rows for these samples, and notes on what did not pair.

        A sample may have several rows, as for its lanes, if they agree in the `used` columns.
        """
        sheet, names = self.sheet, self.sheet.text(self.column)
        columns = [j for j, heading in enumerate(sheet.header) if j != self.column and heading]
        frame = sheet.texts(columns).set_axis(pd.Index(names, dtype=str))
        wanted = [self.pairs.get(sample, "") for sample in samples]
        if not frame.index.is_unique:
            for name in (name for name in frame if str(name).casefold() in {"group", *used}):
                labels = frame[name][frame.index.isin(wanted)].groupby(level=0).nunique()
                if torn := labels.index[labels > 1].tolist():
                    raise InputError(
                        f"{sheet.name} has rows that disagree for {listing(torn)} "
                        f"in the column {name!r}. Keep one row for each sample."
                    )
            frame = merge_samples(frame.assign(**{"": names}), [""])[1].drop(columns="")
            frame = frame[frame.index != ""]
        notes = list(sheet.notes)
        paired = {"", *self.pairs.values()}
        if absent := [name for name in frame.index if name not in paired]:
            notes.append(f"In {sheet.name} but not in the table: {listing(absent)}.")
        if self.by_parts:
            notes.append(
                f"Samples were matched by part of their names: {samples[0]} is {wanted[0]}."
            )
        return frame.reindex(wanted, fill_value="").set_axis(pd.Index(samples, dtype=str)), notes


def read_sheet(source: "Source | pd.Series[str]") -> Grid | Classes:
    if isinstance(source, pd.Series):
        source = source.to_frame("group" if source.name is None else source.name)
    if isinstance(source, pd.DataFrame):
        # Whole numbers in the index may be names. Those that only count from 0 may not.
        if source.index.name is None and not source.index.equals(pd.RangeIndex(len(source))):
            source = source.rename_axis([""] * source.index.nlevels)
        return from_frame(source, "the sample sheet")
    document = read_document(source)
    if (columns := _read_classes(document)) is not None:
        return Classes(document.name, columns)
    if Path(source).suffix.casefold() == ".cls":
        raise InputError(
            f"{document.name} is not in CLS format, which has three lines such as "
            "'4 2 1', '# control treated' and '0 0 1 1'."
        )
    titled = (d for d in (document, *document.others) if _SHEET_TITLE.search(d.worksheet or ""))
    return parse(next(titled, document))


def _read_classes(document: Document) -> dict[str, list[str]] | None:
    """The columns that a CLS file gives, in the table's order; None for any other file."""
    lines = [line.strip(' \t,;"') for line in document.lines[:10_000]]
    lines = [line for line in lines if line]
    if lines and lines[0].casefold() == "#numeric":
        profiles = (profile.partition("\n") for profile in "\n".join(lines[1:]).split("#")[1:])
        return {name.strip(): values.split() for name, _, values in profiles}
    if len(lines) < 3 or not re.fullmatch(r"\d+\s+\d+\s+1", lines[0]) or lines[1][0] != "#":
        return None
    size, count, _ = map(int, lines[0].split())
    names, labels = lines[1][1:].split(), " ".join(lines[2:]).split()
    seen = list(dict.fromkeys(labels))
    if (len(labels), len(names), len(seen)) != (size, count, count):
        raise InputError(
            f"{document.name} declares {size} samples in {count} classes, but names {len(names)} "
            f"classes and has {len(labels)} labels of {len(seen)} kinds. Make these agree."
        )
    by_name = {name.casefold(): name for name in names}
    if any(label.casefold() in by_name for label in seen):
        return {"group": [x if x in names else by_name.get(x.casefold(), x) for x in labels]}
    if set(seen) == set(map(str, range(count))) and seen != sorted(seen, key=int):
        # GSEA names the classes in order of appearance, GenePattern by their numbers.
        raise InputError(
            f"In {document.name} the first label is {seen[0]}, and programs disagree on which of "
            f"{listing(names)} that is. Write the class names in place of the numbers."
        )
    return {"group": [names[seen.index(label)] for label in labels]}


def match_sheet(
    sheet: Grid, candidates: dict[str | int, list[str]], table: str
) -> tuple[str | int, SheetPairing]:
    """Which of the table's lists of names are the sheet's samples, and how they pair."""
    for pair in (pair_names, pair_parts):
        best: tuple[str | int, SheetPairing] | None = None
        for key, names in candidates.items():
            match = _match(sheet, names, pair)
            if match and (best is None or match.share > best[1].share):
                best = key, match
            if best and best[1].share > 0.5:
                break
        if best:
            return best
    named = [j for j, heading in enumerate(sheet.header) if heading in headings.SAMPLE]
    theirs = sheet.text((named or [0])[0]) if sheet.header else []
    header = candidates["samples"] or candidates["header"]
    if theirs and len(fits := [h for h in header if theirs[0] in re.split(r"[\s._:]+", h)]) > 1:
        raise InputError(
            f"Each name of {sheet.name} fits several columns of {table}: {listing(fits)}. "
            "In the sheet, write the whole headings of the kind to use."
        )
    rows = f" and the rows {listing(candidates[0], 3)}" if 0 in candidates else ""
    raise InputError(
        f"No sample of {sheet.name} is in {table}. The sheet has {listing(theirs) or 'no names'}; "
        f"the table has the columns {listing(header)}{rows}. Give the samples the same names in "
        "both; or, if each sample has a file of its own, give all the files."
    )


def _match(sheet: Grid, names: list[str], pair: PairNames) -> SheetPairing | None:
    columns = [sheet.text(j) for j in range(len(sheet.header))]
    exact = [set(names) <= set(column) for column in columns]  # spares trying other spellings
    pairings = [
        pair(names, c) if fits or not any(exact) else {}
        for c, fits in zip(columns, exact, strict=True)
    ]
    most = max(map(len, pairings), default=0)
    if most < len(names) and len(pair(names, sheet.header)) > most + 1 and len(sheet.body):
        cells = sheet.headless(sheet.header)
        transposed = replace(sheet, header=cells.text(0), body=cells.body.iloc[:, 1:].T)
        return _match_column(transposed, 0, names, pair)
    if not most:
        return None
    tied = [j for j, pairs in enumerate(pairings) if len(pairs) == most]
    for preferred in (headings.SAMPLE, headings.NAME):
        tied = [j for j in tied if sheet.header[j] in preferred and sheet.header[j]] or tied
    row_orders = set()
    for j in tied:
        row_of = {name: i for i, name in enumerate(columns[j])}
        row_orders.add(frozenset((ours, row_of[theirs]) for ours, theirs in pairings[j].items()))
    if len(row_orders) > 1:
        raise InputError(
            f"In {sheet.name} the columns {listing(repr(sheet.header[j]) for j in tied)} could "
            "each hold the sample names. Call the right one 'sample'."
        )
    column = tied[0]
    if len(pair(names, [*columns[column], sheet.header[column]])) > most:
        if len(sheet.header) != 2:
            raise InputError(f"{sheet.name} has no header. Add a first row that names its columns.")
        sheet = sheet.headless(["sample", "group"] if column == 0 else ["group", "sample"])
    return _match_column(sheet, column, names, pair)


def _match_column(sheet: Grid, column: int, names: list[str], pair: PairNames) -> SheetPairing:
    pairs = pair(names, sheet.text(column))
    share = len(pairs) / max(len(names), len(sheet.body))
    return SheetPairing(sheet, column, pairs, share, by_parts=pair is pair_parts)

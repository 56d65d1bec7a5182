"""Saved replies of KEGG's `list` and `conv` calls become catalogues of names."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from eigenpath.loader.errors import SourceError
from eigenpath.loader.kegg.kgml import strip_prefix
from eigenpath.loader.network import Catalogue

Replies = Mapping[str, bytes]
"""Contents by file name: `list_<db>.tsv` and `conv_<a>_<b>.tsv`."""


def gene_catalogue(
    replies: Replies, organism: str, on_maps: Collection[str], labels: Mapping[str, str]
) -> Catalogue:
    names = {gene: label.split(", ") for gene, label in labels.items()}
    descriptions = {}
    for gene, text in _listed(replies, organism, on_maps).items():
        symbols, _, description = text.partition("; ")
        # A gene may have no symbol, and then its text is all description.
        has_symbols = description and " " not in symbols.partition(", ")[0]
        names[gene] = symbols.split(", ") if has_symbols else []
        descriptions[gene] = description if has_symbols else text
    return Catalogue(names, descriptions, _converted(replies, {organism}))


def compound_catalogue(replies: Replies, on_maps: Collection[str]) -> Catalogue:
    listed = _listed(replies, "compound", [id for id in on_maps if id.startswith("C")])
    for database in ("glycan", "drug"):
        listed |= {id: text for id, text in _listed(replies, database).items() if id in on_maps}
    names = {compound: text.split("; ") if text else [] for compound, text in listed.items()}
    return Catalogue(names, {}, _converted(replies, {"cpd", "gl", "dr"}))


def reaction_catalogue(replies: Replies, on_maps: Collection[str]) -> Catalogue:
    names, equations = {}, {}
    for reaction, text in _listed(replies, "reaction").items():
        if reaction in on_maps:
            *titles, equations[reaction] = text.split("; ")
            names[reaction] = titles or [text]
    return Catalogue(names, equations)


def species(replies: Replies, organism: str) -> str:
    """Each title in the list of maps ends in the species, as in ` - Homo sapiens (human)`."""
    titles = list(_listed(replies, f"pathway_{organism}").values())
    return titles[0].rpartition(" - ")[2] if titles and " - " in titles[0] else ""


def _listed(replies: Replies, database: str, expected: Collection[str] = ()) -> dict[str, str]:
    file = f"list_{database}.tsv"
    listed = {strip_prefix(row[0]): row[-1] for row in _rows(replies, file)}
    if listed and expected and listed.keys().isdisjoint(expected):
        raise SourceError(
            f"{file} names nothing on the maps: it has ids like {min(listed)}, and the maps "
            f"have {min(expected)}. Replace or remove it."
        )
    return listed


def _converted(replies: Replies, prefixes: Collection[str]) -> dict[str, list[str]]:
    xrefs = defaultdict(set)
    for file in replies:
        if file.startswith("conv_"):
            for first, second, *_ in _rows(replies, file):
                for ours, theirs in ((first, second), (second, first)):
                    if ours.partition(":")[0] in prefixes:
                        xrefs[strip_prefix(ours)].add(theirs)
    return {id: sorted(others) for id, others in xrefs.items()}


def _rows(replies: Replies, file: str) -> Iterator[list[str]]:
    lines = replies.get(file, b"").decode("utf-8-sig", errors="replace").splitlines()
    for number, line in enumerate(lines, start=1):
        if "\t" in line:
            yield [cell.strip() for cell in line.split("\t")]
        elif line.strip():
            raise SourceError(
                f"{file}, line {number}: a KEGG reply has tab-separated columns, but this is "
                f"{line[:60]!r}. Replace or remove the file."
            )

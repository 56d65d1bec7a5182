"""The maps and name lists of a source are checked and joined into one `Network`."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath
from typing import TypeVar

from eigenpath.loader.errors import SourceError
from eigenpath.loader.kegg import replies
from eigenpath.loader.kegg.kgml import STAND_INS, PathwayMap, parse_kgml
from eigenpath.loader.kegg.source import read_files
from eigenpath.loader.network import KINDS, ROLES, Network

log = logging.getLogger("eigenpath")
_Item = TypeVar("_Item", str, tuple[str, str])


def read_kgml(source: str | os.PathLike[str]) -> Network:
    """Read a KGML file, a folder of them, or a tar or zip archive of one.

    Saved KEGG replies beside the maps (`list_<db>.tsv`, `conv_<a>_<b>.tsv`) supply names and
    other databases' ids. A malformed file raises a `SourceError` that names it.
    """
    files = read_files(Path(source).expanduser())
    saved = {
        PurePath(name).name.lower(): files.pop(name)
        for name in sorted(files)
        if name.lower().endswith(".tsv")
    }
    if not files:
        raise SourceError(f"{source} holds no KGML files (.xml or .kgml).")
    maps = _of_one_organism({name: parse_kgml(files[name], name) for name in sorted(files)})

    organism = maps[0].organism
    nodes = {kind: _union(maps, [drawn.nodes[kind] for drawn in maps]) for kind in KINDS}
    labels = {gene: label for drawn in maps for gene, label in drawn.labels.items()}
    return Network(
        organism=organism,
        pathways={drawn.pathway.id: drawn.pathway for drawn in maps},
        nodes=nodes,
        edges={role: _union(maps, [drawn.edges[role] for drawn in maps]) for role in ROLES},
        reversible=_reversible(maps),
        catalogues={
            "genes": replies.gene_catalogue(saved, organism, nodes["genes"], labels),
            "reactions": replies.reaction_catalogue(saved, nodes["reactions"]),
            "compounds": replies.compound_catalogue(saved, nodes["compounds"]),
        },
    ).with_fingerprint()


def _of_one_organism(parsed: Mapping[str, PathwayMap]) -> list[PathwayMap]:
    examples = {drawn.organism: file for file, drawn in parsed.items()}
    organisms = sorted(examples.keys() - STAND_INS.keys() or examples)
    if len(organisms) > 1:
        found = ", ".join(f"{organism} ({examples[organism]})" for organism in organisms[:5])
        raise SourceError(f"The maps are of several organisms: {found}. Load each by itself.")
    if len(examples) > 1:
        log.warning(f"Reference maps beside the {organisms[0]} maps were left out.")

    files: dict[str, str] = {}
    for file, drawn in parsed.items():
        if drawn.organism == organisms[0]:
            first = files.setdefault(drawn.pathway.id, file)
            if parsed[first] != drawn:
                raise SourceError(
                    f"{first} and {file} are different versions of {drawn.pathway.id}. Remove one."
                )
    return [parsed[files[id]] for id in sorted(files)]


def _union(maps: list[PathwayMap], contents: Iterable[set[_Item]]) -> dict[_Item, list[str]]:
    union = defaultdict(list)
    for drawn, items in zip(maps, contents, strict=True):
        for item in items:
            union[item].append(drawn.pathway.id)
    return dict(sorted(union.items()))


def _reversible(maps: list[PathwayMap]) -> frozenset[str]:
    """Overview maps call everything reversible, so they count only where no other map speaks."""
    detailed = [drawn for drawn in maps if not drawn.pathway.overview]
    described = {reaction for drawn in detailed for reaction in drawn.nodes["reactions"]}
    return frozenset(
        reaction
        for drawn in maps
        for reaction in drawn.reversible
        if not (drawn.pathway.overview and reaction in described)
    )

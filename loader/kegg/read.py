"""The maps and name lists of a source are checked and joined into one `Network`."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path, PurePath
from typing import TypeVar

from eigenpath.loader.anomers import find_anomers
from eigenpath.loader.drawing import Drawing
from eigenpath.loader.errors import SourceError
from eigenpath.loader.kegg import KEGG, replies
from eigenpath.loader.kegg.coordinates import parse_drawing
from eigenpath.loader.kegg.kgml import STAND_INS, PathwayMap, parse_kgml
from eigenpath.loader.kegg.source import read_files
from eigenpath.loader.network import KINDS, ROLES, Network
from eigenpath.loader.on_demand import OnDemand
from eigenpath.loader.organisms import BY_KEGG_CODE
from eigenpath.loader.xrefs import add_xrefs, tables_beside

log = logging.getLogger("eigenpath")
_Item = TypeVar("_Item", str, tuple[str, str])


def read_kgml(source: str | os.PathLike[str]) -> Network:
    """Read a KGML file, a folder of them, or a tar or zip archive of one.

    Saved KEGG replies beside the maps (`list_<db>.tsv`, `conv_<a>_<b>.tsv`) supply names and
    other databases' ids. A malformed file raises a `SourceError` that names it.

    Args:
        source: The file, folder or archive. `read_network` takes these and models too.

    Example:
        >>> len(read_kgml("input/kgml").pathways)
        16
    """
    path = Path(source).expanduser()
    files = read_files(path)
    saved = {
        PurePath(name).name.lower(): files.pop(name)
        for name in sorted(files)
        if name.lower().endswith(".tsv")
    }
    if not files:
        raise SourceError(f"{source} holds no KGML files (.xml or .kgml).")
    maps = _of_one_organism({name: parse_kgml(files[name], name) for name in sorted(files)})

    organism = maps[0].organism
    nodes = {kind: _union(maps, [each.nodes[kind] for each in maps]) for kind in KINDS}
    labels = {gene: label for each in maps for gene, label in each.labels.items()}
    compounds = replies.compound_catalogue(saved, nodes["compounds"])
    contents = {
        each.pathway.id: files[each.file] for each in maps if b"<graphics" in files[each.file]
    }
    known = BY_KEGG_CODE.get(organism)
    network = Network(
        organism=organism,
        pathways={each.pathway.id: each.pathway for each in maps},
        nodes=nodes,
        edges={role: _union(maps, [each.edges[role] for each in maps]) for role in ROLES},
        reversible=_reversible(maps),
        catalogues={
            "genes": replies.gene_catalogue(saved, organism, nodes["genes"], labels),
            "reactions": replies.reaction_catalogue(saved, nodes["reactions"]),
            "compounds": compounds,
        },
        source=KEGG,
        species=known.species if known else replies.species(saved, organism),
        taxon=known.taxon if known else None,
        same_compound=find_anomers(compounds.names, nodes["compounds"]),
        drawings=OnDemand(contents, partial(_drawing, contents)),
    )
    return add_xrefs(network.with_fingerprint(), tables_beside(path))


def _drawing(contents: Mapping[str, bytes], id: str) -> Drawing:
    return parse_drawing(contents[id], id)


def _of_one_organism(parsed: Mapping[str, PathwayMap]) -> list[PathwayMap]:
    examples = {each.organism: file for file, each in parsed.items()}
    organisms = sorted(examples.keys() - STAND_INS.keys() or examples)
    if len(organisms) > 1:
        found = ", ".join(f"{organism} ({examples[organism]})" for organism in organisms[:5])
        raise SourceError(f"The maps are of several organisms: {found}. Load each by itself.")
    if len(examples) > 1:
        log.warning(f"Reference maps beside the {organisms[0]} maps were left out.")

    files: dict[str, str] = {}
    for file, each in parsed.items():
        if each.organism == organisms[0]:
            first = files.setdefault(each.pathway.id, file)
            if parsed[first] != each:
                raise SourceError(
                    f"{first} and {file} are different versions of {each.pathway.id}. Remove one."
                )
    return [parsed[files[id]] for id in sorted(files)]


def _union(maps: list[PathwayMap], contents: Iterable[set[_Item]]) -> dict[_Item, list[str]]:
    union = defaultdict(list)
    for each, items in zip(maps, contents, strict=True):
        for item in items:
            union[item].append(each.pathway.id)
    return dict(sorted(union.items()))


def _reversible(maps: list[PathwayMap]) -> frozenset[str]:
    """Overview maps call everything reversible, so they count only where no other map speaks."""
    detailed = [each for each in maps if not each.pathway.overview]
    described = {reaction for each in detailed for reaction in each.nodes["reactions"]}
    return frozenset(
        reaction
        for each in maps
        for reaction in each.reversible
        if not (each.pathway.overview and reaction in described)
    )

"""One KGML file becomes a `PathwayMap`."""

import re
from dataclasses import dataclass, field

from lxml import etree

from eigenpath.loader.errors import SourceError
from eigenpath.loader.markup import parse_xml
from eigenpath.loader.network import KINDS, ROLES, Kind, Pathway, Role

# Reference maps belong to no organism, so these entries stand in for genes.
STAND_INS = {"ec": "enzyme", "map": "enzyme", "rn": "enzyme", "ko": "ortholog"}
_PARTICIPANTS: dict[str, Role] = {"substrate": "SUBSTRATE_OF", "product": "PRODUCES"}
_LONGEST_ID = 200


@dataclass
class PathwayMap:
    pathway: Pathway
    organism: str
    file: str = field(compare=False)
    nodes: dict[Kind, set[str]] = field(default_factory=lambda: {kind: set() for kind in KINDS})
    edges: dict[Role, set[tuple[str, str]]] = field(
        default_factory=lambda: {role: set() for role in ROLES}
    )
    reversible: set[str] = field(default_factory=set)
    labels: dict[str, str] = field(default_factory=dict)
    """Gene symbols as the map draws them, for sources that have no name list."""


def numbered_pathway(id: str, name: str, number: int) -> Pathway:
    """KEGG numbers its metabolic maps below 01100, and its overviews from there to 01299."""
    return Pathway(id, name, number, metabolic=number < 1100, overview=1100 <= number < 1300)


def parse_root(content: bytes, file: str) -> etree._Element:
    root = parse_xml(content, file)
    if root.tag != "pathway":
        raise SourceError(f"{file} is not KGML: it holds <{root.tag}>, not <pathway>. Remove it.")
    return root


def organism_of(root: etree._Element) -> str:
    return root.get("org") or strip_prefix(root.get("name", "")).rstrip("0123456789")


def parse_kgml(content: bytes, file: str) -> PathwayMap:
    root = parse_root(content, file)
    id = _ids(root, file)[0]
    number = re.search(r"\d{1,5}", root.get("number") or id)
    pathway = numbered_pathway(id, root.get("title") or id, int(number[0]) if number else 0)
    parsed = PathwayMap(pathway, organism_of(root), file)
    for entry in root.iterchildren("entry"):
        _add_entry(parsed, entry, file)
    for reaction in root.iterchildren("reaction"):
        _add_reaction(parsed, reaction, file)
    return parsed


def _add_entry(parsed: PathwayMap, entry: etree._Element, file: str) -> None:
    kind = entry.get("type", "")
    if kind == "compound":
        parsed.nodes["compounds"].update(_ids(entry, file))
    elif kind in ("gene", STAND_INS.get(parsed.organism)):
        genes = _ids(entry, file)
        reactions = [strip_prefix(name) for name in entry.get("reaction", "").split()]
        parsed.nodes["genes"].update(genes)
        parsed.nodes["reactions"].update(reactions)
        parsed.edges["CATALYZES"].update((gene, each) for gene in genes for each in reactions)
        graphics = next(entry.iterchildren("graphics"), None)
        if kind == "gene" and graphics is not None and (label := graphics.get("name")):
            parsed.labels.setdefault(genes[0], label.removesuffix("..."))


def _add_reaction(parsed: PathwayMap, element: etree._Element, file: str) -> None:
    reactions = _ids(element, file)
    parsed.nodes["reactions"].update(reactions)
    if element.get("type") == "reversible":
        parsed.reversible.update(reactions)
    for side, role in _PARTICIPANTS.items():
        for participant in element.iterchildren(side):
            compounds = _ids(participant, file)
            parsed.nodes["compounds"].update(compounds)
            parsed.edges[role].update((one, each) for one in compounds for each in reactions)


def _ids(element: etree._Element, file: str) -> list[str]:
    names = element.get("name", "").split()
    if not names or len(max(names, key=len)) > _LONGEST_ID:
        raise SourceError(
            f"{file}, line {element.sourceline}: <{element.tag}> needs a name made of KEGG ids. "
            "Replace or remove the file."
        )
    return [strip_prefix(name) for name in names]


def strip_prefix(name: str) -> str:
    """`sce:YHR007C` becomes `YHR007C`."""
    return name.partition(":")[2] or name

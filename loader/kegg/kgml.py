"""One KGML file becomes a `PathwayMap`."""

import re
from dataclasses import dataclass, field

from lxml import etree

from eigenpath.loader.errors import SourceError
from eigenpath.loader.network import KINDS, ROLES, Kind, Pathway, Role

# Reference maps belong to no organism, so these entries stand in for genes.
STAND_INS = {"ec": "enzyme", "map": "enzyme", "rn": "enzyme", "ko": "ortholog"}
_PARTICIPANTS: dict[str, Role] = {"substrate": "SUBSTRATE_OF", "product": "PRODUCES"}
_LONGEST_ID = 200


@dataclass
class PathwayMap:
    pathway: Pathway
    organism: str
    nodes: dict[Kind, set[str]] = field(default_factory=lambda: {kind: set() for kind in KINDS})
    edges: dict[Role, set[tuple[str, str]]] = field(
        default_factory=lambda: {role: set() for role in ROLES}
    )
    reversible: set[str] = field(default_factory=set)
    labels: dict[str, str] = field(default_factory=dict)
    """Gene symbols as drawn, for sources that have no name list."""


def parse_kgml(content: bytes, file: str) -> PathwayMap:
    # KGML declares a remote DTD, which must never be fetched.
    parser = etree.XMLParser(load_dtd=False, no_network=True, resolve_entities=False)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise SourceError(
            f"{file} is not well-formed XML ({error.msg}). Replace or remove it."
        ) from None
    if root.tag != "pathway":
        raise SourceError(f"{file} is not KGML: it holds <{root.tag}>, not <pathway>. Remove it.")

    id = _ids(root, file)[0]
    number = re.search(r"\d{1,5}", root.get("number") or id)
    pathway = Pathway(id, root.get("title") or id, int(number[0]) if number else 0)
    drawn = PathwayMap(pathway, root.get("org") or id.rstrip("0123456789"))
    for entry in root.iterchildren("entry"):
        _add_entry(drawn, entry, file)
    for reaction in root.iterchildren("reaction"):
        _add_reaction(drawn, reaction, file)
    return drawn


def _add_entry(drawn: PathwayMap, entry: etree._Element, file: str) -> None:
    kind = entry.get("type", "")
    if kind == "compound":
        drawn.nodes["compounds"].update(_ids(entry, file))
    elif kind in ("gene", STAND_INS.get(drawn.organism)):
        genes = _ids(entry, file)
        reactions = [strip_prefix(name) for name in entry.get("reaction", "").split()]
        drawn.nodes["genes"].update(genes)
        drawn.nodes["reactions"].update(reactions)
        drawn.edges["CATALYZES"].update((gene, each) for gene in genes for each in reactions)
        graphics = next(entry.iterchildren("graphics"), None)
        if kind == "gene" and graphics is not None and (label := graphics.get("name")):
            drawn.labels.setdefault(genes[0], label.removesuffix("..."))


def _add_reaction(drawn: PathwayMap, element: etree._Element, file: str) -> None:
    reactions = _ids(element, file)
    drawn.nodes["reactions"].update(reactions)
    if element.get("type") == "reversible":
        drawn.reversible.update(reactions)
    for side, role in _PARTICIPANTS.items():
        for participant in element.iterchildren(side):
            compounds = _ids(participant, file)
            drawn.nodes["compounds"].update(compounds)
            drawn.edges[role].update((one, each) for one in compounds for each in reactions)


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

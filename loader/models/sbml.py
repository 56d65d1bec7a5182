"""An SBML level 3 file, with the fbc and groups packages, becomes a `Model`."""

import gzip
import re
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO

from lxml import etree

from eigenpath.loader.errors import SourceError
from eigenpath.loader.markup import parse_xml
from eigenpath.loader.models.model import Gene, Group, Model, Reaction, Species
from eigenpath.loader.xrefs import xref

MAX_BYTES = 256 << 20
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_GROUPS = "{http://www.sbml.org/sbml/level3/version1/groups/version1}"
_FBC = re.compile(r"http://www\.sbml\.org/sbml/level3/version1/fbc/version[23]")
_RESOURCE = re.compile(r"(?:https?://identifiers\.org/|urn:miriam:)([^/:]+)[/:](.+)")
# The other qualifiers, such as `hasPart` and `isHomologTo`, point at something else.
_SAME_THING = ("is", "isEncodedBy", "encodes")
_UNREADABLE = (OSError, EOFError, zlib.error)


def is_sbml(path: Path) -> bool:
    """Whether the file, gzipped or not, opens with an `<sbml>` element."""
    try:
        with _open(path) as stream:
            return re.search(rb"<(\w+:)?sbml\b", stream.read(1 << 16)) is not None
    except _UNREADABLE:
        return False


def parse_sbml(path: Path) -> Model:
    root = parse_xml(_read(path), str(path))
    if root.getroottree().docinfo.internalDTD is not None:
        raise SourceError(f"{path} declares a DTD or entities, which SBML never has. Remove them.")
    declared = (
        uri for each in (root, *root.iterchildren("{*}model")) for uri in each.nsmap.values()
    )
    fbc = next(filter(_FBC.fullmatch, declared), None)
    model = root.find("{*}model")
    if root.get("level") != "3" or fbc is None or model is None:
        raise SourceError(
            f"{path} is not a model in SBML level 3 with fbc version 2 or 3, which holds the "
            "genes. COBRApy's read_sbml_model and write_sbml_model convert older files."
        )
    return _Reader(path, f"{{{fbc}}}").model(model)


def _open(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _read(path: Path) -> bytes:
    try:
        with _open(path) as stream:
            content = stream.read(MAX_BYTES + 1)
    except _UNREADABLE as error:
        raise SourceError(f"{path} cannot be read ({error}). Get the file again.") from None
    if len(content) > MAX_BYTES:
        raise SourceError(f"{path} holds over {MAX_BYTES >> 20} MiB of XML, which is the limit.")
    return content


class _Reader:
    def __init__(self, path: Path, fbc: str) -> None:
        self._path = path
        self._fbc = fbc

    def model(self, element: etree._Element) -> Model:
        compartments = {
            id: each.get("name") or id for id, each in self._listed(element, "Compartments").items()
        }
        species = {
            _plain_id(id, "M_"): self._species(each)
            for id, each in self._listed(element, "Species").items()
        }
        genes = {
            _plain_id(id, "G_"): self._gene(id, each)
            for id, each in self._listed(element, "GeneProducts", self._fbc).items()
        }
        parameters = {
            id: self._number(each, "value")
            for id, each in self._listed(element, "Parameters").items()
        }
        listed = self._listed(element, "Reactions")
        objectives = {
            each.get(f"{self._fbc}reaction") for each in element.iter(f"{self._fbc}fluxObjective")
        }
        reactions = {}
        for id, each in listed.items():
            reaction = reactions[_plain_id(id, "R_")] = self._reaction(each, parameters)
            reaction.objective = id in objectives
            if unknown := {*reaction.substrates, *reaction.products}.difference(species):
                raise self._fault(each, f"{id} uses the undeclared species {min(unknown)!r}")
            for gene in reaction.genes:
                genes.setdefault(gene, Gene())

        about = list(_resources(element, ("is", "hasTaxon", "occursIn", "isDescribedBy")))
        taxa = [int(id) for database, id in about if database == "taxonomy" and id.isdecimal()]
        papers = [f"{database}:{id}" for database, id in about if database in ("doi", "pubmed")]
        id = element.get("id") or self._path.name.partition(".")[0]
        return Model(
            id,
            element.get("name") or id,
            compartments,
            species,
            genes,
            reactions,
            _groups(element, listed),
            taxon=next(iter(taxa), None),
            citation=", ".join(papers),
        )

    def _listed(
        self, model: etree._Element, plural: str, namespace: str = ""
    ) -> dict[str, etree._Element]:
        """The elements of one of the model's lists, by id."""
        listed = {}
        for element in model.iterfind(f"{{*}}listOf{plural}/*"):
            if etree.QName(element).localname not in ("notes", "annotation"):
                id = element.get(f"{namespace}id") or element.get("id")
                if not id or id in listed or len(id) > 200:
                    raise self._fault(element, "this needs an id of its own, of up to 200 letters")
                listed[id] = element
        return listed

    def _species(self, element: etree._Element) -> Species:
        return Species(
            element.get("name", ""),
            element.get("compartment", ""),
            element.get(f"{self._fbc}chemicalFormula", ""),
            _xrefs(element),
            boundary=element.get("boundaryCondition") in ("true", "1"),
        )

    def _gene(self, id: str, element: etree._Element) -> Gene:
        symbols = [each for database, each in _resources(element) if database == "hgnc.symbol"]
        names = [
            element.get(f"{self._fbc}name", ""),
            *symbols,
            element.get(f"{self._fbc}label", ""),
        ]
        # Writers repeat the id where a gene has no name.
        placeholders = ("", id, _plain_id(id, "G_"))
        names = [name for name in dict.fromkeys(names) if name not in placeholders]
        return Gene(names, _xrefs(element))

    def _reaction(self, element: etree._Element, parameters: Mapping[str, float]) -> Reaction:
        substrates, products = (self._side(element, side) for side in ("Reactants", "Products"))
        reversible = element.get("reversible") in ("true", "1")
        lowest = parameters.get(element.get(f"{self._fbc}lowerFluxBound", ""), -int(reversible))
        highest = parameters.get(element.get(f"{self._fbc}upperFluxBound", ""), 1)
        genes: list[str] = []
        association = element.find(f"{self._fbc}geneProductAssociation")
        rule = "" if association is None else self._rule(association, genes)
        return Reaction(
            element.get("name", ""),
            substrates,
            products,
            (lowest, highest),
            genes,
            rule,
            sbo_term=element.get("sboTerm", ""),
            xrefs=_xrefs(element),
        )

    def _side(self, reaction: etree._Element, side: str) -> dict[str, float]:
        amounts: dict[str, float] = {}
        for listed in reaction.iterchildren(f"{{*}}listOf{side}"):
            for each in listed.iterchildren("{*}speciesReference"):
                id = _plain_id(each.get("species", ""), "M_")
                amounts[id] = amounts.get(id, 0) + self._number(each, "stoichiometry")
        return amounts

    def _rule(self, element: etree._Element, genes: list[str], *, nested: bool = False) -> str:
        """The rule as text. The genes in it are added to `genes`."""
        reference, both, either = (self._fbc + tag for tag in ("geneProductRef", "and", "or"))
        if element.tag == reference:
            genes.append(_plain_id(element.get(f"{self._fbc}geneProduct", ""), "G_"))
            if not genes[-1]:
                raise self._fault(element, "this names no gene")
            return genes[-1]
        children = list(element.iterchildren(reference, both, either))
        several = len(children) > 1
        parts = [self._rule(child, genes, nested=nested or several) for child in children]
        text = (" and " if element.tag == both else " or ").join(filter(None, parts))
        return f"({text})" if nested and several else text

    def _number(self, element: etree._Element, attribute: str) -> float:
        try:
            return float(element.get(attribute, "1"))
        except ValueError:
            raise self._fault(element, f"the {attribute} is not a number") from None

    def _fault(self, element: etree._Element, problem: str) -> SourceError:
        return SourceError(f"{self._path}, line {element.sourceline}: {problem}. Mend the file.")


def _groups(model: etree._Element, reactions: Mapping[str, etree._Element]) -> dict[str, Group]:
    """The groups that hold reactions, which members name by id or by metaid."""
    ids = {each.get("metaid", id): id for id, each in reactions.items()}
    ids |= {id: id for id in reactions}
    groups = {}
    for number, group in enumerate(model.iterfind(f"{_GROUPS}listOfGroups/{_GROUPS}group"), 1):
        id = _plain_id(group.get(f"{_GROUPS}id") or f"group{number}", "G_")
        members = [
            member.get(f"{_GROUPS}idRef") or member.get(f"{_GROUPS}metaIdRef")
            for member in group.iter(f"{_GROUPS}member")
        ]
        if held := [_plain_id(ids[each], "R_") for each in members if each in ids]:
            groups[id] = Group(group.get(f"{_GROUPS}name") or id, held)
    return groups


def _plain_id(id: str, prefix: str) -> str:
    """SBML's ids get a prefix, and `__45__` for a character such as `-`. This undoes both."""
    if "__" in id:
        id = re.sub(r"__(\d\d|1[012]\d)__", lambda code: chr(int(code[1])), id)
    return id.removeprefix(prefix)


def _resources(
    element: etree._Element, qualifiers: tuple[str, ...] = _SAME_THING
) -> Iterator[tuple[str, str]]:
    """The (database, id) pairs of an element's own annotation."""
    for annotation in element.iterchildren("{*}annotation"):
        for qualifier in annotation.iter(*(f"{{*}}{name}" for name in qualifiers)):
            for item in qualifier.iter(f"{_RDF}li"):
                if found := _RESOURCE.fullmatch(item.get(f"{_RDF}resource", "")):
                    yield found[1], found[2]


def _xrefs(element: etree._Element) -> list[str]:
    return [known for database, id in _resources(element) if (known := xref(database, id))]

"""The entries of id tables are linked to a network's own, by an id that both have."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from pathlib import Path

from eigenpath.loader.errors import SourceError
from eigenpath.loader.network import Catalogue, Members, Network
from eigenpath.loader.xrefs.databases import DATABASES
from eigenpath.loader.xrefs.tables import Entry, read_tables

log = logging.getLogger("eigenpath")

_LINKING_ORDER = [*(database.prefix for database in DATABASES), "symbol"]
_Links = list[tuple[Entry, set[str]]]
"""Each entry of a table, with the network's ids for it."""


def add_xrefs(network: Network, files: Iterable[Path]) -> Network:
    """The network with the ids and gene names of these tables added to its catalogues.

    The fingerprint stays, as the network is the same. A table that cannot be read, or is of
    another organism, is left out with a warning.
    """
    for path in files:
        try:
            tables = read_tables(path)
        except SourceError as error:
            log.warning(f"{error} It was left out.")
            continue
        if not tables:
            continue
        linker = _Linker(network, tables[0].of)
        links = max((linker.link_all(table.entries) for table in tables), key=linker.count_nodes)
        if linker.of == "genes" and not linker.is_same_organism(links):
            log.warning(f"{path.name} has few of the network's genes, and was left out.")
            continue
        catalogue = linker.extended(links).extended(Catalogue(tables=[path.name]))
        network = replace(network, catalogues={**network.catalogues, linker.of: catalogue})
    return network


def _as_xref(id: str, of: Members) -> str:
    """What a network's own id is in the tables' terms."""
    if of == "compounds":
        return f"kegg:{id}" if re.fullmatch(r"[CGD]\d{5}", id) else f"bigg:{id}"
    if id.isdecimal():
        return f"ncbi-geneid:{id}"
    return f"ensembl:{id}" if re.fullmatch(r"ENS[A-Z]*\d{11}", id) else f"locus:{id}"


class _Linker:
    def __init__(self, network: Network, of: Members) -> None:
        self.of = of
        self._catalogue = catalogue = network.catalogues[of]
        self._nodes = network.nodes[of]
        self._owners: dict[str, set[str]] = defaultdict(set)
        for id in {*catalogue.names, *self._nodes}:
            xrefs = [_as_xref(id, of), *catalogue.xrefs.get(id, ())]
            # Symbols pass from gene to gene, so they link only where there is no stable id.
            if of == "genes" and not any(each.startswith("ncbi-geneid:") for each in xrefs):
                xrefs.append(f"symbol:{catalogue.name(id)}")
            for each in xrefs:
                self._owners[each].add(id)

    def link_all(self, entries: Iterable[Entry]) -> _Links:
        return [(entry, self._link(entry)) for entry in entries]

    def count_nodes(self, links: _Links) -> int:
        return len({id for _, ids in links for id in ids if id in self._nodes})

    def is_same_organism(self, links: _Links) -> bool:
        """Whether half of the network is in the table, or half of the table in the catalogue."""
        linked = sum(bool(ids) for _, ids in links)
        return 2 * self.count_nodes(links) >= len(self._nodes) or 2 * linked >= len(links)

    def extended(self, links: _Links) -> Catalogue:
        """The catalogue with the ids and names of the linked entries, and with other genes."""
        catalogue = self._with(self._catalogue, links)
        return self._with(catalogue, _genes_off_the_network(links, catalogue, self._nodes))

    def _link(self, entry: Entry) -> set[str]:
        """The ids that the surest database gives. The other databases choose among several."""
        found: dict[str, set[str]] = defaultdict(set)
        for each in (*entry.xrefs, *(f"symbol:{name}" for name in entry.names[:1])):
            if each in self._owners:
                found[each.partition(":")[0]] |= self._owners[each]
        ids: set[str] = set()
        for prefix in sorted(found, key=_LINKING_ORDER.index):
            ids = (ids & found[prefix]) or ids or found[prefix]
        return ids

    def _with(self, catalogue: Catalogue, links: _Links) -> Catalogue:
        names: dict[str, list[str]] = defaultdict(list)
        xrefs: dict[str, list[str]] = defaultdict(list)
        for entry, ids in links:
            for id in sorted(ids):
                if entry.names:
                    names[id] += entry.names
                if new := [each for each in entry.xrefs if self._may_take(id, each)]:
                    xrefs[id] += new
        return catalogue.extended(Catalogue(names, {}, xrefs))

    def _may_take(self, id: str, xref: str) -> bool:
        """An id stays with the entry that has it, unless that compound is off the network."""
        owners = self._owners.get(xref)
        if not owners:
            return xref != _as_xref(id, self.of)
        is_spare = self._nodes.keys().isdisjoint(owners) and not xref.startswith("kegg:")
        return self.of == "compounds" and id in self._nodes and is_spare


def _genes_off_the_network(links: _Links, catalogue: Catalogue, nodes: Container[str]) -> _Links:
    """Other genes that code for a protein, or whose symbol would be read as another's alias.

    They name the rest of a table's rows. Each gets the kind of id that the network's genes have.
    """
    unlinked = [entry for entry, ids in links if entry.names and not ids]
    if not unlinked:
        return []
    xrefs = ((each.partition(":"), ids) for entry, ids in links for each in entry.xrefs)
    databases = Counter(database for (database, _, id), ids in xrefs if id in ids)
    prefix = f"{max(databases, key=databases.__getitem__, default='symbol')}:"
    symbols = {names[0] for names in catalogue.names.values() if names}
    aliases = {alias for names in catalogue.names.values() for alias in names[1:]}

    genes: dict[str, Entry] = {}
    for entry in unlinked:
        symbol = entry.names[0]
        if symbol not in symbols and (entry.coding or symbol in aliases):
            ids = (each.removeprefix(prefix) for each in entry.xrefs if each.startswith(prefix))
            id = next(ids, symbol)
            if id not in catalogue.names and id not in nodes:
                genes.setdefault(id, entry)
    return [(entry, {id}) for id, entry in genes.items()]

"""The entries of id tables are linked to a network's own, by an id that both have."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from eigenpath.loader.errors import SourceError
from eigenpath.loader.network import Catalogue, Members, Network
from eigenpath.loader.xrefs.databases import DATABASES
from eigenpath.loader.xrefs.tables import Entry, IdTable, read_tables

log = logging.getLogger("eigenpath")

_LINKING_ORDER = [*(database.prefix for database in DATABASES), "symbol"]


def add_xrefs(network: Network, files: Iterable[Path]) -> Network:
    """The network with the ids and gene names of these tables added to its catalogues.

    The fingerprint stays, as the network is the same. A table that cannot be read, or is of
    another organism, is left out with a warning.
    """
    catalogues = dict(network.catalogues)
    for path in files:
        try:
            tables = read_tables(path)
        except SourceError as error:
            log.warning(f"{error} It was left out.")
            continue
        for of in sorted({table.of for table in tables}):
            linker = _Linker(network, of)
            table = max((each for each in tables if each.of == of), key=linker.count_linked)
            if of == "genes" and not linker.is_same_organism(table):
                log.warning(f"{path.name} has few of the network's genes, and was left out.")
                continue
            catalogues[of] = linker.extended(catalogues[of], table.entries)
    return replace(network, catalogues=catalogues)


def _as_xref(id: str, of: Members) -> str:
    """What a network's own id is in the tables' terms."""
    if of == "compounds":
        return f"kegg:{id}" if re.fullmatch(r"[CGD]\d{5}", id) else f"bigg:{id}"
    if id.isdecimal():
        return f"ncbi-geneid:{id}"
    return f"ensembl:{id}" if re.fullmatch(r"ENS[A-Z]*\d{11}", id) else f"locus:{id}"


class _Linker:
    """Links by the source's own ids alone, so that one table's mistake cannot spread by another."""

    def __init__(self, network: Network, of: Members) -> None:
        catalogue = network.catalogues[of]
        self._of = of
        self._nodes = network.nodes[of]
        self._owners: dict[str, set[str]] = defaultdict(set)
        for id in {*catalogue.names, *self._nodes}:
            xrefs = [_as_xref(id, of), *catalogue.xrefs.get(id, ())]
            if of == "genes" and not any(each.startswith("ncbi-geneid:") for each in xrefs):
                xrefs.append(f"symbol:{catalogue.name(id)}")
            for each in xrefs:
                self._owners[each].add(id)

    def link(self, entry: Entry) -> set[str]:
        """The ids that the surest database gives. The other databases choose among several."""
        found: dict[str, set[str]] = defaultdict(set)
        for each in (*entry.xrefs, *(f"symbol:{name}" for name in entry.names[:1])):
            if each in self._owners:
                found[each.partition(":")[0]] |= self._owners[each]
        ids: set[str] = set()
        for prefix in sorted(found, key=_LINKING_ORDER.index):
            ids = (ids & found[prefix]) or ids or found[prefix]
        return ids

    def count_linked(self, table: IdTable) -> int:
        return len(self._nodes.keys() & set().union(*map(self.link, table.entries)))

    def is_same_organism(self, table: IdTable) -> bool:
        return 2 * self.count_linked(table) >= min(len(self._nodes), len(table.entries))

    def extended(self, catalogue: Catalogue, entries: Sequence[Entry]) -> Catalogue:
        names, xrefs = dict(catalogue.names), dict(catalogue.xrefs)

        def add(id: str, entry: Entry) -> None:
            own = _as_xref(id, self._of)
            if new := [each for each in entry.xrefs if each not in self._owners and each != own]:
                xrefs[id] = sorted({*xrefs.get(id, ()), *new})
            if entry.names:
                names[id] = list(dict.fromkeys([*names.get(id, ()), *entry.names]))

        links = [(entry, self.link(entry)) for entry in entries]
        for entry, ids in links:
            for id in ids:
                add(id, entry)

        # Genes off the network are kept too: they name the rest of a table's rows, and stop a
        # symbol from being read as a network gene's alias. They get ids of the network's kind.
        kinds = Counter(
            each.partition(":")[0]
            for entry, ids in links
            for each in entry.xrefs
            if each.partition(":")[2] in ids
        )
        prefix = f"{kinds.most_common(1)[0][0]}:" if kinds else "symbol:"
        symbols = {each[0] for each in names.values() if each}
        aliases = {alias for each in names.values() for alias in each[1:]}
        for entry, ids in links:
            if ids or not entry.names or entry.names[0] in symbols:
                continue
            if entry.coding or entry.names[0] in aliases:
                usual = (each[len(prefix) :] for each in entry.xrefs if each.startswith(prefix))
                id = next(usual, entry.names[0])
                if id not in names and id not in self._nodes:
                    add(id, entry)
        return replace(catalogue, names=names, xrefs=xrefs)

"""Tables and sets are brought to the same ids."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import pandas as pd

from eigenpath.errors import InputError
from eigenpath.loader.network import Members, Network
from eigenpath.matching import review
from eigenpath.matching.assignment import ALIAS, SYMBOL
from eigenpath.matching.compounds import CompoundLookup
from eigenpath.matching.evidence import Evidence, weigh
from eigenpath.matching.genes import GeneLookup
from eigenpath.matching.lookup import Lookup
from eigenpath.matching.outcome import Matching, mismatch, missing_table_note, tabulate
from eigenpath.readers.cells import listing

_LITTLE = 0.25
_LITTLE_BY_MAP = 0.1
"""A map may list only metabolic genes, and what it links is no chance hit."""
_PUBLISHED_XREFS = ("chebi:", "ncbi-geneid:", "up:")
"""The databases of KEGG's own conversion lists."""


def match_genes(
    labels: Iterable[object],
    *,
    network: Network | None = None,
    known: Collection[str] = (),
    annotations: pd.DataFrame | None = None,
    id_map: pd.DataFrame | None = None,
    published: bool = False,
) -> Matching:
    """Match a table's rows to the genes of a network, or else to the members of sets.

    Parameters
    ----------
    labels : the rows' labels. The name of a pandas Index says whose ids bare numbers are.
    network : supplies ids, names and cross-references.
    known : the members of the sets that will be tested.
    annotations : the table's text columns, row for row.
    id_map : the user's table of ids.
    published : make the choices of the published recipe.

    Raises `InputError` when little matches, both of the table and of the genes to be tested.

    >>> match_genes(["tp53", "MYC"], known={"TP53"}).table["ids"].tolist()
    [('TP53',), ()]
    """
    return _match(_Task.of_table("genes", labels, network, known, annotations, id_map, published))


def match_compounds(
    labels: Iterable[object],
    *,
    network: Network | None = None,
    known: Collection[str] = (),
    annotations: pd.DataFrame | None = None,
    id_map: pd.DataFrame | None = None,
    published: bool = False,
    optional: bool = False,
) -> Matching:
    """As `match_genes`, for metabolites.

    Raises `InputError` only if nothing matches, and a match is not `optional`.

    >>> match_compounds(["Valine", "valine-d8"], known={"valine"}).table["status"].tolist()
    ['matched', 'labelled standard']
    """
    task = _Task.of_table("compounds", labels, network, known, annotations, id_map, published)
    return _match(replace(task, optional=optional))


def translate_sets(
    sets: Mapping[str, Collection[str]],
    of: Members,
    network: Network | None,
    id_map: pd.DataFrame | None = None,
    *,
    published: bool = False,
) -> dict[str, frozenset[str]]:
    """Sets with their members as the network's ids. One that cannot be translated stays."""
    ids: dict[str, tuple[str, ...]] = {}
    if network is not None:
        members = sorted(set().union(*sets.values()))
        source = _without_id_tables(network, of) if published else network
        lookup = _lookup(of, source, (), published)
        evidence = weigh(members, lookup, None, id_map)
        if isinstance(lookup, CompoundLookup) and not published:
            review.narrow_generic_ids(evidence, lookup)
        ids = {
            member: found.ids
            for member, found in zip(members, evidence.assignments, strict=True)
            if found.ids not in ((), (member,))
        }
    if not ids:
        return {name: frozenset(each) for name, each in sets.items()}
    return {
        name: frozenset(id for member in each for id in ids.get(member, (member,)))
        for name, each in sets.items()
    }


@dataclass(frozen=True, eq=False)
class _Task:
    of: Members
    labels: list[str]
    header: str
    network: Network | None
    known: frozenset[str]
    annotations: pd.DataFrame
    id_map: pd.DataFrame | None
    published: bool
    optional: bool = False

    @classmethod
    def of_table(
        cls,
        of: Members,
        labels: Iterable[object],
        network: Network | None,
        known: Collection[str],
        annotations: pd.DataFrame | None,
        id_map: pd.DataFrame | None,
        published: bool,
    ) -> "_Task":
        """A task that no later change to the caller's objects can reach."""
        header = ""
        if isinstance(labels, pd.Index | pd.Series):
            header, labels = str(labels.name or ""), labels.tolist()
        return cls(
            of,
            [str(label) for label in labels],
            header,
            network,
            frozenset(known),
            pd.DataFrame() if annotations is None else annotations.copy(),
            None if id_map is None else id_map.copy(),
            published,
        )

    def equals(self, other: "_Task") -> bool:
        if self.id_map is None or other.id_map is None:
            same_map = self.id_map is other.id_map
        else:
            same_map = self.id_map.equals(other.id_map)
        return (
            same_map
            and self.network is other.network
            and self.optional == other.optional
            and (self.of, self.published, self.header) == (other.of, other.published, other.header)
            and (self.labels, self.known) == (other.labels, other.known)
            and self.annotations.equals(other.annotations)
        )


_latest: list[tuple[_Task, Matching]] = []
"""A batch matches one table for each of its comparisons, so the latest outcome is kept."""


def _match(task: _Task) -> Matching:
    matching = next((outcome for earlier, outcome in _latest if earlier.equals(task)), None)
    if matching is None:
        matching = _match_as_published(task) if task.published else _decide(task)
        _latest[:] = [(task, matching)]
    return Matching(matching.table.copy(), matching.notes)


def _match_as_published(task: _Task) -> Matching:
    """Id tables would change the published results, so they serve only where nothing else does."""
    if task.network is not None:
        with suppress(InputError):
            return _decide(replace(task, network=_without_id_tables(task.network, task.of)))
    return _decide(task)


def _decide(task: _Task) -> Matching:
    lookup = _lookup(task.of, task.network, task.known, task.published)
    evidence = weigh(task.labels, lookup, task.annotations, task.id_map, task.header)
    if task.of == "genes":
        review.withdraw_doubtful_aliases(evidence, lookup)
    if isinstance(lookup, GeneLookup):
        review.drop_gene_copies(evidence, lookup)
        evidence.notes.extend(_foreign_case_note(evidence, lookup))
    if task.of == "compounds" and not task.published:
        review.mark_standards(evidence, lookup)
        if isinstance(lookup, CompoundLookup):
            review.narrow_generic_ids(evidence, lookup)
            review.separate_synonyms(evidence, lookup)

    ids = {id for found in evidence.assignments for id in found.ids}
    none_match = lookup.targets.isdisjoint(ids) and not task.optional
    if none_match or (task.of == "genes" and _matches_little(evidence, task)):
        raise mismatch(evidence, lookup, task.of)
    if task.of == "genes" and task.known and task.known.isdisjoint(ids):
        raise InputError(
            "The table matches the network, but holds no member of the sets, such as "
            f"{listing(map(repr, sorted(task.known)), 3)}. Check that the sets are of this "
            "organism, with one id in a cell, or translate them with --id-map FILE."
        )
    if task.id_map is None:
        evidence.notes.extend(missing_table_note(evidence, lookup))
    return tabulate(evidence, lookup)


def _lookup(
    of: Members, network: Network | None, known: Collection[str], published: bool
) -> Lookup:
    if network is None:
        return Lookup(known)
    if of == "genes":
        return GeneLookup(known, network, published=published)
    return CompoundLookup(known, network, published=published)


def _without_id_tables(network: Network, of: Members) -> Network:
    """A KEGG network with the cross-references of KEGG's own lists. A model keeps all of its."""
    if network.compartments:
        return network
    catalogue = network.catalogues[of]
    xrefs = {
        id: [each for each in others if each.startswith(_PUBLISHED_XREFS)]
        for id, others in catalogue.xrefs.items()
    }
    return replace(network, catalogues={**network.catalogues, of: replace(catalogue, xrefs=xrefs)})


def _matches_little(evidence: Evidence, task: _Task) -> bool:
    """A genome holds few metabolic genes and a panel covers few, so both must fall short."""
    # Aliases do not count, as those of one organism are often symbols in another.
    firm = [each.ids for each in evidence.assignments if each.ids and not each.how.endswith(ALIAS)]
    rows = len(evidence.labels)
    if len(firm) >= _LITTLE * rows:
        return False
    if sum(each.how == "id map" for each in evidence.assignments) >= _LITTLE_BY_MAP * rows:
        return False
    found = {id for ids in firm for id in ids}
    catalysts = {gene for gene, _ in task.network.links("genes")} if task.network else set()
    return all(
        len(found & genes) < _LITTLE * len(genes) for genes in (task.known, catalysts) if genes
    )


def _foreign_case_note(evidence: Evidence, lookup: GeneLookup) -> list[str]:
    """Mouse symbols are mostly human ones in another letter case."""
    symbols = [
        (label.strip(), lookup.catalogue.name(found.ids[0]))
        for label, found in zip(evidence.labels, evidence.assignments, strict=True)
        if found.how == SYMBOL and found.ids
    ]
    # A label may hold more than the symbol, as `ENSG00000001036|FUCA2` does.
    recased = [(label, symbol) for label, symbol in symbols if symbol not in label]
    if 2 * len(recased) <= len(symbols):
        return []
    if 2 * len(symbols) <= sum(bool(found.ids) for found in evidence.assignments):
        return []
    network = lookup.network
    return [
        f"Most symbols are in another letter case than {network.source.name}'s "
        f"({' for '.join(recased[0])}). Check that the table is of the network's organism, "
        f"{network.species or network.organism}."
    ]

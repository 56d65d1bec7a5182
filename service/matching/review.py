"""Decisions that need more than one cell: the rest of a row, or the table's other rows."""

from collections import defaultdict

from eigenpath.matching import chemistry
from eigenpath.matching.assignment import (
    ALIAS,
    MEMBER,
    STANDARD,
    Assignment,
    ambiguous,
    chosen,
)
from eigenpath.matching.compounds import CompoundLookup
from eigenpath.matching.evidence import Evidence
from eigenpath.matching.genes import GeneLookup
from eigenpath.matching.labels import fold
from eigenpath.matching.lookup import Lookup


def withdraw_doubtful_aliases(evidence: Evidence, lookup: Lookup) -> None:
    """If another row is that gene too, an alias is probably the old name of a different one."""
    labels, assignments = evidence.labels, evidence.assignments
    by_alias = [row for row, found in enumerate(assignments) if found.how.endswith(ALIAS)]
    if not by_alias:
        return
    claims: dict[str, set[str]] = defaultdict(set)
    for label, found in zip(labels, assignments, strict=True):
        if len(found.ids) == 1:
            # Several probe sets may reach a gene by one alias, which is then one claim.
            claims[found.ids[0]].add(fold(label) if found.how == ALIAS else found.how)
    for row in by_alias:
        if any(len(claims[id]) > 1 for id in assignments[row].ids):
            _withdraw(evidence, row, lookup, "alias of a gene that has another row")


def drop_gene_copies(evidence: Evidence, lookup: GeneLookup) -> None:
    """An id map or a label may list a gene with its other records, as for CYP2D6."""
    for row, found in enumerate(evidence.assignments):
        if len(found.ids) > 1:
            genes = lookup.without_copies(found.ids)
            evidence.assignments[row] = chosen(genes, found.ids + found.candidates, found.how)


def narrow_generic_ids(evidence: Evidence, lookup: CompoundLookup) -> None:
    """The id of a generic entry gives way to the isomer that the row's name means, or its own."""
    for row, found in enumerate(evidence.assignments):
        if lookup.is_final(found) or not lookup.is_generic(found):
            continue
        for header, cells, *_ in evidence.names:
            named = lookup.find(cells[row])
            if lookup.is_less_specific(found, named):
                evidence.assignments[row] = chosen(named.ids, found.ids, f"{header} column")
                break
        else:
            evidence.assignments[row] = lookup.usual_isomer(found)


def separate_synonyms(evidence: Evidence, lookup: CompoundLookup) -> None:
    """Two names in one table are two compounds, even if the catalogue gives both to one entry.

    KEGG lists 1- and 3-methylhistidine as synonyms. The name that it lists first keeps the id.
    Likewise, two HMDB ids are two lipids, even if a table gives both the id of their class.
    """
    synonyms: dict[tuple[str, ...], dict[int, int]] = defaultdict(dict)
    for row, found in enumerate(evidence.assignments):
        named = [evidence.by_label[row], *(lookup.find(each.cells[row]) for each in evidence.names)]
        for each in (*named, found):
            if each.synonym is not None and each.ids == found.ids:
                synonyms[found.ids][row] = each.synonym
                break
    for rows in synonyms.values():
        first = min(rows.values())
        for row, synonym in rows.items():
            if synonym != first:
                _withdraw(evidence, row, lookup, "synonym of a compound that has another row")


def mark_standards(evidence: Evidence, lookup: Lookup) -> None:
    """A standard is no metabolite of the sample, even if its row has that metabolite's id."""
    for row, label in enumerate(evidence.labels):
        for name in (label, *(column.cells[row] for column in evidence.names)):
            looks_labelled = chemistry.is_labelled_standard(chemistry.plain(name))
            if looks_labelled and not _is_listed(name, lookup):
                evidence.assignments[row] = Assignment(failure=STANDARD)


def _is_listed(name: str, lookup: Lookup) -> bool:
    """Whether the sets or the catalogue have this very name, which only looks like one."""
    return lookup.find(name).how in (MEMBER, "name", lookup.own_id)


def _withdraw(evidence: Evidence, row: int, lookup: Lookup, reason: str) -> None:
    label, ids = evidence.labels[row], evidence.assignments[row].ids
    if label in lookup.known:
        evidence.assignments[row] = Assignment((label,), MEMBER, ids)
    else:
        evidence.assignments[row] = ambiguous(ids, reason)

"""The labels of a table become the ids that sets are made of, with every decision on record."""

from eigenpath.matching.assignment import STANDARD
from eigenpath.matching.match import match_compounds, match_genes, translate_sets
from eigenpath.matching.outcome import Matching, note_absent_members

__all__ = [
    "STANDARD",
    "Matching",
    "match_compounds",
    "match_genes",
    "note_absent_members",
    "translate_sets",
]

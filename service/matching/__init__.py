"""The labels of a table become the ids that sets are made of, with every decision on record."""

from eigenpath.matching.match import match_compounds, match_genes, translate_sets
from eigenpath.matching.record import note_absent_members
from eigenpath.matching.result import Matching

__all__ = ["Matching", "match_compounds", "match_genes", "note_absent_members", "translate_sets"]

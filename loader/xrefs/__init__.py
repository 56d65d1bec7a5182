"""Cross-references: the ids that other databases give to a network's genes and compounds."""

from eigenpath.loader.xrefs.databases import xref
from eigenpath.loader.xrefs.link import add_xrefs
from eigenpath.loader.xrefs.tables import tables_beside

__all__ = ["add_xrefs", "tables_beside", "xref"]

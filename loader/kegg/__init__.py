"""KEGG's maps (KGML) and REST replies."""

from eigenpath.loader.network import Source

KEGG = Source(
    "KEGG",
    citation="Kanehisa M, Goto S (2000). KEGG: Kyoto Encyclopedia of Genes and Genomes. "
    "Nucleic Acids Research 28, 27–30.",
    licence="For academic use. Any other use needs a licence from KEGG.",
)

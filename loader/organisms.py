"""The common model organisms, for sources that give only a code or a taxonomy id."""

from typing import NamedTuple


class Organism(NamedTuple):
    kegg_code: str
    taxon: int
    """NCBI's taxonomy id."""
    species: str


ORGANISMS = (
    Organism("hsa", 9606, "Homo sapiens"),
    Organism("mmu", 10090, "Mus musculus"),
    Organism("rno", 10116, "Rattus norvegicus"),
    Organism("bta", 9913, "Bos taurus"),
    Organism("ssc", 9823, "Sus scrofa"),
    Organism("gga", 9031, "Gallus gallus"),
    Organism("dre", 7955, "Danio rerio"),
    Organism("dme", 7227, "Drosophila melanogaster"),
    Organism("cel", 6239, "Caenorhabditis elegans"),
    Organism("ath", 3702, "Arabidopsis thaliana"),
    Organism("sce", 559292, "Saccharomyces cerevisiae"),
    Organism("eco", 511145, "Escherichia coli K-12 MG1655"),
)
BY_KEGG_CODE = {organism.kegg_code: organism for organism in ORGANISMS}
BY_TAXON = {organism.taxon: organism for organism in ORGANISMS}

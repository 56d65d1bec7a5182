"""A small network with invented ids."""

import pytest

from eigenpath.loader.network import Catalogue, Network, Pathway, Source

# id: (names, whether it reacts, the number of maps that draw it)
COMPOUNDS = {
    "C90001": ("Pyruvate", True, 1),
    "C90002": ("Lactate", False, 0),
    "C90003": ("(S)-Lactate; L-Lactate", True, 2),
    "C90004": ("(R)-Lactate; D-Lactate", True, 1),
    "C90005": ("L-Alanine", False, 1),
    "C90006": ("D-Alanine; D-Ala", True, 2),
    "C90007": ("beta-Alanine", True, 1),
    "C90008": ("D-Xylulose", True, 1),
    "C90009": ("L-Xylulose", True, 1),
    "C90010": ("Glutathione; GSH", True, 1),
    "C90011": ("Glutathione disulfide; GSSG; Oxidized glutathione", True, 1),
    "C90012": ("D-Fructose 1,6-bisphosphate", True, 1),
    "C90013": ("D-Xylulose 5-phosphate", True, 1),
    "C90014": ("D-Ribulose 5-phosphate", True, 1),
    "C90015": ("D-Ribulose", True, 1),
    "C90016": ("Methyl benzoate", False, 0),
    "C90017": ("Sphingomyelin", True, 1),
    "C90018": ("(7Z,10Z,13Z,16Z,19Z)-Docosapentaenoate; Docosapentaenoate", False, 1),
    "C90019": ("Glycyl-L-leucine", False, 0),
    "C90020": ("3-Hydroxybutanoate", True, 1),
    "C90021": ("O-Acetylcarnitine", True, 1),
    "C90022": ("Anserine", True, 1),
    "C90023": ("CO", True, 1),
    "C90024": ("Cobalt; Co", False, 0),
    "C90025": ("D-Galactose", True, 1),
    "C90026": ("alpha-D-Galactose", True, 1),
    "C90027": ("2'-Deoxyadenosine", True, 1),
    "C90028": ("4-Methyl-2-oxopentanoate", True, 1),
    "C90029": ("L-Galactose", True, 1),
    "C90030": ("N(pi)-Methyl-L-histidine; 3-Methylhistidine; 1-Methylhistidine", True, 1),
    "C90031": ("Orotidine 5'-phosphate", True, 1),
    "C90032": ("UDP-N-acetyl-alpha-D-glucosamine", True, 1),
    "C90033": ("5-Hydroxyindoleacetate", True, 1),
    "C90034": ("Urocanate", True, 1),
    "C90035": ("AKG", True, 1),
    "C90036": ("Hexadecanoate (n-C16:0)", True, 1),
    "C90037": ("L-Glutamate; 2-Aminoglutaric acid", True, 1),
}
GENES = {
    "101": "AAA1, OLD1, SHARED",
    "102": "BBB2, AAA1, SHARED",
    "103": "CCC3, OLD3, OLDER3",
    "YAL1W-A": "DDD4",
    "105": "EEE5, SEP-15",
    "900000": "UNDRAWN",
}


@pytest.fixture(scope="session")
def network():
    maps = ["toy00010", "toy00020"]
    genes = dict.fromkeys(list(GENES)[:-1], maps)
    return Network(
        organism="toy",
        source=Source("KEGG"),
        pathways={id: Pathway(id, id, 10) for id in maps},
        nodes={
            "genes": genes,
            "reactions": {"R": maps},
            "compounds": {id: maps[:count] for id, (*_, count) in COMPOUNDS.items() if count},
        },
        edges={
            "CATALYZES": {(gene, "R"): maps for gene in genes},
            "SUBSTRATE_OF": {(id, "R"): maps for id, (_, reacts, _) in COMPOUNDS.items() if reacts},
            "PRODUCES": {},
        },
        reversible=frozenset(),
        catalogues={
            "genes": Catalogue(
                {id: names.split(", ") for id, names in GENES.items()},
                xrefs={"101": ["up:P11111"], "YAL1W-A": ["ncbi-geneid:850001"]},
            ),
            "reactions": Catalogue(),
            "compounds": Catalogue(
                {id: names.split("; ") for id, (names, *_) in COMPOUNDS.items()},
                xrefs={"C90001": ["chebi:11", "chebi:12"], "C90003": ["chebi:13"]},
            ),
        },
    )

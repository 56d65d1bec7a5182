import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenpath.errors import InputError
from eigenpath.matching import match_compounds


def first(label, network):
    return match_compounds([label, "Anserine"], network=network).table.iloc[0]


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("cpd:c90001", "Pyruvate"),
        ("C90001, C90003", "Pyruvate; (S)-Lactate"),
        ("C90002", "Lactate"),
        ("CHEBI:11", "Pyruvate"),
        ("CHEBI_12", "Pyruvate"),
        (" PYRUVIC  ACID ", "Pyruvate"),
        ("sodium pyruvate", "Pyruvate"),
        ("Pyruvic acid, 2TMS", "Pyruvate"),
        ("pyruvate [M-H]-", "Pyruvate"),
        ("Lactic acid", "(S)-Lactate"),
        ("DL-lactate", "(S)-Lactate"),
        ("D-lactic acid", "(R)-Lactate"),
        ("alanine", "L-Alanine"),
        ("ALA", "L-Alanine"),
        ("D-Ala", "D-Alanine"),
        ("β-Ala", "beta-Alanine"),
        ("Gly-Leu", "Glycyl-L-leucine"),
        ("galactose", "D-Galactose"),
        ("fructose-1,6-diphosphate", "D-Fructose 1,6-bisphosphate"),
        ("X3.hydroxybutyric.acid", "3-Hydroxybutanoate"),
        ("beta-hydroxybutyrate (BHB)", "3-Hydroxybutanoate"),
        ("2-keto-4-methylvaleric acid", "4-Methyl-2-oxopentanoate"),
        ("2-deoxyadenosine", "2'-Deoxyadenosine"),
        ("acetylcarnitine*", "O-Acetylcarnitine"),
        ("L-Acetylcarnitine", "O-Acetylcarnitine"),
        ("L-Anserine", "Anserine"),
        ("Co", "Cobalt"),
        ("CO", "CO"),
        ("Glutathione (GSH)", "Glutathione"),
        ("Glutathione (GSSG)_divalent", "Glutathione disulfide"),
        ("glutathione, oxidised", "Glutathione disulfide"),
        ("docosapentaenoate (DPA; 22:5n3)", "(7Z,10Z,13Z,16Z,19Z)-Docosapentaenoate"),
        ("Pyruvate ; Novelate ; Anserine", "Pyruvate; Anserine"),
        ("ribulose/xylulose 5-phosphate", "D-Ribulose 5-phosphate; D-Xylulose 5-phosphate"),
        ("C90001_Pyruvic acid", "Pyruvate"),
        ("Pyruvic acid (C90001)", "Pyruvate"),
        ("C99999_Pyruvic acid", "Pyruvate"),
        ("OMP", "Orotidine 5'-phosphate"),
        ("glutathione oxidized", "Glutathione disulfide"),
        ("UDP-GlcNac", "UDP-N-acetyl-alpha-D-glucosamine"),
        ("5-HIAA", "5-Hydroxyindoleacetate"),
        ("3-HB", "3-Hydroxybutanoate"),
        ("trans-urocanate", "Urocanate"),
        ("L-(+)-Lactic acid", "(S)-Lactate"),
        ("D(-)-Lactic acid", "(R)-Lactate"),
        ("(S)-(+)-lactate", "(S)-Lactate"),
        ("(±)-3-hydroxybutyrate", "3-Hydroxybutanoate"),
        ("xylulose-5-P", "D-Xylulose 5-phosphate"),
        ("2-ketoglutaric acid", "AKG"),
        ("palmitic acid", "Hexadecanoate (n-C16:0)"),
        ("Isobar: pyruvate, anserine", "Pyruvate; Anserine"),
    ],
)
def test_what_a_label_means(network, label, names):
    ids = first(label, network)["ids"]
    assert "; ".join(map(network.catalogues["compounds"].name, ids)) == names


@pytest.mark.parametrize(
    "label",
    [
        "Pyruvat",
        "11",
        "pubchem:11",
        "L-Ribulose",
        "cis-urocanate",
        "2-AG",
        "Methylbenzoic acid",
        "Fructose 2,6-bisphosphate",
        "pyruvate, methyl ester",
        "sphingomyelin (d18:1/16:0)",
        "docosapentaenoate (22:5n6)",
        "Novelol (lactate)",
        "pyruvate/novelate",
    ],
)
def test_a_similar_name_is_not_assigned(network, label):
    assert first(label, network)["status"] == "unknown"


def test_the_decision_between_isomers_is_shown(network):
    row = first("Lactate", network)
    assert row["how"] == "stereoisomer in the network"
    assert row["candidates"] == "C90002 (Lactate); C90004 ((R)-Lactate)"


@pytest.mark.parametrize("label", ["xylulose", "Pyruvate (anserine)"])
def test_equal_candidates_are_ambiguous(network, label):
    row = first(label, network)
    assert (row["ids"], row["status"], row["candidates"].count("C9")) == ((), "ambiguous", 2)


def test_a_known_compound_is_off_the_network_unless_a_set_holds_it(network):
    assert first("Cobalt", network)["status"] == "not in the network"
    table = match_compounds(["Cobalt"], network=network, known={"C90024"}).table
    assert table["status"][0] == "matched"


def test_nothing_matching_is_an_error(network):
    with pytest.raises(InputError, match=r"(?s)None of .*11 +C90001 \(Pyruvate\).*CHEBI:"):
        match_compounds(["11", "12"], network=network)


def test_an_id_column_beats_a_name_unless_it_is_that_names_generic_entry(network):
    annotations = pd.DataFrame(
        {
            "PubChem": ["12", "12", "12", "12"],
            "ChEBI": ["11", "", "", "13"],
            "KEGG": ["C90004", "C90002", "NA", ""],
        }
    )
    labels = ["Lactate", "Lactate", "Anserine", "Peak 4"]
    table = match_compounds(labels, network=network, annotations=annotations).table
    assert table["ids"].tolist() == [("C90004",), ("C90003",), ("C90022",), ("C90003",)]
    assert table["how"][[0, 3]].tolist() == ["KEGG column", "ChEBI column"]


@given(st.data())
def test_any_name_of_one_compound_alone_matches_in_any_case(network, data):
    names = network.catalogues["compounds"].names
    id = data.draw(st.sampled_from(sorted(names.keys() - {"C90002", "C90023", "C90024"})))
    recase = data.draw(st.sampled_from([str.upper, str.lower, str.title]))
    assert first(recase(data.draw(st.sampled_from(names[id]))), network)["ids"] == (id,)


@given(st.lists(st.sampled_from([*" ;/|,()[]-*_+\n²", "ala", "D-", "1", "pyruvate"])) | st.text())
def test_any_text_gets_a_row_with_ids_of_the_catalogue(network, pieces):
    row = first("".join(pieces), network)
    assert set(row["ids"]) <= network.catalogues["compounds"].names.keys()
    assert bool(row["ids"]) == (row["status"] in ("matched", "not in the network"))

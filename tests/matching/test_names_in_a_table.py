"""Rules that keep one compound one, and two compounds two."""

from dataclasses import replace

import pandas as pd
import pytest

from eigenpath.loader.network import Catalogue
from eigenpath.matching import STANDARD, match_compounds, translate_sets


def ids(labels, network, **options):
    return match_compounds(labels, network=network, **options).table["ids"].tolist()


@pytest.fixture
def with_anomers(network):
    return replace(network, same_compound={"C90026": "C90025"})


@pytest.fixture
def with_xrefs(network):
    xrefs = {
        "C90001": ["hmdb:HMDB0000243", "cid:1060", "bigg:pyr"],
        "C90002": ["chebi:20"],
        "C90004": ["hmdb:HMDB0001311"],
        "C90017": ["hmdb:HMDB0000101", "hmdb:HMDB0000102"],
    }
    compounds = network.catalogues["compounds"].extended(Catalogue(xrefs=xrefs))
    return replace(network, catalogues={**network.catalogues, "compounds": compounds})


def test_anomers_are_one_compound_unless_published(with_anomers):
    labels = ["alpha-D-Galactose", "C90026", "galactose"]
    assert ids(labels, with_anomers) == [("C90025",)] * 3
    assert ids(labels, with_anomers, published=True) == [("C90026",), ("C90026",), ("C90025",)]
    assert translate_sets({"s": ["C90026"]}, "compounds", with_anomers) == {"s": {"C90025"}}


@pytest.mark.parametrize("annotations", [None, pd.DataFrame({"KEGG": ["C90030"] * 3})])
def test_two_names_are_not_merged_on_a_shared_synonym(network, annotations):
    labels = ["1-methylhistidine", "3-methylhistidine", "3-Methyl histidine"]
    table = match_compounds(labels, network=network, annotations=annotations).table
    assert table["ids"].tolist() == [(), ("C90030",), ("C90030",)]
    assert table["status"][0] == "ambiguous"
    assert ids(labels[:1], network) == [("C90030",)]
    assert ids(labels, network, published=True) == [("C90030",)] * 3


def test_two_spellings_of_one_name_stay_one_compound(network):
    assert ids(["lactic acid", "L-Lactate", "lactate_neg"], network) == [("C90003",)] * 3


def test_two_lipids_are_not_merged_on_their_class(with_xrefs):
    assert ids(["HMDB0000102", "HMDB0000101", "HMDB00101"], with_xrefs) == [(), *[("C90017",)] * 2]


def test_a_generic_id_gives_way_to_a_name_or_to_the_usual_isomer(with_xrefs):
    names = ["lactate", "D-lactate", "", "pyruvate"]
    chebi = ["CHEBI:20", "CHEBI:20", "CHEBI:20", "CHEBI:11"]
    expected = [("C90003",), ("C90004",), ("C90003",), ("C90001",)]
    assert ids(names, with_xrefs, annotations=pd.DataFrame({"id": chebi})) == expected
    assert ids(chebi, with_xrefs, annotations=pd.DataFrame({"name": names})) == expected


@pytest.mark.parametrize(
    "label",
    ["HMDB00243", "hmdb:HMDB0000243", "CID 1060", "pubchem:1060", "pyr", "M_pyr_c", "bigg:pyr"],
)
def test_other_databases_ids(with_xrefs, label):
    assert ids([label], with_xrefs) == [("C90001",)]


def test_a_header_says_whose_ids_bare_numbers_are(with_xrefs):
    assert ids(pd.Index(["1060", "11"], name="PubChem CID"), with_xrefs) == [("C90001",), ()]
    assert ids(pd.Index(["1060", "11"], name="ChEBI"), with_xrefs) == [(), ("C90001",)]


def test_an_hmdb_column_only_fills_the_gaps_that_names_leave(with_xrefs):
    annotations = pd.DataFrame({"HMDB": ["HMDB01311", "HMDB00243"]})
    labels = ["L-lactate", "Peak 2"]
    assert ids(labels, with_xrefs, annotations=annotations) == [("C90003",), ("C90001",)]
    assert ids(labels, with_xrefs, annotations=annotations, published=True) == [("C90003",), ()]


def test_published_runs_use_id_tables_where_nothing_else_matches(with_xrefs):
    assert ids(["HMDB00243"], with_xrefs, published=True) == [("C90001",)]


@pytest.mark.parametrize(
    "label",
    [
        "alanine-d4",
        "Alanine_D4",
        "d3-pyruvic acid",
        "alanine.d4",
        "13C3-pyruvate",
        "[U-13C]pyruvate",
        "Pyruvate (13C3)",
        "alanine-13C3,15N",
        "alanine (IS)",
        "ISTD alanine",
        "SM(d18:1/16:0)-d31",
    ],
)
def test_a_standard_is_no_metabolite_whatever_its_id(network, label):
    annotations = pd.DataFrame({"KEGG": ["C90005", "C90022"]})
    table = match_compounds([label, "Anserine"], network=network, annotations=annotations).table
    assert (table["ids"][0], table["status"][0]) == ((), STANDARD)


@pytest.mark.parametrize(
    "label",
    [
        "25-hydroxyvitamin D3",
        "prostaglandin-D2",
        "Resolvin D1",
        "Cer(d18:1/16:0)",
        "SM.d18.1",
        "Cer-NS d41:1",
        "2H-pyran-2-one",
        "D-2-hydroxyglutarate",
        "C13",
        "D00348",
        "D12",
        "unknown_d_1.235",
    ],
)
def test_other_names_with_such_marks_are_no_standards(network, label):
    assert match_compounds([label, "Anserine"], network=network).table["status"][0] != STANDARD

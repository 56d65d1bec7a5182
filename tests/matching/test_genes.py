from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenpath.errors import InputError
from eigenpath.loader.network import Catalogue
from eigenpath.matching import match_genes, translate_sets

FILLER = ["BBB2", "EEE5"]
"""Enough of the network for a table not to be refused."""


def first(label, network, **options):
    return match_genes([label, *FILLER], network=network, **options).table.iloc[0]


@pytest.mark.parametrize(
    ("label", "ids", "how"),
    [
        ("101", ["101"], "KEGG id"),
        (101, ["101"], "KEGG id"),
        ("101.0", ["101"], "KEGG id"),
        (" TOY:101 ", ["101"], "KEGG id"),
        ("yal1w.a", ["YAL1W-A"], "KEGG id"),
        ("YAL1W-A_mRNA", ["YAL1W-A"], "KEGG id"),
        ("850001", ["YAL1W-A"], "NCBI id"),
        ("ncbi-geneid:103", ["103"], "NCBI id"),
        ("P11111-2", ["101"], "UniProt id"),
        ("sp|P11111|AAA1_TOY", ["101"], "UniProt id"),
        ("aaa1", ["101"], "symbol"),  # also an alias of 102
        ("OLD1", ["101"], "alias"),
        ("AAA1 /// CCC3 /// NOVEL", ["101", "103"], "symbol"),
        ("CCC3 (103)", ["103"], "several names"),
        ("OLD1|103", ["103"], "KEGG id"),
    ],
)
def test_each_kind_of_id(network, label, ids, how):
    row = first(label, network)
    assert (list(row["ids"]), row["how"], row["status"]) == (ids, how, "matched")


@pytest.mark.parametrize(
    ("label", "status"),
    [
        ("UNDRAWN", "not in the network"),
        ("SHARED", "ambiguous"),
        ("mmu:101", "unknown"),
        ("HGNC:101", "unknown"),
        ("kinase subunit, 101", "unknown"),
        ("---", "no id"),
        (float("nan"), "no id"),
        *[
            (label, "damaged by a spreadsheet")
            for label in ["10-Sep", "Sep-15", "2.31E+13", "2021-03-01 00:00:00", "#NAME?"]
        ],
    ],
)
def test_each_way_to_miss(network, label, status):
    assert first(label, network)["status"] == status


def test_misses_are_named_in_the_notes(network):
    matching = match_genes(["SHARED", "1-Mar", *FILLER], network=network)
    assert matching.table["candidates"][0] == "101 (AAA1); 102 (BBB2)"
    assert "'SHARED'" in matching.notes[0]
    assert "'1-Mar'" in matching.notes[1]


def test_a_date_saved_as_a_number_is_not_an_entrez_id(network):
    table = match_genes(["44256", *FILLER * 15], network=network).table
    assert table["status"][0] == "damaged by a spreadsheet"


@pytest.mark.parametrize(
    ("labels", "ids"),
    [
        (["CCC3", "OLD3"], [("103",), ()]),
        (["OLD3", "OLDER3"], [(), ()]),
        (["OLD3", "old3"], [("103",), ("103",)]),
    ],
)
def test_an_alias_gives_way_to_another_row_of_its_gene(network, labels, ids):
    assert match_genes(labels + FILLER, network=network).table["ids"].tolist()[:2] == ids


def test_another_organisms_letter_case_is_pointed_out(network):
    assert "Aaa1 for AAA1" in match_genes(["Aaa1", "Bbb2"], network=network).notes[0]


def test_little_matching_shows_given_and_expected_ids(network):
    with pytest.raises(InputError, match=r"(?s)Only 1 of .* 10 rows.*AT0G +101 \(AAA1\).*--id-map"):
        match_genes([f"AT{number}G" for number in range(9)] + ["CCC3"], network=network)


def test_a_whole_genome_and_a_small_panel_are_both_enough(network):
    genome = [f"NOVEL{number}" for number in range(500)] + FILLER
    assert match_genes(genome, network=network).table["status"].eq("matched").sum() == 2
    assert match_genes(["AAA1"], network=network).table["ids"][0] == ("101",)


def test_row_numbers_are_not_entrez_ids(network):
    with pytest.raises(InputError, match="row numbers"):
        match_genes(range(1, 200), network=network)


def test_enzymes_match_by_ec_number(network):
    enzymes = replace(
        network,
        organism="ec",
        nodes={**network.nodes, "genes": {"1.1.1.1": ["toy00010"]}},
        catalogues={**network.catalogues, "genes": Catalogue()},
    )
    table = match_genes(["1.1.1.1", "ec:1.1.1.1", "EC 1.1.1.1"], network=enzymes).table
    assert set(table["ids"]) == {("1.1.1.1",)}


def test_columns_of_ids_are_used_and_other_numbers_are_not(network):
    annotations = pd.DataFrame(
        {"Length": ["105"] * 3, "symbol": ["AAA1", "AAA1", None], "Entrez": [None, "102", None]}
    )
    table = match_genes(["p1", "p2", "p3"], network=network, annotations=annotations).table
    assert table["ids"].tolist() == [("101",), ("102",), ()]
    assert table["how"].tolist() == ["symbol column", "Entrez column", ""]


def test_sets_are_translated_and_keep_what_cannot_be(network):
    sets = translate_sets({"s": ["aaa1", "103", "SHARED", "NOVEL"]}, "genes", network)
    assert sets == {"s": {"101", "103", "SHARED", "NOVEL"}}
    table = match_genes(["AAA1", "SHARED", "novel"], network=network, known=sets["s"]).table
    assert table["ids"].tolist() == [("101",), ("SHARED",), ("NOVEL",)]


NAMES = st.sampled_from(["AAA1", "OLD1", "SHARED", "CCC3", "OLD3", "103", "X", "1-Mar", "X;OLD3"])


@given(labels=st.lists(NAMES | st.text(max_size=12)))
def test_the_order_of_rows_does_not_matter(network, labels):
    labels = labels + FILLER
    forwards, backwards = (match_genes(each, network=network) for each in (labels, labels[::-1]))
    assert forwards.table["input"].tolist() == labels
    assert forwards.table.to_numpy().tolist() == backwards.table.to_numpy().tolist()[::-1]


def test_sets_that_share_nothing_with_the_table_are_the_named_cause(network):
    with pytest.raises(InputError, match="no member of the sets, such as 'AAA1 BBB2'"):
        match_genes(["AAA1", "BBB2"], network=network, known={"AAA1 BBB2"})

from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenpath.errors import InputError
from eigenpath.loader.network import Catalogue, Source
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
        ("gene-YAL1W-A", ["YAL1W-A"], "KEGG id"),
        ("toy:YAL1W.A", ["YAL1W-A"], "KEGG id"),
        ("CCC3|ENSG00000000103.17", ["103"], "symbol"),
        ("gene:CCC3", ["103"], "symbol"),
        ("LOC103", ["103"], "NCBI id"),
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


def test_a_symbol_joined_to_an_id_is_in_no_other_letter_case(network):
    labels = ["ENSG00000000001|AAA1", "ENSG00000000002.4_BBB2"]
    assert match_genes(labels, network=network).notes == ()


def with_genes(network, names, xrefs=None):
    nodes = {**network.nodes, "genes": {id: ["toy00010"] for id in names}}
    catalogues = {**network.catalogues, "genes": Catalogue(names, xrefs=xrefs or {})}
    return replace(network, nodes=nodes, catalogues=catalogues)


def test_locus_tags_match_without_their_prefix_or_transcript(network):
    genes = {"Dmel_CG8094": [], "CELE_F14B4.2": [], "AT1G01090": [], "BSU_00010": []}
    labels = ["CG8094", "F14B4.2", "F14B4.2.1", "AT1G01090.1", "F14B4.3", "00010"]
    table = match_genes(labels, network=with_genes(network, genes)).table
    expected = ["Dmel_CG8094", "CELE_F14B4.2", "CELE_F14B4.2", "AT1G01090", "", ""]
    assert table["ids"].str.join("").tolist() == expected


def test_copies_of_a_gene_are_that_gene(network):
    genes = {"1000": ["ONE"], "875": ["ONE"], "2000": [], "3": ["TWO-ONE"], "4": ["TWO"]}
    network = with_genes(network, genes)
    id_map = pd.DataFrame({"probe": ["a", "b"], "entrez": ["2000;875;3", "875;4"]})
    labels = ["ONE", "a", "b"]
    table = match_genes(labels, network=network, id_map=id_map).table
    assert table["ids"].tolist() == [("875",), ("875",), ("875", "4")]
    table = match_genes(labels, network=network, id_map=id_map, published=True).table
    assert table["ids"].map(len).tolist() == [0, 3, 2]


def test_different_genes_of_one_symbol_stay_ambiguous(network):
    network = with_genes(network, {"1": ["ONE"], "2": ["ONE"], "4": ["TWO"]})
    network.nodes["genes"]["2"] = ["toy00020"]
    assert match_genes(["ONE", "TWO"], network=network).table["status"][0] == "ambiguous"


@pytest.mark.parametrize("known", [(), {"a member that the network lacks", "b1"}])
@pytest.mark.parametrize(
    ("label", "how"),
    [
        ("ENSG00000000001", "Ensembl id"),
        ("ENSG00000000001.12", "Ensembl id"),
        ("ensembl:ensg00000000001", "Ensembl id"),
        ("NM_000001.3", "RefSeq id"),
        ("FBgn0000001", "locus id"),
        ("945803", "NCBI id"),
        ("b1", "a model id"),
    ],
)
def test_cross_references_on_a_model(network, known, label, how):
    xrefs = [
        "ensembl:ENSG00000000001",
        "refseq:NM_000001",
        "locus:FBgn0000001",
        "ncbi-geneid:945803",
    ]
    model = replace(with_genes(network, {"b1": []}, {"b1": xrefs}), source=Source("a model"))
    row = match_genes([label], network=model, known=known).table.iloc[0]
    assert (row["ids"], row["how"]) == (("b1",), how)


def test_a_network_without_ensembl_ids_names_the_command_that_adds_them(network):
    labels = [f"ENSG{number:011}" for number in range(10)]
    with pytest.raises(InputError, match=r"\n  eigenpath load /maps --download-ids$"):
        match_genes(labels, network=replace(network, taxon=9606, origin="/maps"))
    with pytest.raises(InputError, match=r"gene_info\.gz from NCBI beside its source"):
        match_genes(labels, network=network)


def test_a_repeated_table_is_matched_afresh_if_anything_differs(network):
    labels, annotations = ["p1", "BBB2"], pd.DataFrame({"symbol": ["AAA1", "BBB2"]})
    first_time = match_genes(labels, network=network, annotations=annotations)
    first_time.table.loc[0, "how"] = "changed by the caller"
    again = match_genes(labels, network=network, annotations=annotations)
    assert again.table["how"][0] == "symbol column"
    annotations.loc[0, "symbol"] = "CCC3"
    assert match_genes(labels, network=network, annotations=annotations).table["ids"][0] == ("103",)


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

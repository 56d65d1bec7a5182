import pandas as pd
import pytest

from eigenpath.errors import InputError
from eigenpath.matching import match_compounds, match_genes, translate_sets

PAIRS = [("p1", "AAA1"), ("p2", "BBB2 /// CCC3"), ("p3;p4", "DDD4"), ("p4", "EEE5"), ("p5", "---")]
PROBES = ["p1", "P2", "p3", "p4", "p5", "---"]
IDS = [("101",), ("102", "103"), ("YAL1W-A",), ("YAL1W-A", "105"), (), ()]


@pytest.mark.parametrize(
    "id_map",
    [
        pd.DataFrame(PAIRS, columns=["probe", "gene"]),
        pd.DataFrame(PAIRS),
        pd.DataFrame(PAIRS).iloc[:, ::-1],
        pd.DataFrame(PAIRS[1:], columns=PAIRS[0]),
        pd.DataFrame(PAIRS).assign(row=["101", "102", "103", "104", "105"]),
    ],
    ids=["header", "no header", "reversed", "first pair as header", "other numbers"],
)
def test_a_map_is_many_to_many_in_any_layout(network, id_map):
    assert match_genes(PROBES, network=network, id_map=id_map).table["ids"].tolist() == IDS


def test_ids_beat_symbols_and_versions_are_dropped(network):
    ensembl = [f"ENSG0000000000{number}" for number in range(4)]
    id_map = pd.DataFrame(
        {"symbol": ["BBB2"] * 4, "entrez": ["101", None, "555", "103"], "gene": ensembl}
    )
    matching = match_genes([f"{id}.7" for id in ensembl], network=network, id_map=id_map)
    assert matching.table["ids"].tolist() == [("101",), ("102",), (), ("103",)]
    assert matching.notes == ("The id map was read from 'gene' to 'entrez' or 'symbol'.",)


def test_a_map_leads_to_set_members_and_translates_sets(network):
    id_map = pd.DataFrame(PAIRS)
    assert match_genes(["p1"], known={"aaa1"}, id_map=id_map).table["ids"][0] == ("aaa1",)
    assert translate_sets({"s": ["p1", "p5"]}, "genes", network, id_map) == {"s": {"101", "p5"}}


def test_hmdb_ids_of_either_length_in_the_labels_or_beside_them(network):
    id_map = pd.DataFrame({"HMDB": ["hmdb:HMDB0000243"], "KEGG": ["kegg.compound:C90001"]})
    assert (
        match_compounds(["HMDB00243"], network=network, id_map=id_map).table["how"][0] == "id map"
    )
    beside = pd.DataFrame({"HMDB_ID": ["HMDB00243"]})
    table = match_compounds(["Peak 1"], network=network, annotations=beside, id_map=id_map).table
    assert table["ids"][0] == ("C90001",)


def test_ids_that_a_spreadsheet_rewrote_are_named(network):
    id_map = pd.DataFrame([*PAIRS, ("p6", "1-Mar"), ("2.31E+13", "AAA1")])
    matching = match_genes([*PROBES, "p6"], network=network, id_map=id_map)
    assert matching.table["ids"].tolist() == [*IDS, ()]
    assert "damaged these ids in the id map: '1-Mar', '2.31E+13'." in matching.notes[-1]


def test_a_map_settles_an_ambiguous_name(network):
    id_map = pd.DataFrame([("xylulose", "C90009")])
    table = match_compounds(["Xylulose", "Pyruvate"], network=network, id_map=id_map).table
    assert table["ids"].tolist() == [("C90009",), ("C90001",)]


@pytest.mark.parametrize(
    ("match", "labels", "id_map"),
    [
        (match_compounds, ["a", "b"], {"name": ["a", "b"], "PubChem": ["11", "13"]}),
        (match_genes, ["a", "b"], {"name": ["a", "b"], "hgnc_id": ["101", "102"]}),
        (match_compounds, range(1, 50), {"CID": ["11", "5950"], "KEGG": ["C90001", "C90005"]}),
    ],
)
def test_numbers_of_one_kind_are_not_read_as_another(network, match, labels, id_map):
    with pytest.raises(InputError, match="id map was not used"):
        match(labels, network=network, id_map=pd.DataFrame(id_map))

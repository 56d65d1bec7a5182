import numpy as np
import pandas as pd
import pytest

from eigenpath.errors import InputError
from eigenpath.loader.read import read_network
from eigenpath.loader.xrefs import add_xrefs
from eigenpath.matching import match_compounds, match_genes


@pytest.fixture
def read(shared):
    def read(path, sep="\t", **options):
        return pd.read_csv(shared / "data/omics" / path, sep=sep, dtype=str, **options)

    return read


@pytest.fixture
def fasting(shared):
    return pd.read_csv(shared / "reference/fasting/metabolites.csv")["metabolite"].tolist()


def test_sets_by_name_detect_what_r_detects(shared, fasting):
    lines = (shared / "reference/fasting/sets.gmt").read_text().splitlines()
    sets = {name: set(members) for name, _, *members in (line.split("\t") for line in lines)}
    ids = match_compounds(fasting, known=set().union(*sets.values())).table["ids"]
    detected = {name: sum(not sets[name].isdisjoint(each) for each in ids) for name in sets}
    in_r = pd.read_csv(shared / "reference/fasting/r_enrichment.tsv", sep="\t", index_col="set")
    assert {name: count for name, count in detected.items() if count} == in_r["detected"].to_dict()


def test_most_fasting_and_cachexia_names_match(human, fasting, read):
    cachexia = read("met_cachexia/human_cachexia.csv", ",").columns[2:]
    for names, needed in ((fasting, 250), (cachexia, 59)):
        assert match_compounds(names, network=human).table["ids"].astype(bool).sum() >= needed


@pytest.mark.parametrize("organism", ["human", "yeast"])
def test_generic_names_find_the_isomer_that_reacts(request, organism):
    names = ["Alanine", "Ala", "Lactate", "glutamate", "Glucose", "malic acid", "galactose"]
    table = match_compounds(names, network=request.getfixturevalue(organism)).table
    expected = ["C00041", "C00041", "C00186", "C00025", "C00031", "C00149", "C00124"]
    assert table["ids"].tolist() == [(id,) for id in expected]


def test_names_agree_with_the_authors_kegg_column(human, read):
    table = read("met_labbe_myc/labbe_abundance.csv", ",", header=1).dropna(subset="KEGG")
    ids = match_compounds(table["BIOCHEMICAL"], network=human).table["ids"]
    agree = [
        any(id in kegg for id in each)
        for each, kegg in zip(ids, table["KEGG"], strict=True)
        if each
    ]
    assert len(agree) > 240
    assert np.mean(agree) > 0.96


def test_pubchem_numbers_need_their_map(human, read):
    labels = read("met_ST000291/features.csv", ";").index
    with pytest.raises(InputError, match="--id-map"):
        match_compounds(labels, network=human)
    id_map = read("met_ST000291/metaboliteNames.csv", ";").reset_index()
    table = match_compounds(labels, network=human, id_map=id_map).table
    assert table["ids"].astype(bool).mean() > 0.99


def test_probe_sets_give_the_table_by_orf(yeast, read):
    by_probe = read("yeast_piano/norm_data.txt.gz", r"\s+").astype(float)
    id_map = read("yeast_piano/probe2orf.tsv")
    ids = match_genes(by_probe.index, network=yeast, id_map=id_map).table["ids"]
    merged = by_probe.assign(id=ids.to_numpy()).explode("id").groupby("id").mean()
    by_orf = read("yeast_piano/log2_by_orf.tsv.gz", index_col=0).astype(float)
    drawn = by_orf.index.intersection(list(yeast.nodes["genes"]))
    assert set(drawn) == set(merged.index) & yeast.nodes["genes"].keys()
    np.testing.assert_allclose(merged.loc[drawn], by_orf.loc[drawn], atol=1e-4)


def test_ensembl_ids_need_their_map(human, read):
    labels = read("human_airway/airway_rawcounts.csv", ",", usecols=[0]).iloc[:, 0]
    with pytest.raises(InputError, match="ENSG00000000003"):
        match_genes(labels, network=human)
    table = match_genes(labels, network=human, id_map=read("xref/HumanGEM_genes.tsv")).table
    assert table["status"].eq("matched").sum() > 2200


def test_symbols_of_the_wrong_organism_are_refused(human, yeast, read):
    human_symbols = read("paired_pdac/genes_log2.tsv.gz", usecols=[0]).iloc[:, 0]
    yeast_symbols = read("yeast_piano/probe2orf.tsv")["symbol"]
    for symbols, right, wrong in ((human_symbols, human, yeast), (yeast_symbols, yeast, human)):
        assert match_genes(symbols, network=right).table["ids"].astype(bool).mean() > 0.75
        with pytest.raises(InputError, match="Check the organism"):
            match_genes(symbols, network=wrong)


@pytest.fixture(scope="module")
def human_gem(shared):
    return read_network(shared / "data/models/Human-GEM")


def test_ensembl_ids_need_no_map_on_either_human_network(shared, human, human_gem, read):
    labels = read("human_airway/airway_rawcounts.csv", ",", usecols=[0]).iloc[:, 0]
    with_ncbi = add_xrefs(human, [shared / "data/ncbi/Homo_sapiens.gene_info.gz"])
    for network in (with_ncbi, human_gem):
        matched = set().union(*match_genes(labels, network=network).table["ids"])
        catalysts = {gene for gene, _ in network.links("genes")}
        assert len(matched & catalysts) > 0.95 * len(catalysts)


def test_one_measurement_is_one_human_gene(human, read):
    id_map = read("xref/HumanGEM_genes.tsv")
    table = match_genes(["ENSG00000100197", "CBS"], network=human, id_map=id_map).table
    assert table["ids"].tolist() == [("1565",), ("875",)]


def test_everyday_names_find_human_gems_compounds(human_gem):
    names = {
        "Lactic acid": "L-lactate",
        "L-Alanine": "alanine",
        "alpha-ketoglutarate": "AKG",
        "Glutathione (GSSG)_divalent": "GSSG",
        "S-Adenosylmethionine": "SAM",
        "NAD": "NAD+",
        "C00024_Acetyl CoA": "acetyl-CoA",
        "glc__D": "glucose",
    }
    found = match_compounds(names, network=human_gem).table["ids"]
    assert [human_gem.catalogues["compounds"].name(id) for (id,) in found] == [*names.values()]


def test_the_metabolights_names_outrank_their_generic_ids(shared, human):
    table = pd.read_csv(shared / "data/studies/met_vendors/m_MTBLS1_maf.tsv", sep="\t", dtype=str)
    names, chebi = table[["metabolite_identification"]], table[["database_identifier"]]
    for labels, beside in ((names, chebi), (chebi, names)):
        found = match_compounds(labels.iloc[:, 0], network=human, annotations=beside).table["ids"]
        by_name = dict(zip(names.iloc[:, 0], found, strict=True))
        assert [by_name["leucine"], by_name["lactate"]] == [("C00123",), ("C00186",)]

import re

import networkx as nx
import pytest

from eigenpath.demo.network import write_kgml
from eigenpath.loader.kegg.read import read_kgml
from eigenpath.matching import match_compounds
from eigenpath.sets.cuts import laplacian_sets, pathway_sets


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "kgml"
    write_kgml(folder)
    return read_kgml(folder)


def test_it_is_one_connected_metabolism(network):
    assert network.organism == "demo"
    assert len(network.nodes["reactions"]) >= 150
    assert all(pathway.metabolic for pathway in network.pathways.values())
    # Without the genes, so that a misspelt compound would break a chain.
    assert nx.is_connected(nx.Graph(network.links("compounds")))


def test_every_map_is_a_gene_set_and_the_laplacian_gives_hundreds(network):
    assert len(pathway_sets(network)) == len(network.pathways) == 16
    assert len(laplacian_sets(network)) > 200


def test_a_reaction_has_its_isozymes_sides_and_names(network):
    compounds, reactions = network.catalogues["compounds"], network.catalogues["reactions"]
    [enolase] = [id for id in network.nodes["reactions"] if reactions.name(id) == "enolase"]
    genes, substrates, products = (
        [node for node, reaction in edges if reaction == enolase]
        for edges in network.edges.values()
    )
    assert genes == ["ENO1", "ENO2"]
    assert [compounds.name(id) for id in substrates] == ["2-Phosphoglycerate"]
    assert [compounds.names[id] for id in products] == [["Phosphoenolpyruvate", "PEP"]]
    assert enolase in network.reversible
    assert network.catalogues["genes"].descriptions["ENO1"] == "enolase"


def test_no_id_looks_like_one_of_keggs(network):
    ids = [*network.nodes["compounds"], *network.nodes["reactions"]]
    assert all(re.fullmatch(r"demo-[cr]\d{3}", id) for id in ids)


def test_every_name_finds_its_own_compound(network):
    names = network.catalogues["compounds"].names
    expected = {name: (id,) for id in names for name in names[id]}
    matching = match_compounds(list(expected), network=network, published=True)
    assert matching.table["ids"].tolist() == [*expected.values()]

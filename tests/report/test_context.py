from io import BytesIO

import networkx as nx
import pytest
from toys import kgml, network_of

from eigenpath.context.chemistry import Chemistry
from eigenpath.context.graphml import graphml
from eigenpath.context.regions import region_graph
from eigenpath.context.views import pathway_view, view_graph
from eigenpath.errors import InputError


@pytest.mark.parametrize("kind", ["genes", "format 1"])
def test_a_regions_graph_has_its_genes_on_their_reactions(runs, kind):
    run = runs[kind]
    graph = region_graph(run, "R1")
    members = run.genes[run.genes["region"] == "R1"]
    assert {id for id in members.index if graph.nodes[id]["in_region"]} == set(members.index)
    for gene, change in members["log2_fold_change"].items():
        k = int(gene[1:])
        assert graph.nodes[gene]["log2_fold_change"] == change
        assert dict(graph.pred[f"R{k:05}"]).keys() - {f"t{k}"} == {gene, f"C{k:05}"}
        assert dict(graph.succ[f"R{k:05}"]) == {f"C{k + 1:05}": {"role": "product"}}


def test_a_region_that_has_no_graph_says_why(runs):
    with pytest.raises(InputError, match=r"no region 'R99'\. Its regions: R1, R2"):
        region_graph(runs["genes"], "R99")
    with pytest.raises(InputError, match="needs a network"):
        region_graph(runs["no network"], "R1")


def test_a_reaction_that_two_maps_write_oppositely_has_two_sides(tmp_path):
    maps = [kgml("00010", {"R1": ("g", "C1", "C2")}), kgml("00020", {"R1": ("g", "C2", "C1")})]
    chemistry = Chemistry(network_of(tmp_path, *maps))
    assert chemistry.equation(chemistry.reaction("R1")) == "C1 → C2"


def test_the_views_are_a_breadth_first_search(runs):
    run = runs["genes"]
    whole = nx.Graph(
        (id, pathway)
        for kind in ("genes", "compounds")
        for id, pathways in run.network.nodes[kind].items()
        for pathway in pathways
    )
    for radius in (1, 2, 3):
        reached = nx.multi_source_dijkstra_path_length(whole, set(run.drivers.index), radius)
        expected = whole.subgraph(id for id in reached if not id.startswith("C"))
        assert nx.utils.edges_equal(pathway_view(run, radius=radius).edges, expected.edges)
    pathways = set(pathway_view(run)) - set(run.drivers.index)
    shared = {id for id in run.network.nodes["compounds"] if len(pathways & set(whole[id])) > 1}
    assert set(pathway_view(run, "compounds")) - set(pathway_view(run)) == shared != set()
    links = pathway_view(run, "links").subgraph(pathways)
    for first, second, count in links.edges(data="compounds"):
        assert count == len(shared & set(whole[first]) & set(whole[second]))


def test_currency_joins_no_pathways_and_is_in_no_region(runs):
    run = runs["model"]
    assert run.network.currency
    for graph in (pathway_view(run, "compounds"), region_graph(run, "R1")):
        names = {name for _, name in graph.nodes(data="name")}
        assert "Compound 50" in names or "Compound 205" in names
        assert not {"ATP", "ADP"} & names
    links = pathway_view(run, "links").edges(data="compounds")
    assert {count for *_, count in links if count} == {1}


def test_graphml_holds_the_whole_view(runs, odd_run):
    view = view_graph(runs["genes"], "links")
    read = nx.read_graphml(BytesIO(graphml(view)))
    assert dict(read.nodes(data=True)) == view.nodes
    assert nx.utils.edges_equal(read.edges(data=True), view.to_networkx().edges(data=True))
    assert "</script><!--" in nx.read_graphml(BytesIO(graphml(view_graph(odd_run))))

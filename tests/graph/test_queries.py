"""Each named query's answer on the demo, and the manual's snippets."""

import re
from pathlib import Path

import pytest
from toys import kgml, network_of

import eigenpath as ep
from eigenpath.queries import library

DOCS = Path(__file__).parents[2] / "docs"
pytestmark = pytest.mark.usefixtures("demo")


def named(view, kind):
    return {node["name"] for node in view.nodes.values() if node["kind"] == kind}


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_every_query_declares_its_parameters_and_is_tested_here():
    assert len(library()) >= 15
    for name, query in library().items():
        assert {each.name for each in query.parameters} == set(re.findall(r"\$(\w+)", query.cypher))
        assert "?" in query.question
        assert f'query("{name}"' in Path(__file__).read_text()


def test_listings(graph, demo):
    assert graph.query("networks").set_index("network")["genes"]["demo"] == 244
    assert graph.query("runs").set_index("run")["hits"]["demo"] == len(demo.genes.drivers)


def test_a_gene_runs_results(graph, demo):
    run = demo.genes
    assert graph.query("drivers", run="demo")["id"].tolist() == run.drivers.index.tolist()
    assert graph.query("regions", run="demo")["drivers"].tolist() == run.regions["drivers"].tolist()
    sets = graph.query("leading_sets", run="demo", limit=3)
    assert sets["id"].tolist() == run.sets.index[:3].tolist()
    assert set(sets["hits"][0]) == graph.sets("demo")[sets["id"][0]] & set(run.drivers.index)
    changed = graph.query("changed_genes", run="demo", q="0.01")
    assert set(changed["id"]) == set(run.genes.query("network_q <= 0.01").index)
    response = graph.query("pathway_response", run="demo", pathway="tca CYCLE")
    assert len(response) == 22 and response["log2_fold_change"].max() < 0
    history = graph.query("gene_across_runs", network="demo", gene="erg1").set_index("run")
    assert history["q"]["demo"] == run.genes["q"]["ERG1"]


def test_the_three_views_agree_with_python(graph, demo):
    view = demo.genes.view()
    names = dict(view.nodes(data="name"))
    rows = graph.query("view_pathways", run="demo")
    assert set(map(frozenset, rows[["pathway", "hit"]].to_numpy())) == {
        frozenset((names[one], names[other])) for one, other in view.edges
    }
    assert view.nodes["KGD1"]["fold_change"] == pytest.approx(
        -(2 ** -view.nodes["KGD1"]["log2_fold_change"])
    )
    compounds = named(demo.genes.view("compounds"), "compound")
    assert set(graph.query("view_compounds", run="demo")["compound"]) == compounds > {"Acetyl-CoA"}
    links = demo.genes.view("links").edges(data="compounds")
    rows = graph.query("view_links", run="demo").itertuples(index=False)
    assert {(frozenset(pair), n) for *pair, n in rows} == {
        (frozenset((names[one], names[other])), n) for one, other, n in links if n
    }
    assert named(demo.genes.view(radius=2), "gene") > named(view, "gene") | {"SDH4", "CAT2"}


def test_metabolites_and_the_joint_view(graph, demo):
    run = demo.metabolites
    changed = graph.query("changed_metabolites", metabolite_run=run.name)
    assert set(changed["id"]) == set(run.hits.index)
    assert named(run.view(), "compound") == set(changed["compound"])
    rows = graph.query("drivers_beside_metabolites", run="demo", metabolite_run=run.name)
    network = run.network
    assert set(zip(rows["gene_id"], rows["compound_id"], strict=True)) == {
        (gene, compound)
        for gene, reaction in network.links("genes")
        for compound in run.hits.index
        if gene in demo.genes.drivers.index and (compound, reaction) in network.links("compounds")
    }
    view = graph.joint_view("demo", run)
    (reaction,) = view.successors("ERG1")
    assert {view.nodes[each]["name"] for each in view.predecessors(reaction)} == {
        "ERG1",
        "Squalene",
    }
    with pytest.raises(ep.InputError, match="a gene run, then a metabolite run"):
        graph.joint(run, "demo")


def test_neighbourhoods(graph):
    gene = graph.query("gene_neighbourhood", network="demo", gene="erg1").set_index("role")
    assert gene["compound"].to_dict() == {"substrate": "Squalene", "product": "2,3-Oxidosqualene"}
    assert gene["neighbours"].to_dict() == {"substrate": ["ERG9"], "product": ["ERG7"]}
    compound = graph.query("compound_neighbourhood", network="demo", compound="squalene")
    assert compound.set_index("role")["genes"].to_dict() == {
        "product": ["ERG9"],
        "substrate": ["ERG1"],
    }
    linked = graph.query("linked_pathways", network="demo", pathway="Sterol biosynthesis")
    assert linked.set_index("pathway")["compounds"]["Mevalonate pathway"] == [
        "Farnesyl diphosphate"
    ]


def test_a_route_respects_direction_and_avoids_hubs(graph, tmp_path):
    steps = {"R1": ("a", "A", "B"), "R2": ("b", "B", "C"), "R3": ("c", "C", "D")}
    shortcut = {"R4": ("d", "A", "H"), "R5": ("e", "H", "D"), "R6": ("f", "H", "X")}
    both_ways = kgml("00020", {"R7": ("g", "Y Z", "D")}, kind="reversible")
    graph.load(network_of(tmp_path, kgml("00010", steps | shortcut), both_ways), "routes")

    def route(source, target, **more):
        return graph.query("route", network="routes", source=source, target=target, **more)[
            "id"
        ].tolist()

    assert route("a", "d") == ["R4", "R5"]
    assert route("A", "D", hub=2) == ["R1", "R2", "R3"]
    assert route("C", "Y") == ["R3", "R7"]
    assert route("D", "A") == []
    graph.unload("routes")


def test_questions_across_runs(graph, demo, analyze):
    drivers = set(demo.genes.drivers.index)
    reverse = set(analyze("reverse", case="aerobic").drivers.index)
    alike = drivers | set(graph.run("demo-pathways").drivers.index)
    flips = graph.query("flipping_drivers", network="demo").set_index("gene")
    assert set(flips.index) == alike & reverse
    assert flips.loc["ERG1", ["up_in", "down_in"]].tolist() == [
        ["demo", "demo-pathways"],
        ["reverse"],
    ]
    recurring = graph.query("recurring_drivers", network="demo").set_index("gene")["runs"]
    assert recurring["ERG1"] == 3 and recurring.min() >= 2
    assert graph.query("recurring_drivers", network="demo", runs=4).empty
    narrow = analyze("maps", pathways=True, within=["TCA cycle", "Purine synthesis"])
    missed = graph.query("missed_by_pathways", run="demo", pathway_run="maps")
    assert set(missed["id"]) == drivers - set(narrow.drivers.index) > {"ERG1"}
    assert graph.compare("demo", "maps").overlaps["drivers_only_first"][0] == len(missed)


@pytest.mark.parametrize(
    ("query", "parameters", "cause"),
    [
        ("drivers", {"run": "dmeo"}, "no run named 'dmeo'"),
        ("gene_neighbourhood", {"network": "demo", "gene": "ERG0"}, "genes of demo .* 'ERG0'"),
        ("route", {"network": "demo", "source": "pyruvate", "target": "gold"}, "called 'gold'"),
        ("pathway_response", {"run": "demo", "pathway": "TCA"}, "pathways of demo .* 'TCA'"),
        ("drivers", {}, "takes --param run="),
        ("driverz", {}, "no query named"),
        ("leading_sets", {"run": "demo", "limit": "few"}, "must be a number"),
        ("MATCH (n RETURN n", {}, "Invalid input"),
        ("MATCH (n:Gene) DETACH DELETE n", {}, "--write"),
        ("CREATE INDEX sneaky FOR (n:Gene) ON (n.name)", {}, "--write"),
    ],
)
def test_mistakes_are_explained(graph, query, parameters, cause):
    with pytest.raises(ep.EigenpathError, match=cause):
        graph.query(query, parameters)


def test_the_cypher_tutorial_runs(graph):
    steps = snippets("graph.md", "cypher")
    assert len(steps) >= 4
    for cypher in steps:
        assert not graph.query(cypher).empty, cypher


def test_the_python_manual_runs(graph, demo_folder, monkeypatch):
    monkeypatch.chdir(demo_folder)
    before, names = set(graph.runs()["run"]), {}
    for code in snippets("python.md", "python"):
        exec(code, names)
    assert "ERG1" in names["run"].drivers.index
    assert set(graph.runs()["run"]) == before

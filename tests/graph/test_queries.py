"""Each named query's answer on the demo, and the manual's snippets."""

import re
from pathlib import Path

import neo4j
import pandas as pd
import pytest
from toys import kgml, network_of

import eigenpath as ep
from eigenpath.queries import library, library_defaults, statement

DOCS = Path(__file__).parents[2] / "docs"
pytestmark = pytest.mark.usefixtures("demo")


def named(view, kind):
    return {node["name"] for node in view.nodes.values() if node["kind"] == kind}


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


@pytest.fixture
def picture(server):
    """The nodes and edges that Browser would draw for a query."""
    endpoint = server.start()
    login = endpoint.user, endpoint.password
    with neo4j.GraphDatabase.driver(
        endpoint.uri, auth=login, notifications_min_severity="OFF"
    ) as driver:
        yield lambda name, **parameters: driver.execute_query(
            library()[name].cypher,
            library()[name].defaults | parameters,
            result_transformer_=neo4j.Result.graph,
        )


def assert_views_agree(graph, picture, run):
    for kind in ("compounds", "links"):
        view = run.view(kind)
        drawn = picture(f"view_{kind}", run=run.name)
        anomers = {each.start_node for each in drawn.relationships if each.type == "SAME_AS"}
        ids = {node["id"] for node in drawn.nodes if "Run" not in node.labels}
        assert set(view) <= ids <= set(view) | {node["id"] for node in anomers}
    names = dict(run.view("compounds").nodes(data="name"))
    rows = graph.query("view_pathways", run=run.name)
    assert set(map(frozenset, rows[["pathway", "hit"]].to_numpy())) == {
        frozenset((names[one], names[other])) for one, other in run.view().edges
    }
    view = run.view("compounds")
    rows = graph.query("view_compounds", run=run.name)
    assert set(rows["pathways"].explode().dropna()) == named(view, "pathway")
    assert set(rows["hits"].explode()) == {names[id] for id in run.view()} - named(view, "pathway")
    assert {id: set(each) for id, each in rows.dropna()[["id", "pathways"]].to_numpy()} == {
        id: {names[pathway] for pathway in view[id]}
        for id, kind in view.nodes(data="kind")
        if kind == "compound" and view.degree[id] > 1
    }
    rows = graph.query("view_links", run=run.name)
    assert {*rows["pathway"].dropna(), *rows["linked_to"].dropna()} == named(view, "pathway")
    links = rows.dropna()[["pathway", "linked_to", "compounds"]].to_numpy()
    assert {(frozenset(pair), count) for *pair, count in links} == {
        (frozenset((names[one], names[other])), count)
        for one, other, count in run.view("links").edges(data="compounds")
        if count
    }


@pytest.mark.parametrize("name", library())
def test_the_guides_examples_run_with_the_defaults_that_browser_is_given(graph, name):
    query = library()[name]
    assert query.defaults.items() <= library_defaults().items()
    examples = graph.query(statement("examples")).iloc[0].to_dict() | library_defaults()
    answer = graph.query(query.for_browser, examples)
    assert answer.columns.tolist() == query.columns
    table = graph.query(name, {each.name: examples[each.name] for each in query.parameters})
    # In Browser, an unknown example would add a row that says so.
    rows = answer.dropna(subset=query.columns[0]) if "note" in answer else answer
    pd.testing.assert_frame_equal(rows[table.columns], table)


def test_in_browser_an_unknown_name_gives_its_reason(graph):
    query = library()["pathway_response"].for_browser
    (reason,) = graph.query(query, run="dmeo", pathway="TCA")["id"]
    assert reason.startswith("There is no run named 'dmeo'. Try: ") and "demo-pathways" in reason
    (reason,) = graph.query(query, run="demo", pathway="Photosynthesis")["id"]
    assert reason == "None of the pathways of demo is called 'Photosynthesis'."


def test_listings(graph, demo):
    assert graph.query("networks").set_index("network")["genes"]["demo"] == 244
    assert graph.query("runs").set_index("run")["hits"]["demo"] == len(demo.genes.drivers)


def test_a_gene_runs_results(graph, demo):
    run = demo.genes
    assert graph.query("drivers", run="demo")["id"].tolist() == run.drivers.index.tolist()
    regions = graph.query("regions", run="demo")
    for column in ("drivers", "score", "q", "reactions", "compounds"):
        assert regions[column].tolist() == run.regions[column].tolist()
    sets = graph.query("leading_sets", run="demo", limit=3)
    assert sets["id"].tolist() == run.sets.index[:3].tolist()
    assert set(sets["hits"][0]) == graph.sets("demo")[sets["id"][0]] & set(run.drivers.index)
    on_network = run.genes[run.genes["ids"].map(bool)]
    changed = graph.query("changed_genes", run="demo")
    assert set(changed["id"]) == set(on_network.query("changed").index)
    changed = graph.query("changed_genes", run="demo", q="0.01")
    assert set(changed["id"]) == set(on_network.query("network_q <= 0.01").index)
    response = graph.query("pathway_response", run="demo", pathway="tca CYCLE")
    assert len(response) == 22 and response["log2_fold_change"].max() < 0
    history = graph.query("gene_across_runs", network="demo", gene="erg1").set_index("run")
    assert history["q"]["demo"] == run.genes["q"]["ERG1"]


def test_changed_genes_keeps_to_the_runs_own_level(graph, analyze):
    genes = analyze("strict", fdr=1e-4).genes
    assert 0 < genes["changed"].sum() < (genes["network_q"] <= 0.1).sum()
    changed = graph.query("changed_genes", run="strict")
    assert set(changed["id"]) == set(genes[genes["changed"] & genes["ids"].map(bool)].index)


@pytest.mark.parametrize("kind", ["genes", "metabolites", "joint"])
def test_a_region_is_drawn_with_its_chemistry(graph, demo, picture, kind):
    run = getattr(demo, kind)
    for id, region in run.regions.iterrows():
        rows = graph.query("region", run=run.name, region=id)
        assert set(rows["id"].dropna()) == set(region["reactions"])
        drawn = {node.get("id") for node in picture("region", run=run.name, region=id).nodes}
        assert drawn >= {*region["genes"], *region["reactions"], *region["compounds"]}
        assert {*rows["up"].explode(), *rows["down"].explode()} >= set(region["drivers"])
    first = run.regions["name"].iloc[0]
    assert set(graph.query("region", run=run.name, region=first[1:].upper())["region"]) == {first}


def test_a_region_of_drivers_alone_is_drawn_with_their_reactions(graph, analyze):
    run = analyze("paper", published=True)
    assert set(graph.query("region", run="paper")["id"].dropna()) == {
        id for id, kind in run.region_graph("R1").nodes(data="kind") if kind == "reaction"
    }


def test_bottlenecks(graph, demo):
    expected = demo.metabolites.bottlenecks.head(3)
    rows = graph.query("bottlenecks", metabolite_run=demo.metabolites.name, limit=3)
    assert rows["id"].tolist() == expected.index.tolist() != []
    assert rows["genes"].tolist() == expected["gene_names"].tolist()


@pytest.mark.parametrize("kind", ["genes", "metabolites", "joint"])
def test_the_three_views_equal_those_of_python(graph, picture, demo, kind):
    assert_views_agree(graph, picture, getattr(demo, kind))


def test_a_view_keeps_a_pathway_that_shares_no_compound(graph, picture, analyze):
    run = analyze("sterols", within=["Sterol biosynthesis", "Purine synthesis"], published=True)
    assert_views_agree(graph, picture, run)
    alone = graph.query("view_links", run="sterols").query("compounds == 0").set_index("pathway")
    assert set(alone["hits"]["Sterol biosynthesis"]) <= set(run.drivers["name"])


def test_a_view_has_fold_changes_and_a_radius(demo):
    view = demo.genes.view()
    assert view.nodes["KGD1"]["fold_change"] == pytest.approx(
        -(2 ** -view.nodes["KGD1"]["log2_fold_change"])
    )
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


def test_synonyms_and_parts_of_titles(graph, tmp_path):
    (tmp_path / "list_toy.tsv").write_text(
        "toy:a\tCDS\t1\tERG11, CYP51, ERG1; demethylase\ntoy:b\tCDS\t1\tERG1; epoxidase\n"
    )
    (tmp_path / "list_compound.tsv").write_text("C00036\tOxaloacetate\nC00186\tL-Lactate\n")
    maps = [
        kgml("00010", {"R1": ("a", "C00036", "C00186")}, title="Glycolysis / Gluconeogenesis"),
        kgml("00020", {"R2": ("b", "C00186", "C3")}, title="Sugars"),
        kgml("00030", {"R3": ("b", "C00186", "C4")}, title="Other sugars"),
    ]
    graph.load(network_of(tmp_path, *maps), "names")

    def found(query, column, **parameters):
        return set(graph.query(query, network="names", **parameters)[column])

    assert found("gene_neighbourhood", "gene", gene="cyp51") == {"ERG11"}
    assert found("gene_neighbourhood", "gene", gene="ERG1") == {"ERG1"}
    assert found("compound_neighbourhood", "id", compound="lactate") == {"R1", "R2", "R3"}
    assert found("compound_neighbourhood", "id", compound="oxaloacetic acid") == {"R1"}
    for part, titles in [
        ("Glycolysis", {"Glycolysis / Gluconeogenesis"}),
        ("00020", {"Sugars"}),
        ("sugars", {"Sugars"}),
        ("sugar", {"Sugars", "Other sugars"}),
    ]:
        assert found("linked_pathways", "linked_to", pathway=part) == titles
    graph.unload("names")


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
        ("pathway_response", {"run": "demo", "pathway": "Wax"}, "pathways of demo .* 'Wax'"),
        ("region", {"run": "demo", "region": "R99"}, "no region 'R99'. Try: R1"),
        ("bottlenecks", {"metabolite_run": "demo"}, "no metabolite run .* demo-metabolites"),
        ("leading_sets", {"run": "demo", "limit": -1}, "must be a number"),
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

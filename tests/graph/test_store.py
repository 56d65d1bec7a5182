import json
from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest
from toys import kgml, network_of

import eigenpath as ep
from eigenpath.demo.simulate import simulate

HOSTILE = ["<script>alert(1)</script>", "5'-AMP", 'a"}) DETACH DELETE n //', "=1+1"]


def size(graph):
    return graph.query("MATCH (n) RETURN count(n), sum(COUNT { (n)-->() })").iloc[0].tolist()


def assert_same_run(first, second):
    assert first.record.model_dump(exclude={"created"}) == second.record.model_dump(
        exclude={"created"}
    )
    for name, table in first.tables.items():
        pd.testing.assert_frame_equal(
            table,
            second.tables[name],
            check_dtype=False,
            check_index_type=False,
            check_column_type=False,
            check_exact=True,
        )


def test_the_demo_finds_what_was_planted(demo):
    planted = pd.Series(simulate(demo.genes.network).planted_genes)
    drivers = demo.genes.drivers
    assert len(drivers) > len(planted) / 2
    assert (drivers["log2_fold_change"] * planted[drivers.index] > 0).all()
    sets = demo.metabolites.sets.query("leading").set_index("name")["direction"]
    assert (sets["Sterol biosynthesis"], sets["TCA cycle"]) == ("up", "down")
    assert len(demo.genes.network.nodes["reactions"]) >= 100


def test_a_network_and_its_sets_come_back_whole(graph, inputs):
    network = ep.read_kgml(inputs / "kgml")
    assert graph.network("demo") == network
    assert graph.sets("demo") == ep.laplacian_sets(network)
    assert graph.sets("demo", step=True, of="compounds") == ep.laplacian_sets(
        network, of="compounds", step=True
    )
    within = ["TCA cycle", "demo00001"]
    assert graph.sets("demo", within=within) == ep.laplacian_sets(network, within=within)
    before = size(graph)
    with ep.connect() as other:
        assert other.sets("demo", threshold=1, within=["00001", "00003"]) == graph.sets(
            "demo", within=within
        )
        other.load(inputs / "kgml", "demo")
    assert size(graph) == before


def test_a_run_comes_back_whole_and_is_in_the_graph(graph, demo):
    for run in (demo.genes, demo.metabolites):
        assert_same_run(graph.run(run.name), run)
    edges = graph.query(
        "MATCH (:Run {name: 'demo'})-[e]->() RETURN type(e) AS type, count(*) AS n"
    ).set_index("type")["n"]
    assert edges["SCORED"] == len(demo.genes.sets)
    assert edges["MEASURED"] == len(demo.genes.genes)
    assert edges["DRIVER_UP"] + edges["DRIVER_DOWN"] == len(demo.genes.drivers)
    members = graph.query(
        "MATCH (:Run {name: 'demo'})-[:SCORED]->(s)<-[:MEMBER_OF]-(g:Gene) "
        "RETURN s.id AS id, collect(g.id) AS genes"
    )
    assert dict(zip(members["id"], map(set, members["genes"]), strict=True)) == graph.sets("demo")


@pytest.mark.parametrize("name", ["demo", "demo-metabolites"])
def test_a_region_is_in_the_graph_with_its_chemistry(graph, demo, name):
    run = graph.run(name)
    first = run.regions.iloc[0]
    members = graph.query(
        "MATCH (:Run {name: $name})-[:FOUND]->(region {rank: 0})<-[:IN_REGION]-(member) "
        "RETURN region.q AS q, collect(member.id) AS ids",
        name=name,
    )
    assert members["q"].tolist() == [first["q"]]
    assert first["reactions"] and first["compounds"]
    assert set(members["ids"][0]) == {*first["genes"], *first["reactions"], *first["compounds"]}


def test_a_name_is_not_taken_over_unasked(graph, analyze):
    before = size(graph)
    analyze("mine")
    once = size(graph)
    analyze("mine")
    assert size(graph) == once
    with pytest.raises(ep.StoreError, match="--replace"):
        analyze("mine", seed=1)
    analyze("mine", seed=1, replace=True)
    assert graph.run("mine").record.seed == 1
    graph.delete_run("mine")
    assert size(graph) == before


@pytest.mark.parametrize("network", ["demo", None])
def test_given_sets_come_and_go_with_their_runs(graph, analyze, inputs, network):
    before = size(graph)
    table = pd.read_csv(inputs / "counts.tsv", sep="\t", index_col=0).rename({"ERG1": "NEW1"})
    run = analyze(
        "own", table, sets={"sterols": ["NEW1", "erg7", "ERG11", "ERG9"]}, network=network
    )
    assert "ERG11" in set(graph.query("drivers", run="own")["id"]) == set(run.drivers.index)
    members = graph.query(
        "MATCH (run:Run {name: 'own'})-[:SCORED]->()<-[:MEMBER_OF]-(gene)<-[:MEASURED]-(run) "
        "RETURN gene.id AS id"
    )
    assert set(members["id"].str.upper()) == {"NEW1", "ERG7", "ERG11", "ERG9"}
    assert_same_run(graph.run("own"), run)
    graph.delete_run("own")
    assert size(graph) == before


def test_replacing_a_network_keeps_its_runs(graph, analyze, inputs, tmp_path):
    before = size(graph)
    graph.load(inputs / "kgml", "old")
    run = analyze("kept", network="old", pathways=True)
    other = network_of(tmp_path, kgml("00010", {"R1": ("a", "C1", "C2")}))
    with pytest.raises(ep.StoreError, match="--replace"):
        graph.load(other, "old")
    graph.load(other, "old", replace=True)
    assert graph.network("old") == other
    kept = graph.run("kept")
    assert kept.network == run.network and kept.record.network.startswith("old@")
    assert len(graph.query("pathway_response", run="kept", pathway="TCA cycle")) == 22
    with pytest.raises(ep.StoreError, match="has runs"):
        graph.unload(kept.record.network)
    graph.delete_run("kept")
    graph.unload(kept.record.network)
    graph.unload("old")
    assert size(graph) == before


def test_a_malformed_source_loads_nothing(graph, demo, tmp_path):
    before = size(graph)
    (tmp_path / "good.xml").write_text(kgml("00010", {"R1": ("a", "C1", "C2")}))
    (tmp_path / "torn.xml").write_text("<pathway")
    with pytest.raises(ep.SourceError, match=r"torn\.xml"):
        graph.load(tmp_path)
    assert size(graph) == before


def test_other_peoples_nodes_survive(graph, analyze, inputs):
    graph.query(
        """
        CREATE (:Gene:Theirs {network: 'shared', id: 'ERG1'})-[:KNOWS]->(:Run:Theirs {name: 'both'})
        CREATE (:Gene:Theirs {network: 'shared', id: 'ERG1'})
        CREATE (:Network:Theirs {name: 'shared', key: 'network:shared'})
        """,
        write=True,
    )
    theirs = "MATCH (n:Theirs) RETURN n, labels(n), COUNT { (n)--() } ORDER BY elementId(n)"
    before = graph.query(theirs)
    assert "both" not in set(graph.runs()["run"])
    network = graph.load(inputs / "kgml", "shared")
    analyze("both", network="shared", pathways=True)
    graph.delete_run("both")
    graph.load(replace(network, reversible=frozenset()).with_fingerprint(), "shared", replace=True)
    graph.unload("shared")
    pd.testing.assert_frame_equal(graph.query(theirs), before)
    graph.query("MATCH (n:Theirs) DETACH DELETE n", write=True)


def test_hostile_names_stay_text(graph, analyze, inputs, tmp_path):
    table = pd.read_csv(inputs / "counts.tsv", sep="\t", index_col=0)
    table = table.rename(dict(zip(["ERG1", "ERG27", "ERG9", "ERG11"], HOSTILE, strict=True)))
    run = analyze(
        HOSTILE[2], table, sets={HOSTILE[3]: HOSTILE, HOSTILE[0]: HOSTILE[:3]}, network=None
    )
    assert set(graph.query("drivers", run=HOSTILE[2])["gene"]) == set(HOSTILE)
    assert "demo" in set(graph.runs()["run"])
    graph.run(run.name).export(tmp_path)
    assert set(HOSTILE) <= set(nx.read_graphml(tmp_path / "view.graphml"))
    assert json.loads((tmp_path / "run.json").read_text())["name"] == HOSTILE[2]
    assert HOSTILE[0] not in (tmp_path / "report.html").read_text()
    for file in tmp_path.glob("*.tsv"):
        cells = pd.read_csv(file, sep="\t", dtype=str).fillna("").to_numpy().ravel()
        assert not any(cell.startswith("=") for cell in cells), file


def test_an_export_replaces_another_runs_files_and_none_of_the_users(demo, tmp_path):
    demo.metabolites.export(tmp_path)
    (tmp_path / "genes.tsv").write_text("mine")
    with pytest.raises(ep.InputError, match="would be lost"):
        demo.genes.export(tmp_path)
    assert (tmp_path / "genes.tsv").read_text() == "mine"
    assert json.loads((tmp_path / "run.json").read_text())["name"] == demo.metabolites.name

    (tmp_path / "genes.tsv").rename(tmp_path / "mine.tsv")
    demo.genes.export(tmp_path)
    tables = {path.stem for path in tmp_path.glob("*.tsv")}
    assert tables == {"mine", *demo.genes.tables} and "loadings" not in tables

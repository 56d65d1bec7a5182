"""The query `route`, on made-up networks with one right answer, and on real ones."""

import networkx as nx
import pytest
from toys import kgml, network_of

from eigenpath.loader.routes import route_steps

AMMONIA, FOLATE = "C00014", "C00101"


def chain(prefix, compounds):
    """Reactions that lead from each of the compounds to the next."""
    ids = compounds.split()
    return {
        f"{prefix}{number}": (f"gene{prefix}{number}", ids[number - 1], ids[number])
        for number in range(1, len(ids))
    }


@pytest.fixture
def routes(graph, tmp_path):
    """Loads maps, and gives a function that finds a route on them."""

    def load(*maps):
        graph.load(network_of(tmp_path, *maps), "routes")
        return lambda source, target, **more: graph.query(
            "route", network="routes", source=source, target=target, **more
        )

    yield load
    graph.unload("routes")


def test_a_route_respects_direction_and_avoids_hubs(routes):
    reactions = chain("L", "A B C D") | chain("S", "A H D") | chain("X", "H X")
    both_ways = kgml("00020", {"R7": ("g", "Y Z", "D")}, kind="reversible")
    route = routes(kgml("00010", reactions), both_ways)
    assert route("a", "d")[["step", "from", "to", "id", "genes"]].to_numpy().tolist() == [
        [1, "A", "H", "S1", ["geneS1"]],
        [2, "H", "D", "S2", ["geneS2"]],
    ]
    assert route("A", "D", hub=2)["id"].tolist() == ["L1", "L2", "L3"]
    assert route("C", "Y")["id"].tolist() == ["L3", "R7"]
    assert "one substrate of a reaction into another" in route("Y", "Z").attrs["notes"][0]


def test_a_route_keeps_to_its_pathway_and_to_the_carbon(routes):
    across_ammonia = {"N1": ("n", "A", f"Q {AMMONIA}"), "N2": ("m", f"{AMMONIA} P", "F")}
    across_folate = {"T1": ("t", "A", f"Q {FOLATE}"), "T2": ("u", f"{FOLATE} P", "F")}
    joined_and_split = {"J1": ("j", "A P", "J"), "J2": ("k", "J", "F Q")}
    reactions = chain("L", "A B C D E F") | across_ammonia | across_folate | joined_and_split
    route = routes(kgml("00010", reactions | chain("Z", "Z A")), kgml("00020", chain("S", "B E")))
    assert route("A", "F")["id"].tolist() == ["L1", "L2", "L3", "L4", "L5"]
    assert route("Z", AMMONIA).attrs["notes"] == [
        f"From A to {AMMONIA}, the route leaves the main carbon chain."
    ]


def test_the_reason_for_no_route(routes, caplog):
    route = routes(kgml("00010", chain("L", "A B C D") | chain("M", "X Y Z")))
    for source, target, more, reason in [
        ("A", "a", {}, "they are one compound"),
        ("D", "B", {}, "no reaction of the metabolic pathways uses D"),
        ("B", "A", {}, "no reaction of the metabolic pathways makes A"),
        ("C", "B", {}, "only the other way"),
        ("A", "Z", {}, "makes Z only from Y; X, and A leads to none"),
        ("A", "D", {"hub": 1}, "Raise hub"),
    ]:
        found = route(source, target, **more)
        assert found.empty and reason in found.attrs["notes"][0] and reason in caplog.text


def test_every_reachable_compound_has_an_unbroken_route(graph, demo):
    steps = nx.DiGraph((each.start, each.end) for each in route_steps(demo.genes.network))
    name = demo.genes.network.catalogues["compounds"].name
    source = next(id for id in steps if name(id) == "Glucose")
    for target in sorted(steps.nodes - {source})[::9]:
        found = graph.query("route", network="demo", source=source, target=target)
        if found.empty:
            (reason,) = found.attrs["notes"]
            assert nx.has_path(steps, source, target) == ("one substrate" in reason)
        else:
            assert [name(source), *found["to"]] == [*found["from"], name(target)]


def test_yeasts_everyday_routes(graph, yeast):
    graph.load(yeast, "yeast routes")

    def enzymes(source, target):
        found = graph.query("route", network="yeast routes", source=source, target=target)
        assert found.attrs["notes"] == []
        return set(found["genes"].explode())

    assert enzymes("glucose", "ethanol") >= {"HXK2", "PGI1", "PFK1", "TDH3", "CDC19", "PDC1"}
    assert enzymes("glucose", "serine") >= {"PFK1", "SER3", "SER1", "SER2"}
    assert enzymes("ethanol", "glucose") >= {"ACS1", "MLS1", "FBP1"}
    graph.unload("yeast routes")

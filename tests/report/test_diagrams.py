"""Region diagrams, maps and views: what they hold, and where it is."""

from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import eigenpath as ep
from eigenpath.context.chemistry import Chemistry, Reaction
from eigenpath.errors import InputError
from eigenpath.report import map_figure
from eigenpath.report.diagram import reaction_diagram
from eigenpath.report.labels import Sheet
from eigenpath.report.maps import pathway_scene
from eigenpath.report.selection import main_steps, neighbours
from eigenpath.report.steps import Step, along, as_steps, downstream


def shapes(figure, table="boxes"):
    return next(each["values"] for each in figure.spec["data"] if each["name"] == table)


def fills(figure):
    """Each gene's or compound's fill, as Vega draws it."""
    [group] = etree.fromstring(figure.svg().encode()).xpath("//*[contains(@class, 'painted_rect')]")
    return {box["id"]: path.get("fill") for box, path in zip(shapes(figure), group, strict=True)}


def redness(fill):
    red, _, blue = map(int, fill[4:-1].split(","))
    return red - blue


def overlap(one, other):
    return all(
        abs(one[centre] - other[centre]) < (one[size] + other[size]) / 2 - 0.2
        for centre, size in ("xw", "yh")
    )


def reaction(id, substrates, products, genes="", reversible=False):
    return Reaction(id, tuple(substrates), tuple(products), tuple(genes), reversible, ["map"])


@pytest.mark.parametrize("kind", ["genes", "ranked", "published", "format 1", "compounds"])
def test_a_region_reads_from_top_to_bottom(runs, kind):
    run = runs[kind]
    boxes = shapes(run.figures()["region_R1"])
    compounds = sorted((box["id"], box["y"]) for box in boxes if box["kind"] == "compound")
    steps = [(a, b) for a, b in pairwise(compounds) if int(b[0][1:]) == int(a[0][1:]) + 1]
    assert len(steps) > 3
    assert all(above[1] < below[1] for above, below in steps)
    assert set(run.features.index[run.features["region"] == "R1"]) <= {box["id"] for box in boxes}


def test_up_is_red_down_is_blue_and_the_neighbours_are_grey(runs):
    run = runs["genes"]
    seen = set()
    for region in ("R1", "R2"):
        for id, fill in fills(run.figures()[f"region_{region}"]).items():
            if id not in run.genes.index:
                assert fill == "white"
            elif run.genes["changed"][id] or run.genes["region"][id]:
                assert (redness(fill) > 0) == (run.genes["direction"][id] == "up")
                seen.add(run.genes["direction"][id])
            else:
                assert fill == "#dfe3e8"
                seen.add("grey")
    assert seen == {"up", "down", "grey"}


def test_measured_metabolites_are_coloured(runs):
    assert redness(fills(runs["compounds"].figures()["region_R1"])["C00043"]) > 50


@given(st.lists(st.booleans(), min_size=1, max_size=12))
def test_reversible_steps_follow_the_irreversible_one_before_them(backwards):
    reactions = [reaction("in", ["start"], ["0"])]
    for k, is_backwards in enumerate(backwards):
        ends = [[str(k)], [str(k + 1)]]
        reactions.append(reaction(str(k), *(ends[::-1] if is_backwards else ends), reversible=True))
    for k, step in enumerate(each for each in downstream(as_steps(reactions)) if each.reversible):
        assert (step.substrates, step.products) == ((str(k),), (str(k + 1),))


def test_isozymes_share_a_step_and_opposite_reactions_do_not():
    steps = as_steps(
        [
            reaction("kinase", "a", "b", "x"),
            reaction("another kinase", "a", "b", "y"),
            reaction("phosphatase", "b", "a", "z"),
            reaction("carrier", "a", "a", "t"),
        ]
    )
    assert [(step.genes, step.transport) for step in steps] == [
        (("x", "y"), False),
        (("z",), False),
        (("t",), True),
    ]


names = st.text('aW -"<\\;{', min_size=1, max_size=50)
sides = st.lists(st.sampled_from("abcdefgh"), max_size=3, unique=True).map(tuple)


@given(
    st.lists(st.tuples(sides, sides, st.lists(names, max_size=6), st.booleans()), min_size=1),
    st.lists(names, min_size=8, max_size=8),
)
def test_no_labels_overlap_whatever_the_chemistry(entries, compound_names):
    steps = [Step((), left, right, tuple(genes), back) for left, right, genes, back in entries]
    labels = dict(zip("abcdefgh", compound_names, strict=True))
    scene = reaction_diagram(steps[:12], lambda id: labels.get(id, id))
    assert not any(overlap(*pair) for pair in combinations(scene.boxes, 2))
    for box in scene.boxes:
        assert box["w"] / 2 - 1 <= box["x"] <= scene.width and 0 <= box["y"] <= scene.height


@given(st.lists(st.tuples(st.floats(0, 200), st.floats(0, 100)), max_size=30))
def test_labels_beside_points_do_not_overlap(points):
    sheet = Sheet(200, 100)
    placed = [sheet.place(point, [(40, 10)], gaps=(5, 15)) for point in points]
    areas = [dict(zip("xywh", each[1], strict=True)) for each in placed if each]
    assert not any(overlap(*pair) for pair in combinations(areas, 2))
    assert bool(areas) == bool(points)


def test_a_map_follows_its_coordinates_and_gives_each_isozyme_its_own_value(drawn):
    figure = map_figure(drawn, "A route")
    colours = fills(figure)
    assert redness(colours["g040"]) > 50 and redness(colours["g041"]) < -50
    assert set(colours) == {*drawn.network.nodes["genes"], *drawn.network.nodes["compounds"]}
    boxes = shapes(figure)
    across = {box["id"]: box["x"] for box in boxes}
    assert across["C00000"] < across["g040"] < across["C00001"] < across["g043"] < across["C00002"]
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    # The family of 20 has no room in place, so it is named under the map.
    assert {f"g{k}" for k in range(190, 210)} <= {box["lines"][0] for box in boxes}
    assert ["C00001"] in [each["lines"] for each in shapes(figure, "words")]


def test_a_map_without_coordinates_is_laid_out_and_says_what_to_reload(drawn):
    run = replace(drawn, network=replace(drawn.network, drawings={}))
    figure = map_figure(run, "00010")
    assert "load its KGML again" in " ".join(figure.spec["title"]["subtitle"])
    assert {box["id"] for box in shapes(figure)} >= set(run.network.nodes["genes"])


def test_a_map_that_cannot_be_drawn_says_why(runs, drawn):
    with pytest.raises(InputError, match="needs a network"):
        map_figure(runs["no network"], "00010")
    with pytest.raises(ep.EigenpathError, match="has no pathway 'Glycolysis'"):
        map_figure(drawn, "Glycolysis")


def test_the_three_views_draw_their_graphs(runs):
    run = runs["genes"]
    figures = run.figures()
    pathways = [node for node, kind in run.view().nodes(data="kind") if kind == "pathway"]
    for name in ("pathways", "compounds", "links"):
        assert len(shapes(figures[name])) == len(run.view().edges)
    shared = run.view("compounds").number_of_edges() - run.view().number_of_edges()
    assert len(shapes(figures["compounds"], "panels")) == shared
    arcs = sum(each["path"].count("C") for each in shapes(figures["links"], "paths"))
    assert arcs == run.view("links").subgraph(pathways).number_of_edges() > 0


def test_no_boxes_overlap_on_any_real_map(human):
    for id in list(human.metabolic().pathways)[::4]:
        scene, _ = pathway_scene(human, id, 300)
        named = [box for box in scene.boxes if box["kind"] == "gene"]
        assert not [pair for pair in combinations(named, 2) if overlap(*pair)], id
        genes = {each["id"] for each in scene.boxes + scene.enzyme_lines}
        assert genes >= human.members("genes")[id], id


def test_a_models_pathway_is_laid_out_without_its_currency(runs):
    labels = {box["lines"][0] for box in shapes(map_figure(runs["model"], "Part 25"))}
    assert {"g040", "Compound 40"} <= labels and "ATP" not in labels


def test_a_joint_region_colours_genes_and_metabolites(runs):
    colours = [fills(each) for name, each in runs["joint"].figures().items() if "region_" in name]
    assert any(each.get("g043", "")[:3] == each.get("C00043", "")[:3] == "rgb" for each in colours)


def test_a_candidate_block_is_marked(runs):
    words = [each["lines"] for each in shapes(runs["compounds"].figures()["region_R1"], "words")]
    assert ["candidate block 1"] in words


def test_a_quiet_gap_is_closed_in_grey(chain):
    chemistry = Chemistry(chain)
    reactions = [chemistry.reaction(f"R{k:05}") for k in (2, 3, 7, 8)]
    added = neighbours(chemistry, reactions, as_steps(reactions))
    assert {step.reactions for step in added} == {(f"R{k:05}",) for k in (1, 4, 5, 6, 9)}
    assert {step.role for step in added} == {"neighbour"}


def test_an_enzyme_with_many_substrates_does_not_fill_the_diagram():
    route = [reaction(f"r{k}", [f"c{k}"], [f"c{k + 1}"], [f"gene{k}"]) for k in range(5)]
    others = [reaction(f"o{k}", [f"x{k}"], [f"y{k}"], ["gene2"]) for k in range(50)]
    steps = main_steps(as_steps(route + others), [f"gene{k}" for k in range(5)])
    assert steps == as_steps(route)


def test_a_cycle_starts_where_its_route_does():
    ring = [reaction(a + b, b, a, reversible=True) for a, b in ("ab", "bc", "cd", "da")]
    scene = reaction_diagram(downstream(along("cdab", as_steps(ring))), str)
    assert [box["id"] for box in sorted(scene.boxes, key=lambda box: box["y"])] == list("cdab")


def test_a_step_that_runs_back_lies_between_its_compounds():
    steps = as_steps([reaction("kinase", "a", "b", "x"), reaction("phosphatase", "b", "a", "z")])
    y = {box["id"]: box["y"] for box in reaction_diagram(steps, str).boxes}
    assert y["a"] < y["x"] == y["z"] < y["b"]

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from scipy import sparse

import eigenpath as ep
from eigenpath.errors import InputError
from eigenpath.report import cards, save_figures, set_figures
from eigenpath.report.network_layout import layout
from eigenpath.report.text import fold_change, text_width, wrap


def text_of(figure):
    svg = etree.fromstring(figure._repr_svg_().encode())
    assert not list(svg.iter("{*}script"))
    return " ".join(svg.itertext())


def shapes(run):
    return {each["name"]: each["values"] for each in run.figures()["pathways"].spec["data"]}


def test_figures_are_saved_as_svg_and_png(runs, tmp_path):
    figure = runs["genes"].figures()["pathways"]
    save_figures({"view": figure}, tmp_path / "new")
    assert (tmp_path / "new/view.png").read_bytes().startswith(b"\x89PNG")
    assert "g045" in figure.save(tmp_path / "view.SVG").read_text("utf-8")
    with pytest.raises(InputError, match=r"\.svg or \.png"):
        figure.save(tmp_path / "view.pdf")
    with pytest.raises(InputError, match="cannot be written"):
        figure.save(tmp_path / "view.SVG/inside.svg")


def test_odd_names_stay_text_in_files(odd_run, odd_names):
    texts = {name: text_of(figure) for name, figure in odd_run.figures().items()}
    for figure in ("pathways", "enrichment"):
        assert not [name for name in odd_names if name not in texts[figure]]
    assert all(name in texts["running_sums"] for name in odd_run.sets["name"].head(6))


def test_the_view_draws_the_edges_of_the_runs_graph(runs):
    run = runs["genes"]
    links = {(hit, link["pathway"]) for link in shapes(run)["links"] for hit in link["hits"]}
    assert set(map(frozenset, links)) == set(map(frozenset, run.view().edges))


def test_up_is_red_down_is_blue_and_no_value_is_neither(runs):
    def pills(run):
        svg = etree.fromstring(run.figures()["pathways"]._repr_svg_().encode())
        [group] = svg.xpath("//*[contains(@class, 'pills')]")
        return zip(shapes(run)["hits"], group, strict=True)

    for hit, pill in pills(runs["genes"]):
        red, _, blue = map(int, pill.get("fill")[4:-1].split(","))
        assert (red > blue) == (hit["tip"]["direction"] == "up")
    for hit, pill in pills(runs["ranked"]):
        assert pill.get("fill") == "white" and pill.get("stroke-dasharray")
        assert hit["lines"][-1][-1] == {"up": "↑", "down": "↓"}[hit["tip"]["direction"]]


def test_namesakes_stay_apart(runs):
    run = replace(runs["genes"], genes=runs["genes"].genes.assign(name="same"))
    assert len({tuple(hit["lines"]) for hit in shapes(run)["hits"]}) == len(run.drivers)


def test_a_running_sum_peaks_at_the_enrichment_score(runs):
    run = runs["metabolites"]
    panels = run.figures()["running_sums"].spec["concat"]
    peaks = [
        max((p["sum"] for p in each["layer"][0]["data"]["values"]), key=abs) for each in panels
    ]
    assert peaks == pytest.approx(run.sets["es"].head(6).tolist())


def test_comparisons_draw_with_odd_names_and_without_drivers(runs, odd_names):
    def named(kind, name):
        return replace(runs[kind], record=runs[kind].record.model_copy(update={"name": name}))

    chosen = zip(["genes", "ranked", "no network"], odd_names[3:], strict=False)
    figures = ep.compare_runs(*(named(*each) for each in chosen)).figures()
    assert list(figures) == ["overlaps", "drivers", "pathways"]
    for figure in figures.values():
        assert odd_names[3] in text_of(figure)
    [nothing] = ep.compare_runs(runs["empty"], runs["empty"]).figures().values()
    assert "No run has any drivers" in text_of(nothing)


def test_set_figures_count_every_set_and_find_the_component(chain):
    sets = ep.pathway_sets(chain)
    diagnostics = ep.describe_sets(sets, chain)
    figures = set_figures(diagnostics, chain, [2])
    for name in ("sizes", "overlaps", "distances"):
        bars = figures[name].spec["layer"][0]["data"]["values"]
        assert sum(bar["count"] for bar in bars) == len(sets)
    beyond = (ep.laplacian_pca(chain).scores["PC2"].abs() > 1).sum()
    texts = {name: text_of(figure) for name, figure in figures.items()}
    assert f"{beyond} nodes" in texts["components"]
    with pytest.raises(InputError, match="--component 0: choose from 1 to"):
        set_figures(diagnostics, chain, [0])
    assert list(set_figures(ep.describe_sets({}, chain), chain, [])) == ["variance"]


def test_the_layout_stretches_a_path_and_parts_components():
    path = sparse.diags_array([1.0, 1.0], offsets=[1, -1], shape=(30, 30))
    points = layout(sparse.csr_array(sparse.block_diag([path, [[0, 1], [1, 0]]])))
    assert np.linalg.norm(points[0] - points[29]) == pytest.approx(29, rel=0.1)
    assert points[30:, 1].min() > points[:30, 1].max()


@given(st.text(st.characters(categories=["L", "N", "P"]) | st.sampled_from(" -"), max_size=120))
def test_wrapping_loses_nothing_and_fits(text):
    lines = wrap(text, 60)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(text_width(line, 11) for line in lines) <= 60 + 1e-9


@given(
    st.lists(
        st.tuples(st.text("aW -", max_size=60), st.sets(st.sampled_from("abcdefghijklmnopqrst"))),
        min_size=1,
        max_size=30,
    )
)
def test_nothing_on_a_card_overlaps_and_no_link_is_lost(entries):
    hits = [cards.Hit(str(k), name, ("a", *maps), "up") for k, (name, maps) in enumerate(entries)]
    titles = {id: f"{id} word" * (ord(id) % 9) for hit in hits for id in hit.pathways}
    card = cards.linked_card("A region", hits, titles, ["a"])
    boxes = [(p["x"], p["y"], p["x"] + p["w"], p["y"] + p["h"]) for p in card.hits]
    for node in card.pathways:
        half = 6 * len(node["lines"])
        boxes.append((node["x"], node["y"] - half, card.width, node["y"] + half))
    for one, other in combinations(boxes, 2):
        assert any(one[k + 2] <= other[k] or other[k + 2] <= one[k] for k in (0, 1))
    assert all(x >= 0 and y >= card.top - 0.1 and foot <= card.height for x, y, _, foot in boxes)
    assert len(card.pathways) <= cards.MOST_PATHWAYS
    maps = {node["id"]: node["maps"] for node in card.pathways}
    for hit in hits:
        linked = [link["pathway"] for link in card.links if hit.id in link["hits"]]
        assert set(hit.pathways) <= {id for node in linked for id in maps[node]}


def test_fold_changes_are_signed():
    assert list(map(fold_change, [1, -1, 5, np.nan])) == ["+2.00", "−2.00", "+32", "–"]

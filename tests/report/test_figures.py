from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from scipy import sparse

import eigenpath as ep
from eigenpath.errors import InputError
from eigenpath.report import heatmap, set_figures
from eigenpath.report.network_layout import layout
from eigenpath.report.text import fold_change, text_width, wrap


def text_of(figure):
    svg = etree.fromstring(figure.svg().encode())
    assert not list(svg.iter("{*}script"))
    return " ".join(svg.itertext())


def test_figures_are_saved_as_svg_and_png(runs, tmp_path):
    figure = runs["genes"].figures()["pathways"]
    assert figure.save(tmp_path / "new/view.png").read_bytes().startswith(b"\x89PNG")
    assert "g045" in figure.save(tmp_path / "view.SVG").read_text("utf-8")
    with pytest.raises(InputError, match=r"\.svg or \.png"):
        figure.save(tmp_path / "view.pdf")
    with pytest.raises(InputError, match="cannot be written"):
        figure.save(tmp_path / "view.SVG/inside.svg")


def test_odd_names_stay_text_in_files(odd_run, odd_names):
    texts = {name: "".join(text_of(each).split()) for name, each in odd_run.figures().items()}
    for figure in ("enrichment", "scores", "heatmap_R1"):
        assert not [name for name in odd_names if name.replace(" ", "") not in texts[figure]]


def test_the_volcano_names_the_strongest_and_keeps_every_member_of_a_region(runs):
    run = runs["genes"]
    points, _, names = (each["data"]["values"] for each in run.figures()["volcano"].spec["layer"])
    assert set(run.genes.index[run.genes["region"] != ""]) <= set(points[0]["feature"])
    genes = run.genes.loc[points[0]["feature"]]
    assert points[0]["x"] == pytest.approx(genes["log2_fold_change"].tolist(), abs=1e-4)
    assert points[0]["y"] == pytest.approx((-np.log10(genes["p"])).tolist(), abs=0.01)
    assert [run.genes["name"][run.genes["p"].idxmin()]] in [each["lines"] for each in names]


def test_a_ranking_without_p_values_is_plotted_by_rank(runs):
    assert runs["ranked"].figures()["volcano"].spec["description"] == "Ranking"


def test_a_heatmap_has_each_samples_z_score(runs):
    run = runs["genes"]
    rows = run.figures()["heatmap_R1"].spec["layer"][0]["data"]["values"]
    assert {row["feature"] for row in rows} == set(run.genes.index[run.genes["region"] == "R1"])
    for row in rows:
        values = run.values.loc[row["feature"]]
        assert row["z"] == pytest.approx(
            ((values - values.mean()) / values.std()).tolist(), abs=0.051
        )


def test_a_thousand_samples_share_columns_only_within_their_group(runs):
    cells, bar = runs["many samples"].figures()["heatmap_R1"].spec["layer"]
    groups = np.array(bar["data"]["values"][0]["code"])
    assert len(groups) == heatmap.MOST_COLUMNS
    for row in cells["data"]["values"]:
        assert len(set(np.sign(row["z"]) * (2 * groups - 1))) == 1


def test_samples_are_named_in_their_components(runs):
    text = text_of(runs["genes"].figures()["scores"])
    assert all(sample in text for sample in runs["genes"].scores.index)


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
    assert list(figures) == ["overlaps", "drivers", "pathways", "regions"]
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


def test_a_locant_stays_with_its_group():
    assert wrap("alpha-D-Glucose 6-phosphate", 100) == ["alpha-D-Glucose", "6-phosphate"]


def test_fold_changes_are_signed():
    assert list(map(fold_change, [1, -1, 5, np.nan])) == ["+2.0", "−2.0", "+32", "–"]

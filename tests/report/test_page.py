import pytest
from lxml import html

from eigenpath.report import bundle, notebook_html, render_report
from eigenpath.report.page import MOST_ROWS


def page_of(run):
    return html.fromstring(render_report(run))


def words(run, section):
    return " ".join(page_of(run).get_element_by_id(section).text_content().split())


def test_every_kind_of_run_gives_its_answer_and_no_stray_value(runs):
    for kind, run in runs.items():
        page = page_of(run)
        assert len(page.findall(".//figure")) == len(run.figures()), kind
        for script in page.xpath("//script | //style"):
            script.drop_tree()
        assert run.answer in page.text_content(), kind
        shown = {word.strip(".,()") for text in page.itertext() for word in text.split()}
        assert not {"nan", "NaN", "inf"} & shown, kind


def test_the_page_reads_top_down(runs):
    order = ["data", "answer", "samples", "regions", "hits", "pathways", "enrichment", "tables"]
    page = page_of(runs["metabolites"])
    assert page.xpath("//section/@id") == [*order, "methods"]
    assert [link[1:] for link in page.xpath("//nav/a/@href")] == [*order, "methods"]


def test_an_empty_result_is_said_plainly(runs):
    assert "There are no regions" in words(runs["empty"], "regions")
    assert words(runs["empty"], "hits").endswith("There are none.")
    assert "no PCA" in words(runs["ranked"], "samples")


def test_the_drivers_table_has_every_driver_and_says_what_to_trust(runs):
    run = runs["genes"]
    table = page_of(run).get_element_by_id("hits-table")
    assert table.xpath(".//button/text()")[-3:] == ["q", "network_q", "driver_q"]
    assert table.xpath(".//td[1]/text()") == run.drivers["name"].tolist()
    assert "driver_q only ranks" in words(run, "hits")
    assert "network_q" not in words(runs["ranked"], "hits")


def test_a_long_table_is_cut_and_says_so(runs):
    run = runs["genes"]
    sets = run.sets.iloc[[*range(len(run.sets))] * 4]
    page = page_of(type(run)(**vars(run) | {"sets": sets}))
    assert len(page.xpath("//*[@id='sets-table']//tbody/tr")) == MOST_ROWS
    assert f"of {len(sets):,} rows" in page.get_element_by_id("tables").text_content()


@pytest.mark.parametrize(
    ("kind", "said", "unsaid"),
    [
        ("genes", ["1,000 rotations", "a floor of 1.0e−03", "ROAST"], ["permutations", "Yamamoto"]),
        ("groups", ["absolute z-scores"], ["Efron"]),
        ("published", ["1,000 permutations", "s0 = ", "can be 0"], ["rotation", "KEGG"]),
        ("ranked", ["running sum", "PNAS"], ["rotation", "Smyth", "network_q"]),
        ("metabolites", ["without that metabolite", "Smyth"], ["Welch", "driver"]),
        ("welch", ["Welch's t-test"], ["Smyth"]),
        ("no phenotype", ["PC1 were"], ["phenotype"]),
        ("unrelated", ["were set to 1"], []),
        ("published metabolites", ["pooled estimate"], ["without that metabolite", "add-one"]),
    ],
)
def test_the_methods_follow_the_recipe(runs, kind, said, unsaid):
    record, text = runs[kind].record, words(runs[kind], "methods")
    hashes = [each.sha256 for each in record.inputs.values()]
    for part in [*said, *hashes, record.rule, record.version, record.fingerprint or "", "seed 0"]:
        assert part in text
    assert not [part for part in unsaid if part in text]


def test_a_report_repeats(runs):
    assert render_report(runs["genes"]) == render_report(runs["genes"])


def test_a_notebook_gets_the_answer_and_no_script(runs, odd_run):
    for run in [*runs.values(), odd_run]:
        text = notebook_html(run)
        assert run.answer in html.fromstring(text).text_content()
        assert "<script" not in text
        assert len(text) < 20_000


def test_the_bundle_is_made_once_and_needs_no_cache(tmp_path, monkeypatch):
    scripts = iter(["first", "second"])
    monkeypatch.setattr("vl_convert.javascript_bundle", lambda _: next(scripts))
    monkeypatch.setenv("EIGENPATH_CACHE", str(tmp_path))
    assert bundle.vega_bundle() == bundle.vega_bundle() == "first"
    [file] = tmp_path.iterdir()
    monkeypatch.setenv("EIGENPATH_CACHE", str(file / "not a folder"))
    assert bundle.vega_bundle() == "second"

"""The report in headless Chromium, with the network off."""

import shutil
from dataclasses import replace

import pandas as pd
import pytest
from lxml import etree
from playwright.sync_api import expect, sync_playwright

from eigenpath.report import render_report

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
expect.set_options(timeout=20_000)

OVERLAPPING_LABELS = """() => [...document.querySelectorAll("figure")].flatMap((figure) => {
  const labels = [...figure.querySelectorAll(".role-mark text")];
  const boxes = labels.map((label) => label.getBoundingClientRect());
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1.5
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1.5;
  return labels.filter((_, i) => boxes.slice(0, i).some((box) => meet(box, boxes[i])))
    .map((label) => `${figure.id}: ${label.textContent}`);
})"""
SMALLEST_LABEL = """() => Math.min(...[...document.querySelectorAll("figure text")]
  .filter((text) => text.checkVisibility() && text.textContent)
  .map((text) => parseFloat(getComputedStyle(text).fontSize)
    * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))"""
TOO_WIDE = """() => [...document.querySelectorAll("figure svg, table")]
  .filter((each) => each.getBoundingClientRect().right > document.body.clientWidth + 1)
  .map((each) => each.closest("[id]").id)"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a run's report. The test fails on any message, dialog or further request."""
    path, trouble, pages = tmp_path / "report.html", [], []

    def open_report(run, **device):
        page = browser.new_page(offline=True, **device)
        pages.append(page)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(str(what)))
        page.on("request", lambda each: each.url == path.as_uri() or trouble.append(each.url))
        path.write_text(render_report(run), "utf-8")
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-drawn]")
        if run.network:
            page.wait_for_selector("#map-figure svg")
        return page

    yield open_report
    for page in pages:
        page.close()
    assert not trouble


def search(page, text, name=None):
    page.get_by_role("searchbox").fill(text)
    expect(page.locator("#found h3")).to_have_text(name or text)
    return " ".join(page.locator("#found").inner_text().split())


def saved(page, holder, label):
    with page.expect_download() as download:
        page.locator(holder).get_by_role("button", name=label).click()
    return download.value


@pytest.mark.parametrize("kind", ["genes", "ranked", "compounds", "joint", "model", "format 1"])
def test_every_kind_of_run_can_be_read_searched_saved_and_printed(show, runs, kind):
    run = runs[kind]
    page = show(run, viewport={"width": 1280, "height": 720})
    for first in ("#answer", "#R1 h2", "#R1 svg"):
        expect(page.locator(first).first).to_be_in_viewport()
    assert page.locator("figure[data-name] svg.marks").count() == len(run.figures())
    assert page.get_by_role("button", name="PNG", include_hidden=True).count() == (
        page.locator("figure").count()
    )
    assert page.get_by_role("button", name="TSV").count() == page.locator("table").count()

    weakest = run.features.iloc[-1]
    assert weakest["direction"] in search(page, weakest["name"].upper(), weakest["name"])
    table = pd.read_csv(saved(page, "#features-table", "TSV").path(), sep="\t", index_col=0)
    assert table.index.tolist() == run.features.index.tolist()
    assert table.columns.tolist() == run.features.columns.tolist()
    assert table["t"].to_numpy() == pytest.approx(run.features["t"].to_numpy(), rel=1e-6)

    page.set_viewport_size({"width": 700, "height": 1000})  # the width of a printed page
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for each in page.locator("table, th, figure svg.marks").all():
        assert each.is_visible()
    assert page.locator("#features-table tbody tr").count() == len(run.hits)
    assert page.evaluate(TOO_WIDE) == []
    assert page.evaluate(OVERLAPPING_LABELS) == []


def test_search_gives_a_result_or_the_reason_for_none(show, runs):
    run = runs["genes"]
    untested = {"input": "Lost-1", "match": "unknown", "status": "too few counts", "feature": ""}
    mapping = pd.concat([run.mapping, pd.DataFrame([untested])], ignore_index=True).fillna("")
    page = show(replace(run, mapping=mapping))

    found = search(page, "g045")
    assert f"region {run.genes['region']['g045']}" in found
    assert "C00045 → C00046 R00045" in found
    assert all(
        f"{group} {mean:.2f}" in found for group, mean in run.group_means.loc["g045"].items()
    )
    assert "not called changed" in search(page, run.genes.index[~run.genes["changed"]][-1])
    assert "Not tested. In the input Lost-1 too few counts; unknown" in search(page, "Lost-1")
    assert "Not in the input" in search(page, "t45")
    page.get_by_role("searchbox").fill("absent")
    expect(page.locator("#found")).to_contain_text("Neither the input nor")
    expect(page.locator("#fates details[open]")).to_contain_text("Lost-1")


def test_tables_sort_and_filter_all_their_rows_and_maps_are_chosen(show, runs):
    run = runs["genes"]
    page = show(run)
    table = page.locator("#features-table")
    table.get_by_label("Rows").select_option("")
    by_change = run.genes.sort_values("log2_fold_change")["name"].tolist()
    for expected in (by_change, by_change[::-1]):
        table.get_by_role("columnheader", name="fold change").click()
        assert table.locator("td:first-child").all_text_contents() == expected[:15]
    table.get_by_placeholder("Filter").fill("g29")
    assert set(table.locator("td:first-child").all_text_contents()) == {
        f"g29{k}" for k in range(10)
    }

    page.locator("#map-choice").select_option("toy00280")
    expect(page.locator("#map-figure svg")).to_contain_text("g290")
    download = saved(page, "#map-figure", "SVG")
    assert download.suggested_filename == "toy00280.svg"
    assert "Map 00280" in "".join(etree.parse(download.path()).getroot().itertext())
    assert saved(page, "#region_R1-figure", "PNG").path().read_bytes().startswith(b"\x89PNG")


def test_a_phone_gets_legible_labels_and_answers_a_tap(show, drawn):
    phone = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
    page = show(drawn, **phone)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(SMALLEST_LABEL) >= 7
    gene = page.locator("#map-figure text", has_text="g041")
    gene.tap(force=True)
    expect(page.locator("#found h3")).to_have_text("g041")
    page.get_by_label("Close").tap()
    page.locator("#scores-figure .role-mark.mark-symbol path").first.tap()
    expect(page.get_by_role("tooltip")).to_contain_text("s00")


def test_odd_names_stay_text(show, odd_run, odd_names):
    page = show(odd_run)
    assert page.title().startswith(odd_run.name)
    assert set(odd_names) <= set(page.locator("#sets-table td:first-child").all_text_contents())
    for name in odd_names:
        search(page, name)
    table = pd.read_csv(saved(page, "#features-table", "TSV").path(), sep="\t")
    assert {"'=1+1" if name == "=1+1" else name for name in odd_names} <= set(table["name"])
    assert page.locator("script:not([type])").count() == 2

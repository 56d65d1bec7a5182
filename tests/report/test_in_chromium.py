"""The report in headless Chromium, with the network off."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from eigenpath.report import render_report

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

OVERLAPPING_LABELS = """() => {
  const labels = [...document.querySelectorAll("#pathways-figure .role-mark text")];
  const boxes = labels.map((label) => label.getBoundingClientRect());
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return labels.filter((_, i) => boxes.slice(0, i).some((box) => meet(box, boxes[i])))
    .map((label) => label.textContent);
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a run's report. The test fails on any message, dialog or further request."""
    page = browser.new_page(offline=True)
    path, trouble = tmp_path / "report.html", []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(str(what)))
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))

    def open_report(run):
        path.write_text(render_report(run), "utf-8")
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-drawn]")
        return page

    yield open_report
    page.close()
    assert not trouble


@pytest.mark.parametrize(
    "kind", ["numeric", "many samples", "ranked", "one driver", "all drivers", "unrelated"]
)
def test_every_figure_draws_and_no_labels_overlap(show, runs, kind):
    page = show(runs[kind])
    assert page.locator("figure svg.marks").count() == len(runs[kind].figures())
    assert page.locator(".pills path").count() == len(runs[kind].hits)
    assert page.evaluate(OVERLAPPING_LABELS) == []


def test_zoom_hover_and_sorting(show, runs):
    run = runs["genes"]
    page = show(run)
    pills, frame = page.locator(".pills path"), page.locator("#pathways-figure")
    width = pills.first.bounding_box()["width"]
    pills.first.hover()
    name = page.locator(".hit_labels text").first.text_content()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(name)
    expect(pills.last).to_have_attribute("opacity", "0.25")
    page.locator(".pathway_labels text").first.hover()
    assert 1 < page.locator(".pills path[opacity='1']").count() < len(run.drivers)

    for _ in range(2):
        page.get_by_label("Zoom in").click()
    expect(pills.last).to_have_attribute("opacity", "1")
    assert pills.first.bounding_box()["width"] == pytest.approx(2.25 * width, rel=0.05)
    frame.hover()
    left, box = frame.evaluate("frame => frame.scrollLeft"), frame.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 200, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    assert frame.evaluate("frame => frame.scrollLeft") > left
    page.get_by_role("button", name="Fit").click()
    assert pills.first.bounding_box()["width"] == pytest.approx(width)
    frame.dispatch_event("wheel", {"deltaY": -200, "ctrlKey": True})
    assert pills.first.bounding_box()["width"] > 1.5 * width

    table = page.locator("#hits-table")
    by_change = run.drivers.sort_values("log2_fold_change")["name"].tolist()
    for expected in (by_change, by_change[::-1]):
        table.get_by_role("button", name="fold change").click()
        assert table.locator("td:first-child").all_text_contents() == expected


def test_odd_names_stay_text(show, odd_run, odd_names):
    page = show(odd_run)
    assert page.title().startswith(odd_run.name)
    for table in ("#hits-table", "#sets-table"):
        assert set(odd_names) <= set(page.locator(f"{table} td:first-child").all_text_contents())
    tip = page.locator("#vg-tooltip-element")
    labels = page.locator(".hit_labels text").all_text_contents()
    for name in odd_names[:4]:
        [place] = [
            k for k, label in enumerate(labels) if label.replace(" ", "") == name.replace(" ", "")
        ]
        page.locator(".pills path").nth(place).hover()
        expect(tip).to_contain_text(name)
    assert page.locator("body script").count() == 2

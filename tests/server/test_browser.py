import re
import shutil

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenpath as ep
from eigenpath.demo import run_demo
from eigenpath.queries import Query, library
from eigenpath.server import browser
from eigenpath.server.configuration import GUIDE_FILE, STYLE_FILE


def runnable(page):
    return [box.text_content() for box in lxml.html.fromstring(page).find_class("runnable")]


def test_parameters_take_their_default_or_a_stored_name():
    parameters, _ = runnable(browser.guide([library()["leading_sets"]], {"run": 'O₂ "low"'}))
    assert parameters == ':param run => "O₂ \\"low\\"";\n:param limit => 25'


@given(st.text("<>&\"'/{}%ab ;", min_size=1))
def test_a_query_stays_text_in_the_guide(text):
    cypher = f"// {text}\n// <script>{text}\nRETURN 1 AS one"
    assert runnable(browser.guide([Query("odd", cypher)])) == [cypher]


def test_the_export_has_every_query_and_needs_no_server(
    unused_server, command, tmp_path, monkeypatch
):
    monkeypatch.setenv("EIGENPATH_NEO4J_URI", "bolt://127.0.0.1:1")
    command(unused_server, "browser", "--export", tmp_path / "out")
    boxes = runnable((tmp_path / "out" / GUIDE_FILE).read_text("utf-8"))
    assert {box for box in boxes if not box.startswith(":param")} == {
        query.for_browser for query in library().values()
    }
    assert "node.Gene" in (tmp_path / "out" / STYLE_FILE).read_text()
    assert not unused_server.settings.home.exists()


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
def test_log_in_and_follow_the_guide(unused_server, command, tmp_path, monkeypatch):
    from playwright.sync_api import expect, sync_playwright

    server = unused_server
    monkeypatch.setenv("EIGENPATH_HOME", str(server.settings.home))
    with ep.connect() as graph:
        run_demo(graph, tmp_path / "demo")
        files = tmp_path / "demo/input/counts.tsv", tmp_path / "demo/input/samples.tsv"
        run = graph.analyze_genes(*files, network="demo", case="anaerobic", name="mine")
    endpoint = server.start()
    opened = command(server, "browser", "--no-open")
    assert endpoint.password not in opened.output
    expect.set_options(timeout=60_000)

    with sync_playwright() as playwright:
        # No name resolves, so that even a failure of this test calls nobody.
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = chromium.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(60_000)
        asked, forbidden = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("websocket", lambda socket: asked.append(socket.url))
        page.on("requestfailed", lambda r: r.failure == "csp" and forbidden.append(r.url))
        page.goto(opened.stdout.strip())
        page.get_by_test_id("password").fill(command(server, "password").stdout.strip())
        page.get_by_test_id("connect").click()
        latest = page.get_by_test_id("frame").first
        boxes = page.locator("pre.runnable")

        def enter(text):
            page.locator("#monaco-main-editor").click()
            page.keyboard.insert_text(text)
            page.keyboard.press("Control+Enter")

        # The guide opens with the main picture, of the latest run.
        expect(boxes.first).to_have_text(':param run => "mine"')
        boxes.first.locator("i").click()
        expect(latest).to_contain_text('"run": "mine"')
        boxes.last.locator("i").click()
        expect(latest.locator("g.node")).to_have_count(len(run.view()) + 1)
        for caption, colour in [("ERG1", "#007F5F"), ("mine", "#2B2F36")]:
            node = latest.locator(f"g.node:has(text:text-is('{caption}')) .b-outline")
            expect(node).to_have_attribute("fill", colour)
        for caption, colour in [("up", "#D55E00"), ("down", "#0072B2")]:
            arrows = latest.locator(f"g.relationship:has(.b-outline[fill='{colour}'])")
            expect(arrows).to_have_count(int((run.drivers["direction"] == caption).sum()))
        latest.get_by_title("Close", exact=True).click()

        # A pasted file needs only the parameters that have no default.
        enter(library()["region"].cypher)
        expect(latest.locator("g.node", has_text=re.compile("ERG1.+"))).not_to_have_count(0)
        latest.get_by_title("Close", exact=True).click()

        # The guide is not among the results, of which Browser keeps only the last few.
        enter(":clear")
        expect(page.get_by_test_id("frame")).to_have_count(0)
        enter(":param run => 'mien'")
        expect(latest).to_contain_text('"run": "mien"')
        boxes.last.locator("i").click()
        expect(latest).to_contain_text("There is no run named 'mien'. Try: mine; demo-joint")
        chromium.close()

    own = f"{endpoint.http_url}/", f"ws://127.0.0.1:{endpoint.bolt_port}", "blob:", "data:"
    # Browser tries to load fonts and analytics, which the page's policy stops before they leave.
    assert [url for url in asked if not url.startswith(own) and url not in forbidden] == []
    assert not [url for url in asked if endpoint.password in url]

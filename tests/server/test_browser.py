import shutil

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenpath.queries import Query, library
from eigenpath.server import browser
from eigenpath.server.configuration import GUIDE_FILE, STYLE_FILE

GRAPH = """
CREATE (run:Eigenpath:Run {name: 'demo'}), (pathway:Eigenpath:Pathway {name: 'Glycolysis'}),
  (run)-[:DRIVER_UP]->(up:Eigenpath:Gene {name: 'HXK1'})-[:IN_PATHWAY]->(pathway),
  (run)-[:DRIVER_DOWN]->(:Eigenpath:Gene {name: 'FBP1'})-[:IN_PATHWAY]->(pathway),
  (up)-[:CATALYZES]->(:Eigenpath:Reaction {name: 'R01786'})
    -[:PRODUCES]->(:Eigenpath:Compound {name: 'Glucose 6-P'})-[:IN_PATHWAY]->(pathway),
  (pathway)-[:NOT_ASKED_FOR]->(run),
  (run)-[:FOUND]->(:Eigenpath:Region {name: 'Upper glycolysis'})<-[:IN_REGION]-(up)
"""
VIEW = Query(
    "view",
    """// What lies near a run?
// $run: the run's name
// $limit: the most paths to show (default: 50)
MATCH path = (:Run {name: $run})-[:!NOT_ASKED_FOR]->{1,3}()
RETURN path LIMIT $limit""",
)


def runnable(page):
    return [box.text_content() for box in lxml.html.fromstring(page).find_class("runnable")]


def test_parameters_take_their_default_or_an_example():
    assert browser.param_commands(VIEW) == ':param run => "demo";\n:param limit => 50'


@given(st.text("<>&\"'/{}%ab ;", min_size=1))
def test_a_query_stays_text_in_the_guide(text):
    cypher = f"// {text}\nRETURN '<script>{text}'"
    assert runnable(browser.guide([Query("odd", cypher)])) == [cypher]


def test_the_export_has_every_query_and_needs_no_server(
    unused_server, command, tmp_path, monkeypatch
):
    monkeypatch.setenv("EIGENPATH_NEO4J_URI", "bolt://127.0.0.1:1")
    command(unused_server, "browser", "--export", tmp_path / "out")
    boxes = runnable((tmp_path / "out" / GUIDE_FILE).read_text("utf-8"))
    assert [box for box in boxes if not box.startswith(":param")] == [
        query.cypher.strip() for query in library().values()
    ]
    assert not [box for box in boxes if box.startswith(":param") and '=> ""' in box]
    assert "node.Gene" in (tmp_path / "out" / STYLE_FILE).read_text()
    assert not unused_server.settings.home.exists()


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
def test_log_in_and_run_a_view(server, command, cypher, tmp_path, monkeypatch):
    from playwright.sync_api import expect, sync_playwright

    endpoint = server.start()
    cypher(endpoint, GRAPH)
    monkeypatch.setattr(browser, "library", lambda: {"view": VIEW} | library())
    opened = command(server, "browser", "--no-open")
    assert endpoint.password not in opened.output
    expect.set_options(timeout=60_000)

    with sync_playwright() as playwright:
        # No name resolves, so that even a failure of this test calls nobody.
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = chromium.new_page(viewport={"width": 1400, "height": 1300})
        asked, forbidden = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("websocket", lambda socket: asked.append(socket.url))
        page.on("requestfailed", lambda r: r.failure == "csp" and forbidden.append(r.url))
        page.goto(opened.stdout.strip())
        page.get_by_test_id("password").fill(command(server, "password").stdout.strip())
        page.get_by_test_id("connect").click()

        expect(page.get_by_text("Questions to ask of your runs")).to_be_visible()
        page.screenshot(path=tmp_path / "guide.png")
        guide = page.get_by_test_id("frame").filter(has_text=GUIDE_FILE)
        guide.get_by_test_id("nextSlide").first.click()
        guide.locator("pre.runnable", has_text=":param").locator("i").click()
        expect(page.get_by_title("Status: success")).to_have_count(2)
        guide.locator("pre.runnable", has_text="MATCH path").locator("i").click()

        nodes = page.locator("g.node")
        expect(nodes).to_have_count(7)
        page.wait_for_timeout(1000)  # for the layout to settle
        page.screenshot(path=tmp_path / "view.png")
        for caption, colour in [
            ("HXK1", "#007F5F"),
            ("demo", "#2B2F36"),
            ("Glycolysis", "#E3B5CF"),
        ]:
            expect(
                page.locator(f"g.node:has(text:text-is('{caption}')) .b-outline")
            ).to_have_attribute("fill", colour)
        for kind, colour in [("DRIVER_UP", "#D55E00"), ("DRIVER_DOWN", "#0072B2")]:
            arrow = page.locator("g.relationship", has_text=kind).locator(".b-outline")
            expect(arrow).to_have_attribute("fill", colour)
        expect(page.locator("g.relationship")).to_have_count(8)  # only those of the query
        chromium.close()

    own = f"{endpoint.http_url}/", f"ws://127.0.0.1:{endpoint.bolt_port}", "blob:", "data:"
    # Browser tries to load fonts and analytics, which the page's policy stops before they leave.
    assert [url for url in asked if not url.startswith(own) and url not in forbidden] == []
    assert not [url for url in asked if endpoint.password in url]

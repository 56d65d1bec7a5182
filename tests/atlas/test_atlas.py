import shutil

import numpy as np
import pytest
from toys import ids

import eigenpath as ep

SUGAR, FAT, RARE = range(42, 50), range(122, 130), range(202, 210)
ODD_NAME = "../<b>fast</b> (2)"


def shifts(sugar, fat, rare=0.0):
    return dict.fromkeys(SUGAR, sugar) | dict.fromkeys(FAT, fat) | dict.fromkeys(RARE, rare)


@pytest.fixture(scope="module")
def runs(run_of):
    return [
        run_of("fed", shifts(2, -2), seed=1),
        run_of("fast", shifts(-2, 2), seed=2),
        run_of("refed", shifts(2.5, -1.5, rare=2), seed=3),
        run_of(ODD_NAME, shifts(-1.5, 2), seed=4),
        run_of("quiet", {}, seed=5, without=FAT),
    ]


def module_of(atlas, gene):
    (id,) = [id for id, members in atlas.modules["ids"].items() if gene in members]
    return id


def test_modules_recur_and_are_scored_in_every_run(runs):
    atlas = ep.atlas_of(runs)
    assert {frozenset(each) for each in atlas.modules["ids"]} == {
        frozenset(ids(SUGAR)),
        frozenset(ids(FAT)),
    }
    fat = module_of(atlas, "g125")
    np.testing.assert_allclose(atlas.scores.loc[fat], [-2, 2, -1.5, 2, np.nan], atol=0.25)
    assert atlas.directions.loc[fat].tolist() == ["down", "up", "down", "up", "not measured"]
    assert atlas.directions.loc[module_of(atlas, "g045"), "quiet"] == "unclear"
    assert atlas.modules.loc[fat, ["runs", "up", "down"]].tolist() == [4, 2, 2]
    assert atlas.modules.loc[fat, "reactions"]
    assert module_of(ep.atlas_of(runs, min_runs=1), "g205") == "M3"


def test_like_runs_are_neighbours(runs):
    atlas = ep.atlas_of(runs)
    assert atlas.runs["nearest"]["fed"][0] == "refed"
    assert set(atlas.runs["opposite"]["fed"][:2]) == {"fast", ODD_NAME}
    order = atlas.clustered.columns.tolist()
    assert abs(order.index("fed") - order.index("refed")) == 1


def test_an_atlas_spans_networks_and_rankings(runs, run_of, route):
    mouse = run_of("mouse", shifts(2, 0), seed=6, network=route("m"), letter="m")
    ranked = run_of("ranked", shifts(-2, 0), seed=7, ranked=True)
    atlas = ep.atlas_of([runs[0], mouse, ranked])
    assert np.sign(atlas.scores.loc[module_of(atlas, "R00045")]).tolist() == [1, 1, -1]
    assert any("'ranked' are scores" in note for note in atlas.notes)


def test_an_atlas_with_no_module_says_so(runs, tmp_path):
    atlas = ep.atlas_of([runs[0], runs[-1]])
    assert "no module" in atlas.answer and "--min-runs 1" in atlas.answer
    assert "no module" in (atlas.export(tmp_path, reports=False) / "atlas.html").read_text("utf-8")
    with pytest.raises(ep.InputError, match="Two runs are named 'fed'"):
        ep.atlas_of([runs[0], runs[0]])


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_page_opens_each_runs_report(runs, tmp_path):
    from playwright.sync_api import sync_playwright

    atlas = ep.atlas_of(runs[1:4])
    page_file = atlas.export(tmp_path / "atlas") / "atlas.html"
    assert [each.name for each in tmp_path.iterdir()] == ["atlas"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(page_file.as_uri())
        page.locator("#modules-table").get_by_role("link", name=ODD_NAME).first.click()
        page.wait_for_url("**/runs/*")
        assert page.locator("h1").inner_text() == ODD_NAME
        page.goto(page_file.as_uri())
        page.locator("#modules-figure .mark-rect.role-mark path").first.click()
        page.wait_for_url("**/runs/*")
        assert page.locator("h1").inner_text() == atlas.clustered.columns[0]
        assert not errors

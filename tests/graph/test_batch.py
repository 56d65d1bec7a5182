import inspect
import os
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from compendium import assert_identical, batch_losing_a_worker, two_workers

import eigenpath as ep
from eigenpath.results import record


@pytest.fixture(autouse=True)
def tidy(graph, demo):
    before = set(graph.runs()["run"])
    yield
    for name in set(graph.runs()["run"]) - before:
        graph.delete_run(name)


def test_a_batch_goes_past_a_failure_and_resumes(graph, inputs, tmp_path):
    plan = inputs / "plan.csv"
    text = (
        "Name;Kind;Table;Samples;Network;Case;Pathways\n"
        "../one;;counts.tsv;samples.tsv;demo;anaerobic;\n"
        "two;genes;counts.tsv;samples.tsv;demo;anoxic;yes\n"
        "three;Metabolites;intensities.tsv;samples.tsv;demo;anaerobic;\n"
    )
    plan.write_text(text)
    first = graph.batch(plan, output=tmp_path / "out")
    assert first["status"].tolist() == ["done", "failed", "done"]
    assert "--case anoxic" in first["message"]["two"]
    assert_identical(graph.run("../one"), graph.run("demo"))
    assert len(list(tmp_path.glob("out/*/report.html"))) == 2 and len(list(tmp_path.iterdir())) == 1
    plan.write_text(text.replace("anoxic", "anaerobic"))
    with ThreadPoolExecutor(1) as executor:
        assert graph.batch(plan, executor=executor)["status"].tolist() == ["kept", "done", "kept"]


def test_a_resumed_batch_keeps_another_versions_rows_and_mends_their_folders(
    graph, demo, inputs, tmp_path, monkeypatch
):
    plan = pd.DataFrame({"name": ["cut", "swapped", "whole"]}).assign(
        table=str(inputs / "counts.tsv"),
        samples=str(inputs / "samples.tsv"),
        network="demo",
        case="anaerobic",
    )
    with ThreadPoolExecutor(1) as executor:
        with monkeypatch.context() as patch:
            patch.setattr(record, "version", lambda _: "0.0.9")
            record.installed_version.cache_clear()
            graph.batch(plan, executor=executor, output=tmp_path)
        record.installed_version.cache_clear()
        files = {path: path.read_bytes() for path in tmp_path.glob("*/*")}
        os.truncate(tmp_path / "cut/report.html", 1000)
        demo.metabolites.export(tmp_path / "swapped")
        resumed = graph.batch(plan, executor=executor, output=tmp_path)
    assert set(resumed["status"]) == {"kept"} and resumed["message"].str.contains("0.0.9").all()
    assert resumed["message"].str.contains("anew").tolist() == [True, True, False]
    # Another version may draw the report differently.
    changed = {path.name for path in tmp_path.glob("*/*") if path.read_bytes() != files[path]}
    assert changed <= {"report.html", ".run.eigenpath"}
    for name in plan["name"]:
        report = (tmp_path / name / "report.html").read_text("utf-8")
        assert f"<h1>{name}</h1>" in report and report.rstrip().endswith("</html>")


def test_every_group_is_run_against_the_control(graph, cli, inputs, tmp_path):
    samples = pd.read_csv(inputs / "samples.tsv", sep="\t", index_col=0)
    samples.loc[samples.index[samples["group"] == "anaerobic"][:2], "group"] = "sealed"
    samples.to_csv(tmp_path / "samples.tsv", sep="\t")
    table = pd.read_csv(inputs / "counts.tsv", sep="\t", index_col=0)
    options = {"samples": samples, "network": "demo", "control": "aerobic", "fdr": 0.05}
    with ThreadPoolExecutor(1) as executor:
        done = graph.batch(table=table, executor=executor, **options)
        assert done["status"].to_dict() == {"anaerobic": "done", "sealed": "done"}
        again = graph.batch(table=table, executor=executor, replace=True, **options)
        assert set(again["status"]) == {"done"}
    alone = graph.analyze_genes(table, case="sealed", name="alone", **options)
    assert_identical(graph.run("sealed"), alone)

    files = "--table", inputs / "intensities.tsv", "--samples", tmp_path / "samples.tsv"
    arguments = "batch", *files, "--kind", "metabolites", "--network", "demo", "--prefix", "m-"
    assert "--control" in cli(*arguments, fails=True).stderr
    cli(*arguments, "--control", "aerobic")
    assert graph.run("m-sealed").record.kind == "metabolites"


def test_a_plans_cells_take_any_option_and_outrank_the_keywords(graph, inputs):
    samples = pd.read_csv(inputs / "samples.tsv", sep="\t", index_col=0)
    samples = samples.assign(day=["mon", "tue"] * 5, flask=[f"f{k}" for k in range(10)])
    levels = pd.read_csv(inputs / "intensities.tsv", sep="\t", index_col=0)
    levels.insert(0, "family", [f"family {k % 4}" for k in range(len(levels))])
    levels.to_csv(inputs.parent / "families.tsv", sep="\t")
    rows = [
        {"name": "formula", "formula": "~ day + group", "contrast": "group", "fdr": 0.01},
        {"name": "by day", "case": "anaerobic", "differs-by": "day"},
        {"name": "merged", "case": "anaerobic", "replicate": "flask"},
        {"name": "families", "case": "anaerobic", "kind": "metabolites", "sets_column": "family"}
        | {"table": inputs.parent / "families.tsv"},
    ]
    common = {"table": inputs / "counts.tsv", "samples": samples, "network": "demo", "fdr": 0.2}
    with ThreadPoolExecutor(1) as executor:
        done = graph.batch(pd.DataFrame(rows), executor=executor, **common)
    assert set(done["status"]) == {"done"}, done["message"].tolist()
    assert [graph.run(name).record.cutoffs.fdr for name in done.index] == [0.01, 0.2, 0.2, 0.2]
    assert graph.run("by day").record.given_options["differs_by"] == "day"
    assert "family 0" in graph.run("families").sets.index


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"name": ["a", "a"]}, "more than once"),
        ({"name": ["a", "b"], "cas": "x"}, "'cas' is not one"),
        ({"case": ["a", "b"]}, "needs a `name`"),
    ],
)
def test_a_faulty_plan_is_refused_whole(graph, columns, cause):
    with pytest.raises(ep.InputError, match=cause):
        graph.batch(pd.DataFrame(columns | {"table": "counts.tsv"}))


def test_dask_gives_the_serial_results_despite_a_killed_worker(graph, cli, inputs, tmp_path):
    """`benchmarks/compendium.py` does this with 103 real contrasts."""
    plan = pd.DataFrame({"seed": range(10)}).assign(
        table=str(inputs / "counts.tsv"),
        samples=str(inputs / "samples.tsv"),
        network="demo",
        case="anaerobic",
    )
    serial, dask = (plan.assign(name=way + plan["seed"].astype(str)) for way in ("serial", "dask"))
    with ThreadPoolExecutor(1) as executor:
        graph.batch(serial, executor=executor)
    assert set(batch_losing_a_worker(graph, 9, plan=dask[:-1])["status"]) == {"done"}
    dask.to_csv(tmp_path / "plan.csv", index=False)
    with two_workers() as cluster:
        done = cli("batch", tmp_path / "plan.csv", "--scheduler", cluster.scheduler_address)
    assert (done.stdout.count(" kept "), done.stdout.count(" done ")) == (9, 1)
    for first, second in zip(serial["name"], dask["name"], strict=True):
        assert_identical(graph.run(first), graph.run(second))


def test_a_batch_takes_every_keyword_of_an_analysis():
    single = inspect.signature(ep.Graph.analyze_metabolites).parameters
    assert single.keys() - inspect.signature(ep.Graph.batch).parameters.keys() == {"name"}

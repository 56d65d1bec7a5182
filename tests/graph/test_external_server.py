"""A second server, reached only through the `EIGENPATH_NEO4J_*` settings."""

import socket
import subprocess
import sys

import neo4j
import pytest

import eigenpath as ep
from eigenpath.server import ManagedServer
from eigenpath.server.settings import Settings


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    server = ManagedServer(Settings(home=tmp_path_factory.mktemp("second")))
    yield server.start()
    server.stop()


@pytest.fixture
def external(second, inputs, monkeypatch, tmp_path):
    monkeypatch.setenv("EIGENPATH_HOME", str(tmp_path / "unused"))
    for name, value in (
        ("URI", second.uri),
        ("USER", second.user),
        ("PASSWORD", second.password),
        ("DATABASE", "neo4j"),
    ):
        monkeypatch.setenv(f"EIGENPATH_NEO4J_{name}", value)
    yield
    assert not (tmp_path / "unused").exists()


def at_once(commands):
    clients = [
        subprocess.Popen(
            [sys.executable, "-m", "eigenpath", *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        for command in commands
    ]
    notes = [client.communicate()[1] for client in clients]
    assert not any(client.returncode for client in clients), notes
    return "".join(notes)


def test_eight_clients_get_one_collection_and_eight_whole_runs(external, inputs, demo):
    assert at_once([["load", inputs / "kgml"]] * 3).count("Loaded demo") == 1
    analysis = [inputs / "counts.tsv", "--samples", inputs / "samples.tsv", "--case", "anaerobic"]
    assert at_once([["genes", *analysis, "--network", "demo"]] * 8).count("Cutting") == 1
    with ep.connect() as graph:
        assert graph.query("MATCH (c:SetCollection) RETURN c").shape == (1, 1)
        scored = graph.query("MATCH (r:Run) RETURN COUNT { (r)-[:SCORED]->() } AS sets")["sets"]
        assert scored.tolist() == [len(demo.genes.sets)] * 8
        for name in graph.runs()["run"]:
            assert (
                graph.query("drivers", run=name)["id"].tolist() == demo.genes.drivers.index.tolist()
            )


def test_a_driver_that_was_passed_in_stays_open(second):
    with neo4j.GraphDatabase.driver(second.uri, auth=(second.user, second.password)) as driver:
        with ep.connect(driver) as graph:
            assert graph.query("RETURN 1 AS one")["one"][0] == 1
        assert driver.execute_query("RETURN 2").records[0][0] == 2


def test_a_newer_store_is_refused_untouched(external, second, cli, inputs):
    with neo4j.GraphDatabase.driver(second.uri, auth=(second.user, second.password)) as driver:
        everything = "MATCH (n) RETURN collect(properties(n))"
        driver.execute_query("MERGE (store:Eigenpath:Store {key: 'store'}) SET store.format = 99")
        before = driver.execute_query(everything).records
        assert (
            "Upgrade eigenpath" in cli("load", inputs / "kgml", "--name", "new", fails=True).stderr
        )
        assert driver.execute_query(everything).records == before
        driver.execute_query("MATCH (store:Store) SET store.format = 2")


def test_each_connection_fault_gives_one_message(external, second, cli):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        faults = [
            ("URI", f"bolt://127.0.0.1:{unanswered.getsockname()[1]}", "cannot be reached"),
            ("URI", second.uri.replace("//", "//neo4j:hunter2@"), "must look like bolt://"),
            ("URI", second.http_url, "must look like bolt://"),
            ("DATABASE", "absent", "absent"),
            ("PASSWORD", "hunter2", "refused the login"),
        ]
        for name, value, cause in faults:
            message = cli("runs", "list", fails=True, **{f"EIGENPATH_NEO4J_{name}": value}).stderr
            assert cause in message and message.count("\n") == 1
            assert "hunter2" not in message and second.password not in message

"""One real Neo4j, in a home of its own, with the demo in it."""

import os
import subprocess
import sys

import pytest

import eigenpath as ep
from eigenpath.demo import run_demo
from eigenpath.server import ManagedServer
from eigenpath.server.settings import Settings


@pytest.fixture(scope="package", autouse=True)
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("EIGENPATH_NEO4J_")]:
            patch.delenv(name)
        patch.setenv("EIGENPATH_HOME", str(tmp_path_factory.mktemp("home")))
        server = ManagedServer(Settings())
        yield server
        server.stop()


@pytest.fixture
def graph():
    with ep.connect() as graph:
        yield graph


@pytest.fixture(scope="package")
def demo_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="package")
def demo(server, demo_folder):
    with ep.connect() as graph:
        return run_demo(graph, demo_folder)


@pytest.fixture(scope="package")
def inputs(demo, demo_folder):
    """The demo's files."""
    return demo_folder / "input"


@pytest.fixture
def analyze(graph, inputs):
    """A quick run on the demo's counts, which is deleted after the test."""
    names = []

    def run(name, table=inputs / "counts.tsv", **options):
        options = {"network": "demo", "case": "anaerobic", "resamples": 1000} | options
        result = graph.analyze_genes(table, inputs / "samples.tsv", name=name, **options)
        names.append(result.name)
        return result

    yield run
    for name in set(names) & set(graph.runs()["run"]):
        graph.delete_run(name)


@pytest.fixture(scope="package")
def cli():
    """Run the command in a process of its own."""

    def run(*arguments, fails=False, **environment):
        command = [sys.executable, "-m", "eigenpath", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", env=os.environ | environment
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert bool(done.returncode) == fails, done.stderr
        return done

    return run

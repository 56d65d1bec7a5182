import os
import subprocess
import sys
import time

import neo4j
import pytest
from click.testing import CliRunner

from eigenpath.cli.db import db
from eigenpath.server import ManagedServer
from eigenpath.server.settings import Settings


@pytest.fixture(autouse=True)
def no_external_server(monkeypatch):
    monkeypatch.delenv("EIGENPATH_NEO4J_URI", raising=False)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """One home for all these tests. Each starts the server if it needs it."""
    server = ManagedServer(Settings(home=tmp_path_factory.mktemp("a homé")))
    yield server
    server.stop()


@pytest.fixture
def unused_server(tmp_path):
    server = ManagedServer(Settings(home=tmp_path / "home"))
    yield server
    server.stop()


@pytest.fixture
def small_disk(tmp_path):
    """A disk of 70 MB, in memory."""
    mount = ["mount", "-t", "tmpfs", "-o", "size=70m", "tmpfs", tmp_path]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user cannot mount a tmpfs")
    yield tmp_path
    ManagedServer(Settings(home=tmp_path / "home")).stop()
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.fixture(scope="package")
def cypher():
    def run(endpoint, text):
        login = endpoint.user, endpoint.password
        with neo4j.GraphDatabase.driver(
            endpoint.uri, auth=login, notifications_min_severity="OFF"
        ) as driver:
            return [record.values() for record in driver.execute_query(text).records]

    return run


@pytest.fixture
def command():
    """Run `eigenpath db ...` on a server's home, and return what it printed."""

    def run(server, *arguments):
        environment = {"EIGENPATH_HOME": os.fspath(server.settings.home)}
        arguments = list(map(str, arguments))
        return CliRunner().invoke(db, arguments, env=environment, catch_exceptions=False)

    return run


@pytest.fixture
def client():
    """Run Python on a server's home, in a process that a test may kill."""
    started = []

    def run(server, code):
        environment = os.environ | {"EIGENPATH_HOME": os.fspath(server.settings.home)}
        arguments = [sys.executable, "-c", code]
        started.append(
            subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE, text=True)
        )
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 90
        while not (outcome := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return outcome

    return wait

"""A Neo4j of the benchmarks' own, so that they leave the user's graph alone."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from eigenpath.server import ManagedServer
from eigenpath.settings import Settings


@contextmanager
def scratch_server() -> Iterator[ManagedServer]:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"EIGENPATH_HOME": home, "EIGENPATH_NEO4J_URI": ""}
        server = ManagedServer(Settings())
        try:
            yield server
        finally:
            server.stop()

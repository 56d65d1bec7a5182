"""The benchmarks' clock, and a Neo4j of their own that leaves the user's graph alone."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from eigenpath.server import ManagedServer
from eigenpath.server.settings import Settings


@contextmanager
def scratch_server() -> Iterator[ManagedServer]:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"EIGENPATH_HOME": home, "EIGENPATH_NEO4J_URI": ""}
        server = ManagedServer(Settings())
        try:
            yield server
        finally:
            server.stop()


def seconds(work: Callable[[], object], repeats: int = 7) -> float:
    """The median time."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)

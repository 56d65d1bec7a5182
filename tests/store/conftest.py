"""A real Neo4j that these tests may erase."""

import pytest

from eigenpath.server import ManagedServer
from eigenpath.server.settings import Settings


@pytest.fixture(scope="package")
def endpoint(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("EIGENPATH_NEO4J_URI", raising=False)
        patch.setenv("EIGENPATH_HOME", str(tmp_path_factory.mktemp("home")))
        server = ManagedServer(Settings())
        yield server.start()
        server.stop()

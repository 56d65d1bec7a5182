import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and R's results, which is not part of the project."""
    if "EIGENPATH_TEST_DATA" not in os.environ:
        pytest.skip("EIGENPATH_TEST_DATA is not set")
    return Path(os.environ["EIGENPATH_TEST_DATA"]).resolve()

from pathlib import Path

import pytest

from eigenpath.errors import InputError
from eigenpath.server.settings import Settings


def test_variables_as_people_type_them(monkeypatch):
    typed = {"HOME": "~/graphs", "HEAP": "8 GB", "NEO4J_URI": "", "NEO4J_PASSWORD": "12345678"}
    for name, value in typed.items():
        monkeypatch.setenv(f"EIGENPATH_{name}", value)
    settings = Settings()
    assert settings.home == (Path.home() / "graphs").resolve()
    assert (settings.heap, settings.neo4j_uri) == ("8g", None)
    assert settings.neo4j_password.get_secret_value() == "12345678"
    assert "12345678" not in repr(settings)


@pytest.mark.parametrize("heap", ["4", "lots", "1.5g", "64m", "-1g"])
def test_an_unusable_heap_names_its_variable(heap):
    with pytest.raises(InputError, match="EIGENPATH_HEAP: give a whole size"):
        Settings(heap=heap)

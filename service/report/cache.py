"""The parts of a report that are slow to make and the same for many runs, kept on disk."""

from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

from eigenpath.report.tables import zipped
from eigenpath.server.settings import Settings


def cache_folder() -> Path:
    return Settings().cache / "report"


def cached(name: str, make: Callable[[], str]) -> str:
    path = cache_folder() / name
    with suppress(OSError):
        return path.read_bytes().decode()
    text = make()
    partial = path.with_suffix(f".{uuid4().hex}")
    with suppress(OSError):  # without a cache, the report is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(text.encode())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return text


def vega_bundle() -> list[str]:
    """Vega's JavaScript, `zipped`, and its digest. vl-convert takes seconds to put it together."""

    def make() -> str:
        import vl_convert

        script = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
        return f"{zipped(script, level=9)} {script_digest(script)}"

    return cached(f"vega-{version('vl-convert-python')}.b64", make).split()


def script_digest(script: str) -> str:
    """By which a page's policy allows a script to run."""
    return b64encode(sha256(script.encode()).digest()).decode()

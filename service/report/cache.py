"""The parts of a report that are slow to make and the same for many runs, kept on disk."""

from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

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


def vega_bundle() -> str:
    """Vega's JavaScript, which takes vl-convert seconds to put together."""

    def make() -> str:
        import vl_convert

        return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")

    return cached(f"vega-{version('vl-convert-python')}.js", make)

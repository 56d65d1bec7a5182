"""Vega's JavaScript, which takes vl-convert seconds to put together, so it is cached."""

from contextlib import suppress
from importlib.metadata import version
from uuid import uuid4

from eigenpath.server.settings import Settings


def vega_bundle() -> str:
    path = Settings().cache / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return path.read_text("utf-8")
    import vl_convert

    script = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    partial = path.with_suffix(f".{uuid4().hex}")
    with suppress(OSError):  # without a cache, the report is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_text(script, "utf-8")
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return script

"""Web pages that need nothing else: a run's report, and the parts that other pages share."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from pydantic_core import to_json

from eigenpath.report.cache import cache_folder, script_digest, vega_bundle
from eigenpath.report.tables import zipped
from eigenpath.report.text import probability

_TEMPLATES = Path(__file__).parent / "templates"
_SHARED_SCRIPTS = ("page.js", "figures.js", "tables.js")


def render_page(template: str, scripts: Sequence[str] = (), **values: Any) -> str:
    """Fill a template that extends `page.html`, whose macros `parts.html` has.

    `scripts` are files of the templates' folder, to run after those that every page has. The
    page's policy allows no other script, and no request.
    """
    own = "\n".join((_TEMPLATES / each).read_text("utf-8") for each in [*_SHARED_SCRIPTS, *scripts])
    vega, vega_digest = vega_bundle()
    return render(
        template,
        style=Markup((_TEMPLATES / "page.css").read_text("utf-8")),
        script=Markup(own),
        vega=Markup(vega),
        digests=[vega_digest, script_digest(own)],
        **values,
    )


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def _as_json(value: Any) -> Markup:
    """JSON that cannot end the script element that holds it."""
    return Markup(to_json(value, inf_nan_mode="null").replace(b"<", rb"\u003c").decode())


class _CompiledTemplates(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Any) -> None:
        with suppress(OSError):  # without a cache, the report is only slower
            super().dump_bytecode(bucket)

    def load_bytecode(self, bucket: Any) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        bytecode_cache=_CompiledTemplates(str(cache_folder())),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"commas": "{:,}".format, "probability": probability, "json": _as_json}
    environment.filters["zipped"] = lambda value: Markup(zipped(value))
    return environment

"""A run as one web page that needs nothing else, and as a notebook's output."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from eigenpath.report.bundle import vega_bundle
from eigenpath.report.runs import run_figures
from eigenpath.report.tables import mapping_summary, tables
from eigenpath.report.text import hit_noun, probability
from eigenpath.results.run import Run

MOST_ROWS = 300
_NOTEBOOK_ROWS = 10


def render_report(run: Run) -> str:
    assets = files(__package__) / "templates"
    scripts = [vega_bundle(), (assets / "report.js").read_text("utf-8")]
    return _render(
        "report.html",
        run,
        tables=tables(run, MOST_ROWS),
        mapping=mapping_summary(run),
        figures={name: figure.spec for name, figure in run_figures(run).items()},
        parameters=run.record.parameters.model_dump(exclude_defaults=True, exclude={"seed"}),
        style=(assets / "report.css").read_text("utf-8"),
        scripts=scripts,
        digests=[b64encode(sha256(script.encode()).digest()).decode() for script in scripts],
    )


def notebook_html(run: Run) -> str:
    return _render("notebook.html", run, tables=tables(run, _NOTEBOOK_ROWS))


def _render(template: str, run: Run, **values: Any) -> str:
    record = run.record
    shared = {"run": run, "record": record, "noun": hit_noun(record.kind)}
    return _environment().get_template(template).render(**shared, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("eigenpath.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"commas": "{:,}".format, "probability": probability}
    # Tooltips list their facts in the order given.
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment

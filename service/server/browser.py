"""Neo4j Browser's files, with eigenpath's style and a guide to the query library."""

import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from zipfile import ZipFile

from jinja2 import Template

from eigenpath.queries import Query, library, statement
from eigenpath.server.configuration import GUIDE_FILE, STYLE_FILE

_HERE = Path(__file__).parent
_FIRST_PAGES = ("view_pathways", "region", "regions", "drivers", "route")

Examples = Mapping[str, object]
"""A stored name for each parameter, as `queries/store/examples.cypher` finds them."""


def install(jars: Iterable[Path], site: Path) -> None:
    """Unpack Browser into `site/browser`, where ours can join its files: it reads no others."""
    jar = next(jar for jar in jars if jar.name.startswith("neo4j-browser-"))
    unpacked = site / jar.stem
    if not unpacked.exists():
        shutil.rmtree(site, ignore_errors=True)
        with ZipFile(jar) as archive:
            archive.extractall(site, [n for n in archive.namelist() if n.startswith("browser/")])
        unpacked.touch()
    serve(site)


def serve(site: Path, examples: Examples | None = None) -> None:
    """Put the style and the guide among Browser's files."""
    for name, text in style_and_guide(examples).items():
        (site / "browser" / name).write_text(text, "utf-8")


def style_and_guide(examples: Examples | None = None) -> dict[str, str]:
    """The text of the two files, by name."""
    names = dict.fromkeys([*_FIRST_PAGES, *library()])
    return {
        STYLE_FILE: (_HERE / "style.grass").read_text("utf-8"),
        GUIDE_FILE: guide([library()[name] for name in names], examples),
    }


def guide(queries: Iterable[Query], examples: Examples | None = None) -> str:
    """A Browser guide with a page for each query. It also reads as an ordinary page.

    Without `examples`, each page has Browser look them up in the store.
    """
    template: Template = Template((_HERE / "guide.html").read_text("utf-8"), autoescape=True)
    pages = [(query, _parameter_box(query, examples)) for query in queries]
    return template.render(pages=pages)


def _parameter_box(query: Query, examples: Examples | None) -> str:
    """Browser's commands that give each parameter its default, or else a name that is stored."""
    wanted = [each.name for each in query.parameters if each.default is None]
    values = {name: examples.get(name, "") for name in wanted} if examples else {}
    # Not `:param {name: value}`, which drops every other parameter.
    commands = [
        f":param {name} => {json.dumps(value, ensure_ascii=False)}"
        for name, value in (values | query.defaults).items()
    ]
    if wanted and not examples:
        lookup = " ".join(statement("examples").splitlines()[1:])
        commands.append(f":param [{{{', '.join(wanted)}}}] => {{{lookup}}}")
    return ";\n".join(commands)

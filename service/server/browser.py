"""Neo4j Browser's files, with eigenpath's style and a guide to the query library."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZipFile

from jinja2 import Template

from eigenpath.queries import Query, library
from eigenpath.server.configuration import GUIDE_FILE, STYLE_FILE

_HERE = Path(__file__).parent

# For parameters with no default: names from `eigenpath demo`.
_EXAMPLES = {
    "network": "demo",
    "run": "demo",
    "pathway_run": "demo-pathways",
    "metabolite_run": "demo-metabolites",
    "gene": "CIT1",
    "compound": "Pyruvate",
    "source": "Glucose",
    "target": "Citrate",
    "pathway": "TCA cycle",
}


def install(jars: Iterable[Path], site: Path) -> None:
    """Unpack Browser into `site/browser`, where ours can join its files: it reads no others."""
    jar = next(jar for jar in jars if jar.name.startswith("neo4j-browser-"))
    unpacked = site / jar.stem
    if not unpacked.exists():
        shutil.rmtree(site, ignore_errors=True)
        with ZipFile(jar) as archive:
            archive.extractall(site, [n for n in archive.namelist() if n.startswith("browser/")])
        unpacked.touch()
    write_style_and_guide(site / "browser")


def write_style_and_guide(folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(_HERE / "style.grass", folder / STYLE_FILE)
    (folder / GUIDE_FILE).write_text(guide(library().values()), "utf-8")
    return [folder / STYLE_FILE, folder / GUIDE_FILE]


def guide(queries: Iterable[Query]) -> str:
    """A Browser guide with a slide for each query. It also reads as an ordinary page."""
    template: Template = Template((_HERE / "guide.html").read_text("utf-8"), autoescape=True)
    return template.render(queries=list(queries), param_commands=param_commands)


def param_commands(query: Query) -> str:
    """Browser commands that set each of the query's parameters to its default or an example."""
    # Not `:param {name: value}`, which turns whole numbers into floats that LIMIT refuses.
    return ";\n".join(
        f":param {each.name} => {each.default or json.dumps(_EXAMPLES.get(each.name, ''))}"
        for each in query.parameters
    )

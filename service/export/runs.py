"""A run as a folder of files."""

import re
from pathlib import Path
from typing import Any

import networkx as nx

from eigenpath.context.views import ViewKind
from eigenpath.errors import InputError
from eigenpath.readers import write_table
from eigenpath.report import render_report, save_figures
from eigenpath.request.inputs import describe_inputs
from eigenpath.results.run import Run

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def export_run(run: Run, folder: Path, *, figures: bool, view: ViewKind) -> Path:
    tables = {f"{name}.tsv": table for name, table in run.tables.items() if len(table.columns)}
    _protect_others_files(run, folder, [*tables, "run.json", "view.graphml", "report.html"])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "run.json").write_text(run.record.model_dump_json(indent=2) + "\n", "utf-8")
    for file, table in tables.items():
        write_table(table, folder / file)
    write_graphml(run.view(view), folder / "view.graphml")
    (folder / "report.html").write_text(render_report(run), "utf-8")
    if figures:
        save_figures(run.figures(), folder)
    return folder


def _protect_others_files(run: Run, folder: Path, files: list[str]) -> None:
    """An earlier export may be written over. A user's own `genes.tsv` may not."""
    record = folder / "run.json"
    exported = record.exists() and b'"comparison"' in record.read_bytes()
    inputs = run.record.inputs.values()
    for path in (folder / file for file in files):
        if path.exists() and (not exported or describe_inputs(file=path)["file"] in inputs):
            raise InputError(
                f"{path} is not an earlier result, and would be lost. Export to another folder: "
                "`eigenpath runs export RUN -o DIR`."
            )


def write_graphml(view: "nx.Graph[str]", path: Path) -> None:
    """GraphML, as for Cytoscape. Control characters, which XML cannot hold, become spaces."""

    def legal(value: Any) -> Any:
        return _NOT_XML.sub(" ", value) if isinstance(value, str) else value

    cleaned = nx.relabel_nodes(view, legal)
    for attributes in cleaned.nodes.values():
        attributes["name"] = legal(attributes["name"])
    nx.write_graphml(cleaned, path, named_key_ids=True)

"""Named queries and ad-hoc Cypher, as DataFrames."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from eigenpath.errors import InputError
from eigenpath.loader.writer import Statements, node_key
from eigenpath.queries import Query, library
from eigenpath.store.database import Database
from eigenpath.store.nodes import require

_NODE_PARAMETERS = {
    "gene": "genes",
    "pathway": "pathways",
    "compound": "compounds",
    "source": "compounds",
    "target": "compounds",
}


def run_query(
    database: Database, text: str, parameters: Mapping[str, Any], write: bool
) -> pd.DataFrame:
    query = library().get(text.strip().lower().replace("-", "_"))
    if query is None and text.strip().replace("-", "_").isidentifier():
        raise InputError(f"There is no query named {text!r}. `eigenpath query` lists them.")
    if query:
        parameters = _complete(query, parameters)
    columns, rows = database.query(query.cypher if query else text, parameters, write=write)
    table = pd.DataFrame(rows, columns=columns)
    if query is None:
        return table
    if table.empty:
        database.read(partial(_explain_emptiness, parameters=parameters))
    return table.drop(columns="path", errors="ignore")  # there for Browser to draw


def _complete(query: Query, given: Mapping[str, Any]) -> dict[str, Any]:
    defaults = {each.name: json.loads(each.default) for each in query.parameters if each.default}
    names = {each.name for each in query.parameters}
    if names != defaults.keys() | given.keys():
        usage = " ".join(f"--param {each.name}=… ({each.meaning})" for each in query.parameters)
        raise InputError(f"The query {query.name} takes {usage or 'no parameters'}.")
    completed = dict(defaults)
    for name, value in given.items():
        try:
            completed[name] = type(defaults.get(name, ""))(value)
        except ValueError:
            raise InputError(
                f"{name} must be a number like {defaults[name]}, not {value!r}."
            ) from None
    return completed


def _explain_emptiness(run: Statements, parameters: Mapping[str, Any]) -> None:
    """A mistyped name must not look like an experiment with no result."""
    network_name = parameters.get("network")
    for name, value in parameters.items():
        if name.rpartition("_")[2] == "run":
            network_name = require(run, "run", value).get("network")
    if network_name is None:
        return
    network = require(run, "network", network_name)
    for name, value in parameters.items():
        if kind := _NODE_PARAMETERS.get(name):
            prefix = node_key(network["prefix"], kind, "")
            if not run("find_by_name", prefix=prefix, name=value):
                raise InputError(
                    f"None of the {kind} of {network['name']} is called {value!r}. "
                    "Give its KEGG id, or its name as KEGG spells it."
                )

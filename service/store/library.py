"""Named queries and ad-hoc Cypher, as DataFrames."""

import logging
import math
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from eigenpath.errors import InputError, StoreError
from eigenpath.loader.writer import Execute
from eigenpath.queries import Parameter, Query, library
from eigenpath.store.database import Database
from eigenpath.store.networks import read_network
from eigenpath.store.nodes import require

log = logging.getLogger("eigenpath")


def run_query(
    database: Database, text: str, parameters: Mapping[str, Any], write: bool
) -> pd.DataFrame:
    """The answer to a named query, or to any Cypher.

    A named query's notes, such as why there is no route, are logged and kept in `attrs["notes"]`.
    """
    name = text.strip().lower().replace("-", "_")
    if name in library():
        return _run_named(database, library()[name], parameters)
    if name.isidentifier():
        raise InputError(f"There is no query named {text!r}. `eigenpath query` lists them.")
    columns, rows = database.query(text, parameters, write=write)
    return pd.DataFrame(rows, columns=columns)


def _run_named(database: Database, query: Query, given: Mapping[str, Any]) -> pd.DataFrame:
    parameters = _complete(query, given)
    columns, rows = database.query(query.for_table, parameters)
    if not rows:
        # A mistyped name must not look like an experiment with no result.
        known = database.read(partial(_with_known_names, query=query, parameters=parameters))
        if known != parameters:
            columns, rows = database.query(query.for_table, known)
    table = pd.DataFrame(rows, columns=columns)
    if "note" in table:
        notes = table.pop("note").dropna().tolist()
        table = table[table[columns[0]].notna()]
        table.attrs["notes"] = notes
        for note in notes:
            log.warning(note)
    return table


def _complete(query: Query, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter's value, of the type that the query expects."""
    values = query.defaults | dict(given)
    if values.keys() != {each.name for each in query.parameters}:
        usage = " ".join(f"--param {each.name}=… ({each.meaning})" for each in query.parameters)
        raise InputError(f"The query {query.name} takes {usage or 'no parameters'}.")
    return {each.name: _typed(each, values[each.name]) for each in query.parameters}


def _typed(parameter: Parameter, value: Any) -> Any:
    if parameter.default is None or parameter.default.startswith('"'):
        return str(value)
    if value is None and parameter.default == "null":
        return None
    with suppress(TypeError, ValueError):
        if 0 <= float(value) < math.inf:
            return float(value)
    raise InputError(
        f"{parameter.name} must be a number, 0 or more ({parameter.meaning}), not {value!r}."
    )


def _with_known_names(
    execute: Execute, query: Query, parameters: Mapping[str, Any]
) -> dict[str, Any]:
    """The parameters, with a gene or compound that the graph calls otherwise given by its id.

    Raises an error that suggests other names if one is unknown even so.
    """
    known = dict(parameters)
    named = [each for each in query.parameters if each.kind]

    def problem(parameter: Parameter) -> str | None:
        names = [{"kind": each.kind, "name": known[each.name]} for each in (named[0], parameter)]
        return next((row["note"] for row in execute("unknown_names", names=names)), None)

    for each in named:
        if each.kind == "region" and known[each.name] == query.defaults.get(each.name):
            continue  # a run with no regions is no mistake
        note = problem(each)
        if note and each.kind in ("gene", "compound") and "network" in known:
            known[each.name] = _matched_id(execute, known["network"], each, known[each.name])
            note = problem(each)
        if note:
            is_stored_by_name = str(each.kind).endswith(("run", "network"))
            raise (StoreError if is_stored_by_name else InputError)(note)
    return known


def _matched_id(execute: Execute, network_name: str, parameter: Parameter, name: str) -> str:
    """The id that a table's row of this name would get, or else the name itself."""
    from eigenpath.matching import match_compounds, match_genes

    network = read_network(execute, require(execute, "network", network_name)).content
    match = match_genes if parameter.kind == "gene" else match_compounds
    ids: tuple[str, ...] = ()
    with suppress(InputError):  # which says that nothing matches
        ids = match([name], network=network).table["ids"].iloc[0]
    return next(iter(ids), name)

"""A model as the RAVEN toolbox saves it becomes a `Model`: a `.mat` file, beside tables of ids."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat

from eigenpath.loader.errors import SourceError
from eigenpath.loader.models.model import Gene, Group, Model, Reaction, Species
from eigenpath.loader.xrefs import xref

_Fields = dict[str, Any]


def parse_raven(path: Path) -> Model:
    try:
        variables = loadmat(path, simplify_cells=True)
        [fields] = [each for each in variables.values() if isinstance(each, dict)]
        model = _model(fields)
    except Exception as error:  # SciPy's reader raises errors of many kinds for a damaged file.
        raise SourceError(
            f"{path} cannot be read as a model of the RAVEN toolbox ({error!r}). "
            "Get the file again, or give the model as SBML."
        ) from None
    _add_tables(model, path.parent)
    return model


def _model(fields: _Fields) -> Model:
    compartments = dict(zip(fields["comps"], fields["compNames"], strict=True))
    species = {
        id: Species(_text(name), fields["comps"][int(compartment) - 1], _text(formula), xrefs)
        for id, name, compartment, formula, xrefs in zip(
            fields["mets"],
            fields["metNames"],
            fields["metComps"],
            fields["metFormulas"],
            _xrefs(fields, "metMiriams", len(fields["mets"])),
            strict=True,
        )
    }
    genes = {
        id: Gene(_texts(name), xrefs)
        for id, name, xrefs in zip(
            fields["genes"],
            fields["geneShortNames" if "geneShortNames" in fields else "genes"],
            _xrefs(fields, "geneMiriams", len(fields["genes"])),
            strict=True,
        )
    }
    members: dict[str, list[str]] = {}
    for id, subsystems in zip(fields["rxns"], fields["subSystems"], strict=True):
        for name in _texts(subsystems):
            members.setdefault(name, []).append(id)
    groups = {
        f"group{number}": Group(name, held)
        for number, (name, held) in enumerate(members.items(), start=1)
    }
    name = f"{fields['id']} {_text(fields.get('version', ''))}".strip()
    reactions = dict(zip(fields["rxns"], _reactions(fields), strict=True))
    return Model(fields["id"], name, compartments, species, genes, reactions, groups)


def _reactions(fields: _Fields) -> Iterator[Reaction]:
    matrix = sparse.csc_array(fields["S"])
    species, amounts = fields["mets"][matrix.indices].tolist(), matrix.data.tolist()
    for index, xrefs in enumerate(_xrefs(fields, "rxnMiriams", matrix.shape[1])):
        part = slice(matrix.indptr[index], matrix.indptr[index + 1])
        column = list(zip(species[part], amounts[part], strict=True))
        rule = _text(fields["grRules"][index])
        sbo_terms = [
            id for database, id in _miriams(fields, "rxnMiriams", index) if database == "sbo"
        ]
        yield Reaction(
            _text(fields["rxnNames"][index]),
            {id: -amount for id, amount in column if amount < 0},
            {id: amount for id, amount in column if amount > 0},
            (float(fields["lb"][index]), float(fields["ub"][index])),
            [word for word in re.findall(r"[^\s()]+", rule) if word not in ("and", "or")],
            rule,
            sbo_term=next(iter(sbo_terms), ""),
            objective=bool(fields["c"][index]),
            xrefs=xrefs,
        )


def _xrefs(fields: _Fields, field: str, count: int) -> Iterator[list[str]]:
    for index in range(count):
        written = _miriams(fields, field, index)
        yield [known for database, id in written if (known := xref(database, id))]


def _miriams(fields: _Fields, field: str, index: int) -> list[tuple[str, str]]:
    """The (database, id) pairs of one entry."""
    entry = fields[field][index] if field in fields else None
    if not isinstance(entry, dict):
        return []
    return list(zip(_texts(entry["name"]), _texts(entry["value"]), strict=False))


def _texts(cell: object) -> list[str]:
    """A MATLAB cell holds one text, several or none."""
    cells = cell.tolist() if isinstance(cell, np.ndarray) else [cell]
    return [each for each in cells if isinstance(each, str) and each]


def _text(cell: object) -> str:
    return next(iter(_texts(cell)), "")


def _add_tables(model: Model, folder: Path) -> None:
    for row in _rows(folder / "metabolites.tsv"):
        if species := model.species.get(row.get("mets", "")):
            species.xrefs += _row_xrefs(row, "met")
    for row in _rows(folder / "reactions.tsv"):
        if reaction := model.reactions.get(row.get("rxns", "")):
            reaction.xrefs += _row_xrefs(row, "rxnKEGG")
    for row in _rows(folder / "genes.tsv"):
        if gene := model.genes.get(row.get("genes", "")):
            gene.xrefs += _row_xrefs(row, "gene")
            gene.description = row.get("geneNames", "")
            for column in ("geneSymbols", "geneAliases"):
                gene.names += filter(None, row.get(column, "").split(";"))


def _rows(path: Path) -> list[dict[str, str]]:
    if not path.is_file():
        return []
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as lines:
            return list(csv.DictReader(lines, delimiter="\t", restval="", restkey="surplus"))
    except (OSError, csv.Error) as error:
        raise SourceError(f"{path} cannot be read ({error}). Replace or remove it.") from None


def _row_xrefs(row: dict[str, str], prefix: str) -> list[str]:
    return [
        known
        for column, cell in row.items()
        if cell and column.startswith(prefix)
        for id in cell.split(";")
        if (known := xref(column, id))
    ]

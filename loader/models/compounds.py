"""A model has a species for each compartment that a compound is in. These are made one."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cache

from eigenpath.loader.models.model import Model, Species

Atoms = Mapping[str, int]
"""Counts by element, or by `R` and `X` for an unstated rest. Empty if there is no formula."""


@dataclass(frozen=True)
class Compound:
    names: list[str]
    atoms: Atoms
    xrefs: list[str]
    species: list[str]


def merge_species(model: Model) -> dict[str, Compound]:
    """Compounds by id, which is a species' id without its compartment.

    Two species are one compound if they agree in two of three things: that id, the name, and the
    formula. Hydrogen does not count, as it varies with a compartment's pH.
    """
    stems = {id: _without_compartment(id, each) for id, each in model.species.items()}
    names = {
        id: _plain_name(each, model.compartments) or stems[id] for id, each in model.species.items()
    }
    groups = {id: [id] for id in model.species}
    first_with: dict[Hashable, str] = {}
    for id, each in model.species.items():
        atoms = frozenset(item for item in _atoms(each.formula).items() if item[0] != "H")
        for key in (
            (stems[id], names[id], None),
            (stems[id], None, atoms),
            (None, names[id], atoms),
        ):
            ours, theirs = groups[id], groups[first_with.setdefault(key, id)]
            if ours is not theirs:
                theirs += ours
                groups.update(dict.fromkeys(ours, theirs))

    compounds: dict[str, Compound] = {}
    for ids in sorted({tuple(sorted(group)) for group in groups.values()}):
        species = [model.species[id] for id in ids]
        stem = stems[ids[0]]
        compounds[ids[0] if stem in compounds else stem] = Compound(
            list(dict.fromkeys(names[id] for id in ids)),
            _atoms(next((each.formula for each in species if each.formula), "")),
            sorted({xref for each in species for xref in each.xrefs}),
            list(ids),
        )
    return compounds


def without_group(atoms: Atoms, group: Atoms) -> Atoms:
    """What a compound has beside a group, if it could hold it: HMG-CoA has 6 carbons beside CoA."""
    rest = {element: atoms.get(element, 0) - group.get(element, 0) for element in {*atoms, *group}}
    rest.pop("H", None)
    return rest if min(rest.values(), default=0) >= 0 else atoms


def _without_compartment(id: str, species: Species) -> str:
    """`glc_c`, `glc[c]` and `MAM01965c` end in the compartment `c`, but `glc` does not."""
    compartment = species.compartment.removeprefix("C_")
    for suffix in (f"_{compartment}", f"[{compartment}]"):
        if id.endswith(suffix):
            return id.removesuffix(suffix) or id
    stem = id.removesuffix(compartment)
    return stem if stem[-1:].isdecimal() and not compartment[:1].isdecimal() else id


def _plain_name(species: Species, compartments: Mapping[str, str]) -> str:
    """Without the compartment, formula or negative charge that some models append."""
    name = species.name.strip()
    for compartment in (species.compartment, compartments.get(species.compartment)):
        name = name.removesuffix(f"[{compartment}]").rstrip()
    start, _, last = name.rpartition(" ")
    if start and (last == species.formula or re.fullmatch(r"C\d*H\d+([A-Z][a-z]?\d*)+", last)):
        name = start
    return re.sub(r"\(\d-\)$", "", name)


@cache
def _atoms(formula: str) -> Counter[str]:
    atoms: Counter[str] = Counter()
    for element, count in re.findall(r"([A-Z][a-z]?)(\d{0,9})", formula):
        atoms[element] += int(count or 1)
    return atoms

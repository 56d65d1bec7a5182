"""What the gene and the metabolite analysis both start from."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from eigenpath.errors import InputError
from eigenpath.loader.network import Catalogue, Members, Network
from eigenpath.matching import (
    Matching,
    match_compounds,
    match_genes,
    note_absent_members,
    translate_sets,
)
from eigenpath.readers import Experiment, read_experiment, read_id_map, read_sets
from eigenpath.request.options import Options
from eigenpath.results.record import Record, Request, RunKind, describe_inputs
from eigenpath.stats.arrays import Sets

SetSource = Sets | str | os.PathLike[str]
MEMBERS: dict[RunKind, Members] = {"genes": "genes", "metabolites": "compounds"}


@dataclass(frozen=True)
class Job:
    request: Request
    table: Any
    samples: Any
    id_map: pd.DataFrame | None
    network: Network | None
    sets: Sets
    """In the network's ids, as far as it knows their members."""
    spelled: Sets = field(default_factory=dict)
    """The user's own sets, as they were given."""

    @classmethod
    def of(
        cls,
        kind: RunKind,
        table: Any,
        samples: Any,
        id_map: Any,
        network: Network | None,
        options: Mapping[str, Any],
    ) -> "Job":
        """A job that still needs its sets."""
        request = Request(
            kind=kind,
            parameters=Options.parse(options),
            inputs=describe_inputs(table=table, samples=samples, id_map=id_map),
            fingerprint=network.fingerprint if network else None,
        )
        id_map = None if id_map is None else read_id_map(id_map)
        return cls(request, table, samples, id_map, network, {})

    def with_given_sets(self, source: SetSource) -> "Job":
        sets = given_sets(source)
        translated = translate_sets(sets, self.of_kind, self.network, self.id_map)
        return replace(self, sets=translated, spelled=sets)

    @property
    def options(self) -> Options:
        return self.request.parameters

    @property
    def of_kind(self) -> Members:
        return MEMBERS[self.request.kind]

    @cached_property
    def members(self) -> frozenset[str]:
        return frozenset().union(*self.sets.values())

    @property
    def catalogue(self) -> Catalogue:
        return self.network.catalogues[self.of_kind] if self.network else Catalogue()

    @property
    def titles(self) -> dict[str, str]:
        """The readable names of the sets that are maps."""
        return self.network.titles if self.network else {}

    @cached_property
    def pathways(self) -> Sets:
        """The maps that can name a region. An overview map holds everything, so it cannot."""
        if self.network is None:
            return {}
        maps = self.network.metabolic()
        members = maps.members(self.of_kind)
        return {id: each for id, each in members.items() if not maps.pathways[id].overview}

    def read_experiment(self) -> Experiment:
        return read_experiment(
            self.table,
            self.samples,
            sample_columns=self.options.sample_columns,
            worksheet=self.options.worksheet,
        )

    def match(self, labels: "pd.Index[str]", annotations: pd.DataFrame) -> Matching:
        match = match_genes if self.request.kind == "genes" else match_compounds
        matching = match(
            labels.tolist(),
            network=self.network,
            known=self.members,
            annotations=annotations,
            id_map=self.id_map,
        )
        return note_absent_members(matching, self.members) if self.spelled else matching

    def record(self, **findings: Any) -> Record:
        return Record(**dict(self.request), **findings)


def given_sets(source: SetSource) -> dict[str, frozenset[str]]:
    """The sets of a file, or of a mapping whose names and members may be numbers."""
    if isinstance(source, str | os.PathLike):
        return read_sets(source)
    if not isinstance(source, Mapping) or not source:
        raise InputError("There are no sets. Give a set file, or a mapping from names to ids.")
    if prose := [name for name, members in source.items() if isinstance(members, str)]:
        raise InputError(f"Set {prose[0]!r} is one piece of text. Give a list of its members.")
    sets = {str(name): frozenset(members) for name, members in source.items()}
    if all(type(member) is str for member in frozenset().union(*sets.values())):
        return sets
    return {name: frozenset(map(str, members)) for name, members in sets.items()}

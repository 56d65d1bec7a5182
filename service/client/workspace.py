"""Where analyses meet the store: what a job needs from the graph, and how its run gets there."""

import secrets
from dataclasses import dataclass, field
from dataclasses import replace as with_fields
from datetime import date
from functools import partial
from pathlib import PurePath
from typing import Any, TypeVar

from eigenpath.analysis.job import MEMBERS, Job, SetSource
from eigenpath.errors import InputError
from eigenpath.loader.writer import Statements
from eigenpath.request.options import SetChoice
from eigenpath.results.record import RunKind
from eigenpath.results.run import Run
from eigenpath.store.collections import Collection, network_collection
from eigenpath.store.database import Database
from eigenpath.store.networks import StoredNetwork, read_network
from eigenpath.store.nodes import require
from eigenpath.store.runs import is_stored, read_run, save_run

_Run = TypeVar("_Run", bound=Run)


@dataclass(frozen=True)
class Task:
    name: str
    job: Job
    collection: Collection
    replace: bool
    stored: bool
    """Whether the graph already holds this very run under this name."""


@dataclass
class Workspace:
    """Networks and collections never change, so each is read from the graph only once."""

    database: Database
    _networks: dict[tuple[str, str], StoredNetwork] = field(default_factory=dict)
    _collections: dict[tuple[str, str, SetChoice], Collection] = field(default_factory=dict)

    def network(self, name: str) -> StoredNetwork:
        return self.database.read(partial(self._network, name=name))

    def collection(self, network: StoredNetwork, choice: SetChoice) -> Collection:
        key = network.name, network.prefix, choice
        if key not in self._collections:
            self._collections[key] = network_collection(self.database, network, choice)
        return self._collections[key]

    def run(self, name: str) -> Run:
        return self.database.read(
            lambda run: read_run(run, name, lambda network: self._network(run, network).content)
        )

    def prepare(
        self,
        kind: RunKind,
        table: Any,
        samples: Any = None,
        *,
        network: str | None = None,
        sets: SetSource | None = None,
        id_map: Any = None,
        name: str | None = None,
        replace: bool = False,
        **options: Any,
    ) -> Task:
        """Check the request and fetch its sets. A name that is taken is refused before any work."""
        cuts = {option: options.pop(option) for option in SetChoice.cuts() if option in options}
        choice = SetChoice.parse(cuts | {"of": MEMBERS[kind]})
        stored = self.network(network) if network else None
        job = Job.of(kind, table, samples, id_map, stored.content if stored else None, options)
        if sets is not None:
            choice.refuse(" ".join(SetChoice.cuts()), "with --sets")
            job = job.with_given_sets(sets)
            title = (
                f"sets of {PurePath(sets).name}"
                if isinstance(sets, str | PurePath)
                else "given sets"
            )
            collection = Collection.given(job.sets, title, job.of_kind, stored)
        elif stored:
            if kind == "metabolites" and choice.threshold is None and not choice.step:
                choice = choice.model_copy(update={"pathways": True})
            collection = self.collection(stored, choice)
            if not collection.sets:
                raise InputError(
                    f"{network} has no {collection.name}. Try other sets or more maps."
                )
        else:
            raise InputError("Give --network, to test its sets, or your own with --sets.")
        origin = {"sets": collection.name, "collection": collection.id, "network": network}
        job = with_fields(job, request=job.request.model_copy(update=origin), sets=collection.sets)
        name = f"{kind}-{date.today()}-{secrets.token_hex(3)}" if name is None else str(name)
        exists = self.database.read(
            partial(is_stored, name=name, request=job.request, replace=replace)
        )
        return Task(name, job, collection, replace, exists)

    def save(self, task: Task, result: _Run) -> _Run:
        result.record.name = task.name
        self.database.write(lambda run: save_run(run, result, task.collection, task.replace))
        return result

    def _network(self, run: Statements, name: str) -> StoredNetwork:
        owner = require(run, "network", name)
        key = name, owner["prefix"]
        if key not in self._networks:
            self._networks[key] = read_network(run, owner)
        return self._networks[key]

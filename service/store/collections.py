"""Set collections: cut from a network or given by the user, stored once and reused."""

import hashlib
import json
import logging
from dataclasses import dataclass
from functools import cached_property

from eigenpath.loader.network import Members
from eigenpath.loader.write import LABELS
from eigenpath.loader.writer import Statements, Writer, node_key
from eigenpath.request.options import SetChoice
from eigenpath.sets.cuts import laplacian_sets, pathway_sets
from eigenpath.stats.arrays import Sets
from eigenpath.store.database import Database
from eigenpath.store.networks import StoredNetwork
from eigenpath.store.nodes import find

GIVEN = "given"
log = logging.getLogger("eigenpath")


@dataclass(frozen=True)
class Collection:
    id: str
    """Unique among the collections of one network."""
    name: str
    of: Members
    network: StoredNetwork | None
    sets: Sets

    @classmethod
    def given(
        cls, sets: Sets, name: str, of: Members, network: StoredNetwork | None
    ) -> "Collection":
        content = sorted((each, sorted(members)) for each, members in sets.items())
        return cls(f"{GIVEN}-{of}-{_digest(content)}", name, of, network, sets)

    @cached_property
    def key(self) -> str:
        return _key(self.network, self.id)

    def set_key(self, name: str) -> str:
        return f"{self.key}:set:{name}"

    @cached_property
    def member_keys(self) -> dict[str, str]:
        """The network's node for each id, and for a member that it lacks, one of our own."""
        ours = {id: f"{self.key}:member:{id}" for id in set().union(*self.sets.values())}
        if self.network is None:
            return ours
        drawn = self.network.content.nodes[self.of]
        return ours | {id: node_key(self.network.prefix, self.of, id) for id in drawn}

    def save(self, run: Statements, **parameters: object) -> None:
        if self.network:
            self.network.confirm(run)
        if find(run, self.key):
            return
        write, content = Writer(run), self.network.content if self.network else None
        common = {"network": self.network.name if self.network else None, "of": self.of}
        own = {"key": self.key, "prefix": f"{self.key}:", "id": self.id, "name": self.name}
        write.nodes("SetCollection", [own | common | parameters | {"sets": len(self.sets)}])
        if self.network:
            write.edges("OF", [(self.key, self.network.key, {})])
        write.nodes(
            LABELS[self.of],
            (
                {
                    "key": key,
                    "id": id,
                    "name": content.catalogues[self.of].name(id) if content else id,
                }
                for id, key in self.member_keys.items()
                if key.startswith(own["prefix"])
            ),
        )
        titles = content.titles if content else {}
        write.nodes(
            "FeatureSet",
            (
                {"key": self.set_key(id), "id": id, "name": titles.get(id, id), **common}
                | {"position": position, "size": len(members), "members": sorted(members)}
                for position, (id, members) in enumerate(self.sets.items())
            ),
        )
        write.memberships("IN_COLLECTION", {self.key: list(map(self.set_key, self.sets))})
        keys = self.member_keys
        groups = {
            self.set_key(id): [keys[each] for each in members] for id, members in self.sets.items()
        }
        write.memberships("MEMBER_OF", groups)


def network_collection(database: Database, network: StoredNetwork, choice: SetChoice) -> Collection:
    """Read the collection, cutting and storing it first if no client has yet."""
    content = network.content
    within = sorted({content.find_pathway(pathway) for pathway in choice.within})
    choice = choice.model_copy(update={"within": tuple(within)})
    threshold = choice.threshold or 1
    id = f"{choice.method}-{choice.of}-{_digest([float(threshold), within])}"
    key = _key(network, id)

    def stored() -> Collection | None:
        for row in database.read(lambda run: run("read_sets", key=key)):
            sets = {name: frozenset(members) for name, members in row["sets"]}
            return Collection(id, str(choice), choice.of, network, sets)
        return None

    if collection := stored():
        return collection
    with database.claim(key):
        if collection := stored():
            return collection
        log.info(f"Cutting {choice} from {network.name}. They are stored for next time.")
        if choice.pathways:
            sets = pathway_sets(content, choice.of, within=within)
        else:
            sets = laplacian_sets(content, threshold, choice.of, step=choice.step, within=within)
        cut = Collection(id, str(choice), choice.of, network, sets)
        level = threshold if choice.method == "threshold" else None
        database.write(
            lambda run: cut.save(run, method=choice.method, threshold=level, within=within)
        )
        return cut


def _key(network: StoredNetwork | None, id: str) -> str:
    return f"{network.prefix if network else ''}sets:{id}"


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]

"""Sets with too many members for one transaction. The limit is lowered to make that quick."""

from contextlib import closing

import pytest
from old_store import ask

from eigenpath.server.settings import Settings
from eigenpath.store import collections, nodes
from eigenpath.store.collections import Collection, save_collection
from eigenpath.store.database import Database

SETS = {f"set {n}": {f"g{member}" for member in range(n, n + 5)} for n in range(9)}
LARGE = Collection.given(SETS, "large", "genes", None)
OWNED = "MATCH (n:Eigenpath) WHERE n.key STARTS WITH $key RETURN DISTINCT labels(n)"


@pytest.fixture
def database(endpoint, monkeypatch):
    for module in (collections, nodes):
        monkeypatch.setattr(module, "EDGES_PER_TRANSACTION", 12)
    with closing(Database(None, Settings())) as database:
        yield database


def labels(endpoint):
    return {label for [labels] in ask(endpoint, OWNED, key=LARGE.key) for label in labels}


def test_they_appear_and_disappear_whole(database, endpoint):
    def fail(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save_collection(database, LARGE, together_with=fail)
    assert labels(endpoint) == {"Eigenpath", "Draft"}

    for _ in range(2):
        save_collection(database, LARGE)
    assert labels(endpoint) == {"Eigenpath", "Gene", "FeatureSet", "SetCollection"}
    members = """
        MATCH (gene:Gene)-[:MEMBER_OF]->(set:FeatureSet)-[:IN_COLLECTION]->({name: 'large'})
        RETURN set.id, collect(gene.id)
    """
    stored = {name: sorted(genes) for name, genes in ask(endpoint, members)}
    assert stored == {name: sorted(genes) for name, genes in SETS.items()}

    database.write(lambda execute: nodes.delete_owner(execute, LARGE.key))
    assert labels(endpoint) == set()

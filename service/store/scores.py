"""A network's Laplacian is decomposed once. Its strong scores are stored, for every later cut."""

import hashlib
import json
from collections.abc import Sequence
from functools import partial

from eigenpath.loader.network import Members
from eigenpath.loader.write import DOCUMENT_LABEL
from eigenpath.loader.writer import Execute, Writer
from eigenpath.sets.cuts import rule_version
from eigenpath.sets.scores import StrongScores, strong_scores
from eigenpath.store.database import Database
from eigenpath.store.networks import StoredNetwork
from eigenpath.store.nodes import read_documents


def stored_scores(
    database: Database, network: StoredNetwork, of: Members, within: Sequence[str]
) -> StrongScores:
    """The scores of the part `within`, which are computed and stored if no client has yet."""
    part = json.dumps([sorted(within), rule_version("threshold", of)])
    # These documents go with the network, but are not read with its own.
    owner = {"prefix": f"{network.prefix}scores:{hashlib.sha256(part.encode()).hexdigest()[:16]}:"}

    def read() -> str | None:
        return database.read(partial(read_documents, owner=owner, names=[of])).get(of)

    if text := read():
        return StrongScores.from_json(text)
    with database.claim(owner["prefix"]):
        if text := read():
            return StrongScores.from_json(text)
        scores = strong_scores(network.content, within=within)[of]
        # Only the kind that was asked for: a large model's compounds have millions of scores.
        documents: dict[str, str] = {of: scores.to_json()}

        def write(execute: Execute) -> None:
            network.confirm(execute)
            Writer(execute).documents(DOCUMENT_LABEL, owner, documents)

        database.write(write)
        return scores

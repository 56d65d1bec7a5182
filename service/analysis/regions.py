"""Hundreds of overlapping leading sets collapse into a few named regions."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from eigenpath.arrays import Floats, Integers, Sets
from eigenpath.stats.membership import Membership

MOST_REGIONS = 25
_ALIKE = 0.2
_MOST_NAMES = 3
_ONE_WAY = 0.8


def find_regions(
    hits: pd.DataFrame, leading: Sets, pathways: Sets, titles: Mapping[str, str]
) -> tuple[pd.DataFrame, "pd.Series[str]", "pd.Series[str]"]:
    """Group the hits that share leading sets. Returns the regions, and each hit's and set's.

    `hits` has `name`, `direction` and `weight`; `leading` is sorted, the strongest set first.
    Each set joins the region with most of its hits. A region is named by the `pathways` that hold
    its hits or, where none does, by its sets.
    """
    membership = Membership.of(leading, hits.index.tolist())
    inside = membership.sets_per_feature > 0
    hits = hits[inside]
    profiles = membership.matrix[:, inside].toarray().astype(float)
    clusters = _cluster(profiles.T)
    strength = np.bincount(clusters, hits["weight"].to_numpy())
    ranks = np.argsort(np.argsort(-strength, kind="stable"))[clusters]
    ids = np.array([f"R{rank + 1}" for rank in range(len(strength))], dtype=object)
    held = profiles @ np.eye(len(ids))[ranks]
    of_hit = pd.Series(ids[ranks], hits.index, dtype=object)
    of_set = pd.Series(ids[held.argmax(axis=1)] if len(ids) else [], membership.names, dtype=object)

    rows = []
    for rank, id in enumerate(ids):
        members = hits[ranks == rank].sort_values("weight", ascending=False, kind="stable")
        named = _cover(set(members.index), pathways)
        touching = {name: leading[name] for name in np.array(membership.names)[held[:, rank] > 0]}
        name = "; ".join(
            titles.get(each, each) for each in named or _cover(set(members.index), touching, 0)
        )
        up = int((members["direction"] == "up").sum())
        share = up / len(members)
        direction = "up" if share >= _ONE_WAY else "down" if 1 - share >= _ONE_WAY else "mixed"
        sets = int((of_set == id).sum())
        rows.append((name, direction, up, len(members) - up, sets, members["name"].tolist(), named))
    columns = ["name", "direction", "up", "down", "sets", "drivers", "pathways"]
    return pd.DataFrame(rows, pd.Index(ids, name="id"), columns), of_hit, of_set


def _cluster(profiles: Floats) -> Integers:
    """Average linkage on the cosine similarity of the rows."""
    if len(profiles) < 2:
        return np.zeros(len(profiles), dtype=int)
    from scipy.cluster.hierarchy import fcluster, linkage

    shared = profiles @ profiles.T
    similarity = shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal()))
    tree = linkage((1 - similarity[np.triu_indices(len(shared), 1)]).clip(0), "average")
    height = 1 - _ALIKE
    if len(profiles) > MOST_REGIONS:  # parts that share no set stay apart, however many they are
        height = min(max(height, tree[-MOST_REGIONS, 2]), 1 - 1e-9)
    return np.asarray(fcluster(tree, height, "distance") - 1)


def _cover(members: set[str], candidates: Sets, enough: float = 0.5) -> Sequence[str]:
    """A few candidates that hold most of the members, preferring those that hold little else.

    None, if all of them together hold less than the share `enough`.
    """
    held = {name: part for name, each in candidates.items() if (part := members.intersection(each))}
    if len(set().union(*held.values())) < enough * len(members):
        return []
    chosen: list[str] = []
    left = set(members)
    while len(chosen) < _MOST_NAMES and left:
        gains = Counter({name: len(part & left) for name, part in held.items()})
        best = max(held, key=lambda name: gains[name] / len(candidates[name]) ** 0.25)
        if chosen and gains[best] < max(2, 0.15 * len(members)):
            break
        chosen.append(best)
        left -= held[best]
    return chosen

"""Hundreds of overlapping leading sets collapse into a few named regions."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain

import numpy as np
import pandas as pd

from eigenpath.analysis.job import Job
from eigenpath.sets.cuts import LAPLACIAN_NAME
from eigenpath.stats.arrays import Floats, Integers, Sets
from eigenpath.stats.membership import Membership

MOST_REGIONS = 25
_ALIKE = 0.2
_MOST_NAMES = 3
_ONE_WAY = 0.8


def with_regions(
    job: Job, features: pd.DataFrame, hits: pd.DataFrame, sets: pd.DataFrame, members: Sets
) -> dict[str, pd.DataFrame]:
    """A run's `regions`, and its `features` and `sets`, each with its region."""
    leading = {name: members[name] for name in sets.index[sets["leading"]]}
    regions, of_hit, of_set = _find_regions(hits, leading, _naming_pathways(job), job.titles)
    return {
        "features": features.assign(region=of_hit.reindex(features.index, fill_value="")),
        "sets": sets.assign(region=of_set.reindex(sets.index, fill_value="")),
        "regions": regions,
    }


def _naming_pathways(job: Job) -> Sets:
    """The maps that can name a region. An overview map holds everything, so it cannot."""
    if job.network is None:
        return {}
    maps = job.network.metabolic()
    members = maps.members(job.of_kind)
    return {id: each for id, each in members.items() if not maps.pathways[id].overview}


def _find_regions(
    hits: pd.DataFrame, leading: Sets, pathways: Sets, titles: Mapping[str, str]
) -> tuple[pd.DataFrame, "pd.Series[str]", "pd.Series[str]"]:
    """Group the hits that share leading sets and a direction.

    Returns the regions, and the region of each hit and of each set.

    `hits` has `name`, `direction` and `weight`, and is sorted with the strongest first. Each set
    joins the region with most of its hits. A region is named by the `pathways` that hold its hits
    or, where they hold under half, by its sets.
    """
    membership = Membership.of(leading, hits.index.tolist())
    inside = membership.sets_per_feature > 0
    hits = hits[inside]
    names = np.array(membership.names, dtype=object)
    profiles = membership.matrix[:, inside].toarray().astype(float).T

    mapped = set().union(*pathways.values())

    def name_of(part: Integers) -> list[str]:
        members, sets = set(hits.index[part]), names[profiles[part].any(axis=0)]
        nearby = Counter(chain.from_iterable(leading[name] for name in sets))
        own_sets = {name: leading[name] for name in sets}
        return _cover(
            members,
            pathways if len(members & mapped) >= len(members - mapped) else own_sets,
            nearby,
        )

    # Parts of one pathway are one region to a reader, whichever way each moved.
    namesakes: dict[str, list[int]] = {}
    rose = (hits["direction"] == "up").to_numpy()[:, None]
    for part in _clusters(np.hstack([profiles * rose, profiles * ~rose])):
        namesakes.setdefault(name_of(part)[0], []).extend(part)
    parts = [np.sort(part) for part in namesakes.values()]
    parts.sort(key=lambda part: -hits["weight"].iloc[part].sum())

    of_hit = pd.Series("", hits.index, dtype=object)
    held = np.array([profiles[part].sum(axis=0) for part in parts])
    homes = held.argmax(axis=0) if parts else np.empty(0, dtype=int)
    rows = {}
    for rank, part in enumerate(parts):
        of_hit.iloc[part] = id = f"R{rank + 1}"
        members, named = hits.iloc[part], name_of(part)
        up = int((members["direction"] == "up").sum())
        title = "; ".join(titles.get(each, each) for each in named)
        if LAPLACIAN_NAME.fullmatch(named[0]):  # which would tell the reader nothing
            title = f"Around {' / '.join(members['name'][:_MOST_NAMES])}"
        rows[id] = [
            title,
            _direction(members),
            up,
            len(members) - up,
            np.count_nonzero(held[rank]),
            members["name"].tolist(),
            [each for each in named if each in pathways],
        ]
    columns = ["name", "direction", "up", "down", "sets", "drivers", "pathways"]
    regions = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="id"), columns)
    return regions, of_hit, pd.Series(regions.index[homes], names, dtype=object)


def _clusters(profiles: Floats) -> list[Integers]:
    """Average linkage on the cosine similarity of the rows."""
    if len(profiles) < 2:
        return [np.array([0]) for _ in profiles]
    from scipy.cluster.hierarchy import fcluster, linkage

    shared = profiles @ profiles.T
    similarity = shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal()))
    tree = linkage((1 - similarity[np.triu_indices(len(shared), 1)]).clip(0), "average")
    height = 1 - _ALIKE
    if len(profiles) > MOST_REGIONS:  # parts that share no set stay apart, however many they are
        height = min(max(height, tree[-MOST_REGIONS, 2]), 1 - 1e-9)
    labels = fcluster(tree, height, "distance")
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _direction(members: pd.DataFrame) -> str:
    up = (members["direction"] == "up").mean()
    return "up" if up >= _ONE_WAY else "down" if up <= 1 - _ONE_WAY + 1e-9 else "mixed"


def _cover(members: set[str], candidates: Sets, nearby: Counter[str]) -> list[str]:
    """A few candidates that hold most of the members. Ties go to the one most `nearby`."""
    held = {name: part for name, each in candidates.items() if (part := members.intersection(each))}
    closeness = {
        name: sum(nearby[each] for each in candidates[name]) / len(candidates[name]) ** 0.25
        for name in held
    }
    chosen: list[str] = []
    left = set(members)
    while left and len(chosen) < _MOST_NAMES:
        best = max(held, key=lambda name: (len(held[name] & left), closeness[name]))
        if chosen and len(held[best] & left) < max(2, 0.1 * len(members)):
            break
        chosen.append(best)
        left -= held[best]
    return chosen

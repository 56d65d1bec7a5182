"""A region's q: how often noise gives as much connected evidence anywhere in the network."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from eigenpath.regions.nearness import Neighbours
from eigenpath.regions.null import null_z
from eigenpath.regions.response import Response
from eigenpath.regions.search import Candidate
from eigenpath.stats.arrays import Floats, Integers

DRAWS = 399


def region_q(
    candidates: Sequence[Candidate], responses: Sequence[Response], graph: Neighbours, seed: int
) -> Floats:
    """Family-wise adjusted p-values, by cluster mass (Bullmore et al. 1999).

    Whatever the search returns has no more mass than the cluster that holds it, so comparing it
    with the heaviest cluster of each null draw allows for the search.

    Rotations of a small experiment carry some of its real effects, which would hide all regions
    but the first. So there are two steps. The heaviest region must beat the rotations of the data
    as they are, which is exact if nothing changed. Each region must then beat rotations from
    which the effects of the changed features were removed.
    """
    evidence = np.concatenate([each.evidence(each.z) for each in responses])
    observed = np.zeros((len(evidence), len(candidates)))
    for at, candidate in enumerate(candidates):
        observed[candidate.members, at] = evidence[candidate.members]
    mass = heaviest_cluster(observed, graph)
    generator = np.random.default_rng(seed)

    def p_values(*, without_changed: bool) -> Floats:
        null = _null_masses(responses, graph, generator, without_changed)
        return np.asarray((1 + (null[:, None] >= mass).sum(axis=0)) / (1 + DRAWS))

    p = p_values(without_changed=False)
    if any(each.fit is not None and each.table["changed"].any() for each in responses):
        return np.maximum(p.min(), p_values(without_changed=True))
    return p


def _null_masses(
    responses: Sequence[Response],
    graph: Neighbours,
    generator: np.random.Generator,
    without_changed: bool,
) -> Floats:
    rising, falling = [], []
    for each in responses:
        settled = each.table["changed"].to_numpy(dtype=bool) & without_changed
        z = null_z(each, DRAWS, generator, settled)
        evidence = each.evidence(z)
        either_way = len(responses) > 1 and each.kind == "compounds"
        rising.append(evidence if either_way else evidence * (z > 0))
        falling.append(evidence if either_way else evidence * (z < 0))
    return np.maximum(*(heaviest_cluster(np.vstack(side), graph) for side in (rising, falling)))


def heaviest_cluster(evidence: Floats, graph: Neighbours) -> Floats:
    """For each column of features' evidence, the largest mass of a cluster in one pathway.

    A cluster is the linked features that have any evidence, and its mass is their sum. Each of n
    features that share a site counts 1/√n, and the largest counts for no more than the rest.
    """
    columns = evidence.shape[1]
    moved = (evidence > 0)[graph.feature_of_seat]
    seat, column = np.divmod(np.flatnonzero(moved), columns)
    feature = graph.feature_of_seat[seat]
    sharing = np.bincount(graph.site_of_feature)[graph.site_of_feature]
    weight = evidence[feature, column] / np.sqrt(sharing)[feature]

    # Each node that is active in a column is a vertex, and all columns are labelled at once.
    active = np.zeros((graph.links.shape[0], columns), dtype=bool)
    active[graph.node_of_seat[seat], column] = True
    places = np.flatnonzero(active)
    vertex = np.empty(active.shape, dtype=np.int32)
    vertex.flat[places] = np.arange(len(places))
    links = sparse.triu(graph.links, format="coo")
    link, where = np.divmod(np.flatnonzero(active[links.row] & active[links.col]), columns)
    labels = _components(
        len(places), vertex[links.row[link], where], vertex[links.col[link], where]
    )

    cluster = labels[vertex[graph.node_of_seat[seat], column]]
    total = np.bincount(cluster, weight, len(places))
    largest = np.zeros(len(places))
    np.maximum.at(largest, cluster, weight)
    heaviest = np.zeros(columns)
    np.maximum.at(heaviest, places % columns, np.minimum(total, 2 * (total - largest)))
    return heaviest


def _components(count: int, starts: Integers, ends: Integers) -> Integers:
    """The lowest vertex of each vertex's component. SciPy's version is slow to import."""
    labels = np.arange(count)
    while len(starts):
        labels[np.maximum(starts, ends)] = np.minimum(starts, ends)
        while not np.array_equal(roots := labels[labels], labels):
            labels = roots
        starts, ends = labels[starts], labels[ends]
        apart = starts != ends
        starts, ends = starts[apart], ends[apart]
    return labels

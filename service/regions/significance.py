"""A region's q: how often noise gives as much connected evidence anywhere in the network."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from eigenpath.regions.nearness import Neighbours
from eigenpath.regions.null import Data, can_be_whitened, normal_scores
from eigenpath.regions.response import Response
from eigenpath.regions.search import Candidate
from eigenpath.stats.arrays import Floats, Integers

DRAWS = 499


def region_q(
    candidates: Sequence[Candidate], responses: Sequence[Response], graph: Neighbours, seed: int
) -> Floats:
    """Family-wise adjusted p-values, by cluster mass (Bullmore et al. 1999).

    Whatever the search returns has no more mass than the cluster that holds it, so comparing it
    with the heaviest cluster of each null draw allows for the search.

    With samples there are two tests, joined by Bonferroni's rule. Whitened data show a local
    response under shared noise, but take a widespread one for such noise. For that, the heaviest
    region must beat rotations of the data as they are, which is exact if nothing changed. As
    those carry the real effects, which would hide all regions but the first, each region is then
    compared with rotations from which the changed features' effects were removed.
    """
    generator = np.random.default_rng(seed)
    members = np.zeros((len(graph.features), len(candidates)), dtype=bool)
    for at, candidate in enumerate(candidates):
        members[candidate.members, at] = True

    def adjusted_p(data: Data) -> Floats:
        sides = [_evidence(each, data, generator, len(responses) > 1) for each in responses]
        rising, falling = (np.vstack(side) for side in zip(*sides, strict=True))
        observed = heaviest_cluster(members * np.maximum(rising, falling)[:, :1], graph)
        null = np.maximum(*(heaviest_cluster(side[:, 1:], graph) for side in (rising, falling)))
        return np.asarray((1 + (null[:, None] >= observed).sum(axis=0)) / (1 + DRAWS))

    q = adjusted_p("as they are")
    if any(each.fit is not None for each in responses):
        q = np.maximum(q.min(), adjusted_p("without changes"))
    if all(map(can_be_whitened, responses)):
        q = 2 * np.minimum(q, adjusted_p("whitened"))
    return q.clip(max=1)


def _evidence(
    response: Response, data: Data, generator: np.random.Generator, joint: bool
) -> tuple[Floats, Floats]:
    """That each feature rose, and that it fell: how far z² exceeds the least that counts."""
    z = normal_scores(response, data, DRAWS, generator)
    evidence = (np.square(z) - np.float32(response.telling_z**2)).clip(0)
    if joint and response.kind == "compounds":
        return evidence, evidence
    return evidence * (z > 0), evidence * (z < 0)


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

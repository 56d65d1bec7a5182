"""The search: a scan of each pathway for the connected features that moved most."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from statistics import fmean

import numpy as np
from scipy import sparse

from eigenpath.regions.nearness import Feature, Neighbours
from eigenpath.regions.response import Direction
from eigenpath.stats.arrays import Floats


@dataclass(frozen=True)
class Candidate:
    direction: Direction
    pathway: str
    """The pathway in which it was found."""
    members: list[int]
    """Positions among the features, the strongest first."""
    sizes: list[float]


@dataclass(slots=True)
class _Part:
    """Connected nodes, and the features at them."""

    nodes: list[int]
    members: list[int]
    total: float = 0.0
    count: float = 0.0
    largest: float = 0.0


class Crowding:
    """Counts the k-th strongest gene on a step as 1/k, so that a complex is not many steps."""

    def __init__(self) -> None:
        self._genes_on: Counter[int] = Counter()

    def share(self, feature: Feature) -> float:
        """Call it for the features in turn, the strongest first."""
        if feature.kind != "genes" or not feature.steps:
            return 1.0
        genes_on = self._genes_on
        place = 1 + min(genes_on.get(step, 0) for step in feature.steps)
        genes_on.update(feature.steps)
        return 1 / place


def search(graph: Neighbours, sizes: Mapping[Direction, Floats], most: int) -> list[Candidate]:
    """At most `most` candidate regions. No feature is in two.

    1. In each pathway and direction, features are added from the largest change down, and each
       connected part that forms is scored by the scan statistic Σ size / √count. The best part
       of all is taken. So a neighbour belongs if it moved about half as far as the part's mean.
    2. By the same rule, the part grows breadth-first over very near links, into any pathway.
    3. Pathways overlap, so one may have taken a piece of another. By the same rule again, a part
       joins an earlier region that it touches, if that lies mostly in its own pathway.
    """
    return _Search(graph, sizes).run(most)


class _Search:
    def __init__(self, graph: Neighbours, sizes: Mapping[Direction, Floats]) -> None:
        self._graph = graph
        self._links = _rows(graph.links)
        self._very_near = _rows(graph.very_near)
        self._site_of = graph.site_of_feature.tolist()
        self._at_site = defaultdict(list)
        for feature, site in enumerate(self._site_of):
            self._at_site[site].append(feature)
        self._sizes = {direction: each.tolist() for direction, each in sizes.items()}
        self._seats = {direction: _seats(graph, each) for direction, each in sizes.items()}
        self._taken: set[int] = set()
        self._best_parts: list[tuple[float, Direction, int, list[int]]] = []

    def run(self, most: int) -> list[Candidate]:
        for direction, pathways in self._seats.items():
            for pathway in pathways:
                self._scan(direction, pathway)
        found: list[Candidate] = []
        while self._best_parts and len(found) < most:
            _, direction, pathway, members = heapq.heappop(self._best_parts)
            if self._taken.isdisjoint(members):
                size = self._sizes[direction]
                self._grow(members, size)
                if earlier := self._continued(found, direction, pathway, members):
                    found.remove(earlier)
                    members += earlier.members
                members.sort(key=lambda member: -size[member])
                sizes = [size[member] for member in members]
                found.append(Candidate(direction, self._graph.pathways[pathway], members, sizes))
            self._scan(direction, pathway)
        return found

    def _scan(self, direction: Direction, pathway: int) -> None:
        seats = self._seats[direction][pathway]
        free = {feature: node for feature, node in seats.items() if feature not in self._taken}
        score, members = _best_part(free, self._sizes[direction], self._links, self._graph.features)
        if members:
            heapq.heappush(self._best_parts, (-score, direction, pathway, members))

    def _grow(self, members: list[int], size: Sequence[float]) -> None:
        self._taken.update(members)
        least = fmean(size[member] for member in members) / 2
        for member in members:  # which grows as it is read
            site = self._site_of[member]
            for each in (
                each for near in (site, *self._very_near[site]) for each in self._at_site[near]
            ):
                if size[each] >= least and each not in self._taken:
                    members.append(each)
                    self._taken.add(each)

    def _continued(
        self, found: Sequence[Candidate], direction: Direction, pathway: int, members: list[int]
    ) -> Candidate | None:
        node_of = self._seats[direction][pathway]
        nodes = {node_of[member] for member in members if member in node_of}
        touched = nodes.union(*(self._links[node] for node in nodes))
        mean = fmean(self._sizes[direction][member] for member in members)
        for earlier in (each for each in found if each.direction == direction):
            inside = [node_of[member] for member in earlier.members if member in node_of]
            mostly_inside = 2 * len(inside) > len(earlier.members)
            if mostly_inside and touched.intersection(inside) and 2 * mean >= fmean(earlier.sizes):
                return earlier
        return None


def response_size(candidate: Candidate, features: Sequence[Feature], power: float) -> float:
    """Σ size^power. Genes that crowd one step count for less, and the first as the second."""
    crowding = Crowding()
    pairs = zip(candidate.members, [candidate.sizes[1], *candidate.sizes[1:]], strict=True)
    return float(sum(size**power * crowding.share(features[member]) for member, size in pairs))


def _seats(graph: Neighbours, sizes: Floats) -> dict[int, dict[int, int]]:
    """For each pathway, its features that moved and their nodes, the strongest first."""
    size = sizes[graph.feature_of_seat]
    order = np.argsort(-size, kind="stable")[: np.count_nonzero(size)]
    columns = graph.pathway_of_seat, graph.feature_of_seat, graph.node_of_seat
    seats: dict[int, dict[int, int]] = defaultdict(dict)
    for pathway, feature, node in zip(*(each[order].tolist() for each in columns), strict=True):
        seats[pathway][feature] = node
    return seats


def _best_part(
    seats: Mapping[int, int],
    size: Sequence[float],
    links: Sequence[Sequence[int]],
    features: Sequence[Feature],
) -> tuple[float, list[int]]:
    best_score, best = 0.0, []
    part_of: dict[int, _Part] = {}
    crowding = Crowding()
    for feature, node in seats.items():
        if node not in part_of:
            part_of[node] = _Part([node], [])
            for linked in links[node]:
                if linked in part_of and part_of[linked] is not part_of[node]:
                    _merge(part_of, node, linked)
        part, share = part_of[node], crowding.share(features[feature])
        part.members.append(feature)
        part.total += share * size[feature]
        part.count += share
        part.largest = max(part.largest, share * size[feature])
        # One feature counts for no more than all the others, so a lone gene scores nothing.
        score = min(part.total, 2 * (part.total - part.largest)) / sqrt(part.count)
        if score > best_score and len(part.members) > 1:
            best_score, best = score, part.members.copy()
    return best_score, best


def _merge(part_of: dict[int, _Part], one: int, other: int) -> None:
    small, large = sorted((part_of[one], part_of[other]), key=lambda part: len(part.nodes))
    large.nodes += small.nodes
    large.members += small.members
    large.total += small.total
    large.count += small.count
    large.largest = max(large.largest, small.largest)
    part_of.update(dict.fromkeys(small.nodes, large))


def _rows(matrix: sparse.csr_array) -> list[list[int]]:
    indices, starts = matrix.indices.tolist(), matrix.indptr.tolist()
    return [indices[start:end] for start, end in pairwise(starts)]

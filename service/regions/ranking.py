"""A region's score: the size of its response."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt

import numpy as np

from eigenpath.regions.nearness import Feature
from eigenpath.regions.response import Direction
from eigenpath.regions.search import Candidate, Crowding
from eigenpath.regions.steps import Steps
from eigenpath.stats.arrays import Floats


def region_scores(
    candidates: Sequence[Candidate],
    features: Sequence[Feature],
    sizes: Mapping[Direction, Floats],
    steps: Steps,
    power: float,
) -> list[float]:
    """Σ size^power over each region's members, divided by 1 + the upper decile of all sizes in
    its direction, so that a broad drift one way does not bury a response the other way.

    The strongest member counts as the second does, since one gene is no region. The genes' sum
    is multiplied by √(the share of the measured genes on their steps that are members): among
    twenty isozymes, some always change. With genes and metabolites, the score is
    (√genes + √metabolites)², which is highest where both agree.
    """
    genes_on: dict[int, list[int]] = defaultdict(list)
    for at, feature in enumerate(features):
        if feature.kind == "genes":
            for step in feature.steps:
                genes_on[step].append(at)
    background = {direction: 1 + np.quantile(each, 0.9) for direction, each in sizes.items()}

    def score(candidate: Candidate) -> float:
        members, crowding = candidate.members, Crowding()
        genes = metabolites = 0.0
        isozymes: set[int] = set()
        for member in members:
            feature = features[member]
            size = min(candidate.sizes[member], candidate.sizes[members[1]]) ** power
            if feature.kind == "compounds":
                metabolites += size
                continue
            here = [at for at in feature.steps if candidate.pathway in steps.steps[at].pathways]
            isozymes.update([member], *(genes_on[at] for at in here))
            genes += size * crowding.share(feature) * _relevance(feature, len(here), steps)
        if isozymes:
            genes *= sqrt(len(isozymes.intersection(members)) / len(isozymes))
        return float((sqrt(genes) + sqrt(metabolites)) ** 2 / background[candidate.direction])

    return [score(each) for each in candidates]


def _relevance(gene: Feature, steps_here: int, steps: Steps) -> float:
    """An enzyme says less about this pathway if most of its steps are elsewhere, and half as
    much if it acts only on proteins or nucleic acids."""
    relevance = sqrt(max(steps_here, 1) / max(len(gene.steps), 1))
    if gene.steps and all(steps.steps[at].on_macromolecule for at in gene.steps):
        return relevance / 2
    return relevance

"""Candidate blocked reactions: compounds rise before them, and fall after them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from eigenpath.analysis.metabolites.own_tests import effect_sizes
from eigenpath.loader.network import Network

_STEPS = 3  # how far from a reaction a compound can still speak for it
_MOST = 50
_COLUMNS = ["name", "score", "rose", "fell", "genes", "gene_names"]

Neighbours = Mapping[str, set[str]]


def find_bottlenecks(features: pd.DataFrame, network: Network) -> pd.DataFrame:
    """Reactions by the geometric mean of the rise before them and the fall after them.

    The rise before a reaction is its substrate's own log2 change, plus those of the compounds that
    lead to it. Each compound on the way divides that by its number of neighbours, so a hub says
    little, and stops it if it was measured and did not rise. The fall after a reaction is the
    mirror image, but divided by the square root: a block's own substrate piles up, while a
    shortage spreads far. A substrate that fell, or a product that rose, counts against.
    Only metabolites that are called changed count.
    """
    effects = effect_sizes(features).where(features["changed"], 0).fillna(0)
    if not effects.min() < 0 < effects.max():
        return _ranked([], network)
    conversions = list(_conversions(network))
    made_from, made_into, partners = defaultdict(set), defaultdict(set), defaultdict(set)
    for reaction, substrate, product in conversions:
        partners[reaction, substrate].add(product)
        partners[reaction, product].add(substrate)
        made_from[product].add(substrate)
        made_into[substrate].add(product)
    degree = {each: len(made_from[each] | made_into[each]) for each in {*made_from, *made_into}}

    measured = {
        network.same_compound.get(compound, compound): (name, effect)
        for name, ids, effect in zip(features["name"], features["ids"], effects, strict=True)
        for compound in ids
    }
    rises = _Evidence(measured, 1, made_from, degree)
    falls = _Evidence(measured, -1, made_into, {id: count**0.5 for id, count in degree.items()})

    genes = defaultdict(list)
    for gene, reaction in sorted(network.backbone.links("genes")):
        genes[reaction].append(gene)
    rows = []
    for reaction, substrate, product in conversions:
        if not genes[reaction]:
            continue
        rose = rises.around(substrate, away_from=product)
        fell = falls.around(product, away_from=substrate) if rose else {}
        if not fell:
            continue
        before = sum(rose.values()) - rises.against(partners[reaction, product])
        after = sum(fell.values()) - falls.against(partners[reaction, substrate])
        if before > 0 and after > 0:
            score = np.sqrt(before * after)
            names = map(network.catalogues["compounds"].name, (substrate, product))
            rows.append((reaction, " → ".join(names), score, [*rose], [*fell], genes[reaction]))
    return _ranked(rows, network)


def _conversions(network: Network) -> Iterator[tuple[str, str, str]]:
    """Each reaction with a substrate and a product on its main chain, both ways if reversible."""
    for substrate, product, reaction, main in network.conversions():
        if main:
            yield reaction, substrate, product
            if reaction in network.reversible:
                yield reaction, product, substrate


class _Evidence(NamedTuple):
    measured: Mapping[str, tuple[str, float]]
    """The name and the effect of each measured compound's metabolite."""
    sign: int
    further: Neighbours
    """The compounds one step further from the reaction."""
    divisor: Mapping[str, float]

    def against(self, side: set[str]) -> float:
        """How far the compounds on this side of a reaction moved the other way."""
        effects = (self.measured[compound][1] for compound in side & self.measured.keys())
        return sum(max(0, -self.sign * effect) for effect in effects)

    def around(self, start: str, away_from: str) -> dict[str, float]:
        """The weighted changes, by name and nearest first, of a breadth-first search."""
        found: dict[str, float] = {}
        seen, frontier = {start, away_from}, {start: 1.0}
        for _ in range(_STEPS + 1):
            following: dict[str, float] = {}
            for compound, weight in frontier.items():
                if compound in self.measured:
                    name, effect = self.measured[compound]
                    if self.sign * effect <= 0:
                        continue
                    found.setdefault(name, weight * abs(effect))
                share = weight / self.divisor[compound]
                if share > 0.01:  # less could not change the ranking, and hubs are slow to search
                    for neighbour in sorted(self.further[compound] - seen):
                        following[neighbour] = max(share, following.get(neighbour, 0))
            seen.update(following)
            frontier = following
        return found


def _ranked(
    rows: list[tuple[str, str, float, list[str], list[str], list[str]]], network: Network
) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=["id", *_COLUMNS[:-1]])
    table = table.sort_values(["score", "id"], ascending=[False, True]).drop_duplicates("id")
    # An enzyme that does the same thing by several reactions is one candidate.
    repeated = table[["name", "genes"]].astype(str).duplicated()
    table = table[~repeated].head(_MOST).set_index("id")
    name = network.catalogues["genes"].name
    return table.assign(gene_names=table["genes"].map(lambda genes: list(map(name, genes))))

"""Which substrate of a reaction becomes which product, judged by their formulas."""

from collections.abc import Collection, Mapping
from itertools import product

from eigenpath.loader.models.compounds import Atoms, Compound, without_group

_COENZYME_A = {"C": 21, "N": 7, "O": 15, "P": 3, "S": 1}
LEAST_SHARE = 1 / 3
"""The smaller compound of a main pair has at least this share of the larger one's carbon."""


def main_pairs(
    substrates: Collection[str], products: Collection[str], compounds: Mapping[str, Compound]
) -> list[list[str]]:
    """The [substrate, product] pairs along which the carbon chain runs.

    Each compound goes with those on the other side that are most like it. A side chain, such as
    the glycine of a bile salt, goes with none, unless the reaction has no other compounds.
    """
    pairs = list(product(sorted(substrates), sorted(products)))
    if len(pairs) > 1:
        atoms = {
            id: without_group(compounds[id].atoms, _COENZYME_A) for id in (*substrates, *products)
        }
        likeness = {pair: _likeness(atoms[pair[0]], atoms[pair[1]]) for pair in pairs}
        best = {id: max(likeness[pair] for pair in pairs if id in pair) for id in atoms}
        pairs = [
            (one, other)
            for one, other in pairs
            if likeness[one, other] in (best[one], best[other])
            and _share_carbon(atoms[one], atoms[other])
        ]
    return [list(pair) for pair in pairs]


def _likeness(one: Atoms, other: Atoms) -> float:
    """The share of their atoms, other than hydrogen, that two compounds could have in common."""
    counts = [(one.get(each, 0), other.get(each, 0)) for each in {*one, *other} - {"H"}]
    return sum(map(min, counts)) / max(sum(map(max, counts)), 1)


def _share_carbon(one: Atoms, other: Atoms) -> bool:
    fewer, more = sorted((one.get("C", 0), other.get("C", 0)))
    return not one or not other or fewer >= LEAST_SHARE * more

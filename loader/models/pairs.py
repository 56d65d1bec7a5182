"""Which substrate of a reaction becomes which product, judged by their formulas."""

from collections.abc import Collection, Mapping
from itertools import product

from eigenpath.loader.models.compounds import Atoms, Compound, without_group

# Coenzyme A and UDP carry a chain, and are no part of it. Other nucleotides contain UDP's formula.
_CARRIERS = ({"C": 21, "N": 7, "O": 15, "P": 3, "S": 1}, {"C": 9, "N": 2, "O": 11, "P": 2})
_SMALL = 6
"""Every piece of a compound with so few carbons counts, as the acetyl group of citrate does."""


def main_pairs(
    substrates: Collection[str], products: Collection[str], compounds: Mapping[str, Compound]
) -> list[list[str]]:
    """The [substrate, product] pairs along which the carbon chain runs.

    Each compound goes with those on the other side that are most like it. One with under half of
    the other's carbon, such as the glycine of a bile salt, is a side chain, and goes with none.
    """
    pairs = list(product(sorted(substrates), sorted(products)))
    if len(pairs) > 1:
        atoms = {id: _chain(compounds[id].atoms) for id in (*substrates, *products)}
        likeness = {pair: _likeness(atoms[pair[0]], atoms[pair[1]]) for pair in pairs}
        best = {id: max(likeness[pair] for pair in pairs if id in pair) for id in atoms}
        pairs = [
            (one, other)
            for one, other in pairs
            if likeness[one, other] in (best[one], best[other])
            and _share_carbon(atoms[one], atoms[other])
        ]
    return [list(pair) for pair in pairs]


def _chain(atoms: Atoms) -> Atoms:
    for carrier in _CARRIERS:
        atoms = without_group(atoms, carrier)
    return atoms


def _likeness(one: Atoms, other: Atoms) -> float:
    """The share of their atoms, other than hydrogen, that two compounds could have in common."""
    counts = [(one.get(each, 0), other.get(each, 0)) for each in {*one, *other} - {"H"}]
    return sum(map(min, counts)) / max(sum(map(max, counts)), 1)


def _share_carbon(one: Atoms, other: Atoms) -> bool:
    fewer, more = sorted((one.get("C", 0), other.get("C", 0)))
    unknown = not one or not other
    # With nitrogen, the small piece is more often an amide's acyl group, as in N-acetylalanine.
    one_skeleton = fewer > 0 and more <= _SMALL and not (one.get("N") or other.get("N"))
    return unknown or 2 * fewer >= more or one_skeleton

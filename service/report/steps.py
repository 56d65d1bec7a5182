"""Reactions as the steps of a diagram: merged, and turned to run with the chemistry."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, pairwise
from typing import Literal, NamedTuple

import numpy as np

from eigenpath.context.chemistry import Reaction

HUB = 14
"""A compound of more reactions than this says little of where in metabolism a step lies."""
Role = Literal["route", "member", "neighbour"]
"""On a region's main route; elsewhere in it; or only drawn to show where the region lies."""
_Side = tuple[str, ...]


class Step(NamedTuple):
    """All the reactions between the same compounds. A transport has no products."""

    reactions: tuple[str, ...]
    substrates: tuple[str, ...]
    products: tuple[str, ...]
    genes: tuple[str, ...]
    reversible: bool
    transport: bool = False
    role: Role = "member"
    note: str = ""
    cofactors: frozenset[str] = frozenset()
    """Those of its substrates and products that join it to no other step."""

    @property
    def compounds(self) -> tuple[str, ...]:
        return self.main(self.substrates + self.products)

    def main(self, compounds: tuple[str, ...]) -> tuple[str, ...]:
        if not self.cofactors:
            return compounds
        return tuple(each for each in compounds if each not in self.cofactors)

    def turned(self) -> "Step":
        return self._replace(substrates=self.products, products=self.substrates)


def as_steps(reactions: Iterable[Reaction]) -> list[Step]:
    """A step for the reactions that have the same two sides, and can run the same ways."""
    steps: dict[object, Step] = {}
    for reaction in sorted(reactions, key=lambda each: not each.reversible):
        for sides, transport in _sides(reaction):
            reversible = reaction.reversible or transport
            key: object = (frozenset(sides), transport)
            repeats = key in steps and set(reaction.genes) <= set(steps[key].genes)
            if not reversible and not repeats:
                key = sides
            step = steps.get(key) or Step((), *sides, (), reversible, transport)
            genes = tuple(dict.fromkeys(step.genes + reaction.genes))
            steps[key] = step._replace(reactions=(*step.reactions, reaction.id), genes=genes)
    return list(steps.values())


def _sides(reaction: Reaction) -> list[tuple[tuple[_Side, _Side], bool]]:
    """What it converts, or else each compound that it transports; and whether it does that."""
    carried = set(reaction.substrates).intersection(reaction.products)
    substrates = tuple(each for each in reaction.substrates if each not in carried)
    products = tuple(each for each in reaction.products if each not in carried)
    if substrates or products:
        return [((substrates, products), False)]
    return [(((compound,), ()), True) for compound in reaction.substrates]


def along(route: Sequence[str], steps: Sequence[Step]) -> list[Step]:
    """The steps, led by one for each leg of the route, which takes that role and direction."""
    legs, others = [], list(steps)
    for start, end in pairwise(route):
        for step in others:
            leg = step.turned() if step.reversible and start in step.products else step
            if start in leg.substrates and end in leg.products:
                legs.append(leg._replace(role="route"))
                others.remove(step)
                break
    return legs + others


def with_cofactors(
    steps: Sequence[Step], degree: Callable[[str], int], kept: Collection[str] = ()
) -> list[Step]:
    """Mark the compounds, such as CoA, that would only tangle the diagram, but for those `kept`.

    They are hubs or are used often here, and nearly always stand beside a compound that has fewer
    reactions in the network. `degree` counts those.
    """

    def lesser(step: Step) -> list[str]:
        sides = (side for side in (step.substrates, step.products) if len(side) > 1)
        return [each for side in sides for each in side if degree(each) > min(map(degree, side))]

    lessers = [lesser(step) for step in steps]
    if not any(lessers):
        return list(steps)
    uses = Counter(compound for step in steps for compound in step.compounds)
    cofactors = frozenset(
        id
        for id, count in Counter(chain.from_iterable(lessers)).items()
        if count > 0.75 * uses[id] and (count >= 2 or degree(id) > HUB) and id not in kept
    )
    return [
        step._replace(cofactors=cofactors.intersection(own))
        for step, own in zip(steps, lessers, strict=True)
    ]


def downstream(steps: Sequence[Step]) -> list[Step]:
    """The steps, with each reversible one written in the direction of the flow through it.

    A source writes a reversible reaction either way round. So let the irreversible steps pump:
    each feeds its products and drains its substrates, and the reversible steps conduct. The
    levels x solve (L + εI) x = b, where L is the Laplacian of the reversible steps and b is the
    pumping, and a reversible step runs from the higher level to the lower. Where nothing pumps,
    the source's own directions decide. A compound of many steps has other outlets, and pumps less.
    """
    place = {id: k for k, id in enumerate(dict.fromkeys(c for s in steps for c in s.compounds))}
    incidence = np.zeros((len(steps), len(place)))
    for row, step in zip(incidence, steps, strict=True):
        substrates, products = step.main(step.substrates), step.main(step.products)
        if substrates and products:
            row[[place[each] for each in substrates]] = 1 / len(substrates)
            row[[place[each] for each in products]] = -1 / len(products)
    is_free = np.array([step.reversible and step.role != "route" for step in steps], bool)
    pumps = np.array([0.3 if step.role == "neighbour" else 1 for step in steps])
    crossings = np.count_nonzero(incidence, axis=0).clip(1)
    pumping = np.where(is_free, 1e-5, -pumps) @ incidence / crossings**2
    laplacian = incidence[is_free].T @ incidence[is_free]
    levels = np.linalg.solve(laplacian + 0.05 * np.eye(len(place)), pumping)
    backwards = is_free & (incidence @ levels < -1e-12)
    return [step.turned() if turn else step for step, turn in zip(steps, backwards, strict=True)]

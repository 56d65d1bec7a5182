"""The chemistry of a region: its members' steps, and the quiet steps that join them."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from eigenpath.regions.nearness import Feature
from eigenpath.regions.steps import Steps

# Linked features are at most this many steps apart.
_LONGEST_ROUTE = 3


@dataclass(frozen=True)
class Stretch:
    pathway: str
    steps: list[int]
    reactions: list[str]
    compounds: list[str]
    linked: set[str]
    """The compounds of its steps. A peak's other possible compounds are not among them."""


def stretch_of(
    members: Sequence[Feature], bridges: Sequence[Feature], pathway: str, steps: Steps
) -> Stretch:
    """The genes' steps in `pathway`, and the steps on the routes that connect all the members,
    by way of the `bridges`.

    So an enzyme with many substrates brings only those that belong here.
    """
    chosen = _connecting_steps([*members, *bridges], pathway, steps)
    genes = [id for each in members if each.kind == "genes" for id in each.ids]
    reactions: dict[str, None] = {}
    compounds = dict.fromkeys(id for each in members if each.kind == "compounds" for id in each.ids)
    linked = {id for at in chosen for id in steps.steps[at].compounds}
    catalysed = steps.network.edges["CATALYZES"]
    for step in (steps.steps[at] for at in chosen):
        own = [each for each in step.reactions if any((id, each) in catalysed for id in genes)]
        reactions |= dict.fromkeys(own or step.reactions)
        compounds |= dict.fromkeys(step.compounds)
    return Stretch(pathway, chosen, list(reactions), list(compounds), linked)


def _connecting_steps(members: Sequence[Feature], pathway: str, steps: Steps) -> list[int]:
    """A tree that grows from the first member to the nearest of the rest, avoiding hubs."""
    waiting = dict(enumerate(members))
    # For each compound, the members that it reaches, and by which of their own steps.
    reaches: dict[str, list[tuple[int, tuple[int, ...]]]] = defaultdict(list)
    for at, member in waiting.items():
        for compound, by in _ends(member, steps):
            reaches[compound].append((at, by))

    chosen: dict[int, None] = {}
    queue: list[tuple[float, str, tuple[int, ...]]] = []
    cheapest: dict[str, float] = {}

    def offer(compound: str, cost: float, route: tuple[int, ...]) -> None:
        cost += log(len(steps.of_compound.get(compound, ())) + 1)
        if cost < cheapest.get(compound, float("inf")):
            cheapest[compound] = cost
            heapq.heappush(queue, (cost, compound, route))

    def join(at: int, route: tuple[int, ...]) -> None:
        member = waiting.pop(at)
        chosen.update(dict.fromkeys(route))
        if member.kind == "genes":
            own = [step for step in member.steps if pathway in steps.steps[step].pathways]
            chosen.update(dict.fromkeys(own))
        for compound, by in _ends(member, steps):
            offer(compound, 0.0 if chosen.keys() >= set(by) else 1.0, by)

    while waiting:
        if not queue:
            join(next(iter(waiting)), ())
            continue
        cost, compound, route = heapq.heappop(queue)
        if cost > cheapest[compound]:
            continue
        for at, by in reaches.get(compound, ()):
            if at in waiting:
                join(at, route + by)
        if len(route) < _LONGEST_ROUTE:
            for step in steps.of_compound.get(compound, ()):
                for other in steps.steps[step].compounds:
                    offer(other, cost, (*route, step))
    return list(chosen)


def _ends(member: Feature, steps: Steps) -> list[tuple[str, tuple[int, ...]]]:
    """The compounds at which a route can meet the member, each with the step that it then needs."""
    if member.kind == "compounds":
        return [(id, ()) for id in member.ids]
    return [(compound, (at,)) for at in member.steps for compound in steps.steps[at].compounds]

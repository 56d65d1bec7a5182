"""The route through a region that says most about it: where it starts, passes and ends."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from eigenpath.regions.steps import Steps
from eigenpath.regions.stretch import Stretch

KEGG_CURRENCY = frozenset(
    ["C00001", "C00080", "C00007", "C00027", "C00011", "C00288", "C00014", "C00009", "C00013", "C00002", "C00008", "C00003", "C00004", "C00005", "C00006", "C00010", "C00016"]
)
L = 0.15
B = 0.5
C = 0.3


class Arrow(NamedTuple):
    end: str
    step: int
    as_written: bool


@dataclass(frozen=True)
class Route:
    compounds: list[str]
    """Its start, a compound on the way if there is room for one, and its end."""
    reversible: bool


def best_route(
    stretch: Stretch,
    steps: Steps,
    genes_of: Mapping[int, Sequence[int]],
    sizes: Sequence[float],
    fits: Callable[[Sequence[str]], bool],
) -> Route | None:
    """Of the shortest routes between two compounds, the one whose genes moved most.

    `genes_of` has the members on each step, the strongest first, and `fits` says whether some
    compounds' names fit together. Branch points are better known than the compounds between
    them, so they are preferred as ends, as is naming the compound that most genes work on.
    """
    arrows, one_way = _arrows(stretch, steps)
    touching: dict[str, set[int]] = defaultdict(set)
    for step, genes in genes_of.items():
        for compound in steps.steps[step].compounds:
            touching[compound].update(genes)
    catalogue = steps.network.catalogues["compounds"]
    minor = {
        id
        for id in stretch.compounds
        if id in KEGG_CURRENCY
        or "protein" in catalogue.name(id).lower().replace("carrier protein", "")
    }
    weight = {
        id: 0.0 if id in minor else sum(sizes[gene] for gene in touching[id])
        for id in stretch.compounds
    }
    heaviest = max(weight.values(), default=0) or 1
    renown = {
        id: -2.0 if id in minor else log(min(len(steps.of_compound[id]), 8))
        for id in stretch.compounds
        if id in steps.of_compound
    }

    best, best_merit = None, 0.0
    for start in sorted(arrows):
        for route in _shortest_routes(start, arrows, minor):
            moved: dict[int, float] = {}
            for arrow in route:
                for gene in genes_of.get(arrow.step, ())[:1]:
                    moved[gene] = max(
                        moved.get(gene, 0), sizes[gene] * (1 if arrow.as_written else B)
                    )
            end = route[-1].end
            merit = sum(moved.values()) * (1 + L * (renown[start] + renown[end]))
            if merit * (1 + C) <= best_merit:
                continue
            between = sorted((arrow.end for arrow in route[:-1]), key=lambda id: -weight[id])
            choices = [*([start, id, end] for id in between), [start, end]]
            if named := next((each for each in choices if fits(each)), None):
                merit *= 1 + C * max(weight[id] for id in named) / heaviest
                if merit > best_merit:
                    reversible = one_way.isdisjoint(arrow.step for arrow in route)
                    best, best_merit = Route(named, reversible), merit
    return best


def _arrows(stretch: Stretch, steps: Steps) -> tuple[dict[str, list[Arrow]], set[int]]:
    """The arrows that leave each compound, and the steps that run one way."""
    arrows: dict[str, list[Arrow]] = defaultdict(list)
    one_way, reactions = set(), set(stretch.reactions)
    for at in stretch.steps:
        step = steps.steps[at]
        for reaction in (each for each in step.reactions if each in reactions):
            for start, end in steps.arrows.get(reaction, ()):
                if start == end or start not in step.compounds or end not in step.compounds:
                    continue
                arrows[start].append(Arrow(end, at, as_written=True))
                if reaction in steps.network.reversible:
                    arrows[end].append(Arrow(start, at, as_written=False))
                else:
                    one_way.add(at)
    return arrows, one_way


def _shortest_routes(
    start: str, arrows: Mapping[str, Sequence[Arrow]], dead_ends: set[str]
) -> Iterator[list[Arrow]]:
    routes: list[tuple[str, list[Arrow]]] = [(start, [])]
    seen = {start}
    for compound, route in routes:  # which grows as it is read
        for arrow in arrows.get(compound, ()):
            turns_back = bool(route) and arrow.step == route[-1].step
            if arrow.end not in seen and not turns_back:
                seen.add(arrow.end)
                yield [*route, arrow]
                if arrow.end not in dead_ends:
                    routes.append((arrow.end, [*route, arrow]))

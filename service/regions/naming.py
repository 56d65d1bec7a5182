"""A region's name, by rule, from the network's own names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

from eigenpath.loader.network import Catalogue
from eigenpath.regions.nearness import Feature
from eigenpath.regions.route import best_route
from eigenpath.regions.steps import Steps
from eigenpath.regions.stretch import Stretch
from eigenpath.regions.wording import LONGEST_NAME, capitalised, in_sentence, listed, shortened

_STEREO = re.compile(r"^((alpha|beta|sn|all-trans)-(?=[DL]-|[Gg]lyc|Ret)|[DL]-|\([\dRSEZ,+-]+\)-)+")
# Two names of this length fit either side of an arrow.
_LONGEST_COMPOUND = (LONGEST_NAME - 3) // 2


def region_name(
    members: Sequence[Feature],
    names: Sequence[str],
    sizes: Sequence[float],
    pathway: str,
    stretch: Stretch,
    steps: Steps,
) -> str:
    """The first of these that applies. The members come strongest first.

    1. The metabolites that it holds.
    2. The pathway's title, if the region is most of that pathway.
    3. The route through it that its strongest genes catalyse.
    4. What its genes carry or act on.
    5. Its genes.
    """
    short_name = cache(partial(compound_name, steps.network.catalogues["compounds"]))
    metabolites = [
        short_name(each.ids[0]) if len(each.ids) == 1 else name
        for each, name in zip(members, names, strict=True)
        if each.kind == "compounds"
    ]
    if metabolites:
        return listed(metabolites)

    genes_of: dict[int, list[int]] = defaultdict(list)
    for at, member in enumerate(members):
        for step in sorted(set(member.steps).intersection(stretch.steps)):
            genes_of[step].append(at)

    def route_name(room: int) -> str:
        def fits(ids: Sequence[str]) -> bool:
            parts = [short_name(id) for id in ids]
            return len(set(parts)) == len(parts) and len(" → ".join(parts)) <= room

        route = best_route(stretch, steps, genes_of, sizes, fits)
        if route is None:
            return ""
        arrow = " ↔ " if route.reversible else " → "
        return arrow.join(in_sentence(short_name(id)) for id in route.compounds)

    title = steps.network.titles.get(pathway, "")
    by_weight = sorted(genes_of, key=lambda step: -sum(sizes[gene] for gene in genes_of[step]))
    main = steps.steps[by_weight[0]] if by_weight else None
    if title and _is_most_of(pathway, members, steps):
        route = route_name(LONGEST_NAME - len(title) - 2) if main and main.compounds else ""
        return f"{title}: {route}" if route else shortened(title)
    if main and not main.reactions:
        return shortened(f"Part of {in_sentence(steps.network.titles[min(main.pathways)])}")
    if route := route_name(LONGEST_NAME):
        return capitalised(route)
    if main and main.compounds:
        subjects = [short_name(id) for step in by_weight for id in steps.steps[step].compounds]
        return listed(subjects, "Transport of " if main.is_transport else "Enzymes that act on ")
    return listed(names, "Around ", capitals=True)


def compound_name(catalogue: Catalogue, id: str) -> str:
    """The first name that is short enough, without its stereochemistry."""
    names = [_STEREO.sub("", name) or name for name in catalogue.names.get(id) or [id]]
    short = (name for name in names if len(name) <= _LONGEST_COMPOUND)
    return next(short, None) or min(names, key=len)


def _is_most_of(pathway: str, members: Sequence[Feature], steps: Steps) -> bool:
    """Whether the pathway has most of the region's genes, and the region a quarter of the
    pathway's genes and over half of its steps."""
    genes = steps.network.nodes["genes"]
    inside = [each for each in members if pathway in each.pathways]
    if 2 * len(inside) <= len(members):
        return False
    if 4 * len(inside) < sum(pathway in each for each in genes.values()):
        return False
    whole = steps.catalysed_in[pathway]
    held = whole.intersection(at for each in inside for at in each.steps)
    # The one step of a pathway that has no chemistry stands for all of it.
    without_chemistry = [
        each for each in inside if any(not steps.steps[at].reactions for at in each.steps)
    ]
    return 2 * len(without_chemistry) > len(inside) or 2 * len(held) > len(whole) > 2

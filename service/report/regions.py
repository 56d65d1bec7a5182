"""Each region as a reaction diagram, with the data on it."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from eigenpath.context.chemistry import Chemistry
from eigenpath.context.regions import RegionParts, region_parts
from eigenpath.report import charts
from eigenpath.report.diagram import reaction_diagram
from eigenpath.report.effects import Effects
from eigenpath.report.figure import Figure
from eigenpath.report.steps import Step, along, as_steps, downstream, without_clutter
from eigenpath.report.text import wrap

MOST_STEPS = 40
_ALL_STEPS = 12
"""A region of more steps than this is drawn without those that only repeat its genes."""
_MOST_NEIGHBOURS = 4
_MOST_ROWS = 40
_HUB = 12
"""A compound of more reactions than this has no neighbour that says where a region lies."""


def regions_figure(effects: Effects) -> Figure:
    """A row for each region, and a dot for each of its members."""
    regions = effects.result.regions
    first = regions["name"].head(_MOST_ROWS)
    dots = [
        {"row": row, "feature": id, "title": effects.names[effects.rows[id]], "x": round(effect, 4)}
        for row, region in enumerate(first.index)
        for id in effects.members[region]
        if math.isfinite(effect := float(effects.of(id)))
    ]
    colour = f"datum.x < 0 ? '{charts.DOWN}' : '{charts.UP}'"
    layer = {
        "data": {"values": dots},
        "mark": {"type": "circle", "size": 55, "opacity": 0.6, "color": {"expr": colour}},
        "encoding": {
            "x": charts.quantity("x", effects.unit, scale={"padding": 10}, axis={"tickCount": 8}),
            "y": charts.rows(),
            "tooltip": [{"field": "title"}, {"field": "x", "title": effects.unit}],
        },
    }
    names = [wrap(f"{region} · {name}", 380) for region, name in first.items()]
    note = "A dot for each member. The strongest region comes first."
    if len(first) < len(regions):
        note += f" {len(first)} of {len(regions):,} are drawn."
    spec = {"width": 480, "height": charts.row_height(names)}
    spec["layer"] = [charts.guide_line("x", 0), layer]
    return charts.chart("The regions side by side", note, spec, names=names)


def region_diagram(effects: Effects, chemistry: Chemistry | None, region: str) -> Figure:
    """With no network, or no reactions, the region's members stand side by side."""
    result = effects.result
    if chemistry:
        parts = region_parts(result, region, chemistry)
    else:
        parts = RegionParts([], effects.members[region], [], [])
    features = set(effects.members[region])
    measured = [id for id in parts.compounds if effects.features_by_id.get(id) in features]
    members = sorted([*parts.genes, *measured], key=effects.strength, reverse=True)
    ranks = {id: rank for rank, id in enumerate(members)}

    @cache
    def label(id: str) -> str:
        if chemistry and (id in effects.features_by_id or id not in effects.rows):
            name = chemistry.name(id)
        else:
            name = effects.names[effects.rows[id]]
        return f"{name} {effects.text(effects.of(id))}" if effects.strength(id) else name

    def rank(step: Step) -> int:
        return min((ranks.get(id, len(ranks)) for id in step.genes + step.compounds), default=0)

    every_step = along(parts.route, sorted(as_steps(parts.reactions), key=rank))
    every_step = [step for step in every_step if step.compounds]
    steps = _main_steps(every_step, members)
    caption = ""
    if len(steps) < len(every_step):
        caption = f"The main {len(steps)} of its {len(every_step):,} steps."
    if chemistry:
        steps += _neighbours(chemistry, parts, steps, effects)

    def prominence(gene: str) -> tuple[bool, float, bool, str]:
        return gene not in ranks, -effects.strength(gene), gene not in effects.rows, label(gene)

    steps = [
        replace(step, genes=tuple(sorted(step.genes, key=prominence)))
        for step in downstream(without_clutter(steps, {*measured, *parts.route}))
    ]
    drawn = {id for step in steps for id in step.genes + step.compounds}
    scene = reaction_diagram(
        steps,
        label,
        members=set(members),
        other_genes=sorted((id for id in parts.genes if id not in drawn), key=label),
        other_compounds=[id for id in measured if id not in drawn],
    )
    return scene.figure(effects, f"{region} · {result.regions['name'][region]}", caption, grey=True)


def _main_steps(steps: list[Step], members: Sequence[str]) -> list[Step]:
    """The route and, for each member in turn that is not yet shown, the shortest way to it.

    So an enzyme with many substrates does not fill the page.
    """
    if len(steps) <= _ALL_STEPS:
        return steps
    steps_of: dict[str, list[int]] = defaultdict(list)
    for index, step in enumerate(steps):
        for id in step.genes + step.compounds:
            steps_of[id].append(index)
    chosen = {index for index, step in enumerate(steps) if step.role == "route"}

    def way_to_chosen(starts: list[int]) -> list[int]:
        reached = {compound for index in chosen for compound in steps[index].compounds}
        ways, seen = [[start] for start in starts], set(starts)
        for way in ways:  # breadth-first: the list grows as it is read
            compounds = steps[way[-1]].compounds
            if not reached.isdisjoint(compounds):
                return way
            onward = [index for each in compounds for index in steps_of[each] if index not in seen]
            seen.update(onward)
            ways += [[*way, index] for index in onward]
        return starts[:1]

    for member in members:
        if len(chosen) < MOST_STEPS and chosen.isdisjoint(steps_of[member]):
            chosen.update(way_to_chosen(steps_of[member]))
    # While there is room, follow the chains to their ends.
    while len(chosen) < _ALL_STEPS:
        links = (steps_of[compound] for index in chosen for compound in steps[index].compounds)
        onward = {index for link in links if len(link) <= 3 for index in link} - chosen
        if not onward:
            break
        chosen.add(min(onward))
    return [steps[index] for index in sorted(chosen)]


def _neighbours(
    chemistry: Chemistry, parts: RegionParts, steps: Sequence[Step], effects: Effects
) -> list[Step]:
    """A few steps of the region's own pathways that close its gaps, or continue from its ends."""
    uses = Counter(compound for step in steps for compound in step.compounds)
    pathways = Counter(pathway for each in parts.reactions for pathway in each.pathways)
    main = {pathway for pathway, count in pathways.items() if count >= max(pathways.values()) / 2}
    inside = {each.id for each in parts.reactions}
    near = [compound for compound in uses if len(chemistry.reactions_of([compound])) <= _HUB]
    reactions = [chemistry.reaction(id) for id in chemistry.reactions_of(near) if id not in inside]
    candidates = as_steps(
        (each for each in reactions if each.genes and not main.isdisjoint(each.pathways)),
        "neighbour",
    )

    def is_bridge(step: Step) -> bool:
        return all(any(each in uses for each in side) for side in (step.substrates, step.products))

    def order(step: Step) -> tuple[bool, bool, int]:
        measured = any(gene in effects.rows for gene in step.genes)
        return not is_bridge(step), not measured, len(step.genes) + len(step.compounds)

    ends = {compound for compound in near if uses[compound] == 1}
    chosen: list[Step] = []
    for step in sorted(candidates, key=order):
        is_parallel = any(set(step.compounds) <= set(other.compounds) for other in steps)
        # In a large diagram, a bridge is a long line that says little.
        if is_bridge(step) and len(steps) > _ALL_STEPS:
            continue
        if step.products and not is_parallel and not ends.isdisjoint(step.compounds):
            chosen.append(step)
            ends.difference_update(step.compounds)
    return chosen[:_MOST_NEIGHBOURS]

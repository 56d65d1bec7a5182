"""Each region as a reaction diagram, with the data on it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from eigenpath.context.chemistry import Chemistry
from eigenpath.context.regions import RegionParts, region_parts
from eigenpath.report import charts
from eigenpath.report.diagram import reaction_diagram
from eigenpath.report.effects import Effects
from eigenpath.report.figure import Figure
from eigenpath.report.steps import Step, as_steps, downstream, without_clutter
from eigenpath.report.text import wrap

MOST_STEPS = 36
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
        parts = RegionParts([], effects.members[region], [])

    strength = effects.strength

    def label(id: str) -> str:
        is_named = chemistry and not (id in effects.rows and id not in effects.features_by_id)
        name = chemistry.name(id) if chemistry and is_named else effects.names[effects.rows[id]]
        return f"{name} {effects.text(effects.of(id))}" if strength(id) else name

    own = {*parts.genes, *parts.compounds}
    every_step = as_steps(parts.reactions)
    weights = [
        max(map(strength, own.intersection(s.genes + s.compounds)), default=0) for s in every_step
    ]
    steps = _main_steps(every_step, weights, own)
    caption = ""
    if len(steps) < len(every_step):
        caption = f"The main {len(steps)} of its {len(every_step):,} steps."
    if chemistry:
        steps += _neighbours(chemistry, parts, steps, effects)
    steps = downstream(without_clutter(steps, set(filter(effects.is_called, parts.compounds))))

    drawn = {id for step in steps for id in step.genes + step.compounds}
    if genes := tuple(id for id in parts.genes if id not in drawn):
        steps.append(Step((), (), (), genes, False))
    alone = [id for id in parts.compounds if id not in drawn and id in effects.rows]
    steps = [
        replace(step, genes=tuple(sorted(step.genes, key=lambda id: (-strength(id), label(id)))))
        for step in steps
    ]
    title = f"{region} · {result.regions['name'][region]}"
    return reaction_diagram(steps, label, alone).figure(effects, title, caption, grey=True)


def _main_steps(steps: list[Step], weights: Sequence[float], own: set[str]) -> list[Step]:
    """At most `MOST_STEPS`, grown from the strongest so that they hang together.

    A step that shows a new member comes first, so one enzyme's many substrates don't fill the page.
    """
    if len(steps) <= MOST_STEPS:
        return steps
    chosen: list[int] = []
    unseen, reached = set(own), set[str]()

    def merit(index: int) -> tuple[bool, bool, int, float]:
        step = steps[index]
        touching = len(reached.intersection(step.compounds))
        is_new = not unseen.isdisjoint(step.genes)
        return is_new and touching > 0, is_new, touching, weights[index]

    remaining = list(range(len(steps)))
    while len(chosen) < MOST_STEPS:
        best = max(remaining, key=merit)
        remaining.remove(best)
        chosen.append(best)
        unseen.difference_update(steps[best].genes)
        reached.update(steps[best].compounds)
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
        neighbour=True,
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
        if step.products and not is_parallel and not ends.isdisjoint(step.compounds):
            chosen.append(step)
            ends.difference_update(step.compounds)
    return chosen[:_MOST_NEIGHBOURS]

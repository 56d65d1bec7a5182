"""Each region as a reaction diagram, with the data on it."""

import math
from functools import cache

from eigenpath.context.chemistry import Chemistry
from eigenpath.context.regions import RegionParts, region_parts
from eigenpath.report import charts
from eigenpath.report.diagram import reaction_diagram
from eigenpath.report.effects import Effects
from eigenpath.report.figure import Figure
from eigenpath.report.selection import main_steps, neighbours
from eigenpath.report.steps import Step, along, as_steps, downstream, with_cofactors
from eigenpath.report.text import wrap

_MOST_ROWS, _MOST_BLOCKS = 40, 3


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
        return f"{name} {effects.label(id)}" if effects.is_called(id) else name

    def rank(step: Step) -> int:
        return min((ranks.get(id, len(ranks)) for id in step.genes + step.compounds), default=0)

    steps, caption = [], ""
    if chemistry:
        every_step = sorted(as_steps(parts.reactions), key=rank)
        every_step = with_cofactors(every_step, chemistry.degree, {*measured, *parts.route})
        steps = main_steps(along(parts.route, every_step), members)
        steps += neighbours(chemistry, parts.reactions, steps)
        if (own := sum(step.role != "neighbour" for step in steps)) < len(every_step):
            caption = f"The main {own} of its {len(every_step):,} steps."

    def prominence(gene: str) -> tuple[bool, float, bool, str]:
        return gene not in ranks, -effects.strength(gene), gene not in effects.rows, label(gene)

    def note(step: Step) -> str:
        first_blocks = enumerate(result.bottlenecks.index[:_MOST_BLOCKS], 1)
        return next((f"candidate block {k}" for k, id in first_blocks if id in step.reactions), "")

    steps = [
        step._replace(genes=tuple(sorted(step.genes, key=prominence)), note=note(step))
        for step in downstream(steps)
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

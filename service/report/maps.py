"""A whole pathway with a run's data on it: as KEGG draws it, or else laid out like a region."""

from collections.abc import Callable

from eigenpath.context.chemistry import Chemistry
from eigenpath.errors import InputError
from eigenpath.loader.network import Network
from eigenpath.report.diagram import reaction_diagram
from eigenpath.report.effects import Effects
from eigenpath.report.figure import Figure
from eigenpath.report.kegg_map import kegg_scene
from eigenpath.report.scene import Scene
from eigenpath.report.steps import as_steps, downstream, with_cofactors
from eigenpath.results.result import Result

MOST_STEPS = 300


def map_figure(result: Result, pathway: str) -> Figure:
    """One pathway, named by its id, number or title, with each gene's and compound's own value."""
    if result.network is None:
        raise InputError("A map needs a network. Run the analysis again with one.")
    id = result.network.find_pathway(pathway)
    scene, caption = pathway_scene(result.network, id, MOST_STEPS)
    return scene.figure(Effects(result), map_title(result.network, id), caption, grey=False)


def map_title(network: Network, id: str) -> str:
    title = network.titles[id]
    return title if network.pathways[id].number is None else f"{title} ({id})"


def pathway_scene(network: Network, id: str, most_steps: int) -> tuple[Scene, str]:
    """A pathway's scene, and its caption."""
    label = _labeller(network)
    if id in network.drawings and (network.drawings[id].boxes or network.drawings[id].lines):
        caption = f"Redrawn from the coordinates of {network.source.name}'s map."
        return kegg_scene(network.drawings[id], id, label, network.same_compound), caption

    part = network.within([id])
    chemistry = Chemistry(part)
    steps = as_steps(map(chemistry.reaction, sorted(part.nodes["reactions"])))
    if len(steps) > most_steps:
        raise InputError(
            f"{network.titles[id]} has {len(steps):,} steps and no coordinates, and at most "
            f"{most_steps} can be laid out legibly. Choose a smaller pathway."
        )
    steps = downstream(with_cofactors(steps, chemistry.degree))
    drawn = {gene for step in steps for gene in step.genes}
    others = sorted(set(part.nodes["genes"]) - drawn, key=label)
    if not steps and not others:
        raise InputError(f"{network.titles[id]} has no genes or reactions to draw.")
    caption = "Laid out from its reactions."
    if network.pathways[id].number is not None and not network.drawings:
        caption += " The network has no coordinates: load its KGML again to get KEGG's own layout."
    return reaction_diagram(steps, label, other_genes=others), caption


def _labeller(network: Network) -> Callable[[str], str]:
    genes, compounds = network.catalogues["genes"], network.catalogues["compounds"]
    return lambda id: genes.name(id) if id in network.nodes["genes"] else compounds.name(id)

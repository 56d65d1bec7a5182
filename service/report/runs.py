"""The figures of one run."""

from eigenpath.context.chemistry import Chemistry
from eigenpath.report import metabolites
from eigenpath.report.effects import Effects
from eigenpath.report.figure import Figure
from eigenpath.report.heatmap import Heatmaps
from eigenpath.report.regions import region_diagram, regions_figure
from eigenpath.report.samples import scores_figure, variance_figure
from eigenpath.report.views import view_figures
from eigenpath.report.volcano import volcano_figure
from eigenpath.results.result import Result

MOST_REGIONS = 60


def run_figures(result: Result) -> dict[str, Figure]:
    """The report's figures by name. One that would have nothing to show is left out."""
    return figures_of(Effects(result))


def figures_of(effects: Effects) -> dict[str, Figure]:
    result = effects.result
    figures: dict[str, Figure | None] = {}
    if len(result.regions):
        chemistry = Chemistry(result.network) if result.network else None
        heatmaps = None if result.values.empty else Heatmaps(effects)
        for region in result.regions.index[:MOST_REGIONS]:
            figures[f"region_{region}"] = region_diagram(effects, chemistry, region)
            if heatmaps:
                figures[f"heatmap_{region}"] = heatmaps.figure(region)
        figures["regions"] = regions_figure(effects)
    figures["volcano"] = volcano_figure(effects)
    figures |= view_figures(effects)
    if not result.components.empty:
        figures |= {"scores": scores_figure(result), "variance": variance_figure(result)}
    if result.record.kind == "metabolites":
        figures |= metabolites.metabolite_figures(result)
    return {name: figure for name, figure in figures.items() if figure}

"""A result, with the calls that draw and export it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pandas as pd

from eigenpath.results.result import Result

if TYPE_CHECKING:
    import networkx as nx

    from eigenpath.context.views import ViewKind
    from eigenpath.report import Figure


class Run(Result):
    """The result of an analysis. docs/results.md explains its tables."""

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls.from_tables(result.record, result.network, result.tables)

    def view(self, kind: "ViewKind" = "pathways", radius: int = 1) -> "nx.Graph[str]":
        """The drivers or changed metabolites in their pathways, by breadth-first search.

        Args:
            kind: "pathways" alone; with the "compounds" that they share; or with "links" for those.
            radius: How many steps to search.

        >>> dict(graph.run("demo").view().nodes(data="kind"))["ERG1"]
        'gene'
        """
        from eigenpath.context.views import pathway_view

        return pathway_view(self, kind, radius)

    def region_graph(self, region: str) -> "nx.Graph[str]":
        """A region's reactions, compounds and genes, as a directed graph with this run's changes.

        >>> kinds = dict(graph.run("demo").region_graph("R1").nodes(data="kind"))
        >>> sorted(set(kinds.values()))
        ['compound', 'gene', 'reaction']
        """
        from eigenpath.context.regions import region_graph

        return region_graph(self, region)

    def map(self, pathway: str) -> "Figure":
        """A pathway, given by its id or title, drawn with this run's changes on it.

        >>> file = graph.run("demo").map("TCA cycle").save("tca.svg")
        """
        from eigenpath.report import map_figure

        return map_figure(self, pathway)

    def figures(self) -> "dict[str, Figure]":
        """The report's figures by name. Each shows in a notebook, and saves as SVG or PNG.

        >>> "volcano" in graph.run("demo").figures()
        True
        """
        from eigenpath.report import run_figures

        return run_figures(self)

    def export(
        self,
        folder: str | os.PathLike[str],
        *,
        figures: bool = False,
        view: "ViewKind" = "pathways",
    ) -> Path:
        """Write the tables, `run.json`, `view.graphml` and `report.html`, and return the folder.

        Args:
            folder: Where to write. An earlier export is replaced, and no file of yours is.
            figures: Also write each figure as SVG and PNG.
            view: Which view to write as `view.graphml`.

        >>> (graph.run("demo").export("out") / "report.html").exists()
        True
        """
        from eigenpath.export.runs import export_run

        return export_run(self, Path(folder), figures=figures, view=view)

    def _repr_html_(self) -> str:
        from eigenpath.report import notebook_html

        return notebook_html(self)


class GeneRun(Run):
    @property
    def genes(self) -> pd.DataFrame:
        """Every gene that was tested, drivers first."""
        return self.features

    @property
    def drivers(self) -> pd.DataFrame:
        """The genes that make a region respond."""
        return self.hits


class MetaboliteRun(Run):
    @property
    def loadings(self) -> pd.DataFrame:
        """Every metabolite that was tested, with its own test and its loading."""
        return self.features


class JointRun(Run):
    """Regions of a gene run and a metabolite run together. `features` holds both kinds."""


def as_run(result: Result) -> Run:
    kinds = {"genes": GeneRun, "metabolites": MetaboliteRun, "joint": JointRun}
    return kinds[result.record.kind].of(result)

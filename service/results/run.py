"""The result of an analysis."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import pandas as pd

from eigenpath.loader.network import Network
from eigenpath.results.record import Record

if TYPE_CHECKING:
    import networkx as nx

    from eigenpath.context.views import ViewKind
    from eigenpath.report import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Run(ABC):
    """docs/results.md explains each table's columns."""

    record: Record
    network: Network | None
    sets: pd.DataFrame
    regions: pd.DataFrame
    mapping: pd.DataFrame
    """What became of every input row."""
    scores: pd.DataFrame
    """The samples: their group or phenotype, and principal component scores."""
    components: pd.DataFrame
    """The variance that each of those components explains."""

    member_kind: ClassVar[str]

    @property
    def name(self) -> str:
        return self.record.name

    @property
    @abstractmethod
    def features(self) -> pd.DataFrame:
        """The table of genes or metabolites."""

    @property
    @abstractmethod
    def hits(self) -> pd.DataFrame:
        """The rows of the drivers, or of the selected metabolites."""

    @abstractmethod
    def ids_of(self, feature: str) -> list[str]:
        """The ids that a row of `features` stands for. A peak may have several, or none."""

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, pd.DataFrame)}

    @property
    def answer(self) -> str:
        """The result in two sentences."""
        from eigenpath.analysis.answer import answer

        return answer(self)

    def view(self, kind: "ViewKind" = "pathways", radius: int = 1) -> "nx.Graph[str]":
        """The hits in their pathways; `kind` adds the "compounds" or "links" between those."""
        from eigenpath.context.views import pathway_view

        return pathway_view(self, kind, radius)

    def figures(self) -> "dict[str, Figure]":
        """The report's figures by name. Each shows in a notebook, and saves as SVG or PNG."""
        from eigenpath.report import run_figures

        return run_figures(self)

    def export(
        self,
        folder: str | os.PathLike[str],
        *,
        figures: bool = False,
        view: "ViewKind" = "pathways",
    ) -> Path:
        """Write the tables, `run.json`, `view.graphml` and `report.html`."""
        from eigenpath.export.runs import export_run

        return export_run(self, Path(folder), figures=figures, view=view)

    def __repr__(self) -> str:
        return f"<Run {self.name}: {self.record.comparison} {self.answer}>"

    def _repr_html_(self) -> str:
        from eigenpath.report import notebook_html

        return notebook_html(self)


@dataclass(frozen=True, repr=False, eq=False)
class GeneRun(Run):
    genes: pd.DataFrame

    member_kind = "gene"

    @property
    def features(self) -> pd.DataFrame:
        return self.genes

    @property
    def drivers(self) -> pd.DataFrame:
        return self.genes[self.genes["driver"]]

    @property
    def hits(self) -> pd.DataFrame:
        return self.drivers

    def ids_of(self, feature: str) -> list[str]:
        return [feature]


@dataclass(frozen=True, repr=False, eq=False)
class MetaboliteRun(Run):
    loadings: pd.DataFrame

    member_kind = "compound"

    @property
    def features(self) -> pd.DataFrame:
        return self.loadings

    @property
    def hits(self) -> pd.DataFrame:
        return self.loadings[self.loadings["hit"]]

    def ids_of(self, feature: str) -> list[str]:
        return list(self.loadings["ids"][feature])

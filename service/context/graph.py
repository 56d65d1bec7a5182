"""A graph as plain data. Importing networkx takes longer than writing a whole report."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    import networkx as nx

Attributes = dict[str, Any]


@dataclass
class PlainGraph:
    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: dict[tuple[str, str], Attributes] = field(default_factory=dict)
    directed: bool = False

    def to_networkx(self) -> "nx.Graph[str]":
        import networkx as nx

        graph: nx.Graph[str] = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(self.nodes.items())
        graph.add_edges_from((*ends, attributes) for ends, attributes in self.edges.items())
        return graph


def signed_fold_change(log2_fold_change: float) -> float:
    """The 2012 paper's scale, on which a ratio below 1 becomes −1/ratio.

    >>> signed_fold_change(1), signed_fold_change(-2)
    (2.0, -4.0)
    """
    size = float(2 ** min(abs(log2_fold_change), 1000))
    return -size if log2_fold_change < 0 else size


def measured_attributes(feature: dict[Any, Any]) -> Attributes:
    """What a node says of the row of results that stands for it."""
    attributes = {"name": feature["name"], "direction": feature["direction"]}
    if feature.get("region"):
        attributes["region"] = feature["region"]
    if pd.notna(change := feature["log2_fold_change"]):
        attributes["log2_fold_change"] = float(change)
        attributes["fold_change"] = signed_fold_change(change)
    return attributes

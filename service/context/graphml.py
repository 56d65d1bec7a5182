"""GraphML, as Cytoscape and networkx read it."""

import re
from html import escape

from eigenpath.context.graph import Attributes, PlainGraph

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}


def graphml(graph: PlainGraph) -> bytes:
    """The graph as a file. Control characters, which XML cannot hold, become spaces."""
    keys = {
        (owner, name): _TYPES[type(value)]
        for owner, items in (("node", graph.nodes), ("edge", graph.edges))
        for attributes in items.values()
        for name, value in attributes.items()
    }
    lines = ['<?xml version="1.0" encoding="utf-8"?>']
    lines.append('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
    for (owner, name), kind in keys.items():
        lines.append(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>')
    lines.append(f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">')
    for id, attributes in graph.nodes.items():
        lines.append(f'<node id="{escape(id)}">{_data(attributes)}</node>')
    for (source, target), attributes in graph.edges.items():
        ends = f'source="{escape(source)}" target="{escape(target)}"'
        lines.append(f"<edge {ends}>{_data(attributes)}</edge>")
    lines.append("</graph>\n</graphml>\n")
    return _NOT_XML.sub(" ", "\n".join(lines)).encode()


def _data(attributes: Attributes) -> str:
    return "".join(
        f'<data key="{name}">{escape(str(value))}</data>' for name, value in attributes.items()
    )

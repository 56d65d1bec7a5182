"""The pathway view: the hits in their pathways, coloured as by Jacobson and Emerton (2012)."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from eigenpath.report import charts
from eigenpath.report.cards import GAP, PAD, WIDTH, Card, Hit, linked_card, moved, plain_card, stack
from eigenpath.report.figure import VEGA, Figure, Spec
from eigenpath.report.text import fold_change, hit_noun, probability, wrap
from eigenpath.results.run import GeneRun, Run

MOST_HITS = 400
_COLUMNS = 3
_RAMP = [charts.DOWN, "#8ec1de", "#f7f7f7", "#f4a582", charts.UP]
_ARROWS = {"up": "↑", "down": "↓"}


def pathways_figure(run: Run) -> Figure:
    table = run.hits.head(MOST_HITS)
    titles = run.network.titles if run.network else {}
    hits = _hits(run, table)
    cards = _cards(run, table, hits)
    columns = _COLUMNS if any(card.width > WIDTH for card in cards) else min(_COLUMNS, len(cards))
    shapes: dict[str, list[Spec]] = {"cards": []}
    for card, (x, y) in zip(cards, stack(cards, columns), strict=True):
        frame = {"x": x, "y": y, "w": card.width, "h": card.height, "lines": card.heading}
        shapes["cards"].append(frame)
        for kind in ("blocks", "links", "pathways", "hits"):
            shapes.setdefault(kind, []).extend(moved(each, x, y) for each in getattr(card, kind))

    facts = table.to_dict("index")
    for pill in shapes["hits"]:
        pill |= _facts(run, hits[pill["id"]], facts[pill["id"]])
    for node in shapes["pathways"]:
        held = [hit for hit in hits.values() if not set(hit.pathways).isdisjoint(node["maps"])]
        node["hits"] = [hit.id for hit in held]
        node["tip"] = {"pathway": "; ".join(titles[id] for id in node["maps"]), "id": node["id"]}
        node["tip"] |= {way: sum(hit.direction == way for hit in held) for way in _ARROWS}

    width = columns * (WIDTH + GAP) - GAP
    noun = hit_noun(run.record.kind)
    title = f"{noun.capitalize()} in their {'pathways' if run.network else 'regions'}"
    changes = table["log2_fold_change"].dropna().abs()
    limit = _colour_limit(changes)
    return Figure(
        {
            "$schema": VEGA,
            "description": title,
            "title": {"text": title, "subtitle": wrap(_caption(run, table), width, 12)},
            "config": charts.CONFIG,
            "padding": 12,
            "width": width,
            "height": max(frame["y"] + frame["h"] for frame in shapes["cards"]),
            "data": [{"name": name, "values": values} for name, values in shapes.items()],
            **_drawing(limit),
            "legends": [_legend(run, limit)] if len(changes) else [],
        }
    )


def _hits(run: Run, table: pd.DataFrame) -> dict[str, Hit]:
    network = run.network
    maps = network.nodes["genes" if isinstance(run, GeneRun) else "compounds"] if network else {}
    metabolic = {id for id, each in network.pathways.items() if each.metabolic} if network else ()
    repeats = Counter(table["name"])
    hits = {}
    for id, name, way, change in table[["name", "direction", "log2_fold_change"]].itertuples():
        label = name if repeats[name] == 1 else f"{name} ({id})"
        drawn = {each for node in run.ids_of(id) for each in maps.get(node, ())}
        pathways = tuple(sorted(drawn.intersection(metabolic)))
        hits[id] = Hit(
            id, f"{label} {_ARROWS[way]}" if math.isnan(change) else label, pathways, way
        )
    return hits


def _cards(run: Run, table: pd.DataFrame, hits: dict[str, Hit]) -> list[Card]:
    titles = run.network.titles if run.network else {}
    by_region: dict[str, list[Hit]] = {}
    for id, region in table["region"].sort_index().items():
        by_region.setdefault(region, []).append(hits[str(id)])
    change = table["log2_fold_change"].fillna(0).to_dict()
    for members in by_region.values():
        members.sort(key=lambda hit: (hit.direction == "down", -change[hit.id]))

    cards = []
    for id, name, main in run.regions[["name", "pathways"]].itertuples():
        members = by_region.get(id, [])
        if any(hit.pathways for hit in members):
            cards.append(linked_card(f"{id} · {name}", members, titles, main))
        elif members:
            cards.append(plain_card(f"{id} · {name}", members))
    outside = by_region.get("", [])
    for main, members in _by_pathway([hit for hit in outside if hit.pathways]):
        cards.append(linked_card("In no region", members, titles, main))
    if rest := [hit for hit in outside if not hit.pathways]:
        heading = "In no region" + ", and on no metabolic map" * bool(run.network)
        cards.append(plain_card(heading, rest, _COLUMNS * (WIDTH + GAP) - GAP))
    return cards


def _by_pathway(hits: Sequence[Hit], fewest: int = 8) -> list[tuple[list[str], list[Hit]]]:
    """Card-sized groups, gathered around the pathways that hold the most hits."""
    groups: list[tuple[list[str], list[Hit]]] = []
    while hits:
        (fullest, _), *_ = Counter(id for hit in hits for id in hit.pathways).most_common(1)
        if not groups or len(groups[-1][1]) >= fewest:
            groups.append(([], []))
        groups[-1][0].append(fullest)
        groups[-1][1].extend(hit for hit in hits if fullest in hit.pathways)
        hits = [hit for hit in hits if fullest not in hit.pathways]
    return groups


def _facts(run: Run, hit: Hit, row: dict[Any, Any]) -> Spec:
    change = row["log2_fold_change"]
    tip = {"name": row["name"], "id": hit.id, "product": row.get("description")}
    tip |= {"direction": hit.direction, "fold change": fold_change(change)}
    columns = ["q", "network_q"] if isinstance(run, GeneRun) else ["p", "phenotype_q"]
    tip |= {column: probability(row[column]) for column in columns}
    return {
        "change": None if math.isnan(change) else round(float(np.clip(change, -1e3, 1e3)), 6),
        "tip": {key: value for key, value in tip.items() if value and value != "–"},
    }


def _caption(run: Run, table: pd.DataFrame) -> str:
    parts = [run.record.comparison]
    if run.network:
        parts.append(
            f"Lines lead to the maps that draw each {run.member_kind}; those in one box share "
            "their lines."
        )
    if table["log2_fold_change"].isna().any():
        parts.append("A dashed outline means no fold change is known; the arrow is the direction.")
    if len(table) < len(run.hits):
        parts.append(f"The strongest {len(table)} of {len(run.hits):,} are drawn.")
    return " ".join(parts)


def _colour_limit(changes: "pd.Series[float]") -> float:
    """The log2 of a round fold change that few exceed, so that no outlier washes out the rest."""
    sizes = changes[changes > 1e-9].clip(upper=30)
    excess = 2 ** sizes.quantile(0.9) - 1 if len(sizes) else 1
    return math.log2(1 + float(f"{excess:.0e}") if excess < 9 else float(f"{excess + 1:.0e}"))


def _legend(run: Run, limit: float) -> Spec:
    unit = " per unit of the phenotype" if run.record.parameters.phenotype else ""
    label = f"datum.value ? (datum.value < 0 ? '≤ −' : '≥ +') + '{2**limit:.10g}' : '±1'"
    return {
        "fill": "change",
        "title": f"Signed fold change{unit}",
        "orient": "top",
        "direction": "horizontal",
        "gradientLength": 260,
        "gradientThickness": 10,
        "values": [-limit, 0, limit],
        "encode": {"labels": {"update": {"text": {"signal": label}}}},
    }


def _mark(kind: str, source: str, **channels: Any) -> Spec:
    """A channel is a constant, or an expression that starts with `=`."""
    channels = {"x": "=datum.x", "y": "=datum.y"} | channels
    update = {
        name: {"signal": value[1:]} if str(value).startswith("=") else {"value": value}
        for name, value in channels.items()
    }
    hovers = "tooltip" in channels
    return {"type": kind, "from": {"data": source}, "interactive": hovers} | {
        "encode": {"update": update}
    }


def _drawing(limit: float) -> Spec:
    """Pointing at a hit or a pathway lights up what it touches, on every card."""
    size: Spec = {"width": "=datum.w", "height": "=datum.h"}
    text: Spec = {"text": "=datum.lines", "baseline": "top", "fontSize": 10.5}
    lit = "!focus || focus.id === datum.id || indexof({}) >= 0"
    shines, holds = lit.format("focus.hits || [], datum.id"), lit.format("datum.hits, focus.id")
    hit: Spec = {"opacity": f"={shines} ? 1 : 0.25"}
    pathway: Spec = {"opacity": f"={holds} ? 1 : 0.25", "tooltip": "=datum.tip"}
    linked = "focus.id === datum.pathway || indexof(datum.hits, focus.id) >= 0"
    ink = f"=datum.main ? '{charts.INK}' : '{charts.MUTED}'"
    point = [
        {"events": "*:pointerover", "update": "datum && datum.tip ? datum : null"},
        {"events": "*:pointerout", "update": "null"},
    ]
    stops = [limit * step for step in (-1, -0.5, 0, 0.5, 1)]
    ways = {"domain": ["up", "down", "mixed"], "range": [charts.UP, charts.DOWN, charts.MUTED]}
    marks = [
        _mark("rect", "cards", **size, fill="#fafbfc", stroke=charts.FAINT, cornerRadius=8),
        _mark(
            "text",
            "cards",
            **text | {"fontSize": 12},
            dx=PAD,
            dy=PAD,
            lineHeight=15,
            fontWeight="bold",
            fill=charts.INK,
        ),
        _mark(
            "path",
            "links",
            path="=datum.path",
            stroke="=scale('way', datum.way)",
            strokeWidth="=min(0.9 * sqrt(length(datum.hits)), 4)",
            opacity=f"=focus ? ({linked} ? 1 : 0.06) : datum.main ? 0.75 : 0.22",
        ),
        _mark("rect", "blocks", **size, fill="white", stroke=charts.GREY, cornerRadius=6),
        _mark(
            "rect",
            "hits",
            **size | hit,
            tooltip="=datum.tip",
            cornerRadius=4,
            fill="=isValid(datum.change) ? scale('change', datum.change) : 'white'",
            stroke=f"=isValid(datum.change) ? 'rgba(0,0,0,0.18)' : '{charts.MUTED}'",
            strokeDash="=isValid(datum.change) ? [] : [3, 2]",
            strokeWidth=0.8,
        )
        | {"name": "pills"},
        _mark(
            "text",
            "hits",
            **text | hit,
            dx="=datum.w / 2",
            dy=3,
            align="center",
            lineHeight=charts.LINE,
            fill=f"=({shines}) && abs(datum.change) > {0.75 * limit} ? 'white' : '#000'",
        )
        | {"name": "hit_labels"},
        _mark("symbol", "pathways", **pathway, size="=datum.main ? 60 : 24", fill=ink),
        _mark(
            "text",
            "pathways",
            **text | pathway,
            dx=8,
            dy="=1 - 6 * length(datum.lines)",
            lineHeight=12,
            fontWeight="=datum.main ? 'bold' : 'normal'",
            fill=ink,
        )
        | {"name": "pathway_labels"},
    ]
    return {
        "signals": [{"name": "focus", "value": None, "on": point}],
        "scales": [
            {"name": "change", "type": "linear", "domain": stops, "range": _RAMP, "clamp": True},
            {"name": "way", "type": "ordinal", **ways},
        ],
        "marks": marks,
    }

"""Scatter plots whose points are named, with no name on top of another."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenpath.report import charts
from eigenpath.report.figure import Spec
from eigenpath.report.labels import Rectangle, Sheet
from eigenpath.report.scene import size_of
from eigenpath.report.text import wrap
from eigenpath.stats.arrays import Floats

_FONT = 10.5
_TOUCHING = 8


class Scatter:
    """Fixes the axes, so that each point's place in pixels is known before Vega draws it."""

    def __init__(self, x: Floats, y: Floats, width: int, height: int) -> None:
        self.size = {"width": width, "height": height}
        self._domains = {"x": _padded(x, 0.1), "y": _padded(y, 0.06)}
        self.x = np.interp(x, self._domains["x"], [0, width])
        self.y = np.interp(y, self._domains["y"], [height, 0])

    def axis(self, channel: str, title: str | None, **more: Any) -> Spec:
        scale = {"domain": self._domains[channel], "nice": False, "zero": False}
        return charts.quantity(channel, title, scale=scale, axis={"tickCount": 6, **more})

    def labels(self, names: Mapping[int, str]) -> list[Spec]:
        """Layers that name the points at these positions, in order, while there is room."""
        sheet = Sheet(self.size["width"], self.size["height"])
        sheet.ink_points(self.x, self.y)
        for index in names:
            sheet.take(Rectangle(self.x[index], self.y[index], 4, 4))
        words, leaders = [], []
        for index, name in names.items():
            lines, (x, y) = wrap(name, 170, _FONT), (self.x[index], self.y[index])
            width, height = size_of(lines, _FONT)
            if placed := sheet.place((x, y), [(width, height - 2)], gaps=(8, 16, 28)):
                area = placed[1]
                words.append({"x": area.x, "y": area.y - height / 2, "lines": lines})
                end = {
                    "x2": min(max(x, area.x - width / 2), area.x + width / 2),
                    "y2": min(max(y, area.y - height / 2), area.y + height / 2),
                }
                if abs(end["x2"] - x) + abs(end["y2"] - y) > _TOUCHING + 1:
                    leaders.append({"x": x, "y": y} | end)
        place: Spec = {each: charts.quantity(each, None, scale=None, axis=None) for each in "xy"}
        return [
            {
                "data": {"values": leaders},
                "mark": {"type": "rule", "color": charts.MUTED, "strokeWidth": 0.6},
                "encoding": place | {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
            },
            {
                "name": "names",
                "data": {"values": words},
                "mark": {"type": "text", "baseline": "top", "color": charts.INK}
                | {"fontSize": _FONT, "lineHeight": 12, "text": {"expr": "datum.lines"}},
                "encoding": place,
            },
        ]


def _padded(values: Floats, share: float) -> list[float]:
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low) or 1
    return [low - margin, high + margin]

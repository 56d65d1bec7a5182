"""Placing labels beside points so that none covers another."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

Point = tuple[float, float]
_CELL = 3
_SIDES = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]


class Rectangle(NamedTuple):
    """By its centre."""

    x: float
    y: float
    width: float
    height: float


class Sheet:
    """A drawing's area as a grid of cells, which are taken, better left clear, or free."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        shape = (int(height / _CELL) + 2, int(width / _CELL) + 2)
        self._taken = np.zeros(shape, np.int16)
        self._inked = np.zeros(shape, bool)

    def take(self, area: Rectangle) -> None:
        self._taken[_cells(area)] += 1

    def release(self, area: Rectangle) -> None:
        self._taken[_cells(area)] -= 1

    def is_free(self, area: Rectangle) -> bool:
        across = area.width / 2 <= area.x <= self.width - area.width / 2
        down = area.height / 2 <= area.y <= self.height - area.height / 2
        return across and down and not np.count_nonzero(self._taken[_cells(area)])

    def ink_points(self, x: Iterable[float], y: Iterable[float]) -> None:
        """A label may cover ink, but avoids it."""
        rows = (np.asarray(y) / _CELL).astype(int).clip(0, self._inked.shape[0] - 1)
        columns = (np.asarray(x) / _CELL).astype(int).clip(0, self._inked.shape[1] - 1)
        self._inked[rows, columns] = True

    def ink_line(self, points: Sequence[Point]) -> None:
        for (x0, y0), (x1, y1) in pairwise(points):
            count = int((abs(x1 - x0) + abs(y1 - y0)) / _CELL) + 1
            along = np.arange(count + 1) / count
            self.ink_points(x0 + along * (x1 - x0), y0 + along * (y1 - y0))

    def place(
        self, point: Point, sizes: Sequence[Point], gaps: Sequence[float]
    ) -> tuple[int, Rectangle] | None:
        """Take the free place beside the point that covers the least ink, at the nearest gap.

        `sizes` are the widths and heights of the label, set in different ways. Returns which was
        used, and where; or None if there is no room.
        """
        for gap in gaps:
            best = None
            for choice, (width, height) in enumerate(sizes):
                for right, down in _SIDES:
                    reach = gap * 0.75 if right and down else gap
                    x = point[0] + right * (reach + width / 2)
                    y = point[1] + down * (reach + height / 2)
                    area = Rectangle(x, y, width, height)
                    if not self.is_free(area):
                        continue
                    ink = np.count_nonzero(self._inked[_cells(area)])
                    if best is None or ink < best[0]:
                        best = (ink, choice, area)
                    if not ink:
                        break
            if best:
                self.take(best[2])
                return best[1], best[2]
        return None


def _cells(area: Rectangle) -> tuple[slice, slice]:
    x, y, width, height = area
    rows = slice(max(int((y - height / 2) / _CELL), 0), int((y + height / 2) / _CELL) + 1)
    columns = slice(max(int((x - width / 2) / _CELL), 0), int((x + width / 2) / _CELL) + 1)
    return rows, columns

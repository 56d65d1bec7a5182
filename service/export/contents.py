"""Tables and figures as the content of files, for the writer."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from eigenpath.export.writer import Content
from eigenpath.readers import write_table

if TYPE_CHECKING:
    from eigenpath.report import Figure


def table_files(tables: Mapping[str, pd.DataFrame]) -> dict[str, Content]:
    """Each table as `NAME.tsv`."""
    return {f"{name}.tsv": partial(write_table, table) for name, table in tables.items()}


def figure_files(figures: "Mapping[str, Figure]") -> dict[str, Content]:
    """Each figure as `NAME.svg` and `NAME.png`."""
    return {
        f"{name}.{suffix}": figure.save
        for name, figure in figures.items()
        for suffix in ("svg", "png")
    }

"""Results on standard output, and notes on standard error."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click
import pandas as pd

from eigenpath.readers import write_table
from eigenpath.results.run import GeneRun, Run

_SHOWN = 12
_NARROWEST = 14


def print_table(table: pd.DataFrame, form: str = "table") -> None:
    if form == "tsv":
        write_table(table, sys.stdout)
        return
    table = table.reset_index(drop=table.index.name is None)
    if form == "json":
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
        click.echo(json.dumps(rows, indent=2, default=str))
    elif table.empty:
        click.echo("No rows.")
    else:
        click.echo(_aligned(table))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(_wrapped(f"Note: {note}"), err=True)


def print_run(run: Run, output: Path | None = None) -> None:
    """The run's summary. `output` is the folder that it was exported to, if any."""
    print_notes(run.record.notes)
    used = run.mapping["status"].str.startswith("used").sum()
    sets = f"{len(run.sets):,} {run.record.sets}"
    click.secho(f"Run {run.name}" + f" on {run.record.network}" * bool(run.network), bold=True)
    click.echo(_wrapped(run.record.comparison))
    click.echo(_wrapped(f"{used:,} of {len(run.mapping):,} rows were tested, in {sets}."))
    click.echo(f"\n{_wrapped(run.answer)}")
    if isinstance(run, GeneRun):
        _print_genes(run)
    else:
        columns = ["name", "detected", "up_hits", "up_q", "down_hits", "down_q", "nes", "gsea_q"]
        _print_top("Sets", run.sets[columns])
        _print_top("Metabolites", run.hits[["name", "direction", "r", "q", "phenotype_q"]])
        click.echo(f"\n{_wrapped(f'A hit {run.record.rule}.')}")
    if output:
        click.echo(f"Wrote {output / 'report.html'}, and the tables beside it.", err=True)


def _print_genes(run: GeneRun) -> None:
    genes = run.genes
    _print_top("Regions", run.regions[["name", "direction", "sets", "drivers"]], len(run.regions))
    _print_top("Drivers", run.drivers[["name", "log2_fold_change", "q", "network_q", "region"]])
    click.echo(f"\n{_wrapped(f'A driver {run.record.rule}.')}")
    if genes["network_q"].notna().any():
        alone, helped = ((genes[column] <= 0.1).sum() for column in ("q", "network_q"))
        click.echo(
            f"Genes changed at q ≤ 0.1: {alone:,} by themselves (q), "
            f"{helped:,} with the network (network_q)."
        )


def _print_top(title: str, table: pd.DataFrame, most: int = _SHOWN) -> None:
    if not table.empty:
        part = f" (first {most} of {len(table):,})" if len(table) > most else ""
        click.secho(f"\n{title}{part}", bold=True)
        print_table(table.head(most))


def _aligned(table: pd.DataFrame) -> str:
    """Numbers to the right. On a terminal, the widest columns wrap until the table fits."""
    columns = [[str(name), *map(_text, values)] for name, values in table.items()]
    widths = [max(map(len, cells)) for cells in columns]
    room = shutil.get_terminal_size().columns - 2 * len(widths) if sys.stdout.isatty() else None
    while room and sum(widths) > room and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    pads = [str.rjust if dtype.kind in "iuf" else str.ljust for dtype in table.dtypes]
    lines = []
    for row in zip(*columns, strict=True):
        parts = [
            textwrap.wrap(cell, width) if len(cell) > width else [cell]
            for cell, width in zip(row, widths, strict=True)
        ]
        for pieces in zip_longest(*parts, fillvalue=""):
            cells = (
                pad(piece, width) for pad, piece, width in zip(pads, pieces, widths, strict=True)
            )
            lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, bytes):
        return f"({len(value):,} bytes)"
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1000 else f"{value:.0f}"
    return _printable(f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime) else str(value))


def _printable(text: str) -> str:
    """Names come from files, and must not steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _wrapped(text: str) -> str:
    if not sys.stdout.isatty():
        return _printable(text)
    return textwrap.fill(_printable(text), min(100, shutil.get_terminal_size().columns))

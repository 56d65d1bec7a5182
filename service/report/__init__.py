"""The report, and the figures of runs, comparisons and sets."""

from html import escape

from eigenpath.report.figure import Figure, save_figures
from eigenpath.run import Run

__all__ = ["Figure", "notebook_html", "render_report", "save_figures"]


def notebook_html(run: Run) -> str:
    return f"<p>{escape(run.answer)}</p>{run.regions.to_html()}"


def render_report(run: Run) -> str:
    return f'<!doctype html><meta charset="utf-8">{notebook_html(run)}{run.hits.to_html()}'

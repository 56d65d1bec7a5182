"""The report, and the figures of runs, comparisons and sets."""

from eigenpath.report.comparisons import comparison_figures
from eigenpath.report.figure import Figure, save_figures
from eigenpath.report.page import notebook_html, render_report
from eigenpath.report.runs import run_figures
from eigenpath.report.sets import set_figures

__all__ = [
    "Figure",
    "comparison_figures",
    "notebook_html",
    "render_report",
    "run_figures",
    "save_figures",
    "set_figures",
]

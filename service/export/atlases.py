"""An atlas as a folder of files."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from eigenpath.atlas.scores import ModuleScores
from eigenpath.export.contents import figure_files, table_files
from eigenpath.export.writer import write_folder
from eigenpath.report import render_report
from eigenpath.report.atlas_page import atlas_figures, render_atlas
from eigenpath.request.inputs import File
from eigenpath.results.result import Result

_LONGEST_STEM = 60


def export_atlas(
    atlas: ModuleScores, folder: File, read_run: Callable[[str], Result] | None
) -> Path:
    """With `read_run`, each run's report is written too. Only one run is in memory at a time."""
    files = table_files(atlas.tables) | figure_files(atlas_figures(atlas))
    reports = {}
    if read_run:
        for number, name in enumerate(atlas.runs.index, start=1):
            # The number keeps apart names that a file system would not.
            stem = re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:_LONGEST_STEM]
            reports[name] = f"runs/{number}-{stem}.html"
            files[reports[name]] = partial(_write_report, read_run, name)
    files["atlas.html"] = render_atlas(atlas, reports)
    return write_folder(folder, files, export="atlas")


def _write_report(read_run: Callable[[str], Result], name: str, path: Path) -> None:
    path.write_bytes(render_report(read_run(name)).encode())

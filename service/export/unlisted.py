"""Recognising the files of an export by eigenpath 0.1.0, which wrote no manifest."""

import json
from pathlib import Path

_RUN_FILES = ("run.json", "sets.tsv", "regions.tsv", "mapping.tsv", "view.graphml", "report.html")
_SAMPLE_FILES = ("scores.tsv", "components.tsv")
_FEATURE_FILES = {"genes": "genes.tsv", "metabolites": "loadings.tsv"}
_RUN_FIGURES = (
    "scores",
    "variance",
    "regions",
    "pathways",
    "loadings",
    "enrichment",
    "running_sums",
)
_COMPARISON_FILES = ("drivers.tsv", "pathways.tsv", "overlaps.tsv")
_COMPARISON_FIGURES = ("overlaps", "drivers", "pathways")
_COPYING_SECONDS = 0.05  # a copy of the folder dates its files in another order
_DRAWING_SECONDS = 30


def unlisted_files(folder: Path, export: str) -> list[str]:
    """The files that 0.1.0 wrote here for this kind of export, and that were not changed later."""
    try:
        if export == "run":
            return _run_files(folder)
        if export == "comparison":
            return _comparison_files(folder)
    except (OSError, ValueError, TypeError, KeyError):
        pass  # no such export is here
    return []


def _run_files(folder: Path) -> list[str]:
    record = json.loads((folder / "run.json").read_bytes())
    if record["version"] != "0.1.0" or "comparison" not in record:
        return []
    names = [*_RUN_FILES, _FEATURE_FILES[record["kind"]]]
    if not record["parameters"]["ranked"]:
        names += _SAMPLE_FILES
    return _written_by_the_time_of("report.html", folder, names) + _figures(folder, _RUN_FIGURES)


def _comparison_files(folder: Path) -> list[str]:
    if not (folder / "overlaps.tsv").read_bytes().startswith(b"first\tsecond\tdrivers_shared\t"):
        return []
    tables = _written_by_the_time_of("overlaps.tsv", folder, list(_COMPARISON_FILES))
    figures = _figures(folder, _COMPARISON_FIGURES)
    # With --enrich, this table came straight after the last figure.
    if figures and _followed(folder / figures[-1], folder / "missed.tsv", seconds=1):
        tables.append("missed.tsv")
    return tables + figures


def _written_by_the_time_of(last: str, folder: Path, names: list[str]) -> list[str]:
    """A file that is newer than the export's last file has been changed since."""
    written = {name: (folder / name).stat().st_mtime for name in names if (folder / name).is_file()}
    end = written.get(last, max(written.values())) + _COPYING_SECONDS
    return [name for name, time in written.items() if time <= end]


def _figures(folder: Path, names: tuple[str, ...]) -> list[str]:
    """Each figure was an SVG drawn by Vega, and a PNG of it straight afterwards."""
    files = []
    for name in names:
        svg, png = folder / f"{name}.svg", folder / f"{name}.png"
        if _followed(svg, png, _DRAWING_SECONDS) and b'class="marks"' in svg.read_bytes():
            files += [svg.name, png.name]
    return files


def _followed(first: Path, second: Path, seconds: float) -> bool:
    """Whether both files exist, and the second was written within so long of the first."""
    if not (first.is_file() and second.is_file()):
        return False
    return -_COPYING_SECONDS <= second.stat().st_mtime - first.stat().st_mtime <= seconds

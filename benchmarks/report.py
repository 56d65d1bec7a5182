"""The report's size, the CPU time to write it, and how soon Chromium shows it.

python benchmarks/report.py
"""

import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, expect, sync_playwright
from protocols import shared_folder

import eigenpath as ep
from eigenpath.report import render_report

DATA = shared_folder() / "data"


def runs() -> Iterator[tuple[str, ep.Run]]:
    human = ep.read_network(DATA / "kegg/hsa-2026")
    sets = ep.laplacian_sets(human)
    table, sheet = (
        DATA / "omics/paired_pdac" / each for each in ("genes_log2.tsv.gz", "samples.tsv")
    )
    genes = ep.analyze_genes(table, sheet, sets, network=human)
    yield "pdac, genes", genes
    pathways = ep.pathway_sets(human, of="compounds")
    levels = table.with_name("metabolites_log2.tsv.gz")
    metabolites = ep.analyze_metabolites(levels, sheet, pathways, network=human)
    yield "pdac, metabolites", metabolites
    yield "pdac, joint", ep.analyze_jointly(genes, metabolites)
    yield "1,000 samples", ep.analyze_genes(*resampled(table, sheet), sets, network=human)
    model = ep.read_network(DATA / "models/Human-GEM")
    yield "pdac, Human-GEM", ep.analyze_genes(table, sheet, ep.pathway_sets(model), network=model)


def resampled(table: Path, sheet: Path, count: int = 1000) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Simulated samples: real ones, drawn with replacement, with added noise."""
    values, samples = (pd.read_csv(each, sep="\t", index_col=0) for each in (table, sheet))
    generator = np.random.default_rng(0)
    chosen = generator.choice(samples.index, count)
    names = [f"sample {k}" for k in range(count)]
    noisy = values[chosen] + generator.normal(0, 0.5, (len(values), count))
    return noisy.set_axis(names, axis=1), samples.loc[chosen, ["group"]].set_axis(names)


def writing_time(run: ep.Run) -> float:
    times = []
    for _ in range(5):
        began = time.process_time()
        render_report(run)
        times.append(time.process_time() - began)
    return statistics.median(times)


def opening_times(browser: Browser, path: Path, name: str) -> list[float]:
    """Until the first figure is drawn and a search is answered: by the clock, and in CPU time."""
    page = browser.new_page(offline=True)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    began = time.perf_counter()
    page.goto(path.as_uri(), timeout=0)
    page.get_by_role("searchbox").fill(name, timeout=0)
    expect(page.locator("body[data-ready] #found h3")).to_have_text(name, timeout=120_000)
    elapsed = time.perf_counter() - began
    metrics = session.send("Performance.getMetrics")["metrics"]
    page.close()
    return [elapsed, next(each["value"] for each in metrics if each["name"] == "TaskDuration")]


def main() -> None:
    print("| Run | Regions | MB | Writing, CPU s | Usable after, s | The page's CPU by then, s |")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        path = Path(folder) / "report.html"
        for name, run in runs():
            size = path.write_bytes(render_report(run).encode()) / 1e6
            times = [writing_time(run), *opening_times(browser, path, run.features["name"].iloc[0])]
            cells = [name, len(run.regions), f"{size:.1f}", *(f"{each:.2f}" for each in times)]
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()

"""The 103 conditions of ecoli_precise against one control: their batch, and their atlas.

python benchmarks/compendium.py [nearest] [dask] [scaling]
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import psutil
from distributed import Client, LocalCluster
from harness import scratch_server
from protocols import shared_folder

import eigenpath as ep
from eigenpath.store.runs import store_run

SAME_CONDITION = [("minspan:wt_glc_anaero", "ica:no3_anaero"), ("omics:bw_ac", "cra_crp:wt_ac")]


def two_workers() -> LocalCluster:
    return LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def batch_losing_a_worker(graph: ep.Graph, runs: int, **keywords: Any) -> pd.DataFrame:
    """A worker is killed once a quarter of the batch's `runs` have been sent."""
    with two_workers() as cluster, Client(cluster) as client:
        address, pid = next(iter(client.run(os.getpid).items()))
        finished = threading.Event()

        def kill_while_busy() -> None:
            while not finished.wait(0.005):
                worker = cluster.scheduler.workers[address]
                if worker.processing and cluster.scheduler.n_tasks > runs / 4:
                    psutil.Process(pid).kill()
                    return

        killer = threading.Thread(target=kill_while_busy)
        killer.start()
        try:
            return graph.batch(executor=client.get_executor(pure=False), **keywords)
        finally:
            finished.set()
            killer.join()
            assert address not in cluster.scheduler.workers, "the worker was never killed"


def assert_identical(first: ep.Run, second: ep.Run) -> None:
    for name, table in first.tables.items():
        pd.testing.assert_frame_equal(table, second.tables[name], check_exact=True)


def run_every_group(batch: Callable[..., pd.DataFrame], prefix: str = "") -> list[str]:
    study = shared_folder().resolve() / "data/studies/ecoli_precise"
    outcomes = batch(
        table=study / "log_tpm.tsv.gz",
        samples=study / "samples.tsv",
        network="eco",
        control="ica:wt_glc",
        prefix=prefix,
    )
    assert "failed" not in set(outcomes["status"]), outcomes
    return outcomes.index.tolist()


def nearest(graph: ep.Graph, runs: list[str]) -> None:
    """Do experiments of one condition, from different projects, find each other?"""
    atlas = graph.atlas(runs)
    print(atlas.answer)
    for pair in SAME_CONDITION:
        for run, other in (pair, pair[::-1]):
            similarity = atlas.similarity[run].drop(run)
            place = similarity.rank(ascending=False)[other]
            print(f"{other} is number {place:.0f} for {run}, at r = {similarity[other]:.2f}.")


def dask(graph: ep.Graph, runs: list[str]) -> None:
    """The same batch on a cluster that loses one of its two workers on the way."""
    copies = run_every_group(partial(batch_losing_a_worker, graph, runs=len(runs)), "dask ")
    for run, copy in zip(runs, copies, strict=True):
        assert_identical(graph.run(run), graph.run(copy))
    first, second = graph.atlas(runs), graph.atlas(copies)
    assert np.array_equal(first.scores, second.scores, equal_nan=True)
    print(f"All {len(runs)} runs and their atlas are identical on Dask, to the last bit.")


def scaling(graph: ep.Graph, runs: list[str]) -> None:
    """The atlas of 100 and of 1,000 stored runs: copies of the real ones, with simulated noise."""
    workspace, generator = graph._workspace, np.random.default_rng(0)
    network, names = workspace.network("eco"), []
    for run in runs[:100]:
        original = workspace.run(run, ["genes", "regions"])  # all that an atlas reads
        for copy in range(10):
            names.append(f"copy {copy} of {run}")
            noisy = _with_noise(original, names[-1], generator)
            store_run(workspace.database, noisy, network, replace=True)

    time_atlases(graph, names)


def time_atlases(graph: ep.Graph, names: list[str]) -> None:
    def timed(chosen: list[str]) -> "np.ndarray[Any, Any]":
        began = time.perf_counter(), time.process_time()
        graph.atlas(chosen, name=f"{len(chosen)} runs")
        return np.array([time.perf_counter(), time.process_time()]) - began

    timed(names[:20])  # reads the network
    few, many = timed(names[::10]), timed(names)
    for clock, small, large in zip(("Wall time", "The client's CPU"), few, many, strict=True):
        print(f"{clock}: 100 runs {small:.1f} s, 1,000 runs {large:.1f} s, {large / small:.1f}×.")


def _with_noise(run: ep.Run, name: str, generator: np.random.Generator) -> ep.Run:
    """Each gene's effect moves by its own standard error, and a tenth leave their regions."""
    genes = run.features
    t = genes["t"] + generator.normal(size=len(genes))
    genes = genes.assign(
        log2_fold_change=(genes["log2_fold_change"] * t / genes["t"]).fillna(0),
        region=genes["region"].mask(generator.random(len(genes)) < 0.1, ""),
    )
    return replace(run, record=run.record.model_copy(update={"name": name}), features=genes)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (nearest, dask, scaling)}
    with scratch_server(), ep.connect() as graph:
        graph.load(shared_folder() / "data/kegg/eco-2022", "eco")
        runs = run_every_group(graph.batch)
        for name in sys.argv[1:] or jobs:
            jobs[name](graph, runs)

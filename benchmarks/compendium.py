"""200 contrasts, serially and on a Dask cluster that loses one of its two workers on the way.

python benchmarks/compendium.py [CONTRASTS]
"""

import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from distributed import Client, LocalCluster
from harness import scratch_server
from protocols import read_omics, shared_folder

import eigenpath as ep


def two_workers() -> LocalCluster:
    return LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def batch_losing_a_worker(graph: ep.Graph, plan: pd.DataFrame) -> pd.DataFrame:
    with two_workers() as cluster, Client(cluster) as client:
        address, pid = next(iter(client.run(os.getpid).items()))
        finished = threading.Event()

        def kill_while_busy() -> None:
            while not finished.wait(0.005):
                worker = cluster.scheduler.workers[address]
                if worker.processing and cluster.scheduler.n_tasks > len(plan) / 4:
                    psutil.Process(pid).kill()
                    return

        killer = threading.Thread(target=kill_while_busy)
        killer.start()
        try:
            return graph.batch(plan, executor=client.get_executor(pure=False))
        finally:
            finished.set()
            killer.join()
            assert address not in cluster.scheduler.workers, "the worker was never killed"


def assert_identical(first: ep.Run, second: ep.Run) -> None:
    for name, table in first.tables.items():
        pd.testing.assert_frame_equal(table, second.tables[name], check_exact=True)


def snf2_plan(folder: Path, contrasts: int) -> pd.DataFrame:
    """Random 4 v 4 contrasts of snf2 against the wild type, each a column of one sample sheet."""
    shared, generator = shared_folder(), np.random.default_rng(0)
    good = read_omics(shared, "yeast_snf2/samples.tsv").query("qc == 'ok'")
    names = [f"c{index:03}" for index in range(contrasts)]
    columns = {
        name: good.groupby("group").sample(4, random_state=generator)["group"] for name in names
    }
    pd.DataFrame(columns).fillna("unused").to_csv(
        folder / "samples.tsv", sep="\t", index_label="sample"
    )
    return pd.DataFrame({"name": names, "group": names}).assign(
        table=str(shared.resolve() / "data/omics/yeast_snf2/counts.tsv.gz"),
        samples=str(folder / "samples.tsv"),
        network="sce",
        case=next(group for group in good["group"] if group != "WT"),
        control="WT",
    )


def main(contrasts: int) -> None:
    with scratch_server() as server, ep.connect() as graph, ThreadPoolExecutor(1) as serial:
        plan = snf2_plan(server.settings.home, contrasts)
        graph.load(shared_folder() / "data/kegg/sce-2011", "sce")
        graph.sets("sce")
        ways = {
            "serial": lambda plan: graph.batch(plan, executor=serial),
            "local": graph.batch,
            "dask": lambda plan: batch_losing_a_worker(graph, plan),
        }
        for way, batch in ways.items():
            began = time.perf_counter()
            statuses = batch(plan.assign(name=f"{way}-" + plan["name"]))["status"]
            seconds = time.perf_counter() - began
            print(f"{way}: {statuses.value_counts().to_dict()} in {seconds:.0f} s")
        for name in plan["name"]:
            for way in ("local", "dask"):
                assert_identical(graph.run(f"serial-{name}"), graph.run(f"{way}-{name}"))
    print(f"All {contrasts} contrasts are identical, to the last bit, in all three.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)

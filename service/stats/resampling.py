"""Resamples in blocks: bounded memory, every core, and one answer for any number of cores."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from eigenpath.stats.blas import one_blas_thread

_Result = TypeVar("_Result")
WORKERS = min(8, os.cpu_count() or 1)


def in_blocks(
    work: Callable[[np.random.Generator, int], _Result], total: int, block: int, seed: int
) -> Iterator[_Result]:
    """Call `work(generator, count)` on counts that add up to `total`, each with its own stream."""
    counts = [min(block, total - start) for start in range(0, total, block)]
    generators = np.random.default_rng(seed).spawn(len(counts))
    with one_blas_thread, ThreadPoolExecutor(WORKERS) as pool:
        yield from pool.map(work, generators, counts)

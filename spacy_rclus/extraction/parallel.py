"""One ordered map over batches: in this process, in a process pool, or on a Ray cluster."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any
from uuid import uuid4

from ..errors import RclusError
from ..garbage_collection import tune_garbage_collector
from .cluster import connect_to_cluster, map_on_ray

CHARACTERS_PER_PROCESS = 200_000
"""A worker takes about as long to parse this many characters as to start."""
_PREFETCH_PER_PROCESS = 4
"""Batches submitted ahead of the consumer, so that one slow batch does not leave the other workers idle."""


def choose_process_count(character_count: int) -> int:
    """Return the number of processes that is worth starting, up to the number of available cores."""
    if (process_count := character_count // CHARACTERS_PER_PROCESS) <= 1:
        return 1
    from joblib import cpu_count  # Unlike os.process_cpu_count, it respects a container's CPU quota.

    return min(cpu_count(), process_count)


def map_batches[Batch, Result](
    make_worker: Callable[[], Callable[[Batch], Result]],
    batches: Iterable[Batch],
    *,
    n_process: int | None = 1,
    ray_address: str | None = None,
) -> Generator[Result]:
    """Yield `worker(batch)` for each batch, in order, reading a bounded number of batches ahead.

    Each process calls `make_worker` once. It, the batches and the results must be picklable: use a
    `functools.partial` of a module-level class. `n_process=None` uses every core of the machine or cluster.
    Ray retries the batch of a worker that crashes, so workers must have no side effects.
    """
    if ray_address is None and n_process == 1:
        yield from map(make_worker(), batches)
        return
    process_batch = _bind_worker(make_worker)
    if ray_address is None:
        from joblib import cpu_count

        yield from _map_in_pool(process_batch, batches, n_process or cpu_count())
    else:
        yield from map_on_ray(process_batch, batches, n_process, ray_address)


@contextmanager
def open_cluster_map[Batch, Result](
    make_worker: Callable[[], Callable[[Batch], Result]], ray_address: str
) -> Iterator[Callable[[Iterable[Batch]], Iterator[Result]]]:
    """Yield a function like `map_batches` on a Ray cluster, whose calls share one connection and its workers."""
    with connect_to_cluster(ray_address):
        yield partial(map_on_ray, _bind_worker(make_worker), n_process=None, address=ray_address)


def _bind_worker(make_worker: Callable[[], Any]) -> Callable[[Any], Any]:
    return partial(_process_batch, uuid4().hex, pickle.dumps(make_worker))


def _process_batch(run_id: str, pickled_factory: bytes, batch: Any) -> Any:
    return _get_worker(run_id, pickled_factory)(batch)


@lru_cache(maxsize=1)
def _get_worker(run_id: str, pickled_factory: bytes) -> Callable[[Any], Any]:
    """Return this process's single-threaded worker. `run_id` is in the cache key since Ray reuses processes."""
    tune_garbage_collector()
    os.environ["OMP_NUM_THREADS"] = "1"  # For the libraries that the worker loads later.
    import torch
    from threadpoolctl import threadpool_limits

    torch.set_num_threads(1)
    worker = pickle.loads(pickled_factory)()
    threadpool_limits(1)
    return worker


def _map_in_pool[Batch, Result](
    process_batch: Callable[[Batch], Result], batches: Iterable[Batch], n_process: int
) -> Iterator[Result]:
    # Not joblib.Parallel, which has no backpressure: it buffers results without limit for a slow consumer.
    # Not fork, which is unsafe once torch, CUDA or a progress bar has started threads.
    with ProcessPoolExecutor(n_process, multiprocessing.get_context("spawn"), _exit_with_parent) as pool:
        try:
            yield from pool.map(process_batch, batches, buffersize=_PREFETCH_PER_PROCESS * n_process)
        except BrokenProcessPool:
            raise RclusError(
                f"One of the {n_process} worker processes crashed. The usual cause is too little memory: run "
                "again with fewer processes."
            ) from None


def _exit_with_parent() -> None:
    """Start a watchdog thread, so that the workers of a killed parent process do not become orphans."""

    def wait_for_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait_for_parent, daemon=True).start()

"""An ordered map on Ray Data."""

import logging
import os
import pickle
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from ..errors import RclusError

WINDOW_BATCHES_PER_WORKER = 64
"""Ray Data cannot read a generator, so the stream is split into windows, each of which is one Dataset."""
MAX_RETRIES = 3


class _AttemptCounter:
    """A Ray actor that limits retries: Ray Data itself retries the task of a crashed worker indefinitely."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def record_attempt(self, batch_index: int) -> int:
        """Return the number of attempts at this batch, including the current one."""
        self._counts[batch_index] += 1
        return self._counts[batch_index]


def map_on_ray(
    process_batch: Callable[[Any], Any], batches: Iterable[Any], n_process: int | None, address: str
) -> Iterator[Any]:
    """Yield `process_batch(batch)` for each batch, in order, with up to `n_process` concurrent tasks.

    These are tasks, not actors: Ray reuses a task's process, and so its loaded pipeline, in the next window,
    whereas an actor pool would start new processes.
    """
    # Pickled, because Arrow would force records with different keys into one table schema.
    rows = ({"index": index, "batch": pickle.dumps(batch)} for index, batch in enumerate(batches))
    max_attempts = 1 + MAX_RETRIES
    with connect_to_cluster(address) as ray:
        counter = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(_AttemptCounter).remote()

        def process_row(row: dict[str, Any]) -> dict[str, bytes]:
            try:
                if ray.get(counter.record_attempt.remote(int(row["index"]))) > max_attempts:
                    raise RclusError(
                        f"A Ray worker crashed {max_attempts} times on one batch. The usual cause is too "
                        "little memory: run again with fewer processes."
                    )
                result = process_batch(pickle.loads(row["batch"]))
            except RclusError as error:  # Returned, because Ray would wrap the message in tracebacks.
                result = error
            return {"result": pickle.dumps(result)}

        while window := list(islice(rows, WINDOW_BATCHES_PER_WORKER * (n_process or _count_cpus(ray)))):
            dataset = ray.data.from_items(window, override_num_blocks=len(window))
            dataset.context.execution_options.preserve_order = True
            dataset.context.enable_progress_bars = dataset.context.print_on_execution_start = False
            for row in dataset.map(process_row, compute=ray.data.TaskPoolStrategy(n_process)).iter_rows():
                if isinstance(result := pickle.loads(row["result"]), RclusError):
                    raise result
                yield result


def _count_cpus(ray: Any) -> int:
    return max(1, int(ray.cluster_resources().get("CPU", 0)))


@contextmanager
def connect_to_cluster(address: str) -> Iterator[Any]:
    """Yield the `ray` module, connected to a running cluster. An existing connection is used and left open."""
    if address in ("", "local") or address.startswith("ray://"):
        raise RclusError(
            f'The Ray address "{address}" cannot be used. Run on a node of a running cluster, and give its '
            'HOST:PORT or "auto". One machine needs no Ray to use all its cores.'
        )
    os.environ.setdefault("RAY_DATA_USAGE_DISABLED", "1")
    try:
        import ray.data
    except ImportError:
        advice = 'Run: pip install "ray[data]"'
        if sys.version_info >= (3, 15):
            advice = (
                "Ray has no build for Python 3.15 or later: use Python 3.14, or run without a Ray address."
            )
        raise RclusError(f"Ray Data is not installed. {advice}") from None
    if ray.is_initialized():
        yield ray
        return
    try:
        ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, ValueError, ray.exceptions.AuthenticationError) as error:
        raise RclusError(
            f'Cannot connect to a Ray cluster at "{address}". Check the address and the authentication token; '
            f"docs/extracting.md shows how to start a cluster. Ray reports: {' '.join(str(error).split())}"
        ) from None
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    try:
        yield ray
    finally:
        ray.shutdown()

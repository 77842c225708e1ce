"""Avoiding the cyclic garbage collections that free nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

YOUNG_GENERATION_THRESHOLD = 50_000


def tune_garbage_collector() -> None:
    """Collect less often in this process. Call it only in a process that rclus starts.

    Importing spaCy and torch creates about a million long-lived objects, which each full collection traverses.
    `gc.freeze` would also skip them, but then torch's extension modules report leaks at exit.
    """
    gc.set_threshold(YOUNG_GENERATION_THRESHOLD)


@contextmanager
def pause_garbage_collector() -> Iterator[None]:
    """Disable the collector in the block, where allocations would trigger collections that free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

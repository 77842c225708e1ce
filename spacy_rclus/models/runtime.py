"""Running transformers: precision, tokenization, batching and worker threads."""

import ctypes
import os
import platform
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from thinc.api import get_torch_default_device

# A forked worker hangs in its first matrix product if the parent has used more than one thread.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))

_TOKENIZER_LOCK = threading.Lock()
TRIM_INTERVAL_SECONDS = 20
_last_trim_time = time.monotonic()


def get_compute_dtype(device: torch.device) -> torch.dtype:
    """Return bfloat16 if `device` has native instructions for it, else float32. Emulation is slower."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if is_native else torch.float32


def tokenize(tokenizer: Any, *texts: Any, **options: Any) -> Any:
    """Call `tokenizer`, encoding a literal "<mask>" or "[SEP]" as text. Thread-safe."""
    # A call stores its options in the tokenizer.
    with _TOKENIZER_LOCK:
        return tokenizer(
            *texts, split_special_tokens=True, return_attention_mask=False, verbose=False, **options
        )


def batch_by_length(lengths: Sequence[int], max_tokens: int = 1536) -> Iterator[list[int]]:
    """Group indices, shortest first, into batches of `max_tokens` padded tokens; 16 times as many on a GPU."""
    if get_torch_default_device().type != "cpu":
        max_tokens *= 16
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[i] > max_tokens:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


def map_batches[B, R](
    function: Callable[[B], R], batches: Sequence[B], device: torch.device, *, use_all_threads: bool = False
) -> Iterator[R]:
    """Yield `function(batch)` for each batch, in order. On a CPU, each batch runs on one of torch's threads.

    OpenMP threads synchronize after every operation, so one busy core stalls them all; workers with a batch
    each do not. With `use_all_threads`, fewer batches than threads divide the threads among them. Gradient and
    autocast modes are thread-local, so `function` must set its own.
    """
    thread_count = torch.get_num_threads()
    worker_count = min(thread_count, len(batches))
    threads_per_worker = thread_count // max(worker_count, 1) if use_all_threads else 1
    if device.type != "cpu" or not batches or threads_per_worker == thread_count:
        yield from map(function, batches)
        return
    barrier = threading.Barrier(worker_count)

    def configure_worker(_: int) -> None:
        # The first call in a thread initializes its count, which would otherwise overwrite the limit later.
        torch.get_num_threads()
        torch.set_num_threads(threads_per_worker)
        barrier.wait()

    with ThreadPoolExecutor(worker_count) as executor:
        try:
            list(executor.map(configure_worker, range(worker_count)))
        finally:
            barrier.abort()
            # The workers also set the default for new threads. Restoring it leaves their own counts as they are.
            torch.set_num_threads(thread_count)
        yield from executor.map(function, batches)
    _trim_heap()


def _trim_heap() -> None:
    """Return free heap pages to the system. glibc keeps each worker's, which doubles the memory of training."""
    global _last_trim_time
    if time.monotonic() - _last_trim_time >= TRIM_INTERVAL_SECONDS:
        _last_trim_time = time.monotonic()
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)

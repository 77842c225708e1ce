import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from spacy_rclus.models.runtime import batch_by_length, get_compute_dtype, map_batches

CPU = torch.device("cpu")


@pytest.fixture
def four_threads():
    thread_count = torch.get_num_threads()
    torch.set_num_threads(4)
    yield
    torch.set_num_threads(thread_count)


@pytest.mark.parametrize(
    ("batch_count", "use_all_threads", "expected"), [(1, True, 4), (2, True, 2), (9, True, 1), (1, False, 1)]
)
def test_threads_are_divided_among_workers(four_threads, batch_count, use_all_threads, expected):
    results = map_batches(
        lambda batch: (batch, torch.get_num_threads()),
        range(batch_count),
        CPU,
        use_all_threads=use_all_threads,
    )
    assert list(results) == [(batch, expected) for batch in range(batch_count)]


def test_other_threads_keep_their_thread_count(four_threads):
    for _ in map_batches(str, range(3), CPU):
        with ThreadPoolExecutor(1) as executor:
            assert executor.submit(torch.get_num_threads).result() == torch.get_num_threads() == 4


def test_a_worker_error_propagates_and_stops_the_workers(four_threads):
    active_count = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        list(map_batches(lambda batch: 1 / batch, range(9), CPU))
    assert threading.active_count() <= active_count


def test_batches_are_sorted_by_length_and_bounded():
    assert list(batch_by_length([5, 2, 30, 3, 4], max_tokens=10)) == [[1, 3], [4, 0], [2]]


@pytest.mark.parametrize(("is_native", "expected"), [(True, torch.bfloat16), (False, torch.float32)])
def test_emulated_bfloat16_is_not_used(monkeypatch, is_native, expected):
    monkeypatch.setattr(
        "torch.cuda.is_bf16_supported", lambda including_emulation=True: is_native or including_emulation
    )
    assert get_compute_dtype(torch.device("cuda")) == expected

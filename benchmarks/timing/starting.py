"""One-time costs: imports, loading and the first call."""

import subprocess
import sys
import time
import timeit
from collections.abc import Iterator
from importlib.metadata import distribution

from . import BASE, RULES, Job, Table
from .probes import SHORT_TEXT, run_in_fork

REPEAT_COUNT = 5


def time_entry_points() -> float:
    """Time spaCy's only use of the plugin when it builds a pipeline without rclus components."""
    points = [point for point in distribution("spacy-rclus").entry_points if point.group.startswith("spacy_")]
    assert not any(point.module in sys.modules for point in points)
    return timeit.timeit(lambda: [point.load() for point in points], number=1)


def time_pipeline(job: Job, name: str) -> list[str]:
    start = time.perf_counter()
    nlp = job.load_pipeline(name)
    nlp(SHORT_TEXT)
    load_seconds = time.perf_counter() - start
    call_seconds = min(timeit.repeat(lambda: nlp(SHORT_TEXT), number=10, repeat=REPEAT_COUNT)) / 10
    return [name, f"{load_seconds:.1f} s", f"{1000 * call_seconds:.1f} ms"]


def print_help() -> None:
    subprocess.run([sys.executable, "-m", "spacy_rclus", "--help"], check=True, capture_output=True)


def measure_tables(job: Job) -> Iterator[Table]:
    loaded = [run_in_fork(time_pipeline, job, name) for name in (BASE, RULES, *job.pipelines)]
    yield Table(
        "Each in a new process that has imported spaCy:",
        ["Pipeline", "Load and first call", "One short call", "Peak memory"],
        [[*row, f"{peak:.1f} GB"] for row, peak in loaded],
    )
    entry_point_seconds = min(run_in_fork(time_entry_points)[0] for _ in range(REPEAT_COUNT))
    yield Table(
        f"The best of {REPEAT_COUNT}:",
        ["Step", "Time"],
        [
            ["What the plugin adds to `spacy.blank`", f"{1000 * entry_point_seconds:.0f} ms"],
            ["`rclus --help`", f"{min(timeit.repeat(print_help, number=1, repeat=REPEAT_COUNT)):.2f} s"],
        ],
    )

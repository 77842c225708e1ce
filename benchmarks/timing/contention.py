"""The speed of en_rclus with default threads beside one busy process, against that of one thread."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial

from threadpoolctl import threadpool_limits

from . import Job, Table
from .probes import SHORT_TEXT, measure_seconds
from .ratios import extract_one_by_one

CHARACTER_COUNT = 30_000


def measure_tables(job: Job) -> Iterator[Table]:
    nlp, ratios = job.load_pipeline("en_rclus"), {}
    inputs = {"Articles": job.sample_texts(CHARACTER_COUNT), "One short text a call": [SHORT_TEXT] * 100}
    for name, texts in inputs.items():
        measure = partial(measure_seconds, partial(extract_one_by_one, nlp), texts, time.perf_counter)
        measure()
        with threadpool_limits(1):
            alone = measure()
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy_process:
            try:
                ratios[name] = alone / measure()
            finally:
                busy_process.kill()
    yield Table(
        "en_rclus beside one busy process:",
        ["Input", "Against one thread on an idle machine"],
        [[name, f"{ratio:.2f}x"] for name, ratio in ratios.items()],
        {"contention": min(ratios.values())},
    )

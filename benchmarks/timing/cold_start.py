"""The time from a new process to the first result of the zero-shot `rclus` component. Needs no build."""

import subprocess
import sys
import time
from collections.abc import Iterator

from . import Job, Table

REPEAT_COUNT = 3
PROGRAM = """
import spacy

nlp = spacy.load("en_core_web_md")
component = nlp.add_pipe("rclus")
doc = nlp("Grace Hopper was born in New York. She later studied at Yale.")
print(len(doc._.relations), component.nli_model.inference_count, flush=True)
"""


def time_first_result() -> tuple[float, list[str]]:
    """Return the seconds until `PROGRAM` prints, and its relation count and query count."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", PROGRAM], stdout=subprocess.PIPE, text=True) as process:
        counts = process.stdout.readline().split()
        seconds = time.perf_counter() - start
    if process.returncode or counts[1] == "0":
        raise SystemExit("`rclus` failed, or ran no NLI query and so did not load its model.")
    return seconds, counts


def measure_tables(job: Job) -> Iterator[Table]:
    runs = [time_first_result() for _ in range(REPEAT_COUNT)]
    yield Table(
        "From a new process to the first result of `rclus`. The first run downloads the model if it is not cached:",
        ["Run", "Time", "Relations", "NLI queries"],
        [[str(i), f"{seconds:.1f} s", *counts] for i, (seconds, counts) in enumerate(runs, start=1)],
    )

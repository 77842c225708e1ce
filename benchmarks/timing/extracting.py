"""`rclus extract` on one process and on two, and on long documents.

This module imports no spaCy, because a command's peak memory starts at that of the process that starts it.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from spacy_rclus.files import compute_digest

from . import Job, Table, count_words
from .commands import measure_rclus, write_corpus

CORPUS_LENGTH = 150_000
DOCUMENT_LENGTH = 100_000
"""The smaller sizes, in characters."""


class Run(NamedTuple):
    texts: list[str]
    seconds: float
    gigabytes: float
    output_digest: str


def run_extract(job: Job, texts: list[str], n_process: int) -> Run:
    with TemporaryDirectory() as directory:
        corpus, output_path = (
            write_corpus(Path(directory, "corpus.jsonl"), texts),
            Path(directory, "out.jsonl"),
        )
        options = f"-o{output_path}", f"--n-process={n_process}"
        usage = measure_rclus("extract", job.pipelines["en_rclus_fast"], corpus, *options)
        return Run(texts, usage.wall_seconds, usage.gigabytes, compute_digest(output_path))


def measure_tables(job: Job) -> Iterator[Table]:
    pairs = [
        [run_extract(job, job.sample_texts(size), n) for n in (1, 2)]
        for size in (CORPUS_LENGTH, 10 * CORPUS_LENGTH)
    ]
    yield Table(
        "`rclus extract en_rclus_fast`, start-up included. Memory is that of the largest process:",
        ["Words", "Processes", "Time", "Words a second", "Against one process", "Peak memory", "Same output"],
        [
            [
                f"{count_words(run.texts):,}",
                str(n_process),
                f"{run.seconds:.1f} s",
                f"{count_words(run.texts) / run.seconds:,.0f}",
                f"{pair[0].seconds / run.seconds:.2f}x",
                f"{run.gigabytes:.1f} GB",
                "yes" if run.output_digest == pair[0].output_digest else "no",
            ]
            for pair in pairs
            for n_process, run in enumerate(pair, start=1)
        ],
    )
    startup_seconds = run_extract(job, ["A word."], 1).seconds
    runs = [pairs[-1][0]]
    for size in (DOCUMENT_LENGTH, 10 * DOCUMENT_LENGTH):
        runs.append(
            run_extract(job, ["\n\n".join(job.sample_texts(size))[: int(size * min(job.scale, 1))]], 1)
        )
    costs = [1e6 * (run.seconds - startup_seconds) / count_words(run.texts) for run in runs]
    yield Table(
        f"The same on one process, less {startup_seconds:.1f} s of start-up:",
        ["Documents", "Time a word", "Peak memory"],
        [
            [
                f"{len(run.texts):,} of {sum(map(len, run.texts)) / len(run.texts):,.0f} characters",
                f"{cost:.0f} µs ({cost / costs[0]:.2f}x)",
                f"{run.gigabytes:.1f} GB",
            ]
            for run, cost in zip(runs, costs)
        ],
    )

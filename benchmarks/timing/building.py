"""The CPU time of `spacy project run all` in a new project, which has no cached NLI scores."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from . import Job, Table
from .commands import measure_command, measure_rclus


def measure_tables(job: Job) -> Iterator[Table]:
    with TemporaryDirectory() as directory:
        measure_rclus("init", directory)
        usage = measure_command("-m", "spacy", "project", "run", "all", directory=Path(directory))
    minutes = usage.cpu_seconds / 60
    yield Table(
        "A cold build, with the default preset and the bundled corpus:",
        ["CPU time", "Wall time", "Peak memory"],
        [[f"{minutes:.1f} min", f"{usage.wall_seconds / 60:.1f} min", f"{usage.gigabytes:.1f} GB"]],
        {"build": minutes / job.release_build_minutes},
    )

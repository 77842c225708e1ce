"""The CPU time of `rclus graph` on a million relations, against that of the release 0.1.0."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from graph_scale import RELATION_COUNT, measure_graph

from . import REPOSITORY, Job, Table

RELEASE_COMMIT = "70ff095"


def export_release(directory: Path) -> None:
    archive = directory / "release.tar"  # Unlike a zip file, it keeps symbolic links.
    command = ["git", "archive", f"--output={archive}", RELEASE_COMMIT]
    subprocess.run(command, cwd=REPOSITORY, check=True)
    shutil.unpack_archive(archive, directory)


def measure_tables(job: Job) -> Iterator[Table]:
    count = int(RELATION_COUNT * job.scale)
    with TemporaryDirectory() as directory:
        export_release(Path(directory))
        release = measure_graph(count, "csv", has_facts=False, checkout=Path(directory))
    current = measure_graph(count, "csv", has_facts=True)
    yield Table(
        f"`rclus graph` on {count:,} relations. Each version reads its own output format:",
        ["Version", "CPU time", "Peak memory"],
        [
            [name, f"{usage.cpu_seconds:.1f} s", f"{usage.gigabytes:.1f} GB"]
            for name, usage in (("0.1.0", release), ("This one", current))
        ],
        {"graph": current.cpu_seconds / release.cpu_seconds},
    )

"""Timing Python commands. This module imports no spaCy, since a child's peak memory starts at its parent's."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu_seconds: float
    """Of the command and all its child processes."""
    wall_seconds: float
    gigabytes: float
    """The peak memory of the largest process."""


def measure_command(*arguments: str | Path, directory: Path | None = None) -> Usage:
    """Run Python with `arguments` in the working directory `directory`, and discard its standard output."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], cwd=directory, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"`python {' '.join(map(str, arguments))[:200]}` failed.")
    return Usage(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 2**20)


def measure_rclus(*arguments: str | Path, directory: Path | None = None) -> Usage:
    return measure_command("-m", "spacy_rclus", *arguments, directory=directory)


def write_corpus(path: Path, texts: list[str]) -> Path:
    path.write_text("".join(json.dumps({"id": str(i), "text": text}) + "\n" for i, text in enumerate(texts)))
    return path

"""Time the file readers against the standard library's parsers, at one size and ten times it.

Each case runs in a new process, so that its peak memory is its own.
"""

import argparse
import csv
import json
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_rclus.corpus import read_facts, read_records

CASES = ("kb.tsv", "kb.csv", "kb.jsonl", "texts.csv", "texts.jsonl")


def generate_rows(name: str, count: int) -> Iterator[dict[str, str]]:
    for i in range(count):
        if name.startswith("kb"):
            yield {"head": f"Firm {i}, Inc.", "relation": "founded_by", "tail": f"Zoë Person{i}"}
        else:
            yield {"id": str(i), "text": f'Zoë Person{i} founded "Firm {i}", which makes kettles, in 1990.'}


def measure_reader(path: Path, count: int) -> str:
    delimiter = {".csv": ",", ".tsv": "\t"}.get(path.suffix)
    with path.open("w", encoding="utf-8", newline="") as file:
        if delimiter:
            writer = csv.DictWriter(file, list(next(generate_rows(path.name, 1))), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(generate_rows(path.name, count))
        else:
            file.writelines(json.dumps(row) + "\n" for row in generate_rows(path.name, count))
    start = time.process_time()
    with path.open(encoding="utf-8", newline="") as file:
        baseline_count = sum(
            1 for _ in (csv.DictReader(file, delimiter=delimiter) if delimiter else map(json.loads, file))
        )
    baseline_end = time.process_time()
    read_count = sum(
        1 for _ in (read_facts(path, ["founded_by"]) if path.stem == "kb" else read_records(path))
    )
    seconds = time.process_time() - baseline_end
    assert read_count == baseline_count == count
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{path.name:12}{count:>12,}{seconds:9.2f}{seconds / (baseline_end - start):14.1f}{peak:9.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="the smaller size")
    row_count = parser.parse_args().rows
    print(f"{'file':12}{'rows':>12}{'CPU s':>9}{'times plain':>14}{'peak MB':>9}")
    with TemporaryDirectory() as directory, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in CASES:
            for count in (row_count, 10 * row_count):
                print(pool.submit(measure_reader, Path(directory) / name, count).result())


if __name__ == "__main__":
    main()

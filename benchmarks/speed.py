"""Measure the speed targets, and print them last. This includes a cold build. Needs Linux and a git clone.

python benchmarks/speed.py ARTICLES --built PROJECT/training

`--all` also times every interface, start-up, long documents and crowded sentences. `--only` selects sections:

python benchmarks/speed.py ARTICLES --all --also thorough=OTHER/training/en_rclus
python benchmarks/speed.py ARTICLES --only ratios --skip-baseline
"""

import argparse
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

from tables import print_table
from timing import Job, Table
from timing.targets import build_summary

TARGET_SECTIONS = ("ratios", "contention", "queries", "building", "graph")
SECTIONS = (
    *TARGET_SECTIONS,
    "interfaces",
    "cold_start",
    "starting",
    "documents",
    "sentences",
    "extracting",
    "updating",
)


def measure_section(section: str, job: Job) -> list[Table]:
    return list(import_module(f"timing.{section}").measure_tables(job))


def print_captioned_table(table: Table) -> None:
    print(f"\n{table.caption}")
    print_table(table.header, table.rows)


def parse_pipeline_argument(argument: str) -> tuple[str, str]:
    name, _, pipeline = argument.rpartition("=")
    return name or pipeline, pipeline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("articles", type=Path, help="whole articles that the pipelines were not tuned to")
    parser.add_argument(
        "--built", type=Path, help="a directory with en_rclus and en_rclus_fast, if not installed"
    )
    parser.add_argument(
        "--also",
        nargs="+",
        type=parse_pipeline_argument,
        default=[],
        metavar="[NAME=]PIPELINE",
        help="more pipelines to time",
    )
    parser.add_argument("--only", dest="sections", nargs="+", choices=SECTIONS, default=TARGET_SECTIONS)
    parser.add_argument(
        "--all", dest="sections", action="store_const", const=SECTIONS, help="run every section"
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies the amounts of text")
    parser.add_argument("--skip-baseline", action="store_true", help="omit the timing of DeBERTa")
    parser.add_argument(
        "--cpu-time",
        action="store_true",
        help="measure throughputs in CPU time: for a busy machine, with OMP_NUM_THREADS=1",
    )
    parser.add_argument(
        "--release-build-minutes",
        type=float,
        default=52,
        help="the CPU time of a cold build of 0.1.0 on this machine. The default is that of an AVX2 core",
    )
    args = parser.parse_args()
    pipelines = {name: str((args.built or Path()) / name) for name in ("en_rclus_fast", "en_rclus")}
    job = Job(
        articles=args.articles,
        pipelines=pipelines | dict(args.also),
        scale=args.scale,
        has_baseline=not args.skip_baseline,
        clock=time.process_time if args.cpu_time else time.perf_counter,
        release_build_minutes=args.release_build_minutes,
    )
    figures: dict[str, float] = {}
    for section in args.sections:
        start = time.perf_counter()
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            for table in pool.submit(measure_section, section, job).result():
                print_captioned_table(table)
                figures |= table.figures
        print(f"\n({section}: {time.perf_counter() - start:.0f} s)", flush=True)
    if figures:
        print_captioned_table(build_summary(figures))


if __name__ == "__main__":
    main()

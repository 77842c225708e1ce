"""Extraction from a file to a file."""

import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from tqdm import tqdm

from ..corpus.documents.cache import ConversionCache
from ..errors import RclusError
from .batching import batch_records
from .output import INPUT_KEY, OutputWriter, open_output
from .parallel import choose_process_count, map_batches
from .reuse import ResultIndex
from .settings import Settings, locate_pipeline
from .snapshot import InputSnapshot
from .validation import format_span_warnings
from .worker import BatchResult, ExtractionWorker


class Summary(NamedTuple):
    """Counts for the whole output, including the records of earlier runs."""

    written: int
    relations: int
    failed: int
    resumed: int
    """Input records that earlier runs had processed."""
    reused: int = 0
    """Unchanged records whose results this run copied from the earlier output."""
    facts: int = 0


def _print_to_stderr(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def extract_file(
    settings: Settings,
    source: str | Path,
    output: str | Path,
    *,
    text_key: str = "text",
    n_process: int | None = None,
    ray_address: str | None = None,
    restart: bool = False,
    overwrite: bool = False,
    on_message: Callable[[str], None] = _print_to_stderr,
) -> Summary:
    """Write each record of `source` with its relations to `output`, resuming an interrupted run.

    The results that `output` already has for unchanged records are reused, if the settings are the same.
    A record that cannot be read or processed is skipped, and reported to `on_message`, as are warnings.
    `restart` processes every record again. `overwrite` allows replacing an `output` of another input or other
    settings. With `n_process=None`, the number of processes depends on the size of the input.
    """
    source, output = Path(source), Path(output)
    pipeline_directory = locate_pipeline(settings.pipeline)
    _check_paths(source, output, pipeline_directory)
    if ray_address is not None and settings.gpu >= 0:
        raise RclusError("--ray runs on the cluster's CPUs. Omit either --gpu or --ray.")
    if pipeline_directory == Path(settings.pipeline):  # Ray's workers have another working directory.
        settings = replace(settings, pipeline=pipeline_directory.resolve())
    with (
        open_output(output, overwrite=overwrite) as writer,
        TemporaryFile(dir=writer.checkpoint_directory) as temporary_file,
        closing(ResultIndex()) as index,
    ):
        cache = ConversionCache(writer.checkpoint_directory / "documents")
        if restart:
            cache.delete_unused_entries()
        corpus = InputSnapshot(source, temporary_file, text_key=text_key, cache=cache, on_message=on_message)
        fingerprint = {INPUT_KEY: corpus.digest, "--text-key": text_key, **settings.compute_fingerprint()}
        writer.start_job(fingerprint, source if source.is_dir() else None, index, restart=restart)
        resumed_count, reused_count = writer.checkpoint.record_count, 0
        for failure in writer.checkpoint.failures:
            on_message(f"{source}, {failure}")
        if resumed_count < corpus.record_count:
            reused_count, character_count = _measure_remaining_work(corpus, resumed_count, index)
            if ray_address is None and (n_process is None or reused_count):
                useful_count = 1 if settings.gpu >= 0 else choose_process_count(character_count)
                n_process = min(n_process or useful_count, useful_count)
            records = map(index.apply_result, corpus.read_records(resumed_count))
            results = map_batches(
                partial(ExtractionWorker, settings, needs_entities=corpus.needs_entities),
                batch_records(records, settings.batch_characters),
                n_process=n_process,
                ray_address=ray_address,
            )
            with closing(results):
                _write_results(results, writer, corpus, on_message)
        checkpoint = writer.checkpoint
        if not writer.has_results:
            raise RclusError(
                f"Every record of {source} failed, so {output} was not written. The first error is in "
                + checkpoint.failures[0]
            )
        writer.commit_job()
        cache.delete_unused_entries()
    for warning in format_span_warnings(checkpoint.span_warnings):
        on_message(f"Warning: {warning}")
    if not checkpoint.relation_count:
        on_message(
            f"Warning: no relations were found in {source}. `rclus explain` on one of its sentences shows the "
            "stage that drops them."
        )
    return Summary(
        written=checkpoint.record_count - checkpoint.failure_count,
        relations=checkpoint.relation_count,
        failed=checkpoint.failure_count + corpus.unreadable_count,
        resumed=resumed_count,
        reused=reused_count,
        facts=checkpoint.fact_count,
    )


def _measure_remaining_work(corpus: InputSnapshot, start: int, index: ResultIndex) -> tuple[int, int]:
    """From the record at `start`, count the records that `index` has, and the characters of the others."""
    if index.is_empty:
        return 0, corpus.character_count * (corpus.record_count - start) // corpus.record_count
    reused_count = character_count = 0
    for record in corpus.read_records(start):
        if record in index:
            reused_count += 1
        else:
            character_count += len(record["text"])
    return reused_count, character_count


def _write_results(
    results: Iterable[BatchResult],
    writer: OutputWriter,
    corpus: InputSnapshot,
    on_message: Callable[[str], None],
) -> None:
    with _create_progress_bar(corpus.record_count, writer.checkpoint.record_count) as progress:
        for result in results:
            writer.append_batch(result)
            for failure in result.failures:
                on_message(f"{corpus.path}, {failure}")
            progress.set_postfix(relations=str(writer.checkpoint.relation_count), refresh=False)
            progress.update(result.record_count)


def _create_progress_bar(total: int, initial: int) -> tqdm:
    interval = 0.5 if sys.stderr.isatty() else 10
    return tqdm(desc="Extracting", total=total, initial=initial, unit=" records", mininterval=interval)


def _check_paths(source: Path, output: Path, pipeline_directory: Path) -> None:
    if source.exists() and not (source.is_file() or source.is_dir()):
        raise RclusError(f"{source} is a stream, which a run could not resume from. Save it to a file first.")
    for description, path in (("input", source), ("pipeline", pipeline_directory)):
        if output.resolve().is_relative_to(path.resolve()):
            raise RclusError(
                f"--output {output} would change the {description}, {path}. Choose another path."
            )

"""A checkpointed output file.

Batches are appended to a temporary file in a hidden directory beside the output. After each batch that file
is synced, and only then does the checkpoint record its new size, so resuming truncates any partial write.
The complete file is renamed to the output path. The checkpoint remains, and identifies the job that wrote it.
A later job with the same settings reuses the results in that file.
"""

import gzip
import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from ..corpus import get_output_format
from ..errors import RclusError, check_version
from ..files import compute_digest, create_parent_directory, write_atomically
from .reuse import ResultIndex
from .settings import VERSION_KEY
from .worker import BatchResult

VERSION = 1
SUFFIXES = (".jsonl", ".ndjson", ".json")
INPUT_KEY = "the input"
_MAX_STORED_MESSAGES = 100


class Checkpoint(BaseModel):
    """The progress of a job. The aliases are the keys in the checkpoint file."""

    version: int = VERSION
    fingerprint: dict[str, Any] = Field(default={}, alias="job")
    """Everything that the results depend on."""
    input_directory: str | None = None
    """Relative to the output's directory. None if the input is a file."""
    record_count: int = Field(default=0, alias="records")
    """Processed input records, including the failed ones."""
    relation_count: int = Field(default=0, alias="relations")
    fact_count: int = 0
    failure_count: int = Field(default=0, alias="failed")
    failures: list[str] = []
    """The first failure messages, which a later run reports again."""
    span_warnings: dict[str, int] = {}
    byte_count: int = Field(default=0, alias="size")
    digest: str = hashlib.sha256().hexdigest()
    """The digest of the temporary file's first `byte_count` bytes."""
    replaced_digest: str | None = Field(default=None, alias="replaces")
    """The digest of the existing output, which this job replaces when it completes."""
    replaced: Checkpoint | None = None
    """The checkpoint of the job that wrote the existing output."""
    is_restart: bool = False
    """Whether this job reuses no results."""


class OutputWriter:
    """Writes a JSON Lines file one batch at a time. `open_output` creates it."""

    def __init__(
        self, path: Path, checkpoint_directory: Path, *, is_compressed: bool, overwrite: bool
    ) -> None:
        self.path = path
        self._is_compressed, self._overwrite = is_compressed, overwrite
        self.checkpoint_directory = checkpoint_directory
        self._temporary_path = checkpoint_directory / "draft"
        self._checkpoint_path = checkpoint_directory / "state.json"
        self._hash = hashlib.sha256()
        try:
            self.checkpoint = Checkpoint.model_validate_json(self._checkpoint_path.read_bytes())
        except FileNotFoundError, ValidationError:
            self.checkpoint = Checkpoint()
        check_version(str(self._checkpoint_path), self.checkpoint.version, VERSION)
        self._existing_digest = self._compute_existing_digest()
        if self._existing_digest not in (None, self.checkpoint.digest, self.checkpoint.replaced_digest):
            self._require_overwrite("`rclus extract` did not write it, or it was edited since")
        self._existing_checkpoint = self._find_existing_checkpoint()

    def _find_existing_checkpoint(self) -> Checkpoint | None:
        """Return the checkpoint of the job that wrote the file at the output path."""
        is_complete = self.checkpoint.record_count and not self._temporary_path.exists()
        checkpoint = self.checkpoint if is_complete else self.checkpoint.replaced
        if checkpoint is None or checkpoint.digest != self._existing_digest:
            return None
        return checkpoint.model_copy(update={"replaced": None})

    def start_job(
        self, fingerprint: dict[str, Any], input_directory: Path | None, index: ResultIndex, *, restart: bool
    ) -> None:
        """Set `checkpoint` to this job's progress: none, partial or complete. Add reusable results to `index`.

        A job that differs from the last only in the content of the same `input_directory` is an update, which
        needs neither `overwrite` nor `restart`.
        """
        checkpoint, existing = self.checkpoint, self._existing_checkpoint
        parent = self.path.parent.resolve()
        directory = os.path.relpath(input_directory.resolve(), parent) if input_directory else None
        changes = _list_changes(checkpoint.fingerprint, fingerprint)
        is_update = (
            changes == [INPUT_KEY] and directory is not None and directory == checkpoint.input_directory
        )
        is_interrupted = self._temporary_path.exists()
        if changes and self._existing_digest and not is_update:
            self._require_overwrite(f"{' and '.join(changes)} changed since the last run")
        if existing and checkpoint.record_count and not (changes or restart or is_interrupted):
            return
        if is_interrupted and checkpoint.record_count and not restart:
            self._restore_partial_output([] if is_update else changes)
            if is_update:
                index.add_output(self._temporary_path, is_compressed=self._is_compressed)
        is_restart = restart or (is_interrupted and checkpoint.is_restart)
        has_same_settings = existing and set(_list_changes(existing.fingerprint, fingerprint)) <= {INPUT_KEY}
        if has_same_settings and not is_restart:
            index.add_output(self.path, is_compressed=self._is_compressed)
        if changes or restart or not (is_interrupted and checkpoint.record_count):
            self._hash = hashlib.sha256()
            self._save_checkpoint(
                Checkpoint(
                    job=fingerprint,
                    input_directory=directory,
                    replaces=self._existing_digest,
                    replaced=existing,
                    is_restart=is_restart,
                )
            )
            self._temporary_path.write_bytes(b"")

    def _restore_partial_output(self, changes: list[str]) -> None:
        if changes:
            raise RclusError(
                f"{self.path}: a run stopped after {self.checkpoint.record_count:,} records, and since then "
                f"{' and '.join(changes)} changed. Repeat that run to finish it, or pass --restart to discard "
                "its checkpoint."
            )
        with self._temporary_path.open("r+b") as file:
            file.truncate(self.checkpoint.byte_count)
            self._hash = hashlib.file_digest(file, "sha256")  # type: ignore[assignment]
        if self._hash.hexdigest() != self.checkpoint.digest:
            raise RclusError(f"{self._temporary_path}, the partial output, is corrupt. Pass --restart.")

    def append_batch(self, batch: BatchResult) -> None:
        # Each batch is one gzip member, so a compressed file can be truncated between batches too.
        data = gzip.compress(batch.lines, 6, mtime=0) if self._is_compressed else batch.lines
        _append_and_sync(self._temporary_path, data)
        self._hash.update(data)
        checkpoint = self.checkpoint
        span_warnings = Counter(checkpoint.span_warnings) + batch.span_warnings
        update = {
            "record_count": checkpoint.record_count + batch.record_count,
            "relation_count": checkpoint.relation_count + batch.relation_count,
            "fact_count": checkpoint.fact_count + batch.fact_count,
            "failure_count": checkpoint.failure_count + len(batch.failures),
            "failures": (checkpoint.failures + batch.failures)[:_MAX_STORED_MESSAGES],
            "span_warnings": dict(span_warnings.most_common(_MAX_STORED_MESSAGES)),
            "byte_count": checkpoint.byte_count + len(data),
            "digest": self._hash.hexdigest(),
        }
        self._save_checkpoint(checkpoint.model_copy(update=update))

    def commit_job(self) -> None:
        """Rename the temporary file to the output path."""
        if not self._temporary_path.exists():
            return
        if self._compute_existing_digest() not in (None, self._existing_digest):
            self._require_overwrite("it was modified during this run")
        self._temporary_path.replace(self.path)

    @property
    def has_results(self) -> bool:
        return self.checkpoint.record_count > self.checkpoint.failure_count

    def rollback_job(self) -> None:
        """Discard this job, and restore the checkpoint of the existing output if there was one."""
        self._temporary_path.unlink(missing_ok=True)
        self._save_checkpoint(self._existing_checkpoint or Checkpoint())

    def _save_checkpoint(self, checkpoint: Checkpoint) -> None:
        with write_atomically(self._checkpoint_path) as path:
            _append_and_sync(path, checkpoint.model_dump_json(by_alias=True).encode())
        self.checkpoint = checkpoint

    def _compute_existing_digest(self) -> str | None:
        """Return the digest of the file at the output path, or None if it is missing or empty."""
        return compute_digest(self.path) if self.path.exists() and self.path.stat().st_size else None

    def _require_overwrite(self, reason: str) -> None:
        if not self._overwrite:
            raise RclusError(
                f"{self.path} exists, and {reason}. Pass --overwrite to replace it, or choose another --output."
            )


def _list_changes(earlier: dict[str, Any], fingerprint: dict[str, Any]) -> list[str]:
    """Another release's fingerprint has other keys, so only its version is compared."""
    changes = [key for key, value in fingerprint.items() if earlier.get(key) != value]
    return [VERSION_KEY] if VERSION_KEY in changes else changes


def _append_and_sync(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def open_output(path: Path, *, overwrite: bool = False) -> Iterator[OutputWriter]:
    """Yield a writer that holds an exclusive lock on `path`. A job that has no results is rolled back."""
    if path.exists() and not path.is_file():
        raise RclusError(f"--output {path} is not a regular file. Name one, such as relations.jsonl.")
    is_compressed = get_output_format(path, SUFFIXES).is_compressed
    path = path.resolve() if path.is_symlink() else path
    create_parent_directory(path)
    directory = path.with_name(f".{path.name}.rclus")
    directory.mkdir(exist_ok=True)
    try:
        lock = FileLock(directory / "lock").acquire(blocking=False)
    except Timeout:
        raise RclusError(f"Another run is writing {path}. Wait for it, or choose another --output.") from None
    is_unused = not (directory / "state.json").exists()
    try:
        with lock:
            writer = OutputWriter(path, directory, is_compressed=is_compressed, overwrite=overwrite)
            try:
                yield writer
            finally:
                if not writer.has_results:
                    with suppress(OSError):  # On a full disk, this must not replace the original error.
                        writer.rollback_job()
                is_unused = not writer.has_results
    finally:
        if is_unused:
            shutil.rmtree(directory, ignore_errors=True)

"""Reusing the results in an earlier output for the records that have not changed."""

import gzip
import hashlib
import json
import sqlite3
from pathlib import Path

from ..corpus import Record
from ..corpus.record import OUTPUT_KEYS, remove_output_keys

_RESULT_KEYS = frozenset(["relations", *OUTPUT_KEYS])
_IDENTITY_KEYS = frozenset(["id", "original_id", "source_file"])
"""These change when a file is renamed or a line is inserted, and no component reads them."""


class ExtractedRecord(Record):
    """An output record in a stream of input records, which a worker writes without processing it."""


class ResultIndex:
    """The results of earlier runs with the same settings, by the digest of their input record.

    The index is a temporary SQLite database, which spills to disk, so memory does not grow with the corpus.
    """

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE results (digest BLOB PRIMARY KEY, result TEXT)")
        self.is_empty = True

    def add_output(self, path: Path, *, is_compressed: bool) -> None:
        with gzip.open(path) if is_compressed else path.open("rb") as file:
            for record in map(json.loads, file):
                result = json.dumps({key: value for key, value in record.items() if key in _RESULT_KEYS})
                row = _compute_input_digest(record), result
                self._database.execute("INSERT OR IGNORE INTO results VALUES (?, ?)", row)
                self.is_empty = False

    def __contains__(self, record: Record) -> bool:
        return self._find_result(record) is not None

    def apply_result(self, record: Record) -> Record:
        """Return the `ExtractedRecord` of `record`, or `record` itself if it is new or changed."""
        result = self._find_result(record)
        return record if result is None else ExtractedRecord(remove_output_keys(record) | json.loads(result))

    def close(self) -> None:
        self._database.close()

    def _find_result(self, record: Record) -> str | None:
        if self.is_empty:
            return None
        digest = _compute_input_digest(remove_output_keys(record))
        row = self._database.execute("SELECT result FROM results WHERE digest = ?", (digest,)).fetchone()
        return row[0] if row else None


def _compute_input_digest(record: Record) -> bytes:
    fields = {k: value for k, value in record.items() if k not in _RESULT_KEYS and k not in _IDENTITY_KEYS}
    return hashlib.sha256(json.dumps(fields, default=str).encode()).digest()

"""The on-disk cache of NLI scores."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import RclusError

FILE_NAME = "entailment-v2.sqlite"


class ScoreCache:
    """Maps tuples of strings to scores, for the model with `fingerprint`. Threads and processes can share it."""

    def __init__(self, directory: str | Path, fingerprint: str) -> None:
        self.path, self.fingerprint = Path(directory) / FILE_NAME, fingerprint

    def read[K: tuple[str, ...]](self, inputs: Iterable[K]) -> dict[K, float]:
        """Return the scores of those `inputs` that are cached."""
        with self._connect() as database:
            select = "SELECT score FROM scores WHERE key = ?"
            rows = {texts: database.execute(select, [self._hash(texts)]).fetchone() for texts in inputs}
        return {texts: row[0] for texts, row in rows.items() if row}

    def write[K: tuple[str, ...]](self, scores: Mapping[K, float]) -> None:
        with self._connect() as database:
            rows = [(self._hash(texts), score) for texts, score in scores.items()]
            database.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?)", rows)

    def _hash(self, texts: tuple[str, ...]) -> bytes:
        return hashlib.sha256(json.dumps([self.fingerprint, *texts]).encode()).digest()[:16]

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, score REAL) WITHOUT ROWID"
                )
                yield database
        except (OSError, sqlite3.Error) as error:
            raise RclusError(
                f'{self.path}: the NLI cache cannot be used ({error}). Delete it, or set "cache" to a '
                "writable directory."
            ) from None

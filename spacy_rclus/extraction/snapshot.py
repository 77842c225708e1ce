"""The input of an extraction, which is read once and then replayed from a temporary file."""

import gzip
import hashlib
import json
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from tqdm import tqdm

from ..corpus import Record, read_records
from ..corpus.documents.cache import ConversionCache
from ..errors import RclusError


class InputSnapshot:
    """The records at `path`, with their size and digest. Later changes to `path` do not affect it."""

    def __init__(
        self,
        path: Path,
        temporary_file: IO[bytes],
        *,
        text_key: str,
        cache: ConversionCache,
        on_message: Callable[[str], None],
    ) -> None:
        """Unreadable records are reported to `on_message`."""
        self.path, self._file = path, temporary_file
        self.record_count = self.character_count = self.unreadable_count = 0
        self.needs_entities = False

        def on_error(error: RclusError) -> None:
            self.unreadable_count += 1
            on_message(str(error))

        records = read_records(path, text_key=text_key, on_error=on_error, cache=cache)
        digest = hashlib.sha256()
        with gzip.open(temporary_file, "wb", compresslevel=1) as file:
            for record in tqdm(records, desc="Reading", unit=" records", delay=2, leave=False):
                self.record_count += 1
                self.character_count += len(record["text"])
                self.needs_entities |= "spans" not in record
                digest.update(line := json.dumps(record, default=str).encode())
                file.write(line + b"\n")
        if not self.record_count:
            raise RclusError(f"{path} has no record that can be read, so nothing was written.")
        self.digest = digest.hexdigest()

    def read_records(self, start_index: int) -> Iterator[Record]:
        self._file.seek(0)
        with gzip.open(self._file, "rb") as file:
            yield from map(json.loads, islice(file, start_index, None))

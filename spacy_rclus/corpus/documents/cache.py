"""Converted documents on disk, so that a later pass over a corpus converts only new and changed ones."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from importlib.metadata import distributions
from pathlib import Path

from ..record import Record

DISTRIBUTIONS = ("spacy-rclus", "mammoth", "pypdfium2", "selectolax")


class ConversionCache:
    """A directory with one JSON file for each document, named by the digest of its content."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._used_names: set[str] = set()

    @cached_property
    def _versions(self) -> list[str]:
        return [package.version for name in DISTRIBUTIONS for package in distributions(name=name)]

    def get_records(
        self, format_name: str, content: bytes, convert: Callable[[str, bytes], list[Record]]
    ) -> list[Record]:
        """Return `convert(format_name, content)`, from the cache if possible. Failures are not stored."""
        digest = hashlib.sha256(f"{format_name} {self._versions}".encode())
        digest.update(content)
        path = self.directory / f"{digest.hexdigest()}.json"
        self._used_names.add(path.name)
        with suppress(FileNotFoundError, ValueError):  # A partial write is invalid JSON.
            return json.loads(path.read_bytes())
        records = convert(format_name, content)
        if not any("error" in record for record in records):
            self.directory.mkdir(exist_ok=True)
            path.write_text(json.dumps(records), encoding="ascii")
        return records

    def delete_unused_entries(self) -> None:
        """Delete the documents that `get_records` has not returned in this instance."""
        for path in self.directory.glob("*.json"):
            if path.name not in self._used_names:
                path.unlink()

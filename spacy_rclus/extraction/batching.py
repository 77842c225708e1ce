"""Grouping a stream of records into batches of similar character counts."""

from collections.abc import Iterable, Iterator

from ..corpus import Record

BATCH_CHARACTERS = 30_000
"""The parser's memory grows with the characters in a batch, not with the number of texts."""
_RECORD_OVERHEAD = 30
"""Added to each text's length, so that a batch of empty texts is bounded too."""


def batch_records(
    records: Iterable[Record], batch_characters: int = BATCH_CHARACTERS
) -> Iterator[list[Record]]:
    """Group records, in order, into batches of about `batch_characters` characters."""
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record["text"]) + _RECORD_OVERHEAD
        if size >= batch_characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch

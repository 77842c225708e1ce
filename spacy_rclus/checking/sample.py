"""The bounded part of a corpus that a check reads."""

from collections.abc import Iterable, Iterator

from ..corpus import Record
from ..text.sampling import sample_passages

MAX_READ_CHARACTERS = 20_000_000
MIN_RECORD_LENGTH = 30
"""A shorter record counts as this long, so that a corpus of empty texts is bounded too."""
MAX_SAMPLE_FACTOR = 10
"""While a check finds no candidate, or no span of a missing type, it reads up to this many times its limit."""


class CorpusSample:
    """Random passages from the first `MAX_READ_CHARACTERS` of a corpus."""

    def __init__(self, records: Iterable[Record], size: int) -> None:
        self.span_labels: set[str] = set()
        """The labels of the given spans in all records that have been read."""
        self.is_exhausted = False
        self._records, self._read_size, self._character_count = iter(records), 0, 0
        self.extended = sample_passages(self._read_records(MAX_READ_CHARACTERS), MAX_SAMPLE_FACTOR * size)
        """Passages of `MAX_SAMPLE_FACTOR` times `size` characters."""
        self.is_extended_partial = not self.is_exhausted or self._character_count > MAX_SAMPLE_FACTOR * size
        self.is_extensible = sum(len(passage["text"]) for passage in self.extended) > size
        self.passages = sample_passages(self.extended, size) if self.is_extensible else self.extended

    def _read_records(self, limit: int) -> Iterator[Record]:
        for record in self._records:
            self.span_labels.update(span["label"] for span in record.get("spans") or ())
            self._character_count += len(record["text"])
            self._read_size += max(len(record["text"]), MIN_RECORD_LENGTH)
            yield record
            if self._read_size >= limit:
                return
        self.is_exhausted = True

    def iter_later_span_labels(self) -> Iterator[set[str]]:
        """Read beyond the sampled records, and yield `span_labels` each time that it grows."""
        label_count = len(self.span_labels)
        for _ in self._read_records(MAX_SAMPLE_FACTOR * MAX_READ_CHARACTERS):
            if label_count < (label_count := len(self.span_labels)):
                yield self.span_labels

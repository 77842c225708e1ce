"""What each process does with a batch of records."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from operator import add
from typing import NamedTuple

from ..corpus import Record, to_record
from ..errors import RclusError
from ..schema import Schema
from .reuse import ExtractedRecord
from .settings import Settings
from .validation import count_span_warnings

MAX_CACHED_STRINGS = 200_000
"""The limit on the strings that a worker adds permanently to spaCy's vocabulary, and to its lemma cache."""


class BatchResult(NamedTuple):
    lines: bytes
    """The output records, as JSON Lines."""
    record_count: int
    """Input records, including the failed ones."""
    relation_count: int
    fact_count: int
    failures: list[str]
    span_warnings: Counter[str]


class ExtractionWorker:
    """Holds one pipeline, which the first batch that needs it loads. Only then is spaCy imported."""

    def __init__(self, settings: Settings, *, needs_entities: bool = False) -> None:
        """`needs_entities` is whether any input record has no "spans"."""
        self.settings, self._needs_entities = settings, needs_entities
        self._schemas: list[Schema] = []

    def load_pipeline(self) -> None:
        from .pipelines import get_extractors, load_extractor

        self.nlp = load_extractor(self.settings)
        self._max_string_count = len(self.nlp.vocab.strings) + MAX_CACHED_STRINGS
        # A misconfigured pipeline fails here once, and not for each record.
        record = {"id": "", "text": "Maria Okafor said that she moved to Lisbon in 1950."}
        self._extract_records([record if self._needs_entities else record | {"spans": []}])
        self._schemas = [extractor.schema for extractor in get_extractors(self.nlp)]

    def __call__(self, batch: list[Record]) -> BatchResult:
        """Extract from `batch`. If that fails, bisect it, so that only the failing records are skipped."""
        # The warnings about given spans need the pipeline's schemas.
        if not self._schemas and any(not isinstance(r, ExtractedRecord) or "spans" in r for r in batch):
            self.load_pipeline()
        try:
            return self._process_batch(batch)
        except MemoryError, OSError:  # Exhausted memory or disk space is not a defect of the record.
            raise
        except Exception as error:
            if len(batch) == 1:
                cause = error if isinstance(error, RclusError) else f"{type(error).__name__}: {error}"
                return BatchResult(b"", 1, 0, 0, [f'record "{batch[0]["id"]}": {cause}'], Counter())
        middle = len(batch) // 2
        return BatchResult._make(map(add, self(batch[:middle]), self(batch[middle:])))

    def _process_batch(self, batch: list[Record]) -> BatchResult:
        new_records = [record for record in batch if not isinstance(record, ExtractedRecord)]
        results = iter(self._extract_records(new_records) if new_records else ())
        records = [record if isinstance(record, ExtractedRecord) else next(results) for record in batch]
        lines = "".join(json.dumps(record, ensure_ascii=False, default=str) + "\n" for record in records)
        return BatchResult(
            lines=lines.encode(),
            record_count=len(batch),
            relation_count=sum(len(record["relations"]) for record in records),
            fact_count=sum(len(record["facts"]) for record in records),
            failures=[],
            span_warnings=count_span_warnings(batch, self._schemas),
        )

    def _extract_records(self, records: list[Record]) -> list[Record]:
        from .pipelines import annotate_records

        settings = self.settings
        with self._limit_caches():
            return [
                to_record(doc, record, facts_only=settings.facts_only, every_mention=settings.every_mention)
                for doc, record in annotate_records(
                    self.nlp, records, batch_characters=settings.batch_characters
                )
            ]

    @contextmanager
    def _limit_caches(self) -> Iterator[None]:
        """Run the block in a memory zone once the vocabulary has grown by `MAX_CACHED_STRINGS`.

        The tokenizer caches nothing in a zone, so the first batches run outside one to cache frequent words.
        """
        from spacy.pipeline import Lemmatizer

        for _, component in self.nlp.pipeline:
            # A memory zone does not clear this cache.
            if isinstance(component, Lemmatizer) and len(component.cache) > MAX_CACHED_STRINGS:
                component.cache.clear()
        is_full = len(self.nlp.vocab.strings) >= self._max_string_count
        with self.nlp.memory_zone() if is_full else nullcontext():
            yield

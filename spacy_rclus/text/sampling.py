"""A seeded sample of a corpus, in bounded memory."""

import heapq
import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import Any

from .metadata import select_metadata

MIN_PASSAGE_COUNT = 50
"""A sample of a corpus of long documents has at least this many passages, so that it is not all one topic."""
MIN_PASSAGE_LENGTH = 2000
SPAN_KEYS = ("start", "end", "label", "role")


def sample_passages(
    records: Iterable[dict[str, Any]], max_characters: int, *, seed: int = 0
) -> list[dict[str, Any]]:
    """Return distinct passages of at most `max_characters` in total, drawn uniformly, in random order.

    A passage is a whole document, unless the document would take more than 1 / `MIN_PASSAGE_COUNT` of the
    sample. It has the record's "id", "text", "spans", "author" and "date", and never its gold labels. The
    order depends only on `seed` and the passage, so adding documents leaves most of the sample unchanged.
    """
    max_length = max(max_characters // MIN_PASSAGE_COUNT, MIN_PASSAGE_LENGTH)
    heap: list[tuple[bytes, dict[str, Any]]] = []
    keys: set[bytes] = set()
    character_count = 0
    for record in records:
        for passage in _split_record(record, max_length):
            key = blake2b(f"{seed} {passage}".encode(errors="replace"), digest_size=16).digest()
            if key not in keys:
                keys.add(key)
                heapq.heappush(heap, (key, {"id": record.get("id"), **select_metadata(record), **passage}))
                character_count += len(passage["text"])
            while character_count > max_characters and len(heap) > 1:
                key, evicted = heapq.heappop(heap)
                keys.remove(key)
                character_count -= len(evicted["text"])
    return [passage for _, passage in sorted(heap)]


def _split_record(record: dict[str, Any], max_length: int) -> Iterator[dict[str, Any]]:
    """Split at the last paragraph break within `max_length`, or else the last sentence break."""
    if record.get("spans") is not None:
        spans = [{key: span[key] for key in SPAN_KEYS if key in span} for span in record["spans"]]
        yield {"text": record["text"], "spans": spans}
        return
    prefix = rf"\S.{{0,{max_length - 2}}}"
    endings = (r"\Z", r"[.!?。](?=\s*\n)", r"(?:[.!?](?=\s)|。)", r"(?=\s)", "")
    for text in re.findall("|".join(prefix + ending for ending in endings), record["text"], re.DOTALL):
        yield {"text": text}

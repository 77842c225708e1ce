"""The parse of a normalized text, which is stored in the `user_data` of the user's Doc."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans

from .offsets import NormalizedOffsetMap
from .token_arrays import ATTRIBUTES, STRING_ATTRIBUTES, build_doc, read_rows

_USER_DATA_KEY: Any = ("rclus", "normalized")


class NormalizedDoc(NamedTuple):
    doc: Doc
    offset_map: NormalizedOffsetMap

    def project_spans(self, spans: Iterable[Span]) -> list[Span]:
        """Return the spans of `doc` that stand for `spans` of the user's Doc."""
        return [
            Span(self.doc, start, end, span.label, kb_id=span.kb_id, span_id=span.id)
            for span in spans
            for start, end in self.offset_map.find_token_ranges(span.start_char, span.end_char)
        ]

    def set_entities(self, entities: Iterable[Span], default: str) -> None:
        """Set `entities` of the user's Doc on `doc`. `default` is that of `Doc.set_ents`."""
        self.doc.set_ents(filter_spans(self.project_spans(entities)), default=default)

    def preserves_offsets(self, spans: Iterable[Span]) -> bool:
        """Whether each of `spans` of the user's Doc has the same offsets after a conversion to tokens and back."""
        offsets = ((span.start_char, span.end_char) for span in spans)
        return all(self.offset_map.to_characters(*self.offset_map.to_tokens(*o)) == o for o in offsets)


_cache: WeakKeyDictionary[Doc, tuple[dict[str, Any], NormalizedDoc]] = WeakKeyDictionary()
"""Each component reads the normalized Doc, so it is deserialized once for each stored value."""


def set_normalized_doc(source: Doc, normalized: NormalizedDoc) -> None:
    rows, strings = read_rows(normalized.doc), source.vocab.strings
    # With `return_counts`, NumPy sorts, which is several times faster than its hash table.
    hashes = np.unique(rows[:, : len(STRING_ATTRIBUTES)], return_counts=True)[0].tolist()
    stored = source.user_data[_USER_DATA_KEY] = {
        "length": _count_characters(source),
        "entities": _hash_entities(source),
        "strings": [strings[key] for key in hashes],
        "rows": rows.astype("<u8").tobytes(),
        "offsets": np.array(normalized.offset_map, dtype="<i4").tobytes(),
    }
    _cache[source] = stored, normalized


def delete_normalized_doc(source: Doc) -> None:
    source.user_data.pop(_USER_DATA_KEY, None)


def get_normalized_doc(source: Doc) -> NormalizedDoc | None:
    """Return the stored Doc, with the `user_data` and the current span groups of `source`."""
    stored = source.user_data.get(_USER_DATA_KEY)
    # `Span.as_doc(copy_user_data=True)` copies the value to a Doc with another text.
    if stored is None or stored["length"] != _count_characters(source):
        return None
    if source not in _cache or _cache[source][0] is not stored:
        for string in stored["strings"]:
            source.vocab.strings.add(string)
        rows = np.frombuffer(stored["rows"], dtype="<u8").astype(np.uint64).reshape(-1, len(ATTRIBUTES))
        offset_map = NormalizedOffsetMap(
            *np.frombuffer(stored["offsets"], dtype="<i4").reshape(2, -1).tolist()
        )
        _cache[source] = stored, NormalizedDoc(build_doc(source.vocab, rows), offset_map)
    normalized = _cache[source][1]
    normalized.doc.user_data = source.user_data
    normalized.doc.spans.clear()
    for key, group in source.spans.items():
        spans = normalized.project_spans(group)
        normalized.doc.spans[key] = SpanGroup(normalized.doc, name=key, attrs=group.attrs, spans=spans)
    return normalized


def update_entities(source: Doc, normalized: NormalizedDoc) -> None:
    """Copy the entities of `source` if a component has changed them since `normalized` was stored."""
    if source.user_data[_USER_DATA_KEY]["entities"] != _hash_entities(source):
        normalized.set_entities(source.ents, "outside")
        set_normalized_doc(source, normalized)


def _count_characters(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def _hash_entities(doc: Doc) -> str:
    columns: list[Any] = ["ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
    return blake2b(doc.to_array(columns).tobytes(), digest_size=8).hexdigest()

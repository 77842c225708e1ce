"""The facts and evidence of one extracted record."""

import json
import sys
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..corpus import Record
from ..corpus.jsonl import to_json_value
from ..corpus.pages import get_pages
from ..corpus.record import ANNOTATION_KEYS, OUTPUT_KEYS, has_extracted_facts
from ..data.details import NO_DETAILS, Details
from . import version_1
from .facts import DocumentFact, DropReason, Evidence

MAX_SENTENCE_LENGTH = 2_000
"""A longer sentence is cut in the evidence, so that the size of a graph is linear in its facts."""
CONTEXT_LENGTH = 100
"""The characters that a cut sentence keeps before and after its arguments."""
MAX_FIELD_LENGTH = 2_000
"""A record's field with more characters as JSON, such as a page's HTML, is not copied to the evidence."""
_RESERVED_KEYS = frozenset({"id", "text", "source_file", *ANNOTATION_KEYS, *OUTPUT_KEYS})


def read_document_facts(record: Record, dropped: Counter[DropReason]) -> list[DocumentFact]:
    """Return the record's facts, and count in `dropped` the relations that support none."""
    relations = [r for r in record["relations"] if (r.get("modality") or "fact") == "fact"]
    if has_extracted_facts(record) and (record["facts"] or not relations or "head_name" in relations[0]):
        facts = list(map(_parse_fact, record["facts"]))
        unresolved_count = len([r for r in relations if not (r.get("head_name") and r.get("tail_name"))])
    else:
        facts = list(filter(None, version_1.build_facts(record, relations))) if relations else []
        unresolved_count = len(relations) - len(facts)
    if unresolved_count:
        dropped["unresolved_pronoun"] += unresolved_count
    if len(relations) < len(record["relations"]):
        dropped["non_fact"] += len(record["relations"]) - len(relations)
    return facts


def _parse_fact(row: Record) -> DocumentFact:
    get = row.get
    head = row["head"], row["head_type"], get("head_id") or "", tuple(get("head_aliases") or ())
    tail = row["tail"], row["tail_type"], get("tail_id") or "", tuple(get("tail_aliases") or ())
    values, qualifiers = (get("start_date"), get("end_date"), get("temporal_status")), get("qualifiers")
    details = NO_DETAILS
    if qualifiers or any(values):
        # Parquet gives each fact all the qualifiers of its column, as null.
        stated = {name: str(text) for name, text in (qualifiers or {}).items() if text}
        start_date, end_date = (str(value) if value else None for value in values[:2])
        details = Details(start_date, end_date, values[2], stated)
    if not row["evidence"]:
        raise ValueError('a fact has no "evidence"')
    flags = bool(get("symmetric")), bool(get("functional"))
    return DocumentFact(head, row["relation"], tail, row["score"], *flags, details, row["evidence"])


class EvidenceBuilder:
    """The evidence of one record shares its sentences and its metadata."""

    def __init__(self, record: Record) -> None:
        self._text, self._document_id = record["text"], record["id"]
        self._source_file = sys.intern(str(record.get("source_file", "")))
        self._metadata = _select_fields(record)
        self._sentences: dict[tuple[int, int], str] = {}

    def build_evidence(self, item: Mapping[str, Any]) -> Evidence:
        """`item` is one of `DocumentFact.evidence`."""
        text, (start, end) = self._text, item["sentence"]
        (head_start, head_end), (tail_start, tail_end) = item["head"], item["tail"]
        if not (0 <= head_start < head_end <= len(text) and 0 <= tail_start < tail_end <= len(text)):
            raise ValueError(f"{list(item['head'])} and {list(item['tail'])} in {len(text)} characters")
        if end - start > MAX_SENTENCE_LENGTH:
            end = min(end, max(head_end, tail_end) + CONTEXT_LENGTH)
            start = max(start, min(head_start, tail_start) - CONTEXT_LENGTH, end - MAX_SENTENCE_LENGTH)
        sentence = self._sentences.setdefault((start, end), text[start:end].rstrip())
        page = item.get("page")
        return Evidence._make((
            self._document_id, float(item["score"]), sentence, start, head_start, head_end, tail_start, tail_end,
            self._source_file, page and int(page), self._metadata,
        ))  # fmt: skip


def _select_fields(record: Record) -> Mapping[str, Any]:
    """Return the user's own fields as JSON values."""
    if record.keys() <= _RESERVED_KEYS:
        return Evidence._field_defaults["metadata"]
    excluded = _RESERVED_KEYS | {"pages"} if get_pages(record) else _RESERVED_KEYS
    fields = to_json_value({key: value for key, value in record.items() if key not in excluded})
    return {
        sys.intern(key): value
        for key, value in fields.items()
        if value not in (None, "") and len(json.dumps(value, ensure_ascii=False)) <= MAX_FIELD_LENGTH
    }

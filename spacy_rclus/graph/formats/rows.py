"""The values that several formats write."""

import json
from collections.abc import Sequence
from typing import Any

from ..facts import Evidence, Fact, Node

VERSION = 1
TEMPORAL_KEYS = ("start_date", "end_date", "temporal_status")
encode_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def collect_nodes(facts: Sequence[Fact]) -> dict[Node, None]:
    return dict.fromkeys(node for fact in facts for node in (fact.head, fact.tail))


def collect_qualifier_names(facts: Sequence[Fact]) -> list[str]:
    return sorted({name for fact in facts for name in fact.qualifiers})


def format_field(value: Any) -> str:
    """Return a string as it is, and any other JSON value as JSON."""
    return value if isinstance(value, str) else encode_json(value)


def serialize_evidence(evidence: Sequence[Evidence]) -> list[dict[str, Any]]:
    return [
        {
            "document": item.document,
            "head": [item.head_start, item.head_end],
            "tail": [item.tail_start, item.tail_end],
            "score": item.score,
            "sentence": item.sentence,
            "sentence_start": item.sentence_start,
            "source_file": item.source_file or None,
            "page": item.page,
            "metadata": item.metadata,
        }
        for item in evidence
    ]

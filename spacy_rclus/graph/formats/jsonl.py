"""JSON Lines: an object for each fact, with all its evidence."""

import json
from collections.abc import Sequence
from pathlib import Path

from ..facts import Fact
from .rows import VERSION, serialize_evidence

_encode_ascii = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
"""ASCII, so that no reader splits a line at a separator such as U+2028, or needs to know the encoding."""


def write_jsonl(facts: Sequence[Fact], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for fact in facts:
            head, tail = fact.head, fact.tail
            row = {
                "head": head.name,
                "relation": fact.relation,
                "tail": tail.name,
                "score": fact.score,
                "count": fact.count,
                "symmetric": fact.symmetric,
                "status": fact.status,
                "conflicts": fact.conflicts,
                "start_date": fact.start_date,
                "end_date": fact.end_date,
                "temporal_status": fact.temporal_status,
                "qualifiers": fact.qualifiers,
                "head_type": head.type,
                "tail_type": tail.type,
                "head_id": head.kb_id or None,
                "tail_id": tail.kb_id or None,
                "head_node": head.id,
                "tail_node": tail.id,
                "evidence": serialize_evidence(fact.evidence),
                "version": VERSION,
            }
            file.write(_encode_ascii(row) + "\n")

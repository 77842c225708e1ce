"""TACRED's JSON, which Re-TACRED and TACREV share."""

from itertools import accumulate

from ..errors import RclusError
from .record import Label, PartialModel, Record, merge_keys, parse_model

BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


class _Example(PartialModel):
    token: list[str]
    subj_start: int
    subj_end: int
    subj_type: Label
    obj_start: int
    obj_end: int
    obj_type: Label
    relation: str | None = None


def is_tacred(row: Record) -> bool:
    return "subj_start" in row and "token" in row


def from_tacred(row: Record) -> Record:
    """Return a record of the tokens joined by spaces. The subject is the head."""
    example = parse_model(_Example, row)
    words = [BRACKETS.get(word, word) for word in example.token]
    starts = [0, *accumulate(len(word) + 1 for word in words)]

    def get_offsets(role: str, first: int, last: int) -> list[int]:
        if not 0 <= first <= last < len(words):
            raise RclusError(
                f"{role}_start and {role}_end are {first} and {last}, and there are {len(words)} tokens. "
                "They count tokens from 0, and the end is inclusive."
            )
        return [starts[first], starts[last + 1] - 1]

    head = get_offsets("subj", example.subj_start, example.subj_end)
    tail = get_offsets("obj", example.obj_start, example.obj_end)
    metadata = {key: value for key, value in (example.model_extra or {}).items() if "stanford_" not in key}
    record: Record = {"text": " ".join(words)}
    subject = {"start": head[0], "end": head[1], "label": example.subj_type, "role": "head"}
    spans = [subject, {"start": tail[0], "end": tail[1], "label": example.obj_type}]
    record["spans"] = spans if head <= tail else spans[::-1]
    if example.relation:
        is_positive = example.relation != "no_relation"
        record["relations"] = [{"head": head, "tail": tail, "label": example.relation}] if is_positive else []
    return merge_keys(metadata, record)

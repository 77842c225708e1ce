import re

import pytest

MENTION_MARKUP = re.compile(r"\[([^\]|]+)\|(\w+)(?:\|([^\]]+))?\]")


@pytest.fixture(scope="session")
def make_record():
    """Build an extracted record from "[Ada|PERSON] joined [Acme|ORG|kb_id]" and (head, label, tail) rows.

    Heads and tails are indices of the marked mentions; an optional fourth item is a dict of extra keys.
    """

    def build_record(marked, *relations, id="doc"):
        text, spans, offset = "", [], 0
        for match in MENTION_MARKUP.finditer(marked):
            text += marked[offset : match.start()]
            spans.append(
                {"start": len(text), "end": len(text + match[1]), "label": match[2], "kb_id": match[3]}
            )
            text, offset = text + match[1], match.end()
        rows = [
            {"label": label, "score": 0.9}
            | {role: [spans[i]["start"], spans[i]["end"]] for role, i in (("head", head), ("tail", tail))}
            | {"head_type": spans[head]["label"], "tail_type": spans[tail]["label"]}
            | dict(*extra_keys)
            for head, label, tail, *extra_keys in relations
        ]
        return {"id": id, "text": text + marked[offset:], "spans": spans, "relations": rows}

    return build_record


@pytest.fixture(scope="session")
def make_fact_record():
    """Build an extracted record with one fact. `head` is a name, or a dict of name, type, id and aliases."""

    def build_record(head, tail, *, fact=None, evidence=None, **fields):
        head = {"type": "ORG"} | ({"name": head} if isinstance(head, str) else head)
        name = head.pop("name")
        text = f"{name} bought {tail}"
        offsets = {
            "head": [0, len(name)],
            "tail": [len(text) - len(tail), len(text)],
            "sentence": [0, len(text)],
        }
        row = {"head": name, "relation": "acquired", "tail": tail, "score": 0.9, "tail_type": "ORG"}
        row |= {f"head_{key}": value for key, value in head.items()}
        row["evidence"] = [offsets | {"score": 0.9} | (evidence or {})]
        return {"id": "doc", "text": text, "relations": [], "facts": [row | (fact or {})], **fields}

    return build_record

"""Why two mentions are not a candidate."""

from collections.abc import Iterator, Sequence

from ..data.storage import get_stored_data
from ..data.table import CandidateTable
from ..data.types import Mention
from .verdicts import Outcome, Verdict

SAME_ENTITY: Outcome = "same entity", "both mentions were resolved to one entity"


def explain_unpaired(
    tables: Sequence[CandidateTable], heads: list[Mention], tails: list[Mention], label: str | None
) -> Iterator[Verdict]:
    """Yield a verdict on each head and the tail nearest to it. `tables` has one Doc under each schema."""
    document = tables[-1].documents[0]
    ids = document.parse.sentence_ids
    for head in heads:
        if others := [m for m in tails if m != head or len(tails) == 1 < len(document.mentions)]:
            tail = min(others, key=lambda m: (ids[m.start] != ids[head.start], abs(m.start - head.start)))
            outcome = _find_cause(tables, head, tail, label)
            yield Verdict(document.get_text(head), document.get_text(tail), *outcome)


def _find_cause(tables: Sequence[CandidateTable], head: Mention, tail: Mention, label: str | None) -> Outcome:
    def list_allowed_labels(first: Mention, second: Mention) -> list[str]:
        allowed = (name for t in tables for name in t.signatures.get_labels(first.labels, second.labels))
        return [name for name in dict.fromkeys(allowed) if label in (None, name)]

    document = tables[-1].documents[0]
    data, ids = get_stored_data(document.parse.doc), document.parse.sentence_ids
    if head == tail or (head.entity == tail.entity and head.kind != "given"):
        return SAME_ENTITY
    if not list_allowed_labels(head, tail):
        reverse = list_allowed_labels(tail, head)
        hint = f". The reverse direction allows {', '.join(reverse)}" if reverse else ""
        return "wrong type", _describe_type_mismatch(tables, head, tail, label) + hint
    if data["heads"] and document.get_offsets(head)[0] not in data["heads"]:
        return "wrong type", 'another given span has the role "head"'
    if ids[head.start] != ids[tail.start]:
        return "too far", "the mentions are in different sentences"
    if head.start < tail.end and tail.start < head.end:
        return "same entity", "the mentions overlap"
    if abs(document.mentions.index(head) - document.mentions.index(tail)) > data["max_neighbors"]:
        return "too far", f'more mentions lie between them than "max_neighbors" ({data["max_neighbors"]})'
    return "too far", "the word-list mention describes another name, which is adjacent to it"


def _describe_type_mismatch(
    tables: Sequence[CandidateTable], head: Mention, tail: Mention, label: str | None
) -> str:
    actual = f"{head.labels[0]} to {tail.labels[0]}"
    if label is None:
        return f"no relation goes from {actual}"
    relation = next(table.schema.relations[label] for table in reversed(tables) if label in table.labels)
    return f"the pair is {actual}, and {label} needs {'/'.join(relation.head)} to {'/'.join(relation.tail)}"

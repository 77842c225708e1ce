"""Gold labels, from labelled records and from the schema's examples."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..data.document import AnalyzedDoc
from ..data.types import Vote
from ..schema import Schema

GOLD = "gold"


def vote_gold(
    document: AnalyzedDoc, schema: Schema, relations: Sequence[dict[str, Any]], scope: Sequence[str] | None
) -> Iterator[Vote]:
    """Vote for the facts in `relations`, and against every other label in `scope` (all labels if it is `None`).

    A predicted mention matches a gold argument if at least half of it is inside; a given one must be equal.
    """

    def find_entities(start: int, end: int) -> set[tuple[int, int]]:
        matches = set()
        for mention in document.mentions:
            first, last = document.get_offsets(mention)
            is_inside = 2 * (min(last, end) - max(first, start)) >= last - first
            if (first, last) == (start, end) or (is_inside and mention.kind != "given"):
                matches.add(document.get_local_id(mention))
        return matches

    positives = set()
    for relation in relations:
        if relation.get("modality", "fact") != "fact":
            continue
        for head in find_entities(*relation["head"]):
            for tail in find_entities(*relation["tail"]):
                positives.add((head, tail, relation["label"]))
                if schema.relations[relation["label"]].symmetric:
                    positives.add((tail, head, relation["label"]))
    for i, candidate in enumerate(document.candidates):
        head, tail = map(document.get_local_id, candidate[:2])
        for label in candidate.labels:
            if (head, tail, label) in positives:
                yield Vote(i, label, 1, GOLD)
            elif scope is None or label in scope:
                yield Vote(i, label, -1, GOLD)

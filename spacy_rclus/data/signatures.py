"""The argument types of a schema's relations."""

from collections.abc import Iterable
from typing import Any, Self

from ..schema import Schema


class TypeSignatures:
    """The part of a schema that determines the candidates. A Doc stores it as `rows`."""

    def __init__(self, rows: Iterable[Any]) -> None:
        """Each row has a relation, its head's entity labels, its tail's, and whether it is symmetric."""
        self.rows = list(rows)
        self._directions = [
            (label, frozenset(first), frozenset(second))
            for label, heads, tails, is_symmetric in self.rows
            for first, second in [(heads, tails), (tails, heads)][: 1 + is_symmetric]
        ]
        self.entity_labels = frozenset().union(*(heads | tails for _, heads, tails in self._directions))
        self._cache: dict[tuple[tuple[str, ...], tuple[str, ...]], tuple[str, ...]] = {}

    @classmethod
    def from_schema(cls, schema: Schema) -> Self:
        return cls(
            [label, sorted(schema.entity_labels(r.head)), sorted(schema.entity_labels(r.tail)), r.symmetric]
            for label, r in schema.relations.items()
        )

    def get_directions(
        self, first_labels: tuple[str, ...], second_labels: tuple[str, ...]
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return `get_labels` with the first mention as the head, and with the second."""
        return self.get_labels(first_labels, second_labels), self.get_labels(second_labels, first_labels)

    def get_labels(self, head_labels: tuple[str, ...], tail_labels: tuple[str, ...]) -> tuple[str, ...]:
        """Return the relations that are allowed between mentions with these entity labels."""
        labels = self._cache.get((head_labels, tail_labels))
        if labels is None:
            matching = (
                label
                for label, heads, tails in self._directions
                if not heads.isdisjoint(head_labels) and not tails.isdisjoint(tail_labels)
            )
            labels = self._cache[head_labels, tail_labels] = tuple(dict.fromkeys(matching))
        return labels

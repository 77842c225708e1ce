"""Mention suggesters: the functions that propose spans as arguments of relations."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import catalogue
from spacy.tokens import Span

from ..data.types import Kind, Mention
from ..errors import RclusError, suggest_choice
from ..schema import Schema
from ..text.parse import Parse

TYPED_SPANS_KEY = "rclus_entities"
"""The span group of the described types. Its spans are mentions beside the entities, whoever sets them."""


class Suggestion(NamedTuple):
    """A span in token indices, and its entity labels, the most probable first."""

    start: int
    end: int
    labels: tuple[str, ...]
    kind: Kind = "name"


type MentionSuggester = Callable[[Sequence[Parse], Schema], Iterable[Iterable[Suggestion]]]
mention_suggesters = catalogue.create("spacy_rclus", "mention_suggesters", entry_points=True)


def get_suggester(name: str) -> MentionSuggester:
    if name not in mention_suggesters:
        choices = suggest_choice(name, mention_suggesters.get_all())
        raise RclusError(f'No mention suggester is registered as "{name}". {choices}')
    return mention_suggesters.get(name)


def convert_span(span: Span) -> Suggestion:
    return Suggestion(span.start, span.end, (span.label_,))


def merge_typed_spans(
    spans: Iterable[Span], entities: Iterable[Suggestion], used_labels: frozenset[str]
) -> list[Suggestion]:
    """Return `spans`, and the `entities` that overlap none of them or whose first label is in `used_labels`."""
    typed = list(map(convert_span, spans))
    is_free = {i for start, end, _, _ in typed for i in range(start, end)}.isdisjoint
    return typed + [
        Suggestion(start, end, labels, kind)
        for start, end, labels, kind in entities
        if is_free(range(start, end)) or not used_labels.isdisjoint(labels[:1])
    ]


def build_mentions(parse: Parse, suggestions: Iterable[Suggestion]) -> list[Mention]:
    """Return mentions in text order, each with its own entity id. Equal spans merge their labels."""
    by_range: dict[tuple[int, int], tuple[tuple[str, ...], Kind]] = {}
    for start, end, labels, kind in suggestions:
        if (start, end) in by_range:
            earlier, kind = by_range[start, end]
            labels = tuple(dict.fromkeys((*earlier, *labels)))
        by_range[start, end] = tuple(labels), kind
    return [
        Mention(start, end, parse.find_root(start, end), labels, kind, entity)
        for entity, ((start, end), (labels, kind)) in enumerate(sorted(by_range.items()))
        if start < end
    ]

"""The stored form of a relation: one statement for two entities and a label in a sentence."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple, Self

from ..text.offsets import Offsets
from ..text.parse import Parse
from .details import NO_DETAILS, Details
from .document import AnalyzedDoc
from .naming import EntityDescription, describe_entity
from .types import Mention, Modality

MAX_NAME_DISTANCE = 40
"""The distance in tokens up to which a name in the sentence replaces an anaphor as a statement's argument."""


class Argument(NamedTuple):
    """A mention, in character offsets, and the description of its entity."""

    start: int
    end: int
    label: str
    entity: int
    name: str | None
    """None for an anaphor without an antecedent."""
    aliases: Sequence[str] = ()

    @property
    def offsets(self) -> Offsets:
        return self.start, self.end


class Statement(NamedTuple):
    head: Argument
    tail: Argument
    label: str
    score: float
    modality: Modality
    sentence: Offsets
    details: Details = NO_DETAILS
    is_symmetric: bool = False
    is_functional: bool = False

    def swap_arguments(self) -> Self:
        return self._replace(head=self.tail, tail=self.head)

    def to_row(self) -> list[Any]:
        """Return plain values that msgpack and JSON can store."""
        head, tail = ([*argument[:-1], list(argument.aliases)] for argument in (self.head, self.tail))
        return [head, tail, *self[2:5], list(self.sentence), self.details.to_dict(), *self[7:]]

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Self:
        head, tail, label, score, modality, (start, end), details, *flags = row
        details = Details(**details) if details else NO_DETAILS
        return cls(Argument(*head), Argument(*tail), label, score, modality, (start, end), details, *flags)


class ArgumentBuilder:
    """Builds the arguments of a document's statements, and describes each entity once."""

    def __init__(self, document: AnalyzedDoc) -> None:
        self.document = document
        self._descriptions: dict[int, EntityDescription | None] = {}

    def build(self, mention: Mention, label: str) -> Argument:
        document, entity = self.document, mention.entity
        if entity not in self._descriptions:
            self._descriptions[entity] = describe_entity(document.parse, document.entities[entity])
        start, end = document.get_offsets(self._select_mention(mention))
        if (description := self._descriptions[entity]) is None:
            return Argument(start, end, label, entity, None)
        return Argument(start, end, label, entity, description.name, description.aliases)

    def _select_mention(self, mention: Mention) -> Mention:
        """Return the nearest name of the entity in the sentence, or else its nearest pronoun, or `mention`."""
        if mention.kind not in ("pronoun", "noun"):
            return mention
        mentions = self.document.get_local_mentions(mention)
        start, end = (
            bisect_left(mentions, mention.start + distance, key=attrgetter("start"))
            for distance in (-MAX_NAME_DISTANCE, MAX_NAME_DISTANCE)
        )
        return min(
            mentions[start:end],
            key=lambda other: (
                other.kind == "noun",
                other.kind == "pronoun",
                abs(other.start - mention.start),
            ),
        )


def drop_repetitions(statements: Iterable[Statement]) -> list[Statement]:
    """Keep the best of a sentence's statements that have equal names, such as two mentions of "Rome"."""
    best: dict[tuple[object, ...], Statement] = {}
    for statement in statements:
        names = tuple((argument.name or argument.entity, argument.label) for argument in statement[:2])
        details = *statement.details[:3], *statement.details.qualifiers.items()
        arguments = frozenset(names) if statement.is_symmetric else names
        key = statement.sentence, arguments, statement.label, statement.modality, details
        if key not in best or statement.score > best[key].score:
            best[key] = statement
    return list(best.values())


def repeat_for_mentions(
    statements: Iterable[Statement], mention_rows: Iterable[Sequence[Any]]
) -> Iterator[Statement]:
    """Yield each statement for every pair of its entities' mentions in the sentence, except other nominals."""
    entity_ids: dict[Offsets, int] = {}
    by_entity: dict[int, list[Offsets]] = {}
    for start, end, _, kind, entity in sorted(mention_rows, key=lambda row: row[0]):
        entity_ids[start, end] = entity
        if kind != "noun":
            by_entity.setdefault(entity, []).append((start, end))

    def list_mentions(argument: Argument, sentence: Offsets) -> list[Argument]:
        mentions = by_entity.get(entity_ids[argument.offsets], []) if argument.offsets in entity_ids else []
        first, last = (bisect_left(mentions, (offset,)) for offset in sentence)
        return [
            argument._replace(start=start, end=end)
            for start, end in {argument.offsets, *mentions[first:last]}
        ]

    for statement in statements:
        heads, tails = (list_mentions(argument, statement.sentence) for argument in statement[:2])
        yield from (statement._replace(head=head, tail=tail) for head, tail in product(heads, tails))


def find_sentence_offsets(parse: Parse, head: Mention, tail: Mention) -> Offsets:
    """Return the character offsets of the sentences that contain both mentions, without outer whitespace."""
    first_token, last_token = min(head.start, tail.start), max(head.end, tail.end) - 1
    sentence_ids = parse.sentence_ids
    start = bisect_left(sentence_ids, sentence_ids[first_token])
    end = bisect_right(sentence_ids, sentence_ids[last_token])
    while start < first_token and parse.words[start].isspace():
        start += 1
    while end - 1 > last_token and parse.words[end - 1].isspace():
        end -= 1
    # The sentence that stands for a table cell has the cells in another order than the row.
    ranges = [parse.offset_map.to_characters(*tokens) for tokens in ((start, end), head[:2], tail[:2])]
    return min(start for start, _ in ranges), max(end for _, end in ranges)

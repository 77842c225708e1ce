"""The values of the qualifiers that a relation declares."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..data.types import Mention
from ..text.parse import NOUNS
from .predication import Predication


class _Value(NamedTuple):
    start: int
    end: int
    labels: tuple[str, ...]
    inner_tokens: list[int]
    """The tokens between the value and the statement, in the dependency tree."""


def find_qualifiers(statement: Predication, entity_labels: Mapping[str, frozenset[str]]) -> dict[str, str]:
    """Return the text of each qualifier, by name. `entity_labels` has the labels that each accepts.

    A mention fills at most one qualifier. Those that the sentence names, as in "a salary of", select first.
    """
    parse = statement.parse
    values = [
        _Value(m.start, m.end, m.labels, inner_tokens)
        for m in _iter_mentions(statement)
        if m.start in range(*statement.window)
        and not statement.overlaps_argument(m)
        and any(_has_type(m, labels) for labels in entity_labels.values())
        and (inner_tokens := statement.find_inner_tokens(m, statement.predicates)) is not None
    ]
    found: dict[str, _Value] = {}
    for requires_name in (True, False) if values else ():
        for name, labels in entity_labels.items():
            options = [
                value
                for value in values
                if name not in found
                and value not in found.values()
                and not labels.isdisjoint(value.labels)
                and (_is_named(statement, value, name) if requires_name else _is_unnamed(statement, value))
            ]
            totals = [value for value in options if not _is_rate(statement, value)]
            if selected := statement.select_aligned(totals or options):
                found[name] = selected[0]
    texts = {}
    for name in filter(found.__contains__, entity_labels):
        start, end = found[name].start, found[name].end
        while start < end - 1 and parse.words[start] in statement.lexicon.approximators:
            start += 1
        texts[name] = " ".join(parse.get_text(start, end).split())
    return texts


def _has_type(mention: Mention, accepted: frozenset[str]) -> bool:
    """The further labels of a name are only what NER may have confused it with."""
    return not accepted.isdisjoint(mention.labels if mention.kind == "word" else mention.labels[:1])


def _iter_mentions(statement: Predication) -> Iterator[Mention]:
    """Yield the mentions near the statement. Given spans are often only arguments, so NER's are added to them."""
    mentions = [mention for mention in statement.mentions if mention.kind not in ("pronoun", "noun")]
    if statement.first.kind == "given":
        doc, covered = statement.parse.doc, {i for m in mentions for i in range(m.start, m.end)}
        for start in range(*statement.window):
            if doc[start].ent_iob_ == "B" and start not in covered:
                end = next((i for i in range(start + 1, len(doc)) if doc[i].ent_iob_ != "I"), len(doc))
                label = doc[start].ent_type_
                start -= bool(start and doc[start - 1].is_currency)
                mentions.append(Mention(start, end, start, (label,), "name", -1))
    yield from sorted(mentions)


def _is_named(statement: Predication, value: _Value, name: str) -> bool:
    """Whether a word of the qualifier's `name`, or its usual preposition, introduces `value`."""
    parse, name_words = statement.parse, re.findall(r"[^\W_]+", name.lower())
    stems = set(map(parse.lexicon.stem, name_words))
    if any(parse.stems[token] in stems for token in value.inner_tokens[:2]):
        return True
    prepositions = set(map(statement.lexicon.qualifier_prepositions.get, name_words))
    preposition = next((parse.words[token] for token in value.inner_tokens if parse.pos[token] == "ADP"), "")
    return preposition in prepositions and _is_unnamed(statement, value)


def _is_unnamed(statement: Predication, value: _Value) -> bool:
    """Whether `value` modifies the statement, and not a noun in it as in "with revenue of $5 million"."""
    parse, lexicon = statement.parse, statement.lexicon
    for token, governor in zip(value.inner_tokens, value.inner_tokens[1:]):
        if parse.pos[governor] in NOUNS and parse.words[governor] not in lexicon.amount_words:
            is_complement = parse.words[token] == "of" and token == value.inner_tokens[0]
            if is_complement or parse.words[token] in lexicon.attribute_prepositions:
                return False
    return lexicon.sequence_markers.isdisjoint(parse.words[token] for token in value.inner_tokens)


def _is_rate(statement: Predication, value: _Value) -> bool:
    """Whether `value` is an amount for each unit: "$40 per share"."""
    following = tuple(statement.parse.words[value.end : value.end + 2])
    return not statement.lexicon.rate_markers.isdisjoint({following[:1], following})

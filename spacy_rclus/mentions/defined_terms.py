"""Terms that a document defines for its parties: `Acme Inc. (the "Buyer")`, `"we" refers to Acme Inc.`"""

from collections.abc import Iterator
from typing import NamedTuple

from ..data.types import Mention
from ..text.parse import VERBS, Parse

QUOTES = frozenset({'"', "“", "”", "``", "''", "‘", "’", "'"})
MAX_TERM_LENGTH = 4
MAX_DEFINITION_LENGTH = 40
"""The most tokens in the parenthesis, or before the verb, that has the terms."""
MAX_DESCRIPTION_LENGTH = 24
"""The most tokens between a name and its parenthesis, as in ", a Delaware corporation"."""


class Definition(NamedTuple):
    start: int
    end: int
    """The range of the term, without its quotes."""
    name: Mention


def find_definitions(parse: Parse, mentions: list[Mention]) -> list[Definition]:
    words, lexicon = parse.words, parse.lexicon.mentions
    if not (cues := parse.find_words({"(", *lexicon.definition_verbs})):
        return []
    names = [mention for mention in mentions if mention.kind == "name"]
    by_start, by_end = {name.start: name for name in names}, {name.end: name for name in names}
    definitions = []
    for i in cues:
        if words[i] == "(":
            following = words[i : i + MAX_DEFINITION_LENGTH]
            terms = list(_find_terms(parse, i + 1, i + following.index(")"))) if ")" in following else []
            name = _find_defined_name(parse, i, by_end) if terms else None
        else:
            start = max(i - MAX_DEFINITION_LENGTH, 0)
            start = next(t for t in range(start, i + 1) if parse.sentence_ids[t] == parse.sentence_ids[i])
            name = next((by_start[t] for t in range(i + 1, i + 5) if t in by_start), None)
            is_adjacent = name and all(
                parse.pos[t] in ("ADP", "ADV", "PUNCT") for t in range(i + 1, name.start)
            )
            terms = list(_find_terms(parse, start, i)) if is_adjacent else []
        if name:
            definitions += [Definition(*term, name) for term in terms if _can_refer(parse, *term, name)]
    return definitions


def _find_terms(parse: Parse, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the ranges of quoted terms and of listed first-person pronouns, or that of "(the Buyer)"."""
    words, shapes, lexicon = parse.words, parse.shapes, parse.lexicon
    if end - start == 2 and words[start] in lexicon.definite and shapes[start + 1].startswith("Xx"):
        yield start + 1, end
    for i in range(start, end):
        if lexicon.pronouns.get(words[i], ("", ""))[1] == "we":
            if words[i + 1] in QUOTES or words[i + 1] == ",":
                yield i, i + 1
        elif i > start and words[i - 1] in QUOTES and parse.ends[i - 1] == parse.starts[i]:
            closing = next(
                (t for t in range(i + 1, min(i + MAX_TERM_LENGTH + 2, end)) if words[t] in QUOTES), i
            )
            first = i + (words[i] in lexicon.definite)
            closing -= words[closing - 1] in (",", ".")
            if first < closing and shapes[first][0] == shapes[closing - 1][0] == "X":
                yield first, closing


def _find_defined_name(parse: Parse, parenthesis: int, by_end: dict[int, Mention]) -> Mention | None:
    """Return the name before a parenthesis, skipping a description such as ", a company based in Oslo"."""
    words, ids = parse.words, parse.sentence_ids
    for end in range(parenthesis, max(parenthesis - MAX_DESCRIPTION_LENGTH, 0), -1):
        if end < parenthesis and words[end] in ("(", ")", ";"):
            break
        name = by_end.get(end)
        is_described = words[end] == "," and words[end + 1] in ("a", "an")
        if name and is_described and ids[end] == ids[parenthesis - 1]:
            return name
    if words[parenthesis - 1] == ")":  # A ticker may come between the name and its terms.
        opening = [t for t in range(max(parenthesis - 8, 0), parenthesis) if words[t] == "("]
        return by_end.get(opening[-1]) if opening else None
    name = by_end.get(parenthesis) or (
        by_end.get(parenthesis - 1) if words[parenthesis - 1] in ",." else None
    )
    if name and name.labels[0] == "GPE" and words[name.start - 1] == "of":
        return by_end.get(name.start - 1 - (words[name.start - 2] == ","), name)
    return name


def _can_refer(parse: Parse, start: int, end: int, name: Mention) -> bool:
    """In `the plant of Acme (the "Plant")`, the term is that of the noun, and not of the name."""
    head = parse.words[end - 1]
    if head in parse.words[name.start : name.end] or name.labels[0] not in parse.lexicon.confusable_labels:
        return True
    governor = parse.heads[parse.heads[name.root]]
    is_governor = parse.words[governor] == head and parse.pos[governor] not in VERBS
    return not is_governor and head not in parse.lexicon.mentions.transaction_terms


def add_term_mentions(
    parse: Parse, mentions: list[Mention], definitions: list[Definition]
) -> tuple[list[Mention], dict[Mention, Mention]]:
    """Return `mentions` with one for each later use of a term, and the name that each use refers to.

    A term is a noun, so it never becomes an entity's name. The terms inside a definition are not mentions.
    """
    words, shapes, lexicon = parse.words, parse.shapes, parse.lexicon
    by_start = {definition.start: definition for definition in definitions}
    first_words = {words[start] for start in by_start}
    by_token = {i: mention for mention in mentions for i in range(mention.start, mention.end)}
    terms: dict[tuple[str, ...], Mention] = {}
    antecedents: dict[Mention, Mention] = {}
    removed: set[Mention | None] = set()
    covered_end = 0
    for start in [i for i, word in enumerate(words) if word in first_words]:
        if definition := by_start.get(start):
            terms[tuple(words[start : definition.end])] = definition.name
            removed.update(map(by_token.get, range(start, definition.end)))
            covered_end = definition.end
        if start < covered_end or shapes[start][0] != "X" or words[start] in lexicon.pronouns:
            continue
        ends = range(min(start + MAX_TERM_LENGTH + 1, len(words)), start, -1)
        if not (end := next((end for end in ends if tuple(words[start:end]) in terms), 0)):
            continue
        name, first = terms[tuple(words[start:end])], start - (words[start - 1] in lexicon.definite)
        overlapping = {by_token[i] for i in range(start, end) if i in by_token}
        if all(first <= other.start and other.end <= end for other in overlapping):
            removed |= overlapping
            antecedents[Mention(first, end, parse.find_root(start, end), name.labels, "noun", 0)] = name
            covered_end = end
    removed -= {definition.name for definition in definitions}
    return sorted([m for m in mentions if m not in removed] + list(antecedents)), antecedents

"""Pairing mentions into the candidates that a schema allows."""

from collections.abc import Iterator
from functools import cache

from ..data.document import AnalyzedDoc
from ..data.signatures import TypeSignatures
from ..data.types import Candidate, Mention
from ..text.parse import Parse
from .implicit_arguments import find_implicit_pairs
from .parentheses import Parenthetical, find_parentheticals

MAX_TOKEN_DISTANCE = 40
"""Given mentions that are at most this many tokens apart are paired across sentence boundaries."""


def generate_candidates(
    parse: Parse, mentions: list[Mention], signatures: TypeSignatures, *, max_neighbors: int
) -> AnalyzedDoc:
    """Pair each mention with at most `max_neighbors` mentions on either side, and with an implicit subject."""
    is_given = any(mention.kind == "given" for mention in mentions)
    arguments = [mention for mention in mentions if not signatures.entity_labels.isdisjoint(mention.labels)]
    appositive_heads = _find_appositive_heads(parse, arguments)
    parentheticals = {} if is_given else find_parentheticals(parse, mentions)
    sentence_ids, words, roles = parse.sentence_ids, parse.words, parse.lexicon.roles
    has_appositives, get_directions = any(appositive_heads), cache(signatures.get_directions)
    document = AnalyzedDoc(parse, mentions, [])
    for i, first in enumerate(arguments):
        sentence_id = sentence_ids[first.start]
        for j in range(i + 1, len(arguments)):
            second = arguments[j]
            if sentence_id != sentence_ids[second.start] and not (
                is_given and second.start - first.end <= MAX_TOKEN_DISTANCE
            ):
                break
            if j - i > max_neighbors:
                document.is_truncated = True
                break
            if not is_given and (first.entity == second.entity or second.start < first.end):
                continue
            forward, backward = get_directions(first.labels, second.labels)
            if not (forward or backward):
                continue
            if has_appositives and (
                _describes_other(appositive_heads[i], second) or _describes_other(appositive_heads[j], first)
            ):
                continue
            if parentheticals and not _is_in_scope(parentheticals, first, second):
                continue
            if (parenthetical := parentheticals.get(second.start)) and parenthetical.owner is first:
                inner_tokens = parenthetical.inner_tokens
                path = [first.root, *inner_tokens, second.root]
            else:
                path, inner_tokens = parse.find_path(first.root, second.root)
            if first.end - first.start > 1 or second.end - second.start > 1:
                inner_tokens = _exclude_mention_tokens(inner_tokens, first, second)
            if words[second.start - 1] in roles:
                inner_tokens = _find_coordinated_roles(parse, first, second) or inner_tokens
            if forward:
                document.candidates.append(Candidate(first, second, path, inner_tokens, forward))
            if backward:
                document.candidates.append(Candidate(second, first, path[::-1], inner_tokens[::-1], backward))
    if not is_given:
        document.candidates += _generate_implicit_candidates(parse, mentions, signatures)
    return document


def _generate_implicit_candidates(
    parse: Parse, mentions: list[Mention], signatures: TypeSignatures
) -> Iterator[Candidate]:
    for subject, mention, path, inner_tokens in find_implicit_pairs(parse, mentions):
        if subject.entity != mention.entity:
            inner_tokens = _exclude_mention_tokens(inner_tokens, subject, mention)
            if labels := signatures.get_labels(subject.labels, mention.labels):
                yield Candidate(subject, mention, path, inner_tokens, labels)
            if labels := signatures.get_labels(mention.labels, subject.labels):
                yield Candidate(mention, subject, path[::-1], inner_tokens[::-1], labels)


def _is_in_scope(parentheticals: dict[int, Parenthetical], first: Mention, second: Mention) -> bool:
    """A date or location in a person's parenthesis pairs only with that person, and within the parenthesis."""
    if parenthetical := parentheticals.get(second.start):
        return first.start >= parenthetical.owner.start
    return first.start not in parentheticals


def _find_appositive_heads(parse: Parse, mentions: list[Mention]) -> list[Mention | None]:
    """For each word-list mention that describes an adjacent name, as in "President Lund", return that name."""
    names = {mention.start: mention for mention in mentions if mention.kind == "name"}

    def find_name(word: Mention) -> Mention | None:
        appositives = [c for c in parse.children.get(word.root, ()) if parse.deps[c] == "appos"]
        starts = (i for c in appositives for i in range(c, max(c - 5, word.end - 1), -1))
        return names.get(word.end) or next((names[i] for i in starts if i in names), None)

    return [find_name(mention) if mention.kind == "word" else None for mention in mentions]


def _describes_other(appositive_head: Mention | None, mention: Mention) -> bool:
    """Whether `appositive_head` has the type of `mention`, but is another entity."""
    return (
        appositive_head is not None
        and appositive_head.entity != mention.entity
        and appositive_head.labels[0] in mention.labels
    )


def _find_coordinated_roles(parse: Parse, first: Mention, second: Mention) -> list[int]:
    """Return the roles in "Acme founder and CEO Ada", which the parser seldom puts on the path."""
    words, lexicon = parse.words, parse.lexicon
    gap = [t for t in range(first.end, second.start) if words[t] not in lexicon.possessive]
    if first.kind != "name" or not 2 < len(gap) < 9 or words[gap[0]] not in lexicon.roles:
        return []
    separators = [words[t] for t in gap if words[t] not in lexicon.roles]
    if "and" not in separators or not {"and", ",", "-"}.issuperset(separators):
        return []
    return [t for t in gap if words[t] in lexicon.roles and (t == gap[-1] or words[t + 1] in ("and", ","))]


def _exclude_mention_tokens(tokens: list[int], first: Mention, second: Mention) -> list[int]:
    a, b, c, d = first.start, first.end, second.start, second.end
    return [token for token in tokens if not (a <= token < b or c <= token < d)]

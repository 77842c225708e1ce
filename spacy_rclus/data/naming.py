"""The canonical name, label and aliases of an entity, from its mentions."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..text.names import normalize_name, strip_possessive, tokenize_name
from ..text.parse import Parse
from .metadata import get_metadata
from .types import Mention

AUTHOR_ENTITY = -1
"""The entity id of the mentions that refer to the `author` of the Doc's metadata."""


class EntityDescription(NamedTuple):
    name: str
    label: str
    """The most probable entity label of most of its names."""
    aliases: tuple[str, ...]
    """Its other names of several words, and its acronyms. A bare surname or "the Buyer" is not an alias."""


def describe_entity(parse: Parse, mentions: Sequence[Mention]) -> EntityDescription | None:
    """Describe the entity that has all of `mentions`, in text order. Return None if it has only anaphors.

    The name is the fullest form of the first name, so a pen name is kept even if the birth name is longer.
    """
    named = [m for m in mentions if m.kind not in ("pronoun", "noun") and not is_given_pronoun(parse, m)]
    author = get_metadata(parse.doc).author if mentions[0].entity == AUTHOR_ENTITY else None
    texts = [author] if author else []
    texts += dict.fromkeys(_get_name(parse, mention) for mention in named)
    if not texts:
        return None
    label = Counter(mention.labels[0] for mention in named or mentions).most_common(1)[0][0]
    name = texts[0]
    for text in () if author else texts[1:]:
        if _is_fuller_name(parse, text, name, is_person=label == parse.lexicon.person):
            name = text
    aliases = {normalize_name(name): name}
    for text in texts:
        if len(_get_words(parse, text)) > 1 or text.isupper():
            aliases.setdefault(normalize_name(text), text)
    return EntityDescription(name, label, tuple(aliases.values())[1:])


def is_given_pronoun(parse: Parse, mention: Mention) -> bool:
    is_word = mention.kind == "given" and mention.end - mention.start == 1
    return (
        is_word
        and parse.words[mention.start] in parse.lexicon.pronouns
        and parse.pos[mention.start] == "PRON"
    )


def _get_name(parse: Parse, mention: Mention) -> str:
    """Return the text of `mention` with single spaces, and without a lower-case article or a possessive."""
    start, end = mention.start, mention.end
    if end - start > 1 and parse.words[start] in parse.lexicon.definite and parse.shapes[start].islower():
        start += 1
    is_person = mention.labels[0] == parse.lexicon.person
    name = strip_possessive(parse.text, parse.starts[start], parse.ends[end - 1], is_person=is_person)
    return " ".join(name.split())


def _get_words(parse: Parse, name: str) -> list[str]:
    words = tokenize_name(name)
    return [word for word in words[:-1] if word not in parse.lexicon.titles] + [words[-1]]


def _is_fuller_name(parse: Parse, candidate: str, name: str, *, is_person: bool) -> bool:
    words, candidate_words = _get_words(parse, name), _get_words(parse, candidate)
    if len(candidate_words) <= len(words):
        return False
    is_acronym = len(words) == 1 and name.isupper()
    return is_acronym or set(words[-1:] if is_person else words) <= set(candidate_words)

"""Expanding an English phrase with "or" into its alternatives."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from .lexicon import Lexicon, get_lexicon
from .lexicon.phrasing import AUXILIARIES, DISJUNCTION, INDEFINITE_ARTICLES, get_indefinite_article

_SLOT = re.compile(r"(\{\w+\})")
_SLASH = re.compile(rf"\band/{DISJUNCTION}\b|(?<=[a-z]{{3}})/(?=[a-z]{{3}})")
_COMMA = re.compile(rf", (?:{DISJUNCTION} )?")
_THIRD_PERSON = re.compile(r"\w*[^isu]s")


def expand_phrases(phrases: Iterable[str], language: str) -> list[str]:
    """Return `phrases`, with each disjunction replaced by its alternatives. Only English ones are expanded."""
    return [alternative for phrase in phrases for alternative in _expand_phrase(phrase, language)]


@lru_cache(maxsize=4096)
def _expand_phrase(phrase: str, language: str) -> tuple[str, ...]:
    """Return "{head} is a cause of {tail}" and "{head} is a sign of {tail}" for "is a cause or sign of".

    A phrase is returned unchanged if it is negated, or if the words that its alternatives share are ambiguous.
    """
    parts = _SLOT.split(phrase)
    for index, part in enumerate(parts):
        text = _SLASH.sub(f" {DISJUNCTION} ", part)
        words = _COMMA.sub(f" {DISJUNCTION} ", text).split()
        if language == "en" and DISJUNCTION in text.split()[1:-1]:
            position = len(words) - 1 - words[::-1].index(DISJUNCTION)
            alternatives = _complete_disjuncts(words[:position], words[position + 1 :], get_lexicon(language))
            phrases = (
                "".join([*parts[:index], part.replace(part.strip(), " ".join(a)), *parts[index + 1 :]])
                for a in alternatives
            )
            return tuple(dict.fromkeys(expand_phrases(phrases, language))) or (phrase,)
    return (phrase,)


def _complete_disjuncts(left: list[str], right: list[str], lexicon: Lexicon) -> Iterator[list[str]]:
    """Yield the words on each side of "or", with those that they share. Yield nothing if that is ambiguous."""
    function_words = lexicon.stop_words | lexicon.prepositions | lexicon.oblique_prepositions
    content_indices = [i for i, word in enumerate(left) if word not in function_words]
    if not right or not content_indices or lexicon.negations.intersection(left):
        return
    first = right[0]
    suffix = list(takewhile(function_words.__contains__, reversed(right)))[::-1]
    is_auxiliary = first in AUXILIARIES | lexicon.modals | lexicon.future_modals
    if left[-1] in function_words or is_auxiliary:
        suffix = []
    is_participle = first.endswith("ed") or first in lexicon.irregular_verbs
    if function_words.issuperset(right):  # "works at or for"
        prefix, suffix = left[:-1], []
    elif is_participle and left[0] in AUXILIARIES and not is_auxiliary:  # "was born or raised in"
        prefix = left[:1]
    elif is_participle or is_auxiliary or _THIRD_PERSON.fullmatch(first):  # "lives in or comes from"
        if suffix:  # "lives or works in" shares its preposition, and "owns or invests in" does not.
            return
        prefix = []
    elif first in lexicon.mentions.articles:  # "is a cause or a sign of"
        prefix = list(takewhile(lambda word: word not in lexicon.mentions.articles, left))
    else:  # "is a cause or sign of"
        prefix = left[: content_indices[-1]]
        if prefix and prefix[-1] in INDEFINITE_ARTICLES:
            prefix[-1] = get_indefinite_article(first)
    yield left + suffix
    yield prefix + right

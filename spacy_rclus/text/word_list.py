"""Finding listed words and phrases in a parse."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from .parse import Parse

MAX_ACRONYM_LENGTH = 5
"""A longer word in capitals is taken for an ordinary word that was typed in capitals."""


class _Entry(NamedTuple):
    value: str
    words: tuple[str, ...]
    acronyms: tuple[str, ...]


class WordList:
    """Matches phrases in any letter case, in any tokenization, and with their words inflected."""

    def __init__(self, entries: Iterable[tuple[str, str]], *, exact_acronyms: bool = False) -> None:
        """`entries` pairs each phrase with the value that a match yields.

        With `exact_acronyms`, a word such as "NO" matches only in capitals and uninflected.
        """
        self._entries = []
        for phrase, value in entries:
            words = phrase.split()
            acronyms = tuple(word for word in words if exact_acronyms and _is_acronym(word))
            self._entries.append(_Entry(value, tuple(word.lower() for word in words), acronyms))
        self._indices: dict[Callable[[str], str], tuple[dict[str, list[_Entry]], set[str]]] = {}

    def _get_index(self, stem: Callable[[str], str]) -> tuple[dict[str, list[_Entry]], set[str]]:
        """Return the entries by their concatenated words, plain and stemmed, and all prefixes of those keys."""
        if stem not in self._indices:
            index: dict[str, list[_Entry]] = {}
            for entry in self._entries:
                for words in dict.fromkeys((entry.words, tuple(map(stem, entry.words)))):
                    index.setdefault("".join(words), []).append(entry._replace(words=words))
            self._indices[stem] = index, {key[:i] for key in index for i in range(1, len(key) + 1)}
        return self._indices[stem]

    def find_matches(self, parse: Parse) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """Yield the start, end and values of every match, including overlapping ones."""
        if not self._entries:
            return
        index, prefixes = self._get_index(str if parse.has_lemmas else parse.lexicon.stem)
        words, lemmas = parse.words, parse.lemmas
        for start in [i for i, word in enumerate(words) if word in prefixes or lemmas[i] in prefixes]:
            word, lemma = words[start], lemmas[start]
            if word not in index and lemma not in index:
                # Most starts are short words such as "in", which the next token does not continue.
                following = words[start + 1 : start + 2] + lemmas[start + 1 : start + 2]
                if prefixes.isdisjoint([first + second for first in (word, lemma) for second in following]):
                    continue
            # Each partial match is its key, and the positions in the key at which the text has a space.
            partial: list[tuple[str, tuple[int, ...]]] = [("", ())]
            for i in range(start, len(words)):
                follows_space = i > start and parse.starts[i] > parse.ends[i - 1]
                partial = [
                    (key + form, (*spaces, len(key)) if follows_space else spaces)
                    for key, spaces in partial
                    for form in dict.fromkeys((words[i], lemmas[i]))
                    if key + form in prefixes
                ]
                if not partial:
                    break
                values = [
                    entry.value
                    for key, spaces in partial
                    for entry in index.get(key, ())
                    if _is_match(entry, spaces, parse, start, i + 1)
                ]
                if values:
                    yield start, i + 1, tuple(dict.fromkeys(values))


def _is_acronym(word: str) -> bool:
    return word.isalpha() and word.isupper() and 1 < len(word) <= MAX_ACRONYM_LENGTH


def _is_match(entry: _Entry, spaces: tuple[int, ...], parse: Parse, start: int, end: int) -> bool:
    """The text may have a space only where the phrase has one, and must have the phrase's acronyms as typed."""
    if spaces and not set(accumulate(map(len, entry.words))).issuperset(spaces):
        return False
    return not entry.acronyms or set(parse.get_text(start, end).split()).issuperset(entry.acronyms)

"""Edits that restore the letter case of passages in all capitals or all lower case."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ..lexicon.layout import LayoutLexicon
from ..offsets import Offsets
from .edits import Edit

type NameFinder = Callable[[list[str]], Iterable[Iterable[Offsets]]]
"""Returns the offsets of the names in each of some lower-case texts."""
MIN_WORD_COUNT = 3
MIN_WORD_LENGTH = 5
"""Without a word of this length or a function word, a run of capitals is more probably of acronyms."""
CAPITALS = re.compile(r"[A-Z]{2}[^a-z\n]{0,10}? [^a-z\n]{0,10}?[A-Z]{2}")
"""Matches in every run of capitals."""
_CAPITALS_RUN = re.compile(r"(?<!\w)[A-ZÀ-ÖØ-Þ][^a-zß-öø-ÿ\n]{8,}(?<=[\w.])(?!\w)")
_LOWER_LINE = re.compile(r"^[^A-Z\n]{8,}$", re.MULTILINE)
_WORD = re.compile(r"[^\W\d_]+(?:\.[^\W\d_](?![^\W\d_]))*")
_SENTENCE_END = re.compile(r"(\w{2,}|\d|[)\"”])[.!?][\"”’)]? [\"“‘(]?$")
_SUFFIX_CONTEXT = re.compile(r"(?:\d|[\w.]['’])$")
_NUMERAL = re.compile(r"x{0,2}(?:ix|iv|v?i{0,3})")
CONTEXT_LENGTH = 12


@dataclass(slots=True)
class _Word:
    text: str
    """In lower case."""
    start: int
    is_name: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def restore_case(text: str, lexicon: LayoutLexicon, find_names: NameFinder) -> Iterator[Edit]:
    """Capitalize the names and the sentences' first words in each such passage, and lower the other words."""
    passages = sorted(_find_passages(text, lexicon))
    # "İ" is the one letter that is longer in lower case.
    lowered = [text[start:end].replace("İ", "I").lower() for start, end in passages]
    words: list[_Word] = []
    for (start, _), passage, names in zip(passages, lowered, find_names(lowered) if passages else ()):
        name_offsets = {offset for name in names for offset in range(*name)}
        words += (_Word(m[0], start + m.start(), m.start() in name_offsets) for m in _WORD.finditer(passage))
    _find_further_names(text, words, lexicon)
    for word in words:
        yield Edit(word.start, word.end, _spell_word(text, word, lexicon))


def _find_further_names(
    text: str,
    words: list[_Word],
    lexicon: LayoutLexicon,
) -> None:
    """Set `is_name` on words that are usually names in this text, on listed words, and on the ends of names."""
    counts, name_counts = Counter(w.text for w in words), Counter(w.text for w in words if w.is_name)
    for word in words:
        word.is_name |= 2 * name_counts[word.text] >= counts[word.text]
        word.is_name |= bool(lexicon.capitalized_word.fullmatch(word.text))
        if word.text in lexicon.ambiguous_months:
            word.is_name = bool(re.search(r"\d", text[max(word.start - 2, 0) : word.end + 2])) or word.is_name
        word.is_name &= word.text not in lexicon.name_connectors
    for previous, word in pairwise(words):
        if previous.is_name and word.text in lexicon.name_endings and text[previous.end : word.start] == " ":
            word.is_name = True


def _spell_word(text: str, word: _Word, lexicon: LayoutLexicon) -> str:
    before = text[max(word.start - CONTEXT_LENGTH, 0) : word.start].lower()
    if _SUFFIX_CONTEXT.search(before) and len(word.text) < 3:  # "20th", "Ada's"
        return word.text
    lacks_vowels = word.text.isascii() and set(word.text).isdisjoint("aeiouy")
    is_initialism = "." in word.text or (lacks_vowels and word.text not in lexicon.abbreviations)
    if word.text in lexicon.acronyms or (word.is_name and (is_initialism or _NUMERAL.fullmatch(word.text))):
        return word.text.upper()
    if word.is_name and word.text.startswith("mc"):
        return "Mc" + word.text[2:].capitalize()
    end = _SENTENCE_END.search(before)
    is_first = not before or before[-1] == "\n" or (end and end[1] not in lexicon.abbreviations)
    return word.text.capitalize() if word.is_name or is_first else word.text


def _find_passages(text: str, lexicon: LayoutLexicon) -> Iterator[Offsets]:
    for match in _CAPITALS_RUN.finditer(text) if CAPITALS.search(text) else ():
        words = [word for word in _WORD.findall(match[0].lower()) if len(word) > 1]
        is_prose = any(len(word) >= MIN_WORD_LENGTH or word in lexicon.continuation_words for word in words)
        if len(words) >= MIN_WORD_COUNT and is_prose and match[0].isupper():
            yield match.span()
    for match in _LOWER_LINE.finditer(text):
        if match[0].islower() and match[0].count(" ") >= MIN_WORD_COUNT - 1:
            yield match.span()

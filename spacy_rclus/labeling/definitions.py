"""An index from a word to the relations whose triggers, phrases or patterns use it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..schema import SLOT, Schema
from ..text.lexicon import get_lexicon

type Entries = Iterator[tuple[int, Iterable[str]]]
"""Each item is a candidate's index in its document, and labels. Those that its types exclude are ignored."""
SUBJECT_PATTERN = re.compile(r"\{(?:head|tail)\} (?:(?:is|was) )?(\w+) ")


class DefinitionIndex:
    """Words are compared by the stem of their lemma. Function words are not indexed."""

    def __init__(self, definitions: Iterable[tuple[str, tuple[str, ...]]], language: str) -> None:
        """`definitions` pairs each label with its triggers, phrases and patterns."""
        self._lexicon = lexicon = get_lexicon(language)
        self._labels: dict[str, frozenset[str]] = {}
        self._subject_verbs: set[tuple[str, str]] = set()
        function_words = lexicon.stop_words | lexicon.prepositions
        for label, texts in definitions:
            for text in map(str.lower, texts):
                for word in set(re.findall(r"\w\w+", SLOT.sub(" ", text))) - function_words:
                    self._labels[lexicon.stem_lemma(word)] = self.get_labels(word) | {label}
                if match := SUBJECT_PATTERN.match(text):
                    self._subject_verbs.add((label, lexicon.stem_lemma(match[1])))

    def get_labels(self, word: str) -> frozenset[str]:
        """Return the labels whose definition uses the lower-case `word`."""
        return self._labels.get(self._lexicon.stem_lemma(word), frozenset())

    def collect_labels(self, words: Iterable[str]) -> frozenset[str]:
        """Return the labels whose definition uses any of `words`."""
        return frozenset().union(*map(self.get_labels, words))

    def has_subject(self, label: str, verb: str) -> bool:
        """Whether a pattern of `label` has an argument as the subject of `verb`."""
        return (label, self._lexicon.stem_lemma(verb)) in self._subject_verbs


_build_index = lru_cache(maxsize=32)(DefinitionIndex)


def get_definition_index(schema: Schema, language: str) -> DefinitionIndex:
    """Return the index of `schema`, which is cached by its content."""
    definitions = tuple((name, (*r.triggers, *r.phrase, *r.patterns)) for name, r in schema.relations.items())
    return _build_index(definitions, language)

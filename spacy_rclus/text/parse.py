"""A Doc's annotations as plain lists, and shortest dependency paths over them."""

from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from .gapping import find_gappings
from .lexicon import get_lexicon
from .normalized_doc import get_normalized_doc
from .offsets import OffsetMap
from .participles import find_fronted_participles, find_misattached_subjects
from .token_arrays import decode_strings, join_tokens

COLUMNS: list[int | str] = [
    "LOWER",
    "LEMMA",
    "POS",
    "TAG",
    "DEP",
    "SHAPE",
    "HEAD",
    "IDX",
    "LENGTH",
    "SENT_START",
    "IS_SPACE",
]
SUBJECTS = frozenset({"nsubj", "nsubjpass", "nsubj:pass"})
VERBS = frozenset({"VERB", "AUX"})
NOUNS = frozenset({"NOUN", "PROPN"})
HEADING_ENDS = frozenset({"NOUN", "PROPN", "NUM"})
MAX_HEADING_LENGTH = 45
"""The most characters in a heading. A longer line may be wrapped text."""
MAX_CACHED_DOCS = 1024
"""Several batches of `nlp.pipe`. The limit bounds the memory of a caller that keeps its Docs."""
_cache: WeakKeyDictionary[Doc, dict[str, Any]] = WeakKeyDictionary()
"""The attributes of each Doc's last `Parse`, which later components share while its annotations are unchanged."""


class Parse:
    """One list for each token attribute, because creating `Token` objects would dominate the run time.

    If the text needed normalization, then `doc`, `text` and all indices are those of the normalized text, and
    `doc` shares the `user_data` of `source_doc`. Only `offset_map` refers to the user's text.
    """

    # The Docs are not in `__dict__`, since a value of `_cache` that refers to its key would never be freed.
    __slots__ = ("__dict__", "__weakref__", "doc", "source_doc")

    def __init__(self, doc: Doc) -> None:
        self.source_doc = doc
        normalized = get_normalized_doc(doc)
        self.doc = doc = normalized.doc if normalized else doc
        array = doc.to_array(COLUMNS).reshape(len(doc), len(COLUMNS))
        if (cached := _cache.get(doc)) and np.array_equal(cached["array"], array):
            self.__dict__ = cached
            return
        self.lexicon, self.array = get_lexicon(doc.lang_), array
        heads, starts, lengths, breaks = self.array[:, 6:10].astype(np.int64).T
        self.words, self.pos, self.deps = (
            self._decode_strings(self.get_column(c)) for c in ("LOWER", "POS", "DEP")
        )
        self.heads: list[int] = (heads + np.arange(len(doc))).tolist()
        self.starts: list[int] = starts.tolist()
        self.ends: list[int] = (starts + lengths).tolist()
        self.offset_map = normalized.offset_map if normalized else OffsetMap(self.starts, self.ends)
        breaks[list(self._find_layout_breaks())] = 1
        self.sentence_ids: list[int] = np.cumsum(breaks == 1).tolist()
        self.fronted_participles = find_fronted_participles(self.deps, self.sentence_ids)
        for subject, verb in find_misattached_subjects(
            self.fronted_participles, self.words, self.heads, self.deps
        ):
            self.heads[subject], self.deps[subject] = verb, "nsubj"
        self.gappings = find_gappings(self.words, self.pos, self.heads, self.deps)
        for token, head, dep in (arc for gapping in self.gappings for arc in gapping.arcs):
            self.heads[token], self.deps[token] = head, dep
        if len(_cache) >= MAX_CACHED_DOCS:
            _cache.clear()
        _cache[doc] = self.__dict__

    def _find_layout_breaks(self) -> Iterator[int]:
        """A blank line or a heading's end ends a sentence, even where the parser has no boundary."""
        words, start, is_line_independent = self.words, 0, True
        spaces = np.flatnonzero(self.get_column("IS_SPACE")).tolist()
        for i in [i for i in spaces if "\n" in words[i]]:
            is_heading = (
                is_line_independent
                and start < i < len(words) - 1
                and self.starts[i] - self.starts[start] <= MAX_HEADING_LENGTH
                and self.pos[i - 1] in HEADING_ENDS
                and self.shapes[i + 1][0] == "X"
            )
            if is_break := is_heading or words[i].count("\n") > 1:
                yield i
            start, is_line_independent = i + 1, is_break or words[i - 1] in (".", "!", "?", '"', "”", ")")

    def get_column(self, name: str) -> np.ndarray:
        """The string hashes of one attribute."""
        return self.array[:, COLUMNS.index(name)]

    def _decode_strings(self, hashes: np.ndarray) -> list[str]:
        return decode_strings(self.doc.vocab, hashes)

    @property
    def is_normalized(self) -> bool:
        return self.doc is not self.source_doc

    @cached_property
    def text(self) -> str:
        return join_tokens(self.doc)

    @cached_property
    def source_text(self) -> str:
        """The user's text, which stored offsets index."""
        return join_tokens(self.source_doc) if self.is_normalized else self.text

    @cached_property
    def has_lemmas(self) -> bool:
        """An attribute ruler without a lemmatizer still sets some lemmas."""
        return 2 * int(np.count_nonzero(self.get_column("LEMMA"))) >= len(self.words)

    @cached_property
    def lemmas(self) -> list[str]:
        """In lower case. Without a lemmatizer, the stems."""
        if not self.has_lemmas:
            return self.stems
        lemmas, hashes = self.words.copy(), self.get_column("LEMMA")
        tokens = np.flatnonzero((hashes != self.get_column("LOWER")) & (hashes != 0))
        for token, lemma in zip(tokens.tolist(), self._decode_strings(hashes[tokens])):
            lemmas[token] = lemma.lower()
        return lemmas

    def has_lemma(self, token: int, lemmas: frozenset[str]) -> bool:
        return self.lemmas[token] in (lemmas if self.has_lemmas else map(self.lexicon.stem, lemmas))

    @cached_property
    def stems(self) -> list[str]:
        return list(map(self.lexicon.stem, self.words))

    @cached_property
    def shapes(self) -> list[str]:
        return self._decode_strings(self.get_column("SHAPE"))

    @cached_property
    def children(self) -> defaultdict[int, list[int]]:
        """The dependents of each token."""
        children: defaultdict[int, list[int]] = defaultdict(list)
        for i, head in enumerate(self.heads):
            if head != i:
                children[head].append(i)
        return children

    @cached_property
    def depths(self) -> list[int]:
        """How many steps each token is below its sentence's root."""
        above = np.array(self.heads, dtype=np.int64)
        depths = (above != np.arange(len(above))).astype(np.int64)
        # Each round doubles the distance looked up, so a list of n conjuncts takes log n rounds.
        while (further := depths[above]).any():
            depths, above = depths + further, above[above]
        return depths.tolist()

    def find_words(self, words: Set[str]) -> list[int]:
        """Return the index of each token whose lower-case form is in `words`, in ascending order."""
        by_word = self._tokens_by_word
        return sorted([token for word in by_word.keys() & words for token in by_word[word]])

    @cached_property
    def _tokens_by_word(self) -> dict[str, list[int]]:
        tokens: defaultdict[str, list[int]] = defaultdict(list)
        for i, word in enumerate(self.words):
            tokens[word].append(i)
        return tokens

    def find_child(self, token: int, deps: frozenset[str] | set[str]) -> int | None:
        """The token's first dependent with one of these labels."""
        for child in self.children.get(token, ()):
            if self.deps[child] in deps:
                return child
        return None

    def get_text(self, start: int, end: int) -> str:
        """Return the text of the tokens from `start` to the exclusive `end`."""
        return self.text[self.starts[start] : self.ends[end - 1]]

    def get_lineage(self, token: int) -> list[int]:
        """The tokens from the sentence's root down to this one."""
        line = [token]
        while (head := self.heads[token]) != token:
            line.append(token := head)
        return line[::-1]

    def find_root(self, start: int, end: int) -> int:
        """The token that governs a range."""
        if end - start == 1:
            return start
        tops = [i for i in range(start, end) if not start <= self.heads[i] < end or self.heads[i] == i]
        if len(tops) == 1:
            return tops[0]
        return min(tops, key=lambda i: (self.pos[i] in ("PUNCT", "SPACE"), self.depths[i], -i))

    def find_path(self, first: int, second: int) -> tuple[list[int], list[int]]:
        """The shortest path between two tokens, and its inner tokens (see `Candidate`).

        Tokens in different sentences are joined through their roots.
        """
        heads, depths = self.heads, self.depths
        path, down = [], []
        while first != second:
            if depths[second] > depths[first]:
                down.append(second)
                second = heads[second]
            else:
                path.append(first)
                if not depths[first]:
                    break
                first = heads[first]
        down.append(second)
        path += reversed(down)
        list_items = self._list_items
        if list_items.isdisjoint(path):
            return path, path[1:-1]
        return path, [
            token
            for before, token, after in zip(path, path[1:], path[2:])
            if not (
                before in list_items and heads[before] == token and self._replaces_head(before, token, after)
            )
            and not (
                after in list_items and heads[after] == token and self._replaces_head(after, token, before)
            )
        ]

    @cached_property
    def _list_items(self) -> set[int]:
        """The conjuncts and appositions."""
        return {i for i, dep in enumerate(self.deps) if dep in ("conj", "appos")}

    def _replaces_head(self, child: int, token: int, other: int) -> bool:
        """Whether the list item `child` has the role of its head `token`, as B does in "A and B founded C"."""
        if self.deps[child] == "appos":
            return self.pos[token] == "PROPN" and self.words[token] not in self.lexicon.roles
        if self.pos[token] not in VERBS:
            return True
        shares_subject = self.heads[other] != token or self.deps[other] in SUBJECTS
        return shares_subject and self.find_child(child, SUBJECTS) is None

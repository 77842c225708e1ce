"""The table that the labeling functions of entity types vote on: a row for each distinct phrase."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..text.parse import Parse
from .candidates import TokenRange, find_candidates

CONTEXT_TOKEN_COUNT, PROPER_CONTEXT_TOKEN_COUNT = 5, 12
"""On either side of a phrase, and of a proper name."""


class Occurrence(NamedTuple):
    """A candidate span: the index of its document, its token range, and the row of its phrase."""

    document: int
    start: int
    end: int
    row: int


class PhraseTable:
    """The candidate spans of `parses`, grouped by their text. A phrase has one type throughout the table."""

    def __init__(self, parses: Sequence[Parse], types: Sequence[str]) -> None:
        self.parses, self.types = parses, tuple(types)
        spans = [
            (index, start, end, " ".join(parse.get_text(start, end).split()))
            for index, parse in enumerate(parses)
            for start, end in find_candidates(parse)
        ]
        texts = {text for *_, text in spans}
        self.rows: dict[str, int] = {}
        self.occurrences: list[Occurrence] = []
        self.candidates: list[dict[TokenRange, int]] = [{} for _ in parses]
        """For each document, the row of each token range."""
        for index, start, end, text in spans:
            sentence_ids, lowered = parses[index].sentence_ids, text[0].lower() + text[1:]
            if lowered in texts and (not start or sentence_ids[start - 1] != sentence_ids[start]):
                text = lowered
            row = self.candidates[index][start, end] = self.rows.setdefault(text, len(self.rows))
            self.occurrences.append(Occurrence(index, start, end, row))
        self.phrases = list(self.rows)
        self.occurrence_rows = np.array([occurrence.row for occurrence in self.occurrences], dtype=int)
        _, first_indices, self.counts = np.unique(self.occurrence_rows, return_index=True, return_counts=True)
        self.first_occurrences = [self.occurrences[index] for index in first_indices]
        self.word_counts = np.array([phrase.count(" ") + 1 for phrase in self.phrases], dtype=int)
        self.is_proper = np.array(
            [p[0].isupper() and p.split()[-1].istitle() for p in self.phrases], dtype=bool
        )
        self.label_mask = np.ones((len(self.phrases), len(self.types)), dtype=bool)

    def get_context(self, row: int) -> str:
        """Return the phrase's first occurrence with the nearest words of its sentence."""
        document, start, end, _ = self.first_occurrences[row]
        parse = self.parses[document]
        count = PROPER_CONTEXT_TOKEN_COUNT if self.is_proper[row] else CONTEXT_TOKEN_COUNT
        window = range(max(start - count, 0), min(end + count, len(parse.words)))
        sentence_ids = parse.sentence_ids[start], parse.sentence_ids[end - 1]
        tokens = [i for i in window if parse.sentence_ids[i] in sentence_ids]
        return " ".join(parse.get_text(tokens[0], tokens[-1] + 1).split())

    def compute_shares(self, predicate: Callable[[Parse, int, int], bool]) -> np.ndarray:
        """Return the share of each phrase's occurrences for which `predicate(parse, start, end)` is true."""
        values = [
            predicate(self.parses[document], start, end) for document, start, end, _ in self.occurrences
        ]
        return np.bincount(self.occurrence_rows, values, len(self.phrases)) / self.counts

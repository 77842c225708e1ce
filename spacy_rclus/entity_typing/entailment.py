"""The NLI model as a labeling function of entity types."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from ..label_model.matrix import LabelMatrix
from ..label_model.queries import select_queries
from ..text.lexicon.type_descriptions import (
    CONTEXT_HYPOTHESIS,
    PHRASE_HYPOTHESIS,
    find_class_words,
    normalize_description,
    split_alternatives,
)
from ..text.parse import NOUNS, Parse
from .table import PhraseTable

if TYPE_CHECKING:
    from ..models.entailment import Query  # Imports torch.

type QueryScorer = Callable[[Sequence[Query]], Sequence[float]]

PROPER_CONTEXT_WEIGHT = 0.8
"""A proper name alone seldom shows its type, so its context counts for more than half."""
CUE_DISTANCE = 4
MAX_LOG_ODDS = 12
MAX_MEMOIZED_COUNT = 100_000
MIN_PLAUSIBLE_LOG_ODDS = -4.5
"""Below this value for a lower-case phrase alone, no context makes it a name of the type."""


class MemoizedScorer:
    """Keeps recent scores in memory, since most phrases recur in other documents."""

    def __init__(self, scorer: QueryScorer) -> None:
        self.scorer = scorer
        self._scores: dict[Query, float] = {}

    def __call__(self, queries: Sequence[Query]) -> list[float]:
        if len(self._scores) > MAX_MEMOIZED_COUNT:
            self._scores = {}
        scores = self._scores  # Another thread may replace the attribute.
        missing = [query for query in queries if query not in scores]
        scores.update(zip(missing, self.scorer(missing)))
        return [scores[query] for query in queries]


class TypeQueries:
    """Scores phrases against descriptions: alone, where the model knows the name, and in one context."""

    def __init__(self, table: PhraseTable, descriptions: Mapping[str, str], scorer: QueryScorer) -> None:
        self.table, self.scorer = table, scorer
        self.descriptions = [normalize_description(descriptions[name]) for name in table.types]
        self._alternatives = list(map(split_alternatives, self.descriptions))

    def compute_priorities(self, column: int) -> np.ndarray:
        """Return a priority that favours frequent and short phrases, and names beside a word of the description."""
        table, cues = self.table, find_class_words(self.descriptions[column])

        def has_cue(parse: Parse, start: int, end: int) -> bool:
            window = range(max(start - CUE_DISTANCE, 0), min(end + CUE_DISTANCE, len(parse.words)))
            return any(parse.lemmas[i] in cues and parse.pos[i] in NOUNS for i in window)

        is_cued = table.is_proper & (table.compute_shares(has_cue) > 0)
        return (
            0.8 * np.log(table.counts) - 0.5 * np.where(table.is_proper, 1, table.word_counts) + 3 * is_cued
        )

    def query_column(self, column: int, priorities: np.ndarray, budget: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows of highest priority that `budget` queries cover, and their log odds for one type."""
        selected = select_queries(priorities, lambda row: self._build_queries(row, column), budget=budget)
        rows = np.array(list(selected), dtype=int)
        alone = self._compute_log_odds([query for queries in selected.values() for query in queries[1:]])
        log_odds = alone.reshape(len(rows), len(self._alternatives[column])).max(axis=1)
        is_capitalized = np.array([not self.table.phrases[row].islower() for row in selected], dtype=bool)
        needs_context = is_capitalized | (log_odds > MIN_PLAUSIBLE_LOG_ODDS)
        in_context = self._compute_log_odds([selected[row][0] for row in rows[needs_context].tolist()])
        weights = np.where(self.table.is_proper[rows[needs_context]], PROPER_CONTEXT_WEIGHT, 0.5)
        log_odds[needs_context] += weights * (in_context - log_odds[needs_context])
        return rows, log_odds

    def _build_queries(self, row: int, column: int) -> list[Query]:
        """The first query has the context, and each other one an alternative of the description."""
        phrase = self.table.phrases[row]
        hypothesis = CONTEXT_HYPOTHESIS.format(phrase=phrase, description=self.descriptions[column])
        return [(self.table.get_context(row), hypothesis)] + [
            (phrase, PHRASE_HYPOTHESIS.format(phrase=phrase, description=alternative))
            for alternative in self._alternatives[column]
        ]

    def _compute_log_odds(self, queries: Sequence[Query]) -> np.ndarray:
        return special.logit(np.array(self.scorer(queries), dtype=float)).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)


def label_entailment(queries: TypeQueries, budget: int) -> LabelMatrix:
    """Query the phrases of highest priority, nouns first, with `budget` for each type."""
    table = queries.table
    is_noun = table.compute_shares(lambda parse, _, end: parse.pos[end - 1] in NOUNS) > 0
    values = np.full(table.label_mask.shape, np.nan)
    for column in range(len(table.types)):
        priorities = queries.compute_priorities(column) + 2 * (is_noun | table.is_proper)
        rows, log_odds = queries.query_column(column, priorities, budget)
        values[rows, column] = log_odds
    return LabelMatrix.from_array(table.label_mask, "entailment", values, ~np.isnan(values))

"""Selecting the entries that an expensive model is queried on, and imputing its output on the others."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from math import ceil

import numpy as np
from scipy import sparse

from .model import Weight

ROUND_COUNT = 6
MIN_CONTESTED_LOG_ODDS = -1.5
"""A queried entry above this may be true, so its competitors are queried too."""
MIN_PLAUSIBLE_LOG_ODDS = -3.5
"""An entry that the other functions put below this cannot win a competition."""
NEGATIVE_LOG_ODDS = -7.0
"""The model's typical output on a false entry."""


def select_queries[Query: Hashable](
    priorities: np.ndarray,
    build_queries: Callable[[int], Sequence[Query]],
    *,
    budget: int,
    completed: Iterable[Query] = (),
) -> dict[int, Sequence[Query]]:
    """Return the queries of the items with the highest `priorities`, by item index.

    The distinct queries, with those already `completed`, number at most `budget`. A priority of minus infinity
    excludes an item.
    """
    selected: dict[int, Sequence[Query]] = {}
    distinct = set(completed)
    for index in np.argsort(-priorities, kind="stable")[: np.count_nonzero(priorities > -np.inf)].tolist():
        queries = build_queries(index)
        if len(distinct) + len(set(queries) - distinct) > budget:
            break
        distinct.update(queries)
        selected[index] = queries
    return selected


def compute_uncertainty(log_odds: np.ndarray) -> np.ndarray:
    """Return a priority that is highest at even odds. Probable positives are rare, so they rank higher."""
    return np.where(log_odds > 0, -0.4 * log_odds, log_odds)


class ActiveLearner[Query: Hashable]:
    """Labels a table of competing columns under a query budget.

    Each round queries every column's most uncertain entries. An entry's probability depends on its competitors,
    so the round then queries the competitors of each entry that may be true.
    """

    def __init__(
        self,
        build_queries: Callable[[int, int], Sequence[Query]],
        features: sparse.csr_array,
        prior: np.ndarray,
        weight: Weight,
        *,
        groups: np.ndarray,
        is_exempt: np.ndarray,
    ) -> None:
        """`build_queries` takes a row and a column, and `weight` is that of the queried model.

        `prior` has each entry's log odds by the other functions, or minus infinity where it cannot be true. The
        entries of rows with equal `groups` compete, but one where `is_exempt` only with those of its column.
        """
        self.build_queries, self.features, self.prior, self.weight = build_queries, features, prior, weight
        self.groups, self.is_exempt = groups, is_exempt
        self.log_odds = np.zeros(prior.shape, dtype=np.float32)
        """The model's output on each entry: measured where `is_queried`, and imputed elsewhere."""
        self.is_queried = np.zeros(prior.shape, dtype=bool)
        self.results: dict[Query, float] = {}

    def run(
        self,
        predict: Callable[[list[Query]], Iterable[float]],
        budget: int,
        get_noise: Callable[[int, int], np.ndarray],
    ) -> None:
        """Make at most `budget` queries. `predict` returns their log odds; an entry takes its highest.

        `get_noise` returns a value for each row, given a round and a column. It keeps exploring probable negatives.
        """
        column_count = self.prior.shape[1]
        # The share of the queries that competitors leave: a guess, until it has been measured.
        direct_share, direct_count = 1 / column_count**0.5, 0
        for round_index in range(ROUND_COUNT):
            start = len(self.results)
            round_budget = (budget - start) / (ROUND_COUNT - round_index) * direct_share
            uncertainty = compute_uncertainty(self._combine_log_odds() if self.results else self.prior)
            selected: dict[int, Sequence[Query]] = {}
            for column in range(column_count):
                priorities = np.full(self.prior.shape, -np.inf)
                priorities[:, column] = uncertainty[:, column] + 0.6 * get_noise(round_index, column)
                limit = min(start + ceil(round_budget * (column + 1) / column_count), budget)
                selected |= self._select(priorities, limit, chain.from_iterable(selected.values()))
            self._query(predict, selected)
            direct_count += len(self.results) - start
            self._query(predict, self._select(self._prioritize_competitors(), budget))
            direct_share = max(direct_count, 1) / max(len(self.results), 1)
            self._impute()

    def _combine_log_odds(self) -> np.ndarray:
        return (1 - self.weight.discount) * self.prior + self.weight.apply(self.log_odds)

    def _prioritize_competitors(self) -> np.ndarray:
        """The priority is the same within a group, so a budget that runs out leaves whole groups."""
        is_contested = self.is_queried & (self._combine_log_odds() > MIN_CONTESTED_LOG_ODDS)
        is_contested |= (is_contested & ~self.is_exempt).any(axis=1, keepdims=True)
        by_group = np.zeros((self.groups.max(initial=-1) + 1, self.prior.shape[1]), dtype=bool)
        np.logical_or.at(by_group, self.groups, is_contested)
        is_competitor = by_group[self.groups] & (self.prior > MIN_PLAUSIBLE_LOG_ODDS)
        return np.where(is_competitor, -self.groups[:, None], -np.inf)

    def _select(
        self, priorities: np.ndarray, budget: int, pending: Iterable[Query] = ()
    ) -> dict[int, Sequence[Query]]:
        return select_queries(
            np.where(self.is_queried, -np.inf, priorities).ravel(),
            lambda entry: self.build_queries(*divmod(entry, self.prior.shape[1])),
            budget=budget,
            completed=chain(self.results, pending),
        )

    def _query(
        self, predict: Callable[[list[Query]], Iterable[float]], selected: dict[int, Sequence[Query]]
    ) -> None:
        new = [query for queries in selected.values() for query in queries if query not in self.results]
        self.results.update(zip(new, predict(new)))
        self.log_odds.flat[list(selected)] = [
            max(map(self.results.__getitem__, q)) for q in selected.values()
        ]
        self.is_queried.flat[list(selected)] = True

    def _impute(self) -> None:
        """A ridge regression, which predicts a typical negative for an entry that resembles no queried one."""
        from sklearn.linear_model import Ridge  # Inference selects queries too, and this import is slow.

        for prior, log_odds, is_queried in zip(self.prior.T, self.log_odds.T, self.is_queried.T):
            is_unknown = np.isfinite(prior) & ~is_queried
            if is_queried.any() and is_unknown.any():
                features = sparse.hstack(
                    [self.features, 2 * np.nan_to_num(prior, neginf=0)[:, None]], format="csr"
                )
                ridge = Ridge(alpha=8, fit_intercept=False, solver="sparse_cg")
                ridge.fit(features[is_queried], log_odds[is_queried] - NEGATIVE_LOG_ODDS)
                predicted = NEGATIVE_LOG_ODDS + ridge.predict(features[is_unknown])
                log_odds[is_unknown] = predicted.clip(NEGATIVE_LOG_ODDS, 5)

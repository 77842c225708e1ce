"""Labeling a corpus's phrases under a query budget, by generalizing NLI scores to similar phrases."""

import numpy as np
from scipy import linalg, sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize
from tqdm import tqdm

from ..label_model.matrix import LabelMatrix
from ..label_model.queries import compute_uncertainty
from ..text.parse import Parse
from .entailment import TypeQueries
from .table import PhraseTable

ROUND_SHARES = (0.12, 0.16, 0.2, 0.24, 0.28)
"""Each round's share of the budget."""
PRIOR_LOG_ODDS = -4.0
"""The estimate for a phrase that resembles no queried one."""
KNOWN_LOG_ODDS = 3.0
"""The magnitude of the regression target of a name that the user has labelled."""
MAX_KNOWN_COUNT = 1000
CONTEXT_WEIGHT = 0.15
REGULARIZATION = 0.3
BATCH_ROWS = 4096


def label_entailment_actively(
    queries: TypeQueries, vectors: np.ndarray, known: LabelMatrix, *, budget: int, seed: int
) -> LabelMatrix:
    """Make at most `budget` queries for each type, and return a vote on every entry.

    `vectors` has a unit vector for each phrase, then one for each description. The first round queries the
    phrases nearest to a description, and later ones those of uncertain type. The votes in `known` are further
    examples. A queried phrase's value is the regression's too, which has less noise than the model's own.
    """
    table, rng = queries.table, np.random.default_rng(seed)
    row_count, type_count = table.label_mask.shape
    regression = _KernelRegression(vectors[:row_count], _build_context_features(table))
    known_signs = np.sign(known.sum_by_entry(known.value))
    values, is_queried = np.zeros(table.label_mask.shape), np.zeros_like(table.label_mask)
    progress = tqdm(desc="Typing phrases", total=type_count * len(ROUND_SHARES), disable=None)
    for column in range(type_count):
        base_priorities = queries.compute_priorities(column)
        similarities = vectors[:row_count] @ vectors[row_count + column]
        priorities = (similarities - similarities.mean()) / (similarities.std() + 1e-6)
        targets = np.full(row_count, np.nan)
        known_rows = rng.permutation(np.flatnonzero(known_signs[:, column]))[:MAX_KNOWN_COUNT]
        targets[known_rows] = KNOWN_LOG_ODDS * known_signs[known_rows, column]
        for share in ROUND_SHARES:
            priorities += base_priorities + 0.4 * rng.gumbel(size=row_count)
            priorities[~np.isnan(targets)] = -np.inf
            rows, log_odds = queries.query_column(column, priorities, int(share * budget))
            targets[rows], is_queried[rows, column] = log_odds, True
            values[:, column] = regression.fit_predict(targets)
            priorities = compute_uncertainty(values[:, column])
            progress.update()
    progress.close()
    measured = LabelMatrix.from_array(table.label_mask, "entailment", values, is_queried)
    return measured + LabelMatrix.from_array(table.label_mask, "estimate", values, ~is_queried)


class _KernelRegression:
    """Kernel ridge regression: an RBF kernel on the phrases' vectors plus a linear one on their contexts."""

    def __init__(self, vectors: np.ndarray, contexts: sparse.csr_array) -> None:
        self.vectors, self.contexts = vectors, contexts

    def fit_predict(self, targets: np.ndarray) -> np.ndarray:
        """Fit the rows whose target is not NaN, and return the prediction for every row."""
        fitted = np.flatnonzero(~np.isnan(targets))
        gram = self._compute_kernel(fitted, fitted) + REGULARIZATION * np.eye(len(fitted))
        weights = linalg.solve(gram, targets[fitted] - PRIOR_LOG_ODDS, assume_a="pos").astype(np.float32)
        batches = np.array_split(np.arange(len(targets)), len(targets) // BATCH_ROWS + 1)
        return PRIOR_LOG_ODDS + np.concatenate([self._compute_kernel(b, fitted) @ weights for b in batches])

    def _compute_kernel(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        kernel = np.exp(self.vectors[rows] @ self.vectors[columns].T - 1)
        return kernel + CONTEXT_WEIGHT * (self.contexts[rows] @ self.contexts[columns].T).toarray()


def _build_context_features(table: PhraseTable) -> sparse.csr_array:
    """Return a unit vector for each phrase, of the words around its occurrences and above them in the parse."""
    features: list[list[str]] = [[] for _ in table.phrases]
    for document, start, end, row in table.occurrences:
        features[row] += _list_context_features(table.parses[document], start, end)
    return sparse.csr_array(
        normalize(FeatureHasher(input_type="string", dtype=np.float32).transform(features))
    )


def _list_context_features(parse: Parse, start: int, end: int) -> list[str]:
    words, lemmas, head = parse.words, parse.lemmas, parse.heads[end - 1]
    return [
        *(f"before {length} {words[max(start - length, 0) : start]}" for length in (1, 2)),
        *(f"after {length} {words[end : end + length]}" for length in (1, 2)),
        f"head {parse.deps[end - 1]} {lemmas[head]}",
        f"heads {lemmas[head]} {lemmas[parse.heads[head]]}",
        f"pos {parse.pos[end - 1]}",
    ]

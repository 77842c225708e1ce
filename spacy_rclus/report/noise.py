"""The pattern matches that did not become labels."""

from typing import NamedTuple

import numpy as np

from ..label_model.matrix import LabelMatrix
from ..training.clustering import Clusters
from ..training.corpus import TrainingCorpus
from .clusters import find_outliers
from .quoting import Quote, quote_candidate

MAX_EXAMPLES = 4


class RejectedMatch(NamedTuple):
    quote: Quote
    probability: float
    negative_functions: list[str]


class NoiseSummary(NamedTuple):
    label: str
    match_count: int
    outlier_count: int
    rejected_count: int
    examples: list[RejectedMatch]


def summarize_noise(
    corpus: TrainingCorpus, votes: LabelMatrix, clusters: Clusters, probabilities: np.ndarray
) -> list[NoiseSummary]:
    """Return a row for each relation with matches. Its examples are ordered by ascending probability."""
    matches = corpus.matrix.mark_entries(corpus.matrix.is_from("path", "surface"))
    outlier_counts, summaries = find_outliers(clusters).sum(axis=0), []
    for column in np.flatnonzero(matches.any(axis=0)):
        rows = np.flatnonzero(matches[:, column] & (probabilities[:, column] < 0.5))
        rows = rows[np.argsort(probabilities[rows, column], kind="stable")]
        sampled = rows[np.linspace(0, len(rows) - 1, min(MAX_EXAMPLES, len(rows)), dtype=int)]
        negatives = votes.select_votes((votes.column == column) & ~votes.is_positive)
        examples = [
            RejectedMatch(
                quote_candidate(*pair),
                float(probabilities[row, column]),
                sorted({votes.functions[f] for f in negatives.function[negatives.row == row]}),
            )
            for row, pair in zip(sampled, corpus.table.get_rows(sampled))
        ]
        counts = int(matches[:, column].sum()), int(outlier_counts[column]), len(rows)
        summaries.append(NoiseSummary(corpus.schema.labels[column], *counts, examples))
    return summaries

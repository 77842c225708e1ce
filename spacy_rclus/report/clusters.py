"""The clusters of pattern matches."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ..training.clustering import Clusters
from ..training.corpus import TrainingCorpus
from .quoting import format_path

MAX_PATHS = 4


class Cluster(NamedTuple):
    number: int
    size: int
    label: str
    """The relation whose patterns match most of its candidates."""
    purity: float
    paths: list[tuple[str, int]]


def find_outliers(clusters: Clusters) -> np.ndarray:
    """For each embedded candidate and label, whether the clusterer votes against a pattern's match."""
    return clusters.matches & (clusters.margins < 0)


def assign_cluster_numbers(clusters: Clusters) -> np.ndarray:
    """Return each embedded candidate's cluster, from 1, or 0 if no pattern matches it."""
    return np.where(clusters.matches.any(axis=1), clusters.posterior.argmax(axis=1) + 1, 0)


def describe_clusters(corpus: TrainingCorpus, clusters: Clusters) -> list[Cluster]:
    """Return each non-empty cluster with its most frequent paths. Ties are ordered by posterior."""
    numbers, descriptions = assign_cluster_numbers(clusters), []
    by_posterior = np.argsort(-clusters.posterior.max(axis=1), kind="stable")
    for number in np.unique(numbers[numbers > 0]).tolist():
        members = by_posterior[numbers[by_posterior] == number]
        shares = clusters.matches[members].mean(axis=0)
        paths = Counter(format_path(*row) for row in corpus.table.get_rows(clusters.rows[members]))
        label = corpus.schema.labels[shares.argmax()]
        descriptions.append(Cluster(number, len(members), label, shares.max(), paths.most_common(MAX_PATHS)))
    return descriptions

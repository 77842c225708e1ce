"""The t-SNE map of the clusters, as in the RClus paper. Points lie on a grid, so that none hides another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE

from ..training.clustering import Clusters
from ..training.corpus import TrainingCorpus
from .clusters import assign_cluster_numbers, find_outliers
from .quoting import Quote, format_path, quote_candidate

MAX_MATCHED_POINTS, MAX_UNMATCHED_POINTS = 480, 120
MIN_POINTS = 5
GRID_SHAPE = (92, 52)
"""Columns and rows, as in the template's `viewBox`."""
CELLS = np.indices(GRID_SHAPE).reshape(2, -1).T
LABEL_RADIUS = 2
"""In cells. No point is nearer than this to the center of a cluster's label."""


class Point(NamedTuple):
    """A candidate on the map, at a column and a row of the grid."""

    x: int
    y: int
    cluster: int
    """Its cluster's number, or 0 if no pattern matches it."""
    is_outlier: bool
    path: str
    quote: Quote


def compute_map_points(corpus: TrainingCorpus, clusters: Clusters, seed: int) -> list[Point]:
    """Return the t-SNE projection of a sample of the embedded candidates."""
    numbers, rng = assign_cluster_numbers(clusters), np.random.default_rng(seed)
    unmatched, matched = (rng.permutation(np.flatnonzero(kind)) for kind in (numbers == 0, numbers > 0))
    # Round-robin sampling, so that small clusters are represented.
    ranks = np.zeros(len(matched), dtype=int)
    for number in np.unique(numbers[matched]):
        members = numbers[matched] == number
        ranks[members] = np.arange(members.sum())
    sampled = np.concatenate(
        [unmatched[:MAX_UNMATCHED_POINTS], matched[np.argsort(ranks, kind="stable")[:MAX_MATCHED_POINTS]]]
    )
    if len(sampled) < MIN_POINTS:
        return []
    tsne = TSNE(perplexity=min(30, len(sampled) / 4), init="random", max_iter=400, random_state=seed)
    xy = tsne.fit_transform(clusters.z[sampled])
    xy = (xy - xy.min(axis=0)) / np.maximum(np.ptp(xy, axis=0), 1e-9) * (np.array(GRID_SHAPE) - 1)
    _, cell_indices = linear_sum_assignment(cdist(xy, CELLS, "sqeuclidean"))
    is_outlier = find_outliers(clusters).sum(axis=1) > 0
    pairs = corpus.table.get_rows(clusters.rows[sampled])
    return [
        Point(x, y, int(numbers[i]), bool(is_outlier[i]), format_path(*pair), quote_candidate(*pair))
        for i, (x, y), pair in zip(sampled, CELLS[cell_indices].tolist(), pairs)
    ]


def compute_label_positions(points: Sequence[Point]) -> dict[int, list[int]]:
    """Return a cell for each cluster's number: the free one that is nearest to the cluster's median point."""
    xy = np.array([point[:2] for point in points]).reshape(-1, 2)
    is_free = cdist(CELLS, xy).min(axis=1, initial=LABEL_RADIUS) >= LABEL_RADIUS
    cells = {}
    for number in sorted({point.cluster for point in points} - {0}):
        members = xy[[point.cluster == number for point in points]]
        medoid = members[cdist(members, members).sum(axis=1).argmin()]
        cell = CELLS[np.where(is_free, cdist([medoid], CELLS)[0], np.inf).argmin()]
        is_free &= cdist([cell], CELLS)[0] > 1.5 * LABEL_RADIUS
        cells[number] = cell.tolist()
    return cells

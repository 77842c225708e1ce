"""Outlier detection among a relation's pattern matches, in the latent space."""

from typing import NamedTuple

import numpy as np


class OutlierFilter(NamedTuple):
    """Each field has a row for each label.

    The paper ranks matches by their posterior. But a frequent false match forms a dense region too, so where
    a relation has precise matches, its seeds, the others are ranked by cosine similarity to the seeds' direction.
    """

    centres: np.ndarray
    axes: np.ndarray
    """From the centre of a relation's matches towards its seeds; zero if it has none, or nothing else."""
    cutoffs: np.ndarray

    @classmethod
    def fit(
        cls, z: np.ndarray, posterior: np.ndarray, matches: np.ndarray, seeds: np.ndarray, keep: float
    ) -> OutlierFilter:
        """Set each relation's cutoff to retain the fraction `keep` of its matches."""
        centres = (matches.T @ z / np.maximum(matches.sum(axis=0), 1)[:, None]).astype(np.float32)
        axes = np.stack(
            [_normalize_rows(z[rows] - centre).sum(axis=0) for rows, centre in zip(seeds.T, centres)]
        )
        axes = _normalize_rows(axes) * (seeds.sum(axis=0) < matches.sum(axis=0))[:, None]
        without_cutoffs = cls(centres, axes, np.zeros(len(centres), dtype=np.float32))
        columns = zip(without_cutoffs.compute_margins(z, posterior).T, matches.T)
        cutoffs = [np.quantile(scores[rows], 1 - keep) if rows.any() else 0 for scores, rows in columns]
        return without_cutoffs._replace(cutoffs=np.array(cutoffs, dtype=np.float32))

    def compute_margins(self, z: np.ndarray, posterior: np.ndarray) -> np.ndarray:
        """Return score minus cutoff for each point and label. Outliers are negative."""
        columns = [
            _normalize_rows(z - centre) @ axis if axis.any() else posterior.max(axis=1)
            for centre, axis in zip(self.centres, self.axes)
        ]
        return np.stack(columns, axis=1) - self.cutoffs


def _normalize_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

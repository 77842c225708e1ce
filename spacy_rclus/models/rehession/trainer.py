"""Joint training: minimise -J_R - lambda_1 J_E - lambda_2 J_T, with true labels that maximise J_T."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse, special
from thinc.api import Model
from tqdm import tqdm

from ...label_model.matrix import LabelMatrix
from ..labels import append_none_gradient
from .features import concatenate_ranges
from .model import (
    Inputs,
    average_embeddings,
    compute_probabilities,
    embed_features,
    get_param,
    get_settings,
    set_param,
)


class Trainer:
    """Holds what only training needs: context embeddings v*, proficient subsets l, and Adagrad's sums.

    A step touches only the rows of the features in its batch, which a Thinc optimizer cannot do.
    """

    def __init__(self, model: Model, seed: int) -> None:
        self.model, self.settings = model, get_settings(model)
        self.rng = np.random.default_rng(seed)
        self.weights = {name: get_param(model, name).copy() for name in ("v", "W", "t", "bias")}
        for name, value in self.weights.items():
            set_param(model, name, value)
        self.weights["v*"] = np.zeros_like(self.weights["v"])
        self.weights["l"] = np.zeros((0, self.settings.mention_width), dtype=np.float32)
        self.weights["l bias"] = np.zeros(0, dtype=np.float32)
        self._sums = {name: np.zeros(len(value), dtype=np.float32) for name, value in self.weights.items()}
        self.functions: dict[str, int] = {}
        # The slides' phi_0 is chance among the labels and None; with a single label that would equal phi_1.
        self.phi0 = 1 / max(len(self.weights["bias"]), 3)
        self.phi1 = 1 - self.phi0

    def fit(
        self,
        inputs: Inputs,
        votes: LabelMatrix,
        targets: np.ndarray | None = None,
        sample_weights: np.ndarray | None = None,
    ) -> None:
        """Train on the candidates with votes. Without `targets`, true label discovery finds them.

        `sample_weights` weighs each entry's share of the extractor's loss.
        """
        sample_weights = votes.mark_entries() if sample_weights is None else sample_weights
        votes = votes.sort_by_row()
        rows = np.flatnonzero(sample_weights.any(axis=1))
        size = self.settings.batch_size
        # A small corpus needs more passes, to get enough steps.
        epochs = max(self.settings.epochs, min(400 * size // max(len(rows), 1), 60))
        for epoch in tqdm(range(epochs), desc="ReHession", unit="epoch", leave=False, disable=None):
            self.rng.shuffle(rows)
            for start in range(0, len(rows), size):
                rate = self.settings.learn_rate * (1 - (epoch + start / len(rows)) / epochs)
                self.run_step(inputs, votes, rows[start : start + size], targets, sample_weights, rate)

    def run_step(
        self,
        inputs: Inputs,
        votes: LabelMatrix,
        rows: np.ndarray,
        targets: np.ndarray | None,
        sample_weights: np.ndarray,
        rate: float,
    ) -> float:
        """Update the model on `rows` of `votes`, which is sorted by row. Return the squared error."""
        w, settings = self.weights, self.settings
        used, x = self._drop_features(inputs.features[rows])
        v = w["v"][used]
        mean = average_embeddings(x, v)
        z = np.tanh(mean @ w["W"])

        batch = _select_rows(votes, rows)
        functions = self._get_function_ids(batch.functions)[batch.function]
        proficiency = self._compute_proficiency(z, batch, functions)
        truth = self._infer_labels(batch, proficiency) if targets is None else targets[rows]

        # J_R, the KL divergence from the true labels.
        error = (compute_probabilities(self.model, z, batch.label_mask, inputs.prior[rows]) - truth).astype(
            np.float32
        )
        error *= sample_weights[rows].max(axis=1, keepdims=True) if settings.softmax else sample_weights[rows]
        d_logits = append_none_gradient(error)
        d_z = d_logits @ w["t"].T

        # J_T, the likelihood of each vote being right or wrong.
        right = np.where(
            batch.is_positive, truth[batch.row, batch.column], 1 - truth[batch.row, batch.column]
        )
        share = np.ones(len(right), dtype=np.float32)
        if settings.softmax:
            right = np.where(batch.is_none, 1 - truth.max(axis=1)[batch.row], right)
            share = np.where(batch.is_none, 1 / batch.label_mask.sum(axis=1)[batch.row], 1)
        correct = self._compute_correctness(proficiency)
        d_correct = (1 - right) / (1 - correct) - right / correct
        d_subset = share * d_correct * (self.phi1 - self.phi0) * proficiency * (1 - proficiency)
        by_function = sparse.csr_array(
            (d_subset.astype(np.float32), (batch.row, functions)), (len(z), len(w["l"]))
        )
        d_z += settings.truth_weight * (by_function @ w["l"])

        d_hidden = d_z * (1 - z * z)
        counts = np.maximum(np.diff(x.indptr), 1).astype(np.float32)[:, None]
        d_v = x.T @ (d_hidden @ w["W"].T / counts)
        if settings.cooccurrence_weight and settings.samples and x.nnz:
            d_v += settings.cooccurrence_weight * self._train_cooccurrence(x, v, used, rate)

        self._apply_gradient("v", d_v, rate, used)
        dense = {"W": mean.T @ d_hidden, "t": z.T @ d_logits, "bias": d_logits.sum(axis=0)}
        for name, gradient in dense.items():
            self._apply_gradient(name, gradient, rate)
        # Slowly, or one step could rate every function below chance, and the labels would flip for good.
        self._apply_gradient("l", by_function.T @ z, rate / 10)
        self._apply_gradient("l bias", by_function.sum(axis=0), rate / 10)
        return float((error**2).sum())

    def _drop_features(self, x: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
        """Dropout on the bags. Returns the features left, and the bags over just those."""
        kept = self.rng.random(x.nnz) >= self.settings.dropout
        used, columns = np.unique(x.indices[kept], return_inverse=True)
        starts = np.concatenate([[0], np.cumsum(kept)])[x.indptr]
        return used, sparse.csr_array((x.data[kept], columns, starts), shape=(x.shape[0], len(used)))

    def _train_cooccurrence(
        self, x: sparse.csr_array, v: np.ndarray, used: np.ndarray, rate: float
    ) -> np.ndarray:
        """J_E, by negative sampling. Updates v*, and returns the gradient of the batch's embeddings."""
        sizes = np.diff(x.indptr)
        rows = np.repeat(np.flatnonzero(sizes), self.settings.samples)
        first, second = x.indices[x.indptr[rows] + self.rng.integers(sizes[rows], size=(2, len(rows)))]
        noise = x.indices[self.rng.integers(x.nnz, size=self.settings.negatives * len(rows))]
        first, second = np.tile(first, 1 + self.settings.negatives), np.concatenate([second, noise])
        contexts, second = np.unique(second, return_inverse=True)
        context = self.weights["v*"][used[contexts]]
        error = special.expit(np.einsum("ij,ij->i", v[first], context[second]))
        error[: len(rows)] -= 1
        pairs = sparse.csr_array((error, (first, second)), shape=(len(v), len(contexts)))
        self._apply_gradient("v*", pairs.T @ v, rate, used[contexts])
        return pairs @ context

    def _apply_gradient(
        self, name: str, gradient: np.ndarray, rate: float, rows: np.ndarray | slice = slice(None)
    ) -> None:
        """Adagrad, with one sum for each row."""
        flat = gradient.reshape(len(gradient), -1 if len(gradient) else 1)
        self._sums[name][rows] += np.einsum("ij,ij->i", flat, flat) / flat.shape[1]
        flat *= (rate / np.sqrt(self._sums[name][rows] + 1e-4))[:, None]
        self.weights[name][rows] -= flat.reshape(gradient.shape)

    def _get_function_ids(self, names: Sequence[str]) -> np.ndarray:
        """A new labeling function starts out proficient nearly everywhere."""
        ids = [self.functions.setdefault(name, len(self.functions)) for name in names]
        if new := len(self.functions) - len(self.weights["l"]):
            self.weights["l"] = np.pad(self.weights["l"], ((0, new), (0, 0)))
            self.weights["l bias"] = np.pad(self.weights["l bias"], (0, new), constant_values=1.5)
            for name in ("l", "l bias"):
                self._sums[name] = np.pad(self._sums[name], (0, new), constant_values=1)
        return np.array(ids, dtype=int)

    def _compute_proficiency(self, z: np.ndarray, votes: LabelMatrix, functions: np.ndarray) -> np.ndarray:
        """For each vote, the probability that its mention is in its function's proficient subset."""
        return special.expit((z @ self.weights["l"].T + self.weights["l bias"])[votes.row, functions])

    def _compute_correctness(self, proficiency: np.ndarray) -> np.ndarray:
        return proficiency * self.phi1 + (1 - proficiency) * self.phi0

    def _infer_labels(self, votes: LabelMatrix, proficiency: np.ndarray) -> np.ndarray:
        """The labels that maximise J_T, among those voted."""
        log_odds = votes.sum_by_entry(
            special.logit(self._compute_correctness(proficiency)) * np.where(votes.is_positive, 1, -1)
        )
        log_odds[votes.sum_by_entry(votes.is_positive) == 0] = -np.inf
        is_true = (log_odds > 0) | (np.isfinite(log_odds) & (votes.sum_by_entry(~votes.is_positive) == 0))
        if self.settings.softmax:
            is_true &= (
                np.arange(log_odds.shape[1]) == np.where(is_true, log_odds, -np.inf).argmax(axis=1)[:, None]
            )
        return votes.apply_gold(is_true.astype(np.float32))

    def discover_labels(
        self, features: sparse.csr_array, votes: LabelMatrix
    ) -> tuple[np.ndarray, np.ndarray]:
        """The true label of every entry, and the probability that each vote is correct."""
        functions = self._get_function_ids(votes.functions)[votes.function]
        proficiency = self._compute_proficiency(embed_features(self.model, features), votes, functions)
        return self._infer_labels(votes, proficiency), self._compute_correctness(proficiency)


def _select_rows(matrix: LabelMatrix, rows: np.ndarray) -> LabelMatrix:
    """Return the votes on `rows`, renumbered in that order. `matrix` is sorted by row."""
    rows = rows.astype(matrix.row.dtype)
    starts = np.searchsorted(matrix.row, rows)
    new_rows, indices = concatenate_ranges(starts, np.searchsorted(matrix.row, rows, side="right") - starts)
    return replace(matrix.select_votes(indices), label_mask=matrix.label_mask[rows], row=new_rows)

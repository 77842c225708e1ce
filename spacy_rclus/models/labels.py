"""From logits to label probabilities, for both extractors. The last logit is that of no relation."""

import numpy as np
from scipy import special

MIN_POSITIVE_COUNT = 20
"""A model and its fallback have equal weight for a label with this many positive examples."""


def compute_label_probabilities(
    logits: np.ndarray, label_mask: np.ndarray, prior: np.ndarray, *, softmax: bool
) -> np.ndarray:
    """Return a sigmoid of each label against no relation or, with `softmax`, one distribution a row.

    `prior` is added to the labels' logits. Entries where `label_mask` is False are 0.
    """
    logits = logits + np.pad(prior, ((0, 0), (0, 1)))
    if not softmax:
        return special.expit(logits[:, :-1] - logits[:, -1:]) * label_mask
    padded_mask = np.pad(label_mask, ((0, 0), (0, 1)), constant_values=True)
    return special.softmax(np.where(padded_mask, logits, -np.inf), axis=1)[:, :-1]


def append_none_gradient(error: np.ndarray) -> np.ndarray:
    """Return the cross-entropy gradient of all logits. `error` is the labels' probabilities minus targets."""
    return np.concatenate([error, -error.sum(axis=1, keepdims=True)], axis=1)


def compute_support(targets: np.ndarray) -> np.ndarray:
    """Return, for each column of training `targets`, the weight of a model against its fallback, from 0 to 1.

    A model learns to reject a label that has few positive examples, however plainly a text states it.
    """
    squared_counts = np.count_nonzero(targets > 0.5, axis=0) ** 2
    return squared_counts / (squared_counts + MIN_POSITIVE_COUNT**2)


def blend_log_odds(first: np.ndarray, second: np.ndarray, weight: float | np.ndarray) -> np.ndarray:
    """Average two arrays of probabilities in log-odds space. `weight` is that of `second`."""
    log_odds = [special.logit(probabilities.clip(1e-4, 1 - 1e-4)) for probabilities in (first, second)]
    return special.expit((1 - weight) * log_odds[0] + weight * log_odds[1])

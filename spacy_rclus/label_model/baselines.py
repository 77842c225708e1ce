"""Label models without weights. ReHession's truth discovery, which uses context, is in `models.rehession`."""

import numpy as np

from .matrix import LabelMatrix


def predict_majority(matrix: LabelMatrix) -> np.ndarray:
    """An entry is true if it has more positive than negative votes."""
    return matrix.apply_gold(
        (matrix.sum_by_entry(np.where(matrix.is_positive, 1, -1)) > 0).astype(np.float32)
    )


def predict_investment(matrix: LabelMatrix, *, rounds: int = 10, growth: float = 1.2) -> np.ndarray:
    """Investment (Pasternack and Roth 2010), ReHession's baseline for truth discovery.

    Each function divides its trust among its claims, and receives a proportional share of their belief.
    """
    claim = matrix.entries * 2 + matrix.is_positive
    counts = np.maximum(np.bincount(matrix.function, minlength=len(matrix.functions)), 1)
    stakes = np.ones(len(counts))
    belief: np.ndarray = np.zeros(matrix.label_mask.size * 2)
    for _ in range(rounds):
        stake = stakes[matrix.function]
        invested = np.bincount(claim, stake, len(belief))
        belief = invested**growth
        trust = np.bincount(matrix.function, belief[claim] * stake / invested[claim], len(counts))
        stakes = np.maximum(trust / counts / np.max(trust / counts, initial=1e-12), 1e-12)
    negative, positive = belief.reshape(*matrix.label_mask.shape, 2).transpose(2, 0, 1)
    return matrix.apply_gold((positive > negative).astype(np.float32))


BASELINES = {"majority": predict_majority, "investment": predict_investment}

"""Coverage, overlap and conflict of labeling functions, as in Snorkel's LF analysis."""

from typing import NamedTuple

import numpy as np

from .matrix import LabelMatrix


class FunctionSummary(NamedTuple):
    name: str
    votes: int
    """The number of rows that it votes on."""
    coverage: float
    """Their share of all rows."""
    overlap: float
    """The share of its votes on entries that another function votes on too."""
    conflict: float
    """The share on entries where another function's vote has the opposite sign."""
    reliability: float
    """ReHession's mean probability that its votes are correct."""


def summarize_functions(matrix: LabelMatrix, correctness: np.ndarray) -> list[FunctionSummary]:
    """Return a summary of each function that voted. `correctness` has an item for each vote."""
    row_count, entry, is_positive = len(matrix.label_mask), (matrix.row, matrix.column), matrix.is_positive
    positive, negative = matrix.sum_by_entry(is_positive)[entry], matrix.sum_by_entry(~is_positive)[entry]
    vote_counts = np.bincount(matrix.function, minlength=len(matrix.functions))
    function_rows = np.unique(matrix.function.astype(np.int64) * row_count + matrix.row)
    row_counts = np.bincount(function_rows // row_count, minlength=len(vote_counts)).tolist()
    means = [
        np.bincount(matrix.function, values, len(vote_counts)) / np.maximum(vote_counts, 1)
        for values in (positive + negative > 1, np.where(is_positive, negative, positive) > 0, correctness)
    ]
    return sorted(
        FunctionSummary(name, row_counts[i], row_counts[i] / row_count, *(float(mean[i]) for mean in means))
        for i, name in enumerate(matrix.functions)
        if vote_counts[i]
    )

"""Label matrices for tests."""

import numpy as np

from spacy_rclus.label_model.matrix import LabelMatrix

ABSTAIN = np.nan


def build_matrix(*functions, label_mask=None, overrides=()):
    """Each function is a table of values, with `ABSTAIN` for no vote. They are named f0, f1 and so on."""
    values = np.stack(functions, axis=2, dtype=np.float32)
    label_mask = np.ones(values.shape[:2], dtype=bool) if label_mask is None else np.array(label_mask)
    row, column, function = np.nonzero(~np.isnan(values))
    names = tuple(f"f{i}" for i in range(len(functions)))
    is_none = np.zeros(len(row), dtype=bool)
    return LabelMatrix(
        label_mask, names, row, column, function, values[row, column, function], is_none, frozenset(overrides)
    )


def list_votes(matrix):
    """Return the row, column, function name and value of each vote, sorted."""
    names = [matrix.functions[i] for i in matrix.function]
    return sorted(zip(matrix.row.tolist(), matrix.column.tolist(), names, matrix.value.tolist()))

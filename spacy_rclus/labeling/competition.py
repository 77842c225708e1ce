"""Competition between the entries of one pair: its two directions, and the relations with the same types.

The NLI model accepts several loosely fitting phrases for one statement, so an entry counts by its margin to them.
"""

import numpy as np

from ..data.table import CandidateTable
from ..label_model.matrix import LabelMatrix
from .base import name_by_label
from .patterns import WEAK_TRIGGER

MAX_MARGIN = 3


def label_competition(table: CandidateTable, margins: np.ndarray) -> LabelMatrix:
    """Vote against each entry that loses to a competitor. The value is its item of `margins`."""
    mask = table.label_mask
    return LabelMatrix.from_array(mask, name_by_label(table, "rival"), margins, mask & (margins < 0))


def compute_margins(table: CandidateTable, matrix: LabelMatrix, log_odds: np.ndarray) -> np.ndarray:
    """Return each entry's log odds minus its best competitor's, within `MAX_MARGIN`.

    Unless the schema is exclusive, an entry that a pattern matches competes only with its other direction. It
    has wording of its own, so a pair keeps two relations that are both stated.
    """
    own = np.where(table.label_mask, log_odds, -np.inf)
    reverse = np.where((table.reverse_rows >= 0)[:, None], own[table.reverse_rows], -np.inf)
    either_direction, other_label = np.maximum(own, reverse), np.full(own.shape, -np.inf)
    for columns in group_competing_columns(table):
        for column in columns:
            others = [other for other in columns if other != column]
            other_label[:, column] = either_direction[:, others].max(axis=1, initial=-np.inf)
    if not table.schema.exclusive:
        other_label[find_stated_entries(matrix)] = -np.inf
    reverse[:, [relation.symmetric for relation in table.schema.relations.values()]] = -np.inf
    return np.clip(log_odds - np.maximum(reverse, other_label), -MAX_MARGIN, MAX_MARGIN)


def group_competing_columns(table: CandidateTable) -> list[list[int]]:
    """Partition the columns by their relations' types. In an exclusive schema, all of them compete."""
    groups: dict[str, list[int]] = {}
    for column, (_, heads, tails, _) in enumerate(table.signatures.rows):
        groups.setdefault("" if table.schema.exclusive else repr((heads, tails)), []).append(column)
    return list(groups.values())


def find_stated_entries(matrix: LabelMatrix) -> np.ndarray:
    """Return a mask of the entries that a surface pattern or a content word on their path matches."""
    return matrix.mark_entries(matrix.is_from("surface", "path")) & ~matrix.mark_entries(
        matrix.is_from(WEAK_TRIGGER)
    )

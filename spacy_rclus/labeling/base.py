"""The interface of a labeling function."""

from collections.abc import Callable, Iterable

import numpy as np

from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Vote
from ..label_model.matrix import LabelMatrix

type LabelingFunction = Callable[[CandidateTable], LabelMatrix]
"""Returns unweighted votes on the entries of the table's `label_mask`, and abstains on the others."""


def collect_votes(
    table: CandidateTable, vote: Callable[[AnalyzedDoc], Iterable[Vote]], *, overrides: Iterable[str] = ()
) -> LabelMatrix:
    """Apply a function of one document to all of `table`. The functions named in `overrides` give gold labels."""
    columns = {label: column for column, label in enumerate([None, *table.labels], start=-1)}
    votes = (
        (offset + candidate, columns[label], function, value)
        for offset, document in zip(table.row_offsets.tolist(), table.documents)
        if document.candidates
        for candidate, label, value, function in vote(document)
    )
    return LabelMatrix.from_entries(table.label_mask, votes, overrides=overrides)


def name_by_label(table: CandidateTable, source: str) -> list[str]:
    """Return a function name for each label, so that truth discovery rates `source` on each separately."""
    return [f"{source}:{label}" for label in table.labels]


def vote_none(table: CandidateTable, function: str, rows: np.ndarray) -> LabelMatrix:
    """Vote against every label of the candidates where the boolean array `rows` is true."""
    return LabelMatrix.from_array(
        table.label_mask, function, -1, rows[:, None] & table.label_mask, is_none=True
    )

"""Adjusting the NLI model's votes, whose reliability differs between schemas, relations and pairs."""

from dataclasses import replace

import numpy as np

from ..data.table import CandidateTable
from ..label_model.matrix import LabelMatrix
from .competition import MAX_MARGIN, compute_margins, group_competing_columns, label_competition

CALIBRATION = "calibration"
"""The source of the terms that only adjust an NLI vote. They are no evidence by themselves."""
NLI_SOURCES = ("entailment", "estimate")
BIAS_PSEUDOCOUNT = 20
"""Shrinks the bias of a relation with few samples towards zero."""


def label_context(table: CandidateTable, matrix: LabelMatrix, log_odds: np.ndarray) -> LabelMatrix:
    """Return the votes that depend on all others: competition, and the calibration of the NLI votes.

    `log_odds` decide the competition. An NLI vote counts less if it wins narrowly. It also counts less if its
    relation lists triggers and none is present; without such a list, the lack of a match means little.
    """
    margins, has_nli = (
        compute_margins(table, matrix, log_odds),
        matrix.mark_entries(matrix.is_from(*NLI_SOURCES)),
    )
    has_triggers = np.array([bool(relation.triggers) for relation in table.schema.relations.values()])
    is_matched = matrix.mark_entries(matrix.is_from("surface", "path"))
    terms = {
        "margin": np.maximum(margins, 0) - MAX_MARGIN,
        "missing trigger": -1.0 * (has_triggers & ~is_matched),
    }
    calibration = (
        LabelMatrix.from_array(table.label_mask, f"{CALIBRATION}:{name}", values, has_nli & (values < 0))
        for name, values in terms.items()
    )
    return LabelMatrix.concatenate([label_competition(table, margins), *calibration])


def center_nli_votes(table: CandidateTable, matrix: LabelMatrix, log_odds: np.ndarray) -> LabelMatrix:
    """Remove each relation's bias from the NLI values of a corpus, so that a broad phrase wins no more often.

    The bias is the mean value on the queried entries that lose their competition, which are mostly false,
    relative to the mean of the competing relations.
    """
    is_lost = (
        matrix.is_from("entailment") & (compute_margins(table, matrix, log_odds) < 0).ravel()[matrix.entries]
    )
    bias = np.zeros(len(table.labels), dtype=np.float32)
    for columns in group_competing_columns(table):
        is_sample = is_lost & np.isin(matrix.column, columns)
        if is_sample.any():
            residuals = matrix.value[is_sample] - matrix.value[is_sample].mean()
            sums, counts = (np.bincount(matrix.column[is_sample], w, len(bias)) for w in (residuals, None))
            bias += sums / (counts + BIAS_PSEUDOCOUNT)
    return replace(matrix, value=matrix.value - bias[matrix.column] * matrix.is_from(*NLI_SOURCES))

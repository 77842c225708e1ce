"""The entries whose statement is ended, planned or alleged.

A model that reads the sentence rejects these, since they do not entail the relation's phrase. Where the rules
are confident, their score stands, and the decoder flags the statement. So it does for a gapped coordination
("bought Beta in 2019 and Gamma in 2022"), whose later conjuncts the models score low.
"""

import numpy as np

from ..candidates.attributes import read_time
from ..candidates.predication import Predication
from ..candidates.status import find_ending_event
from ..data.table import CandidateTable

MIN_RULE_PROBABILITY = 0.7
"""A match of a surface pattern reaches this, and a trigger alone does not."""


def find_qualified_entries(table: CandidateTable, mask: np.ndarray) -> np.ndarray:
    """Return the entries of `mask` whose statement is ended, planned, alleged or gapped."""
    is_qualified, relations = np.zeros_like(mask), list(table.schema.relations.values())
    rows, columns = np.nonzero(mask)
    for row, column, (document, candidate) in zip(rows, columns, table.get_rows(rows)):
        statement = Predication(document, candidate, relations[column])
        modality, _, status = read_time(statement)
        is_ending = status == "ended" or (status == "current" and find_ending_event(statement) is not None)
        is_gapped = any(gapping.verb in candidate.inner_tokens for gapping in document.parse.gappings)
        is_qualified[row, column] = is_ending or is_gapped or modality in ("planned", "alleged")
    return is_qualified


def restore_qualified_scores(
    table: CandidateTable, probabilities: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Return `probabilities`, with the confident `prior` of each qualified entry that they reject."""
    is_rejected = table.label_mask & (prior >= MIN_RULE_PROBABILITY) & (probabilities < 0.5)
    return np.where(find_qualified_entries(table, is_rejected), prior, probabilities)

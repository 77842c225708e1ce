"""Users' own labeling functions, and their registries."""

from collections.abc import Iterator
from dataclasses import replace

import catalogue
import numpy as np
from spacy.tokens import Span

from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Vote
from ..errors import RclusError, suggest_choice
from ..label_model.matrix import LabelMatrix
from .base import collect_votes

labeling_functions = catalogue.create("spacy_rclus", "labeling_functions", entry_points=True)
"""Functions of a head and a tail `Span`, which return a label, `False` for no relation, or `None`."""
batch_labeling_functions = catalogue.create("spacy_rclus", "batch_labeling_functions", entry_points=True)
"""Functions of a `CandidateTable`, which return an array with a value for each row and label, or 0."""


def list_registered_functions() -> list[str]:
    return sorted({*labeling_functions.get_all(), *batch_labeling_functions.get_all()})


def apply_registered_function(name: str, table: CandidateTable) -> LabelMatrix:
    """Apply the function that either registry has under `name`."""
    if name in batch_labeling_functions:
        return _apply_batch_function(name, table)
    if name in labeling_functions:
        return _apply_pair_function(name, table)
    raise RclusError(
        f'No labeling function is registered as "{name}". Import the module that has '
        f'@spacy_rclus.labeling_functions.register("{name}") first.'
    )


def _apply_batch_function(name: str, table: CandidateTable) -> LabelMatrix:
    mask = table.label_mask
    values = np.asarray(batch_labeling_functions.get(name)(table), dtype=np.float32) if len(table) else mask
    if values.shape != mask.shape or not np.isfinite(values).all():
        raise RclusError(
            f'The labeling function "{name}" must return finite numbers of shape {mask.shape}, with 0 where it '
            f"abstains. It returned an array of shape {values.shape}."
        )
    return LabelMatrix.from_array(mask, name, values, mask & (values != 0))


def _apply_pair_function(name: str, table: CandidateTable) -> LabelMatrix:
    function = labeling_functions.get(name)

    def vote(document: AnalyzedDoc) -> Iterator[Vote]:
        for i, candidate in enumerate(document.candidates):
            result = function(*(Span(document.parse.doc, m.start, m.end, m.labels[0]) for m in candidate[:2]))
            if result is False:
                yield Vote(i, None, -1, name)
            elif result in candidate.labels:
                yield Vote(i, result, 1, name)
            elif result is not None and result not in table.labels:
                raise RclusError(
                    f'The labeling function "{name}" returned {result!r}, which is not a relation of the '
                    f"schema. {suggest_choice(str(result), table.labels)}"
                )

    # The matrix lists the function even if it always abstains, so that settings can name it.
    return replace(collect_votes(table, vote), functions=(name,))

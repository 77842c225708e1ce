"""Combining the labeling functions of entity types."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..label_model.matrix import LabelMatrix
from ..label_model.model import LabelModel, Weight, sum_to_probabilities
from ..schema import Schema
from .decoding import THRESHOLD, ScoredCandidates, TypedSpan, decode_spans
from .known_names import (
    OVERRIDES,
    KnownName,
    KnownNames,
    label_base_entities,
    list_schema_names,
    select_overrides,
)
from .structure import label_boundaries, label_class_words, label_usage
from .table import PhraseTable

LABEL_MODEL = LabelModel(
    {
        "entailment": Weight(1, 0.5),
        "estimate": Weight(1, 0.5),
        "unscored": Weight(5),
        **dict.fromkeys((*OVERRIDES, "relation example"), Weight(10)),
        "kb": Weight(7),
        "base label": Weight(3),
        "structure:class word": Weight(12),
        "structure:common noun": Weight(12),
        "structure:adjective": Weight(4),
        "structure:determiner": Weight(8),
        "boundary": Weight(12),
    }
)
"""The weights are not fitted. They were chosen by inspecting errors on CDR's dev set."""


class LabeledTable(NamedTuple):
    table: PhraseTable
    weighted: LabelMatrix
    """All votes, as log odds."""
    probabilities: np.ndarray

    def get_candidates(self, document: int) -> ScoredCandidates:
        rows = self.table.candidates[document]
        return ScoredCandidates(list(rows), self.probabilities[list(rows.values())])


class PhraseLabeler:
    """Applies the labeling functions of `types`, which `schema` describes. `names` add to the schema's own."""

    def __init__(self, schema: Schema, types: Sequence[str], names: Iterable[KnownName] = ()) -> None:
        self.schema, self.types = schema, tuple(types)
        self.known_names = KnownNames(
            name for name in (*list_schema_names(schema), *names) if name.type in types
        )
        self.overrides = select_overrides(self.known_names.names)

    def label_table(
        self, table: PhraseTable, label_entailment: Callable[[LabelMatrix], LabelMatrix]
    ) -> LabeledTable:
        """`label_entailment` takes the votes on known names."""
        known = self.known_names.label_table(table)
        scored = label_entailment(known)
        unscored = LabelMatrix.from_array(table.label_mask, "unscored", -1, ~scored.mark_entries())
        matrix = LabelMatrix.concatenate([known, scored, unscored, label_base_entities(table, self.schema)])
        is_known = known.mark_entries()
        log_odds = LABEL_MODEL.predict_log_odds(matrix)
        matrix += label_class_words(table, self.schema.descriptions, log_odds).select_entries(~is_known)
        matrix += label_usage(table, LABEL_MODEL.predict_log_odds(matrix)).select_entries(~is_known)
        is_exempt = is_known | np.array([phrase.istitle() for phrase in table.phrases], dtype=bool)[:, None]
        matrix += label_boundaries(table, LABEL_MODEL.predict_log_odds(matrix), is_exempt)
        weighted = LABEL_MODEL.weigh_votes(matrix)
        return LabeledTable(table, weighted, sum_to_probabilities(weighted))

    def decode_document(self, labeled: LabeledTable, document: int) -> list[TypedSpan]:
        parse, candidates = labeled.table.parses[document], labeled.get_candidates(document)
        return decode_spans(parse, candidates, self.types, THRESHOLD, self.overrides)

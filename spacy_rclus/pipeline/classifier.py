"""The `rclus_classifier` component."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.training import Example
from thinc.api import Optimizer

from ..data.storage import get_stored_data
from ..data.table import CandidateTable
from ..label_model.matrix import LabelMatrix
from ..label_model.model import sum_to_probabilities
from ..labeling.qualified import restore_qualified_scores
from ..models.labels import append_none_gradient, blend_log_odds, compute_label_probabilities, compute_support
from ..models.prompt.model import load_weights, restore_weights, set_dropout
from ..schema import SLOT
from ..text.lexicon import get_gloss
from .decoding import select_best_mentions
from .trainable import MIN_STORED_SCORE, TrainableExtractor


class PromptClassifier(TrainableExtractor):
    """A prompt-tuned masked language model.

    Where the component named `gate` has voted on a Doc, only the entries that it scored at `gate_threshold` or
    more are classified, and its log odds are `gate_weight` of the result.
    """

    SETTINGS = (*TrainableExtractor.SETTINGS, "rules_weight", "gate", "gate_threshold", "gate_weight")
    rules_weight: float
    gate: str | None
    gate_threshold: float
    gate_weight: float
    support: np.ndarray | float = 1.0
    """For each label, a factor on this model's weight against the gate. It is low for a rare label."""

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Any = None, frozen_layers: int = 0
    ) -> None:
        """Load the pretrained model, and take the label words from the schema."""
        words = [
            (
                get_gloss(self.lexicon, relation.head[0]),
                SLOT.sub("", relation.phrase[0]).strip(),
                get_gloss(self.lexicon, relation.tail[0]),
            )
            for relation in self.schema.relations.values()
        ]
        load_weights(self.model, [*words, ("entity", self.lexicon.no_relation, "entity")], frozen_layers)
        self.support = compute_support(sum_to_probabilities(self.read_references(get_examples())[1]))

    def predict_proba(self, table: CandidateTable, mask: np.ndarray) -> np.ndarray:
        """Return the model's own probabilities, in the rows that have an entry in `mask`, and 0 elsewhere."""
        self.check_trained()
        probabilities = np.zeros(mask.shape, dtype=np.float32)
        if len(rows := np.flatnonzero(mask.any(axis=1))):
            logits = self.model.predict(table.get_rows(rows))
            probabilities[rows] = self._normalize_logits(logits, table, rows, table.label_mask)
        return probabilities

    def _normalize_logits(
        self, logits: np.ndarray, table: CandidateTable, rows: np.ndarray, mask: np.ndarray
    ) -> np.ndarray:
        prior = self.compute_rule_log_odds(self.apply_rules(table, self.rules_weight), self.rules_weight)
        return compute_label_probabilities(
            logits, mask[rows], prior[rows], softmax=self.model.attrs["softmax"]
        )

    def resolve_gate_thresholds(self) -> np.ndarray:
        """Return the gate's threshold for each label. A label's threshold below `MIN_STORED_SCORE` lowers it."""
        thresholds = np.array(list(self.resolve_thresholds().values()))
        is_low = thresholds < MIN_STORED_SCORE
        return np.where(is_low, np.minimum(thresholds, self.gate_threshold), self.gate_threshold)

    def label_table(self, table: CandidateTable, earlier: LabelMatrix) -> tuple[LabelMatrix, np.ndarray]:
        has_gate = [self.gate in get_stored_data(document.parse.doc)["votes"] for document in table.documents]
        is_gated = np.repeat(has_gate, np.diff(table.row_offsets)).astype(bool)[:, None]
        gate_scores = sum_to_probabilities(earlier.select_votes(earlier.is_from(self.gate or "")))
        is_passed = select_best_mentions(table, gate_scores, gate_scores >= self.resolve_gate_thresholds())
        is_scored = table.label_mask & (~is_gated | is_passed)
        gate_weights = is_gated * (1 - self.support * (1 - self.gate_weight))
        probabilities = blend_log_odds(self.predict_proba(table, is_scored), gate_scores, gate_weights)
        probabilities = restore_qualified_scores(table, probabilities, gate_scores)
        return self.build_votes(table, earlier, probabilities, is_scored)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: Any = None,
    ) -> dict[str, float]:
        set_dropout(self.model, drop)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        table, matrix = self.read_references(examples)
        targets, is_labelled = sum_to_probabilities(matrix), matrix.mark_entries()
        if len(rows := np.flatnonzero(is_labelled.any(axis=1))):
            logits, backprop = self.model.begin_update(table.get_rows(rows))
            error = (self._normalize_logits(logits, table, rows, is_labelled) - targets[rows]) * is_labelled[
                rows
            ]
            backprop(append_none_gradient(error) / len(table.documents))
            losses[self.name] += float((error**2).sum())
            if sgd:
                self.finish_update(sgd)
        return losses

    def dump_state(self) -> dict[str, Any]:
        return super().dump_state() | {"support": np.asarray(self.support).tolist()}

    def load_state(self, state: dict[str, Any]) -> None:
        super().load_state(state)
        self.support = np.asarray(state.get("support", 1.0))

    def load_model(self, data: bytes) -> None:
        restore_weights(self.model, data)

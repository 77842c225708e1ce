"""The `rclus_rehession` component."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy import special
from spacy.training import Example
from spacy.vocab import Vocab

from ..data.table import CandidateTable
from ..label_model.baselines import BASELINES
from ..label_model.matrix import LabelMatrix
from ..label_model.model import PRIOR, sum_to_probabilities
from ..labeling.qualified import restore_qualified_scores
from ..models.rehession.model import (
    Inputs,
    featurize,
    get_settings,
    reset_weights,
    select_features,
    shrink_residuals,
)
from ..models.rehession.trainer import Trainer
from .extractor import Extractor
from .trainable import MIN_STORED_SCORE, TrainableExtractor

MAX_EXCLUDED_SCORE = 0.02
"""For an entry that a rule excludes. It is below the gate of every threshold that a build selects."""


class ReHession(TrainableExtractor):
    """The fast extractor: embeds a candidate's text and path features, and needs no transformer."""

    _trainer: Trainer | None = None

    def label_table(self, table: CandidateTable, earlier: LabelMatrix) -> tuple[LabelMatrix, np.ndarray]:
        self.check_trained()
        rules = self.apply_rules(table, get_settings(self.model).rules_weight)
        probabilities = self.model.predict(self.build_inputs(table, rules))
        rule_scores = special.expit(self.label_model.predict_log_odds(rules))
        probabilities = restore_qualified_scores(table, probabilities, rule_scores)
        # These constructions are too rare in training for the model to have learnt them.
        np.minimum(
            probabilities,
            MAX_EXCLUDED_SCORE,
            out=probabilities,
            where=self.label_model.find_exclusions(rules),
        )
        return self.build_votes(table, earlier, probabilities, probabilities >= self._find_min_score())

    def _find_min_score(self) -> float:
        """Return the lowest probability that any extractor of the pipeline can use. Lower ones are not stored."""
        limits = [MIN_STORED_SCORE]
        for component in (self, *self.list_components()):
            if isinstance(component, Extractor):
                limits += [component.threshold, *component.thresholds.values()]
                limits.append(getattr(component, "gate_threshold", 1))
        return max(min(limits), 1e-4)

    def build_inputs(self, table: CandidateTable, rules: LabelMatrix | None = None) -> Inputs:
        """`rules` is the result of `apply_rules`, if the caller has it."""
        weight = get_settings(self.model).rules_weight
        prior = self.compute_rule_log_odds(rules or self.apply_rules(table, weight), weight)
        return Inputs(featurize(self.model, table.documents), table.label_mask, prior)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Any = None, seed: int = 0
    ) -> None:
        self.prepare_model(self.read_references(get_examples())[0], self.vocab, seed)

    def prepare_model(self, table: CandidateTable, vocab: Vocab, seed: int) -> None:
        """Select the features from a corpus and the vectors of `vocab`, and initialize the weights."""
        select_features(self.model, table.documents, vocab, seed)
        reset_weights(self.model, len(self.labels), seed)
        self._trainer = None

    def compute_targets(self, matrix: LabelMatrix, weighted_probabilities: np.ndarray) -> np.ndarray | None:
        """Return the training labels that the setting `merge` selects, or `None` for truth discovery."""
        method = get_settings(self.model).merge
        if method == "weighted":
            return weighted_probabilities
        return BASELINES[method](matrix) if method in BASELINES else None

    def fit(
        self,
        inputs: Inputs,
        matrix: LabelMatrix,
        targets: np.ndarray | None,
        sample_weights: np.ndarray | None = None,
        *,
        seed: int = 0,
    ) -> Trainer:
        """Train from random weights on a whole corpus. The trainer has the functions' proficient subsets."""
        reset_weights(self.model, len(self.labels), seed)
        trainer = Trainer(self.model, seed)
        trainer.fit(inputs, matrix, targets, sample_weights)
        return trainer

    def fall_back_to_rules(self, support: np.ndarray) -> None:
        """Move each label's scores towards those of the rules alone, by one minus its `support`."""
        if get_settings(self.model).rules_weight:
            shrink_residuals(self.model, support, -self.label_model.get_weight(PRIOR).slope)

    def update(
        self, examples: Iterable[Example], *, drop: float = 0.0, sgd: Any = None, losses: Any = None
    ) -> dict[str, float]:
        """Take one step. Dropout and the optimizer are the model's own, so `drop` and `sgd` have no effect."""
        losses = {} if losses is None else losses
        table, matrix = self.read_references(examples)
        loss = 0.0
        if len(rows := np.unique(matrix.row)):
            self._trainer = self._trainer or Trainer(self.model, seed=0)
            targets = self.compute_targets(matrix, sum_to_probabilities(matrix))
            rate = self._trainer.settings.learn_rate
            loss = self._trainer.run_step(
                self.build_inputs(table), matrix.sort_by_row(), rows, targets, matrix.mark_entries(), rate
            )
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

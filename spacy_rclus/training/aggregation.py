"""From the votes of all stages to training labels."""

from typing import NamedTuple, Self

import numpy as np
from scipy import special

from ..label_model.matrix import LabelMatrix
from ..label_model.model import LabelModel
from ..label_model.queries import MIN_PLAUSIBLE_LOG_ODDS
from ..label_model.sharpening import DECISION_THRESHOLD, sharpen_probabilities
from ..labeling.calibration import CALIBRATION, NLI_SOURCES, center_nli_votes, label_context
from ..models.labels import blend_log_odds
from ..models.rehession.model import Inputs
from ..pipeline.rehession import ReHession
from .clustering import Clusters
from .corpus import TrainingCorpus
from .project import Project
from .querying import ENTAILMENT_PATH

LABELS_PATH = "corpus/selected/labels.npz"
IMPUTED_SAMPLE_WEIGHT = 0.3
"""For an entry that the NLI model was not queried on, but that other functions have evidence on."""
GOLD_SAMPLE_WEIGHT = 2
"""For an entry with a gold label or a review decision."""
MIN_PLAUSIBLE_PROBABILITY = 0.03
"""An entry below this is an easy negative, which the classifier seldom needs to see."""


class TrainingLabels(NamedTuple):
    """Each array has a value for each entry of the corpus's table."""

    probabilities: np.ndarray
    """The label model's, sharpened."""
    sample_weights: np.ndarray
    smoothed: np.ndarray
    """The predictions of a first ReHession extractor that was trained on `probabilities`."""

    @classmethod
    def load(cls, project: Project) -> Self:
        with np.load(project.root / LABELS_PATH) as arrays:
            return cls(**arrays)

    @property
    def is_imputed(self) -> np.ndarray:
        return self.sample_weights < 1


def collect_matrix(corpus: TrainingCorpus) -> LabelMatrix:
    """Return the votes of all stages, except those that the preset's `training.without` names."""
    without, matrix = corpus.project.preset.training.without, corpus.matrix
    clusters = Clusters.load(corpus.project).to_matrix(matrix.label_mask)
    matrix = LabelMatrix.concatenate([matrix, corpus.load_matrix(ENTAILMENT_PATH), clusters])
    matrix = matrix.select_votes(~matrix.is_from(*without))
    # Centering decides only the competition: it would also penalize a relation for being frequent.
    centered = center_nli_votes(corpus.table, matrix, corpus.label_model.predict_log_odds(matrix))
    context = label_context(corpus.table, matrix, corpus.label_model.predict_log_odds(centered))
    return (matrix + context.select_votes(~context.is_from(*without))).sort_by_row()


def select_evidence(matrix: LabelMatrix) -> LabelMatrix:
    """Return the votes of the labeling functions, without the terms that only the weighted label model reads."""
    return matrix.select_votes(~matrix.is_from(CALIBRATION))


def _exclude_nli_votes(matrix: LabelMatrix) -> LabelMatrix:
    """Return the votes that do not depend on the NLI model."""
    return matrix.select_votes(~matrix.is_from(*NLI_SOURCES, CALIBRATION, "rival"))


def _average_imputed(matrix: LabelMatrix, label_model: LabelModel) -> np.ndarray:
    """Return the label model's probabilities. An imputed value has half the effect of a measured one."""
    probabilities = label_model.predict_proba(matrix)
    without_nli = special.expit(label_model.predict_log_odds(_exclude_nli_votes(matrix)))
    is_imputed = matrix.mark_entries(matrix.is_from("estimate"))
    return matrix.apply_gold(
        np.where(is_imputed, blend_log_odds(probabilities, without_nli, 0.5), probabilities)
    )


def compute_sample_weights(matrix: LabelMatrix, label_model: LabelModel) -> np.ndarray:
    """An entry that the budget did not reach is unknown and not negative: its weight is 0.

    It is trained on only if another function votes for it, or if the others rule it out.
    """
    is_imputed, others = matrix.mark_entries(matrix.is_from("estimate")), _exclude_nli_votes(matrix)
    has_evidence = others.mark_entries(others.is_positive)
    has_evidence |= label_model.predict_log_odds(others) < MIN_PLAUSIBLE_LOG_ODDS
    is_gold = matrix.mark_entries(matrix.is_from("review", *matrix.overrides))
    weights = np.where(is_imputed, IMPUTED_SAMPLE_WEIGHT * has_evidence, matrix.mark_entries())
    return np.where(is_gold, GOLD_SAMPLE_WEIGHT, weights).astype(np.float32)


def aggregate_votes(
    extractor: ReHession, inputs: Inputs, matrix: LabelMatrix, label_model: LabelModel, seed: int
) -> tuple[TrainingLabels, np.ndarray]:
    """Train `extractor` on `matrix`. Return the labels, and the probability that each vote is correct.

    The votes are those of `select_evidence`.
    """
    sample_weights, evidence = compute_sample_weights(matrix, label_model), select_evidence(matrix)
    weighted = _average_imputed(matrix, label_model)
    threshold = extractor.schema.threshold or DECISION_THRESHOLD
    targets = extractor.compute_targets(evidence, sharpen_probabilities(weighted, threshold))
    trainer = extractor.fit(inputs, evidence, targets, sample_weights, seed=seed)
    discovered, correctness = trainer.discover_labels(inputs.features, evidence)
    probabilities = discovered if targets is None else targets
    return TrainingLabels(probabilities, sample_weights, extractor.model.predict(inputs)), correctness

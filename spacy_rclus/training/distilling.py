"""The `distill` stage: the classifier votes, and the fast extractor is trained on the result."""

import numpy as np
import spacy
from tqdm import tqdm

from ..files import write_atomically
from ..label_model.matrix import LabelMatrix
from ..models.labels import blend_log_odds, compute_support
from ..pipeline.classifier import PromptClassifier
from .aggregation import MIN_PLAUSIBLE_PROBABILITY, TrainingLabels, collect_matrix, select_evidence
from .corpus import TrainingCorpus
from .project import Project

BATCH_ROWS = 4000
MIN_SAMPLE_WEIGHT = 0.6


def distill_classifier(project: Project) -> None:
    corpus, labels = TrainingCorpus(project), TrainingLabels.load(project)
    matrix, label_mask = select_evidence(collect_matrix(corpus)), corpus.table.label_mask
    best = np.maximum(labels.probabilities * labels.sample_weights, labels.smoothed)
    is_plausible = label_mask & (best >= MIN_PLAUSIBLE_PROBABILITY)
    predicted = _classify_corpus(corpus, is_plausible)
    is_scored = is_plausible.any(axis=1, keepdims=True) & label_mask
    matrix += LabelMatrix.from_array(label_mask, "classifier", predicted - 0.5, is_scored)
    # An unknown entry has no label of its own, so it takes the classifier's or else the first extractor's.
    is_unknown = labels.sample_weights == 0
    support = compute_support(labels.probabilities * ~is_unknown)
    classifier_weight = np.where(is_unknown, 1, support * np.where(labels.is_imputed, 0.6, 0.35))
    unscored = np.where(is_unknown, labels.smoothed, np.minimum(labels.probabilities, labels.smoothed))
    targets = np.where(
        is_scored, blend_log_odds(labels.probabilities, predicted, classifier_weight), unscored
    )
    sample_weights = np.maximum(labels.sample_weights, MIN_SAMPLE_WEIGHT * label_mask)
    nlp, extractor, inputs = corpus.create_rehession()
    extractor.fit(inputs, matrix, matrix.apply_gold(targets), sample_weights, seed=project.preset.seed)
    extractor.fall_back_to_rules(support)
    with write_atomically(project.root / "training/rehession") as temporary_path:
        nlp.to_disk(temporary_path)


def _classify_corpus(corpus: TrainingCorpus, mask: np.ndarray) -> np.ndarray:
    """Return the classifier's probabilities for the rows that have an entry in `mask`."""
    classifier = spacy.load(corpus.project.root / "training/classifier/model-last").get_pipe(
        "rclus_classifier"
    )
    assert isinstance(classifier, PromptClassifier)
    table, predicted = corpus.table, np.zeros(mask.shape, dtype=np.float32)
    boundaries = np.unique(
        np.searchsorted(table.row_offsets, [*range(0, len(table), BATCH_ROWS), len(table)])
    )
    for start, end in tqdm(list(zip(boundaries, boundaries[1:])), desc="Distilling", disable=None):
        rows = slice(table.row_offsets[start], table.row_offsets[end])
        predicted[rows] = classifier.predict_proba(table.select_documents(start, end), mask[rows])
    return predicted

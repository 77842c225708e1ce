"""Training labels under a query budget, on a planted truth."""

import numpy as np
import spacy
from scipy import sparse

from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.label_model.model import LabelModel
from spacy_rclus.label_model.queries import NEGATIVE_LOG_ODDS
from spacy_rclus.models.labels import compute_support
from spacy_rclus.models.rehession.model import Inputs
from spacy_rclus.training.aggregation import IMPUTED_SAMPLE_WEIGHT, aggregate_votes, compute_sample_weights

SCHEMA = {"relations": {"a": {"head": "P", "tail": "P", "phrase": "{head} x {tail}"}}}


def test_unqueried_positives_are_not_trained_as_negatives():
    """Half of the rows are true, by their one feature. A tenth is queried, and the rest are imputed as false."""
    rng = np.random.default_rng(0)
    gold, is_queried = rng.random((2000, 1)) < 0.5, rng.random((2000, 1)) < 0.1
    mask = np.ones(gold.shape, dtype=bool)
    matrix = LabelMatrix.from_array(mask, "entailment", np.where(gold, 7, -7), is_queried)
    matrix += LabelMatrix.from_array(mask, "estimate", NEGATIVE_LOG_ODDS, ~is_queried)
    extractor = spacy.blank("en").add_pipe("rclus_rehession", config={"schema": SCHEMA})
    extractor.model.set_param("features", np.arange(2, dtype=np.uint64))
    inputs = Inputs(sparse.csr_array(np.hstack([gold, ~gold]).astype("f4")), mask, np.zeros(gold.shape, "f4"))
    labels, _ = aggregate_votes(extractor, inputs, matrix, LabelModel.load_fitted(), seed=0)
    assert ((labels.smoothed > 0.5) == gold)[~is_queried].all()


def test_an_unqueried_entry_counts_only_with_other_evidence():
    votes = [(row, 0, "estimate", -7) for row in range(3)]
    votes += [(1, 0, "path:a", 1), (2, 0, "structure:doubtful type", -1), (3, 0, "entailment", -7)]
    matrix = LabelMatrix.from_entries(np.ones((4, 1), dtype=bool), votes)
    expected = [0, IMPUTED_SAMPLE_WEIGHT, IMPUTED_SAMPLE_WEIGHT, 1]
    np.testing.assert_allclose(compute_sample_weights(matrix, LabelModel.load_fitted())[:, 0], expected)


def test_a_relation_without_positive_examples_is_scored_by_the_rules():
    """Rows 0 to 99 are true for "a". No row is true for "b", whose pattern matches only the held-out row."""
    schema = {"relations": dict.fromkeys("ab", SCHEMA["relations"]["a"])}
    extractor = spacy.blank("en").add_pipe("rclus_rehession", config={"schema": schema})
    extractor.model.set_param("features", np.arange(2, dtype=np.uint64))
    targets = np.zeros((1000, 2), "f4")
    targets[:100, 0] = 1
    features = sparse.csr_array(np.stack([targets[:, 0], 1 - targets[:, 0]], axis=1))
    inputs = Inputs(features, np.ones(targets.shape, dtype=bool), np.zeros_like(targets))
    extractor.fit(inputs, LabelMatrix.from_array(inputs.label_mask, "x", 1, inputs.label_mask), targets)
    matched = Inputs(features[[0, -1]], inputs.label_mask[:2], np.array([[0, 0], [0, 3]], "f4"))
    assert extractor.model.predict(matched)[1, 1] < 0.1
    extractor.fall_back_to_rules(compute_support(targets))
    assert (extractor.model.predict(matched) > 0.5).tolist() == [[True, False], [False, True]]

import numpy as np
import pytest
from scipy import sparse

from spacy_rclus import Schema
from spacy_rclus.label_model.baselines import predict_majority
from spacy_rclus.models.rehession.features import extract_features
from spacy_rclus.models.rehession.model import Inputs, build_rehession_model, predict, reset_weights
from spacy_rclus.models.rehession.trainer import Trainer
from spacy_rclus.models.settings import ReHessionSettings
from spacy_rclus.pipeline.analysis import Analyzer

from ..planted import ABSTAIN, build_matrix

NO_CLUSTERS = np.zeros(1, dtype=np.uint64), np.zeros(1, dtype=np.int16)


def create_model(feature_count, label_count, **settings):
    model = build_rehession_model(ReHessionSettings(**settings))
    model.set_param("features", np.arange(feature_count, dtype=np.uint64))
    reset_weights(model, label_count, seed=0)
    return model


def build_features(*columns):
    rows = np.tile(np.arange(len(columns[0])), len(columns))
    return sparse.csr_array((np.ones(len(rows), dtype=np.float32), (rows, np.concatenate(columns))))


def build_inputs(features, label_mask):
    return Inputs(features, label_mask, np.zeros(label_mask.shape, dtype=np.float32))


@pytest.mark.parametrize(("softmax", "label_count"), [(False, 2), (True, 4)])
def test_truth_discovery_finds_where_each_function_is_reliable(softmax, label_count):
    """Two contexts, each with three proficient functions: 95% accurate there, and random elsewhere."""
    rng = np.random.default_rng(0)
    size = 3000
    context, gold = rng.integers(2, size=size), rng.integers(label_count, size=size)
    features = build_features(*(context * 5 + rng.integers(5, size=size) for _ in range(3)))
    proficient_contexts = np.arange(6) % 2
    tables = []
    for proficient_context in proficient_contexts:
        prediction = np.where(
            (context == proficient_context) & (rng.random(size) < 0.95),
            gold,
            rng.integers(label_count, size=size),
        )
        table = np.where(np.eye(label_count, dtype=bool)[prediction], 1, ABSTAIN if softmax else -1)
        tables.append(np.where(rng.random((size, 1)) < 0.8, table, ABSTAIN))
    matrix = build_matrix(*tables)
    model = create_model(features.shape[1], label_count, merge="rehession", softmax=softmax)
    trainer = Trainer(model, seed=0)
    trainer.fit(build_inputs(features, matrix.label_mask), matrix)
    discovered, correctness = trainer.discover_labels(features, matrix)

    for function, proficient_context in enumerate(proficient_contexts):
        is_own, is_proficient = matrix.function == function, context[matrix.row] == proficient_context
        assert correctness[is_own & is_proficient].min() > correctness[is_own & ~is_proficient].max()
    expected = np.eye(label_count)[gold]
    plurality = matrix.sum_by_entry(matrix.is_positive).argmax(axis=1) == gold
    baseline = plurality.mean() if softmax else (predict_majority(matrix) == expected).all(axis=1).mean()
    assert (discovered == expected).all(axis=1).mean() > baseline + 0.05


def test_features_that_occur_together_get_close_embeddings():
    rng = np.random.default_rng(0)
    group = rng.integers(2, size=1000)
    features = build_features(*(group * 10 + rng.integers(10, size=1000) for _ in range(4)))
    model = create_model(20, 1, cooccurrence_weight=1, epochs=1)
    matrix = build_matrix(np.full((1000, 1), 1))
    Trainer(model, seed=0).fit(build_inputs(features, matrix.label_mask), matrix, np.full((1000, 1), 0.5))
    v = model.get_param("v") / np.linalg.norm(model.get_param("v"), axis=1, keepdims=True)
    assert (v[:10] @ v[:10].T).mean() > (v[:10] @ v[10:].T).mean() + 0.5


def test_a_softmax_with_high_entropy_predicts_none():
    model = create_model(1, 3, softmax=True)
    model.set_param("t", np.zeros_like(model.get_param("t")))
    model.set_param("bias", np.array([5, 5, 5, 0], dtype=np.float32))
    label_mask = np.array([[True, True, True], [True, False, False]])
    scores = predict(model, build_inputs(build_features(np.zeros(2, dtype=int)), label_mask))
    assert scores[0].sum() == 0 and scores[1, 0] > 0.99


def test_features_do_not_depend_on_the_batch(rules):
    texts = ["Tom Reed joined Nokia", "", "Mary Shaw, the chief executive of Intel, lives in Rome."]
    corpus = Analyzer(Schema.load()).build_table(rules.pipe(texts)).documents
    rows, hashes = extract_features(corpus, NO_CLUSTERS)
    unbatched = extract_features(corpus[2:], NO_CLUSTERS)
    is_last = rows >= len(corpus[0].candidates)
    assert sorted(zip(rows[is_last] - len(corpus[0].candidates), hashes[is_last])) == sorted(zip(*unbatched))

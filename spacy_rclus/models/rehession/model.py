"""The extractor: features to mention embeddings to label probabilities. It needs only NumPy and SciPy."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, special
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, NumpyOps

from ...data.document import AnalyzedDoc
from ..labels import compute_label_probabilities
from ..settings import ReHessionSettings
from .features import cluster_words, extract_features


class Inputs(NamedTuple):
    """A row for each candidate."""

    features: sparse.csr_array
    label_mask: np.ndarray
    prior: np.ndarray
    """Log odds that are added to each label's, so that the model learns only the residual."""


def build_rehession_model(settings: ReHessionSettings) -> Model:
    """Its parameters have the slides' names: feature embeddings `v`, the mapping `W`, type embeddings `t`."""
    return Model(
        "rehession",
        _forward,
        params=dict.fromkeys(("v", "W", "t", "bias", "features", "cluster_words", "clusters")),
        attrs={"settings": settings.model_dump()},
        ops=NumpyOps(),
    )


def get_settings(model: Model) -> ReHessionSettings:
    return ReHessionSettings(**model.attrs["settings"])


def get_param(model: Model, name: str) -> np.ndarray:
    return np.asarray(model.get_param(name))


def set_param(model: Model, name: str, value: Any) -> None:
    model.set_param(name, value)


def _get_word_clusters(model: Model) -> tuple[np.ndarray, np.ndarray]:
    return get_param(model, "cluster_words"), get_param(model, "clusters")


def select_features(model: Model, corpus: Sequence[AnalyzedDoc], vocab: Vocab, seed: int) -> None:
    """Cluster the vocabulary, and keep the corpus's most frequent features that occur more than once."""
    settings = get_settings(model)
    for name, value in zip(("cluster_words", "clusters"), cluster_words(vocab, settings.word_clusters, seed)):
        set_param(model, name, value)
    found = [extract_features(batch, _get_word_clusters(model))[1] for batch in minibatch(corpus, 512)]
    hashes, counts = np.unique(np.concatenate([np.zeros(2, dtype=np.uint64), *found]), return_counts=True)
    frequent = np.argsort(-counts, kind="stable")[: settings.max_features]
    set_param(model, "features", np.sort(hashes[frequent[counts[frequent] > 1]]))


def reset_weights(model: Model, label_count: int, seed: int) -> None:
    """The last type embedding is that of `None`."""
    settings, rng = get_settings(model), np.random.default_rng(seed)
    shapes = {
        "v": ((len(get_param(model, "features")), settings.feature_width), 0.02),
        "W": ((settings.feature_width, settings.mention_width), 3 * settings.feature_width**-0.5),
        "t": ((settings.mention_width, label_count + 1), settings.mention_width**-0.5),
        "bias": ((label_count + 1,), 0),
    }
    for name, (shape, scale) in shapes.items():
        set_param(model, name, rng.standard_normal(shape, dtype=np.float32) * np.float32(scale))


def shrink_residuals(model: Model, support: np.ndarray, bias: float) -> None:
    """Interpolate each label's log odds between the model's, at a `support` of 1, and the constant `bias`."""
    t, learnt_bias = (get_param(model, name).copy() for name in ("t", "bias"))
    t[:, :-1] += (1 - support) * (t[:, -1:] - t[:, :-1])
    learnt_bias[:-1] += (1 - support) * (learnt_bias[-1] + bias - learnt_bias[:-1])
    set_param(model, "t", t)
    set_param(model, "bias", learnt_bias)


def featurize(model: Model, corpus: Sequence[AnalyzedDoc]) -> sparse.csr_array:
    """A row for each candidate, with a one for each known feature that it has."""
    known_hashes = get_param(model, "features")
    blocks = [sparse.csr_array((0, len(known_hashes)), dtype=np.float32)]
    for batch in minibatch(corpus, 512):
        rows, hashes = extract_features(batch, _get_word_clusters(model))
        columns = np.minimum(np.searchsorted(known_hashes, hashes), len(known_hashes) - 1)
        found = known_hashes[columns] == hashes
        rows, columns = rows[found], columns[found]
        shape = (sum(len(document.candidates) for document in batch), len(known_hashes))
        starts = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=shape[0]))])
        columns = columns[np.argsort(rows, kind="stable")].astype(np.int32)
        blocks.append(sparse.csr_array((np.ones(len(rows), np.float32), columns, starts), shape=shape))
    return blocks[1] if len(blocks) == 2 else sparse.vstack(blocks, format="csr")


def average_embeddings(features: sparse.csr_array, embeddings: np.ndarray) -> np.ndarray:
    """The bag-of-features average."""
    return (features @ embeddings) / np.maximum(np.diff(features.indptr), 1).astype(np.float32)[:, None]


def embed_features(model: Model, features: sparse.csr_array, dtype: type = np.float32) -> np.ndarray:
    """The mention embeddings, z = tanh(W mean(v))."""
    mean: np.ndarray = average_embeddings(features, get_param(model, "v")).astype(dtype, copy=False)
    return np.tanh(mean @ get_param(model, "W"))


def compute_probabilities(
    model: Model, z: np.ndarray, label_mask: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    logits = z @ get_param(model, "t") + get_param(model, "bias")
    return compute_label_probabilities(logits, label_mask, prior, softmax=model.attrs["settings"]["softmax"])


def predict(model: Model, inputs: Inputs) -> np.ndarray:
    """Probabilities, with the slides' rule: a softmax with entropy above `max_entropy` predicts `None`."""
    # In float32, the rounding of a row would depend on the other rows of its batch.
    z = embed_features(model, inputs.features, np.float64)
    scores = compute_probabilities(model, z, inputs.label_mask, inputs.prior).astype(np.float32)
    if model.attrs["settings"]["softmax"]:
        entropy = special.entr(scores / np.maximum(scores.sum(axis=1, keepdims=True), 1e-12)).sum(axis=1)
        scores[entropy > model.attrs["settings"]["max_entropy"]] = 0
    return scores


def _forward(model: Model, inputs: Inputs, is_train: bool) -> tuple[np.ndarray, Callable[[Any], Any]]:
    def backprop(gradient: Any) -> Any:
        raise NotImplementedError("ReHession's updates are sparse: train it with models.rehession.Trainer.")

    return predict(model, inputs), backprop

"""The prompt model and the embedder, on several architectures and under concurrency."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from thinc.api import Adam

from spacy_rclus import RclusError
from spacy_rclus.models.clustering.embedding import CandidateEmbedder
from spacy_rclus.models.prompt.layout import Layout
from spacy_rclus.models.prompt.model import build_prompt_model, load_weights, restore_weights, set_dropout

from .test_prompt import LABEL_WORDS, build_requests
from .tiny_models import DEBERTA_V3, save_masked_lm


@pytest.fixture(scope="module")
def requests(rules):
    return build_requests(rules("Tom Reed met Mary Shaw in Paris. She was born in Rome. Ann joined Nokia."))


def build_model(name, precision="float32"):
    return build_prompt_model(name, Layout(), softmax=False, precision=precision)


@pytest.mark.parametrize("model_type", ["bert", "distilbert", "roberta", "xlm-roberta", "albert", "electra"])
def test_a_masked_lm_overfits_and_is_restored(tmp_path, requests, model_type):
    model = build_model(save_masked_lm(tmp_path, model_type, initializer_range=0.1))
    load_weights(model, LABEL_WORDS, frozen_layers=1)
    set_dropout(model, 0)
    gold, optimizer = np.arange(len(requests)) % 3, Adam(0.003, use_averages=False)
    for _ in range(50):
        logits, backprop = model.begin_update(requests)
        backprop(model.ops.softmax(logits) - np.eye(3, dtype=np.float32)[gold])
        model.finish_update(optimizer)
    restored = build_model("unused")
    restore_weights(restored, model.to_bytes())
    logits = restored.predict(requests)
    assert logits.argmax(axis=1).tolist() == gold.tolist()
    np.testing.assert_allclose(np.concatenate([model.predict([r]) for r in requests]), logits, atol=1e-3)


@pytest.mark.parametrize("model_type", ["bert", "distilbert"])
def test_only_the_first_layers_are_frozen(tmp_path, model_type):
    model = build_model(save_masked_lm(tmp_path, model_type))
    load_weights(model, LABEL_WORDS, frozen_layers=2)
    parameters = model.layers[0].transformer.named_parameters()
    trainable = [name for name, parameter in parameters if parameter.requires_grad and "pooler" not in name]
    assert trainable and all(".layer.2." in name for name in trainable)


@pytest.mark.parametrize(("model_type", "options"), [("deberta-v2", DEBERTA_V3), ("mpnet", {})])
def test_an_unsupported_masked_lm_is_a_clear_error(tmp_path, model_type, options):
    model = build_model(save_masked_lm(tmp_path, model_type, **options))
    with pytest.raises(RclusError, match=f"model type {model_type}.* cannot be the classifier"):
        load_weights(model, LABEL_WORDS, frozen_layers=0)


def test_gradients_do_not_depend_on_the_worker_count(tmp_path, rules, monkeypatch):
    monkeypatch.setattr("spacy_rclus.models.prompt.model.get_compute_dtype", lambda _: torch.float32)
    name = save_masked_lm(tmp_path, "bert", initializer_range=0.1)
    requests = build_requests(rules("Tom Reed met Mary Shaw in Paris. Ann Berg joined Nokia. " * 8))[::-1]
    d_logits = np.random.default_rng(0).normal(size=(len(requests), 3)).astype(np.float32)

    def compute_gradients(worker_count):
        monkeypatch.setattr("torch.get_num_threads", lambda: worker_count)
        monkeypatch.setattr("torch.set_num_threads", lambda _: None)
        torch.manual_seed(0)
        model = build_model(name)
        load_weights(model, LABEL_WORDS, frozen_layers=1)
        set_dropout(model, 0)
        logits, backprop = model.begin_update(requests)
        backprop(d_logits)
        return [logits, model.get_grad("out"), *(p.grad for p in model.layers[0].transformer.parameters())]

    torch.testing.assert_close(compute_gradients(3), compute_gradients(1), atol=1e-3, rtol=1e-3)


def test_threads_share_a_prompt_model(tmp_path, requests):
    model = build_model(save_masked_lm(tmp_path, "bert"), "int8")
    load_weights(model, LABEL_WORDS, frozen_layers=0)
    with ThreadPoolExecutor(4) as executor:
        actual = list(executor.map(model.predict, [[request] for request in requests * 5]))
    np.testing.assert_allclose(np.concatenate(actual), np.tile(model.predict(requests), (5, 1)), atol=1e-4)


def test_threads_share_an_embedder(tmp_path, requests):
    name = save_masked_lm(tmp_path, "bert")
    inputs = [requests[i:] for i in range(len(requests))]
    with ThreadPoolExecutor(4) as executor:
        actual = list(executor.map(CandidateEmbedder(name), inputs))
    torch.testing.assert_close(actual, list(map(CandidateEmbedder(name), inputs)))


def send_logits(model, doc, connection):
    connection.send(model.predict(build_requests(doc)))


@pytest.mark.skipif("forkserver" not in multiprocessing.get_all_start_methods(), reason="needs forkserver")
def test_a_deep_int8_model_is_copied_to_a_child_process(tmp_path, rules):
    """The fork server accepts fewer file descriptors than a 24-layer model has tensors."""
    model = build_model(save_masked_lm(tmp_path, "bert", num_hidden_layers=24), "int8")
    load_weights(model, LABEL_WORDS, frozen_layers=0)
    doc = rules("Tom Reed met Mary Shaw.")
    expected = model.predict(build_requests(doc))
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("forkserver").Process(target=send_logits, args=(model, doc, sender))
    process.start()
    sender.close()
    np.testing.assert_allclose(receiver.recv(), expected, atol=1e-4)
    process.join()

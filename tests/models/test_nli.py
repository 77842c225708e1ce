import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from spacy_rclus import RclusError
from spacy_rclus.models.entailment import NLIModel
from spacy_rclus.models.score_cache import FILE_NAME

from .tiny_models import save_nli_model

QUERIES = [("ann met bo " * (1 + i % 7) + str(i), "bo knows ann" + "." * (i % 3)) for i in range(40)]


@pytest.fixture(scope="module", params=["deberta-v2", "bert"])
def model_path(request, tmp_path_factory):
    return save_nli_model(tmp_path_factory.mktemp("nli"), request.param)


@pytest.fixture(autouse=True)
def disable_bfloat16(monkeypatch):
    monkeypatch.setattr("spacy_rclus.models.loading.get_compute_dtype", lambda _: torch.float32)


@torch.inference_mode()
def test_scores_equal_those_of_the_reference_model(model_path, monkeypatch):
    monkeypatch.setattr("spacy_rclus.models.entailment.supports_int8", lambda _: False)
    inputs = AutoTokenizer.from_pretrained(model_path)(
        *map(list, zip(*QUERIES)), padding=True, return_tensors="pt"
    )
    logits = AutoModelForSequenceClassification.from_pretrained(model_path)(**inputs).logits
    assert NLIModel(model_path)(QUERIES) == pytest.approx(logits.softmax(-1)[:, 0].tolist(), abs=1e-4)


def test_a_score_does_not_depend_on_its_batch(model_path):
    model = NLIModel(model_path)
    assert model(QUERIES) == pytest.approx([model([query])[0] for query in QUERIES], abs=1e-5)


def test_threads_share_a_model_and_its_cache(model_path, tmp_path):
    expected = NLIModel(model_path)(QUERIES)
    model = NLIModel(model_path, tmp_path / "cache")
    with ThreadPoolExecutor(4) as executor:
        actual = list(executor.map(lambda query: model([query])[0], QUERIES))
    assert actual == pytest.approx(expected, abs=1e-5)
    assert model(QUERIES) == actual and model.inference_count == len(QUERIES)


def test_a_model_that_has_run_can_be_pickled(model_path):
    model = NLIModel(model_path)
    expected = model(QUERIES)
    assert pickle.loads(pickle.dumps(model))(QUERIES) == expected


def test_long_texts_are_truncated(model_path):
    model = NLIModel(model_path)
    queries = [("a " * n, "b") for n in (600, 700)] + [("a", "b " * n) for n in (600, 700)]
    scores = model(queries)
    assert scores[::2] == pytest.approx(scores[1::2], abs=1e-5)


def test_the_cache_key_covers_the_model_content_and_not_its_path(tmp_path):
    def score_queries(directory, seed):
        model = NLIModel(save_nli_model(tmp_path / directory, seed=seed), tmp_path / "cache")
        return model(QUERIES[:3]), model.inference_count

    original, _ = score_queries("model", seed=0)
    replaced, inference_count = score_queries("model", seed=1)
    assert inference_count == 3 and replaced != original
    assert score_queries("copy", seed=0) == (original, 0)


def test_a_corrupt_cache_is_a_clear_error(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database " * 20)
    with pytest.raises(RclusError, match="NLI cache cannot be used"):
        NLIModel(save_nli_model(tmp_path / "model"), tmp_path)(QUERIES)


def test_a_model_without_an_entailment_label_is_a_clear_error(tmp_path):
    with pytest.raises(RclusError, match="its labels are positive, negative"):
        NLIModel(save_nli_model(tmp_path, labels=("positive", "negative")))(QUERIES)

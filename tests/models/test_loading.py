from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from huggingface_hub.utils import are_progress_bars_disabled
from thinc.api import get_current_ops, use_ops
from transformers import AutoModel
from transformers.utils import logging

from spacy_rclus import RclusError
from spacy_rclus.models.loading import LazyModel, compute_fingerprint, load_for_inference, load_pretrained

from .tiny_models import save_masked_lm


@pytest.mark.parametrize("directory", ["model", "missing"])
def test_loading_is_silent_and_keeps_the_logging_settings(tmp_path, capfd, directory):
    save_masked_lm(tmp_path / "model", "bert")
    logging.enable_progress_bar()
    verbosity = logging.get_verbosity()
    capfd.readouterr()
    with suppress(RclusError):
        load_pretrained(AutoModel, str(tmp_path / directory))
    assert capfd.readouterr().err == ""
    list(logging.tqdm(range(3), desc="caller's bar"))
    assert "caller's bar" in capfd.readouterr().err
    assert not are_progress_bars_disabled() and logging.get_verbosity() == verbosity


@pytest.mark.parametrize("pattern", ["config.json", "model.safetensors", "[tv]o*"])
def test_an_incomplete_model_directory_is_a_clear_error(tmp_path, pattern):
    save_masked_lm(tmp_path, "bert")
    for path in tmp_path.glob(pattern):
        path.unlink()
    with pytest.raises(RclusError, match="Could not load the model"):
        load_for_inference(AutoModel, str(tmp_path))


def test_truncated_weights_are_a_clear_error(tmp_path):
    save_masked_lm(tmp_path, "bert")
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(RclusError, match="Could not load the model"):
        load_for_inference(AutoModel, str(tmp_path))


def test_a_cached_hub_model_loads_without_requests(tmp_path, monkeypatch):
    repository, revision = tmp_path / "models--example--tiny", "a" * 40
    save_masked_lm(repository / "snapshots" / revision, "bert")
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(revision)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("socket.getaddrinfo", lambda *args, **_: pytest.fail(f"network access: {args}"))
    tokenizer, model = load_for_inference(AutoModel, "example/tiny")
    assert len(tokenizer) == model.config.vocab_size
    assert compute_fingerprint("example/tiny") == revision


def test_a_lazy_model_loads_with_the_backend_of_the_thread_that_created_it():
    with use_ops("numpy"):
        expected_ops = get_current_ops()
        model = LazyModel(lambda _: get_current_ops(), "name")
    with ThreadPoolExecutor(1) as executor:
        assert executor.submit(model.get).result() is expected_ops

import json
from pathlib import Path

import pytest

from spacy_rclus.extraction import pipelines, settings
from spacy_rclus.extraction.run import extract_file

PEOPLE = ["Maria Okafor", "John Lindqvist", "Sarah Novak", "David Moreau"]
CITIES = ["Lisbon", "Toronto", "Nairobi"]


def _write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf8")
    return path


def _make_birth_records(count):
    return [
        {"id": f"r{i}", "text": f"{PEOPLE[i % 4]} was born in {CITIES[i % 3]} in {1900 + i % 100}."}
        for i in range(count)
    ]


@pytest.fixture(scope="session")
def write_jsonl():
    return _write_jsonl


@pytest.fixture
def corpus(tmp_path):
    return _write_jsonl(tmp_path / "corpus.jsonl", _make_birth_records(12))


@pytest.fixture
def mock_pipeline_loading(monkeypatch, rules):
    """Use batches of three records, and return the loaded rules pipeline from `load_pipeline`."""
    monkeypatch.setattr(settings, "BATCH_CHARACTERS", 200)
    monkeypatch.setattr(pipelines, "load_pipeline", lambda name, gpu: rules)
    labeler = rules.get_pipe("rclus_pattern_labeler")
    monkeypatch.setattr(labeler, "threshold", labeler.threshold)
    monkeypatch.setattr(labeler, "thresholds", dict(labeler.thresholds))


@pytest.fixture
def pipeline(tmp_path, mock_pipeline_loading):
    """A stub directory, for which `load_pipeline` returns the rules pipeline."""
    (directory := tmp_path / "pipeline").mkdir()
    (directory / "meta.json").write_text("{}")
    return directory


@pytest.fixture(scope="session")
def large_corpus(tmp_path_factory, rules_path):
    """A corpus of several full batches, and its single-process output."""
    directory = tmp_path_factory.mktemp("large")
    corpus = _write_jsonl(directory / "corpus.jsonl", _make_birth_records(1300))
    extract_file(settings.Settings(rules_path), corpus, directory / "out.jsonl", n_process=1)
    return corpus, (directory / "out.jsonl").read_bytes()


@pytest.fixture
def worker_module(monkeypatch):
    """The module of test workers, importable by child processes too."""
    monkeypatch.syspath_prepend(Path(__file__).parent)
    import sample_workers

    return sample_workers

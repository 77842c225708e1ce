import json
from itertools import count, islice
from unittest.mock import Mock

import pytest
import spacy

from spacy_rclus import RclusError, Schema
from spacy_rclus.corpus import to_record
from spacy_rclus.extraction import pipelines
from spacy_rclus.extraction.pipelines import annotate_records, load_extractor, load_pipeline
from spacy_rclus.extraction.settings import Settings
from spacy_rclus.extraction.worker import ExtractionWorker

SCHEMA = Schema.load(
    {"relations": {"likes": {"head": "PERSON", "tail": "GPE", "phrase": "{head} likes {tail}"}}}
)


@pytest.fixture
def blank_path(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "name, message",
    [
        ("xx_absent_sm", "python -m spacy download xx_absent_sm"),
        ("xx_rclus_absent", "pip install packages/"),
        ("training/absent", "no pipeline at"),
        (".", "no meta.json"),
    ],
)
def test_missing_pipeline(name, message):
    with pytest.raises(RclusError, match=message):
        load_pipeline(name)


def test_base_pipeline_needs_a_schema(blank_path):
    with pytest.raises(RclusError, match="--schema"):
        load_extractor(Settings(blank_path))
    nlp = load_extractor(Settings(blank_path, SCHEMA))
    assert nlp.pipe_names == ["rclus_triples", "rclus_pattern_labeler"]
    assert nlp.get_pipe("rclus_pattern_labeler").labels == ("likes",)


def test_schema_replaces_that_of_rules_only(blank_path):
    nlp = load_extractor(Settings(blank_path, Schema.load(), thresholds={"ceo": 0.9}))
    nlp.to_disk(blank_path)
    assert load_extractor(Settings(blank_path, SCHEMA)).get_pipe("rclus_pattern_labeler").labels == ("likes",)
    nlp.add_pipe("rclus_function_labeler")
    nlp.to_disk(blank_path)
    with pytest.raises(RclusError, match="has its own schema"):
        load_extractor(Settings(blank_path, SCHEMA))


def test_pipeline_without_a_parser_fails_at_once(blank_path):
    with pytest.raises(RclusError, match="needs a dependency parse"):
        ExtractionWorker(Settings(blank_path, SCHEMA))([{"id": "1", "text": "Hello."}])


@pytest.mark.parametrize("text", ["", "word " * 200])
def test_annotate_records_reads_one_batch_ahead(text):
    ids = count()
    records = ({"id": str(i), "text": text} for i in ids)
    pairs = list(islice(annotate_records(spacy.blank("en"), records), 3))
    assert [(doc.text, record["id"]) for doc, record in pairs] == [(text, "0"), (text, "1"), (text, "2")]
    assert next(ids) <= (30 if text else 1000)


def test_pipeline_without_ner_fails_at_start_unless_spans_are_given(monkeypatch, rules):
    monkeypatch.setattr(pipelines, "load_extractor", lambda settings: rules)
    with rules.select_pipes(disable="ner"):
        ExtractionWorker(Settings("rules"), needs_entities=False).load_pipeline()
        with pytest.raises(RclusError, match="ner"):
            ExtractionWorker(Settings("rules"), needs_entities=True).load_pipeline()


def test_thresholds_apply_to_every_extractor(blank_path):
    nlp = load_extractor(Settings(blank_path, SCHEMA))
    nlp.add_pipe("rclus_pattern_labeler", name="second")
    nlp.to_disk(blank_path)
    nlp = load_extractor(Settings(blank_path, threshold=0.3, thresholds={"likes": 0.8}))
    assert [(extractor.threshold, extractor.thresholds) for extractor in pipelines.get_extractors(nlp)] == [
        (0.3, {"likes": 0.8}),
        (0.3, {"likes": 0.8}),
    ]


@pytest.mark.parametrize("options", [{"threshold": 70}, {"threshold": -0.1}, {"thresholds": {"ceo": 1.5}}])
def test_settings_reject_thresholds_outside_the_unit_interval(options):
    with pytest.raises(RclusError, match="from 0 to 1"):
        Settings("any", **options)


def test_unusable_gpu_error_names_the_cupy_package(blank_path, monkeypatch):
    monkeypatch.setattr(spacy, "require_gpu", Mock(side_effect=ValueError("CuPy is not installed")))
    with pytest.raises(RclusError, match="pip install cupy-cuda13x"):
        load_pipeline(blank_path, gpu=0)


def test_worker_bounds_its_caches_without_changing_results(monkeypatch, rules_path):
    monkeypatch.setattr("spacy_rclus.extraction.worker.MAX_CACHED_STRINGS", 0)
    worker = ExtractionWorker(Settings(rules_path))
    worker.load_pipeline()
    string_count = len(worker.nlp.vocab.strings)
    records = [{"id": "1", "text": "Maria Okaforqz was born in Lisbon. She doesn't sell blorfles."}]
    results = [worker(records) for _ in range(2)]
    assert "blorfles" not in worker.nlp.vocab.strings
    worker([{"id": "2", "text": "Words"}])
    assert len(worker.nlp.get_pipe("lemmatizer").cache) <= 1
    assert len(worker.nlp.vocab.strings) < string_count + 50  # Morphological tags are permanent.
    expected = to_record(worker.nlp(records[0]["text"]), records[0])
    assert expected["relations"]
    assert [json.loads(result.lines) for result in results] == [expected, expected]

import json
from itertools import count

import pytest
import spacy
from typer.testing import CliRunner

from spacy_rclus.checking import check, sample
from spacy_rclus.checking.check import check_schema
from spacy_rclus.checking.components import CheckComponents
from spacy_rclus.cli import app
from spacy_rclus.errors import RclusError
from spacy_rclus.schema import Schema

from ..nli import fake_nli  # noqa: F401

FOUNDED = {"head": "ORG", "tail": "PERSON", "phrase": "{head} was founded by {tail}"}
TEXTS = [
    "Maria Keller founded Norvik Systems.",
    "Tom Baker founded Helix Group.",
    "Anna Berg established Delta Labs.",
    "John Smith established Orion Bank.",
]


def run_check(nlp, relations, texts=TEXTS, entities=None, **settings):
    records = [{"id": str(i), **({"text": t} if isinstance(t, str) else t)} for i, t in enumerate(texts)]
    schema = Schema.load({"entities": entities or {}, "relations": relations})
    return check_schema(nlp, schema, records, **settings)


def test_counts_matches_and_finds_unused_and_new_triggers(base):
    findings = run_check(base, {"founded_by": FOUNDED | {"triggers": ["found", "launch"]}})
    result = findings.relations["founded_by"]
    assert result.match_count == 2
    assert "{tail: Tom Baker} founded {head: Helix Group}." in result.samples
    assert result.unused_triggers == ["launch"]
    assert result.suggested_triggers == {"establish": 2}
    assert (findings.errors, findings.warnings, findings.is_partial) == ([], [], False)
    assert "rclus_triples" not in base.pipe_names


def test_a_non_factual_sample_shows_its_modality(base):
    findings = run_check(base, {"founded_by": FOUNDED}, ["Tom Baker never founded Helix Group."])
    assert findings.relations["founded_by"].samples == [
        "{tail: Tom Baker} never founded {head: Helix Group}. (negated)"
    ]


def test_conflict_names_the_shared_trigger(base):
    other = FOUNDED | {"phrase": "{head} is led by {tail}", "triggers": ["lead", "found"]}
    [warning] = run_check(base, {"founded_by": FOUNDED | {"triggers": "found"}, "led_by": other}).warnings
    assert '"founded_by" and "led_by" conflict' in warning
    assert "both have: found" in warning


def test_pairs_without_a_match_only_warn(base):
    findings = run_check(base, {"sued_by": FOUNDED | {"phrase": "{head} was sued by {tail}"}})
    assert not findings.errors
    assert "no pattern matches" in findings.warnings[0]


def test_unproduced_type_is_an_error_unless_an_alternative_is_produced(base):
    [error] = run_check(base, {"founded_by": FOUNDED | {"tail": "PERSN"}}).errors
    assert '"PERSN". Did you mean "PERSON"?' in error
    findings = run_check(base, {"founded_by": FOUNDED | {"tail": ["PERSON", "PER"]}})
    assert not findings.errors
    assert '"PER"' in findings.warnings[0]


def test_types_absent_from_the_sample_only_warn(base):
    relations = {"founded_by": FOUNDED, "a": FOUNDED | {"tail": "LAW"}, "b": FOUNDED | {"tail": "FRUIT"}}
    findings = run_check(base, relations, entities={"FRUIT": {"words": ["quince"]}})
    assert not findings.errors
    assert sum("no sentence checked has both" in warning for warning in findings.warnings) == 2


def test_entity_ruler_labels_count():
    nlp = spacy.load("en_core_web_md")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "FRUIT", "pattern": "quince"}])
    assert not run_check(nlp, {"founded_by": FOUNDED, "sells": FOUNDED | {"tail": "FRUIT"}}).errors


def test_given_spans_produce_types_even_past_the_read_limit(base, monkeypatch):
    monkeypatch.setattr(sample, "MAX_READ_CHARACTERS", 100)
    spans = [{"start": 0, "end": 7, "label": "DRUG"}, {"start": 15, "end": 19, "label": "GENE"}]
    relations = {
        "founded_by": FOUNDED,
        "blocks": {"head": "DRUG", "tail": "GENE", "phrase": "{head} blocks {tail}"},
    }
    relations["blocks"]["examples"] = "{head: Zorbin} blocks {tail: ABC2}."
    findings = run_check(base, relations, [*TEXTS, {"text": "Aspirin blocks COX1.", "spans": spans}])
    assert findings.is_partial
    assert not findings.errors
    assert not any("example" in warning for warning in findings.warnings)


def test_failing_examples_and_counter_examples(base):
    relation = FOUNDED | {
        "examples": [
            "{tail: Tom Baker} founded {head: Helix Group}.",
            "{tail: Tom Baker} built {head: Helix Group}.",
        ],
        "counter_examples": [
            "{tail: Tom Baker} never founded {head: Helix Group}.",
            "{tail: Tom Baker} found {head: Helix Group} on a map.",
        ],
    }
    missed, matched = run_check(base, {"founded_by": relation}).warnings
    assert "no vote" in missed
    assert "Baker > built" not in missed and "Group > built > Baker" in missed
    assert "counter-example" in matched and "on a map" in matched


def test_sample_is_bounded_but_grows_until_it_has_a_pair(base):
    findings = run_check(base, {"founded_by": FOUNDED}, TEXTS * 50, sample=100)
    assert findings.is_partial and findings.sentence_count <= 4
    assert not run_check(
        base, {"founded_by": FOUNDED}, ["It rained all day."] * 8 + TEXTS[:1], sample=20
    ).errors


def test_an_endless_corpus_is_read_up_to_a_limit(base, monkeypatch):
    monkeypatch.setattr(sample, "MAX_READ_CHARACTERS", 1000)
    records = ({"id": str(i), "text": TEXTS[i % 4]} for i in count())
    findings = check_schema(base, Schema.load({"relations": {"founded_by": FOUNDED}}), records)
    assert findings.is_partial and findings.sentence_count == 4
    [error] = check_schema(base, Schema.load({"relations": {"r": FOUNDED | {"tail": "X"}}}), records).errors
    assert "were searched" in error


def test_a_long_document_is_counted_and_quoted_by_sentence(base):
    findings = run_check(base, {"founded_by": FOUNDED}, ["It rained. " + " ".join(TEXTS)])
    assert (findings.sentence_count, findings.relations["founded_by"].match_count) == (5, 2)
    assert sorted(findings.relations["founded_by"].samples) == [
        "{tail: Maria Keller} founded {head: Norvik Systems}.",
        "{tail: Tom Baker} founded {head: Helix Group}.",
    ]


def test_a_certain_type_error_is_reported_without_parsing(base, monkeypatch):
    monkeypatch.setattr(CheckComponents, "parse_records", lambda *_: pytest.fail("parsed the sample"))
    assert '"PERSN"' in run_check(base, {"founded_by": FOUNDED | {"tail": "PERSN"}}).errors[0]


@pytest.mark.parametrize("factories", [["rclus"], ["rclus_triples", "rclus_pattern_labeler"]])
def test_the_rclus_components_of_the_base_are_not_run(base, fake_nli, factories):  # noqa: F811
    nlp = spacy.load("en_core_web_md")
    for factory in factories:
        nlp.add_pipe(factory, config={"schema": "default"})
    relations = {"founded_by": FOUNDED, "uses": FOUNDED | {"head": "LAW"}}
    assert run_check(nlp, relations) == run_check(base, relations)
    assert fake_nli == [] and nlp.pipe_names[-1] == factories[-1]


def test_zero_shot_counts_the_relations_of_the_rclus_component(base, fake_nli):  # noqa: F811
    relation = FOUNDED | {"examples": ["{tail: Tom Baker} built {head: Helix Group}."]}
    texts = [*TEXTS, "Paul Green visited Helix Group."]
    findings = run_check(base, {"founded_by": relation}, texts, zero_shot=True)
    assert (findings.relations["founded_by"].match_count, findings.relations["founded_by"].pair_count) == (
        4,
        5,
    )
    assert findings.relations["founded_by"].suggested_triggers == {"establish": 2}
    [warning] = findings.warnings
    assert "the rclus component misses the example" in warning and "entailment:founded_by" in warning
    assert f"{len(fake_nli) - 1} NLI queries" in str(findings)


@pytest.mark.parametrize("separator", [" ", "|"])
def test_zero_shot_stays_within_its_budget(base, fake_nli, monkeypatch, separator):  # noqa: F811
    monkeypatch.setattr(check, "MAX_QUERIES", 5)
    texts = separator.join(f"Anna Berg established Delta Labs in {1950 + i}." for i in range(12)).split("|")
    findings = run_check(base, {"founded_by": FOUNDED}, texts, zero_shot=True)
    assert 0 < len(fake_nli) == findings.query_count <= 5
    assert findings.is_partial or len(texts) == 1


@pytest.mark.parametrize("text", [TEXTS[0], "It rained all day."])
def test_command_stops_only_with_nothing_to_learn(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/schema.yml").write_text(json.dumps({"relations": {"founded_by": FOUNDED}}))
    (tmp_path / "assets/corpus.jsonl").write_text(json.dumps({"text": text}))
    result = CliRunner().invoke(app, ["check"])
    if text in TEXTS:
        assert result.exit_code == 0
        assert "founded_by: 1 of 1 candidate pairs match" in result.output
    else:
        assert isinstance(result.exception, RclusError)
        assert "nothing to learn from" in str(result.exception)

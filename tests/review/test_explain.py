import numpy as np
import pytest
import spacy
from typer.testing import CliRunner

from spacy_rclus.cli import app
from spacy_rclus.errors import RclusError
from spacy_rclus.review.explain import explain

from ..nli import fake_nli  # noqa: F401

TEXT = "Maria Keller founded Norvik Systems in 1998. Tom Baker visited Helix Group."
FOUNDED = {"head": "ORG", "tail": "PERSON", "phrase": "{head} was founded by {tail}"}
VISITED = {"head": "ORG", "tail": "PERSON", "phrase": "{head} was visited by {tail}"}


@pytest.fixture(scope="module")
def module_pipeline():
    return spacy.load("en_core_web_md")


@pytest.fixture
def build_pipeline(module_pipeline):
    """Return a function that adds (factory, name, config) components to a base pipeline, for one test."""
    component_count = len(module_pipeline.component_names)

    def add_components(*components):
        for factory, name, config in components:
            module_pipeline.add_pipe(factory, name, config=config)
        return module_pipeline

    yield add_components
    for name in module_pipeline.component_names[component_count:]:
        module_pipeline.remove_pipe(name)


def make_labeler(name, relations, **config):
    return "rclus_pattern_labeler", name, {"schema": {"relations": relations}, **config}


TRIPLES = "rclus_triples", None, {}


def test_shows_path_votes_and_score(rules):
    [verdict] = explain(rules, TEXT, "norvik", "Maria  Keller", relation="founded_by")
    assert (verdict.stage, verdict.reason) == ("extracted", "")
    assert verdict.path == ("Systems", "founded", "Keller")
    assert {function for _, function, _ in verdict.votes} >= {
        "surface:founded_by",
        "path:founded_by",
        "prior",
    }
    odds = np.prod([score / (1 - score) for *_, score in verdict.votes])
    assert verdict.score == pytest.approx(odds / (1 + odds), abs=1e-3)


@pytest.mark.parametrize(
    ("text", "head", "tail", "relation", "stage"),
    [
        (TEXT, "visited", "Baker", None, "no mention"),
        (TEXT, "1998", "Norvik", None, "wrong type"),
        (TEXT, "Norvik", "Baker", None, "too far"),
        (TEXT, "Helix", "Baker", "founded_by", "no vote"),
        ("Maria Keller never founded Norvik Systems.", "Norvik", "Keller", "founded_by", "negated"),
        ("Maria Keller said that she won.", "Keller", "she", None, "same entity"),
        ("Tom Baker wrote a book about the life of a poet.", "Baker", "poet", "title", "too far"),
    ],
)
def test_names_the_stage_that_dropped_a_pair(rules, text, head, tail, relation, stage):
    assert [verdict.stage for verdict in explain(rules, text, head, tail, relation=relation)] == [stage]


def test_the_reverse_direction_outscores_only_within_its_sentence(build_pipeline):
    child_of = {"head": "PERSON", "tail": "PERSON", "phrase": "{head} is the son of {tail}", "max_path": 4}
    nlp = build_pipeline(TRIPLES, make_labeler("rules", {"child_of": child_of}, threshold=0.01))
    text = "John Smith is the son of Tom Baker. Tom Baker is the son of John Smith."
    extracted, outscored = explain(nlp, text, "Smith", "Baker")
    assert (extracted.stage, outscored.stage) == ("extracted", "outscored")
    assert "Relation('Tom Baker', child_of, 'John Smith'" in outscored.reason


def test_negative_votes_lower_a_match_and_do_not_score_another_label(build_pipeline):
    relations = {"founded_by": FOUNDED, "visited_by": VISITED}
    weights = {"structure:nearer tail": 9.0, "structure:mention on path": 0.1}
    nlp = build_pipeline(TRIPLES, make_labeler("rules", relations, weights=weights, threshold=0.3))
    text = "Tom Baker met the sister of Maria Keller, who founded Norvik Systems."
    founded, visited = explain(nlp, text, "Norvik", "Baker")
    assert founded.stage == "under the threshold"
    assert founded.reason.startswith("rules needs 0.3 (against: structure:nearer tail, ")
    assert "prior" in founded.reason
    assert (visited.stage, visited.score, visited.votes) == ("no vote", None, ())


def test_stacked_extractors_with_different_schemas(build_pipeline):
    nlp = build_pipeline(
        TRIPLES,
        make_labeler("first", {"founded_by": FOUNDED}),
        make_labeler("second", {"visited_by": VISITED}, threshold=0.9999),
    )
    verdicts = explain(nlp, TEXT)
    assert [(v.label, v.stage) for v in verdicts] == [
        ("founded_by", "extracted"),
        ("visited_by", "under the threshold"),
    ]
    assert verdicts[0].reason == "" and verdicts[1].reason.startswith("second needs 0.9999")
    [verdict] = explain(nlp, TEXT, "Keller", "Norvik", relation="founded_by")
    assert "founded_by needs ORG to PERSON" in verdict.reason


def test_the_threshold_is_that_of_the_last_extractor_that_voted(build_pipeline):
    nlp = build_pipeline(
        TRIPLES,
        make_labeler("first", {"founded_by": FOUNDED}, threshold=0.9999),
        make_labeler("second", {"founded_by": VISITED}, threshold=0.01),
    )
    [verdict] = explain(nlp, TEXT, "Norvik", "Keller")
    assert verdict.stage == "under the threshold" and verdict.reason.startswith("first needs 0.9999")


def test_gated_and_superseded_entries(build_pipeline, monkeypatch):
    nlp = build_pipeline(
        TRIPLES,
        make_labeler("rules", {"founded_by": FOUNDED}),
        ("rclus_rehession", None, {}),
        ("rclus_classifier", None, {"gate_weight": 0.0, "thresholds": {"founded_by": 0.4}}),
    )
    rehession = nlp.get_pipe("rclus_rehession")
    monkeypatch.setattr(
        type(rehession),
        "label_table",
        lambda self, table, earlier: self.build_votes(table, earlier, scores, scores > 0.1),
    )
    monkeypatch.setattr(
        type(nlp.get_pipe("rclus_classifier")), "predict_proba", lambda _, t, mask: mask * 0.3
    )
    scores = np.array([[0.01], [0.6]])
    gated, low = explain(nlp, TEXT, relation="founded_by")
    assert (gated.head, gated.stage) == ("Norvik Systems", "gated")
    assert (low.stage, low.score, low.reason) == ("under the threshold", 0.3, "rclus_classifier needs 0.4")
    with nlp.select_pipes(disable="rclus_classifier"):
        superseded, extracted = explain(nlp, TEXT, relation="founded_by")
    assert (superseded.stage, extracted.stage, extracted.score) == ("no vote", "extracted", 0.6)
    assert "rclus_rehession was too low to store, and it replaces the earlier votes" in superseded.reason


@pytest.mark.parametrize(
    ("config", "head", "tail", "cause"),
    [
        ({"weights": {"path": 9.0}}, "Norvik", "Keller", "above 0.97"),
        ({"weights": {"inverse": 9.0}}, "Helix", "Baker", "below 0.03 (against: inverse:patterns, prior"),
        ({"queries_per_sentence": 0}, "Helix", "Baker", 'raise "queries_per_sentence" of rclus'),
    ],
)
def test_says_why_an_entry_was_not_queried(build_pipeline, fake_nli, config, head, tail, cause):  # noqa: F811
    nlp = build_pipeline(("rclus", None, {"schema": {"relations": {"founded_by": FOUNDED}}, **config}))
    [verdict] = explain(nlp, TEXT, head, tail)
    assert "not sent to the NLI model" in verdict.reason and cause in verdict.reason
    assert not any(head in hypothesis for _, hypothesis in fake_nli)


def test_a_budget_is_blamed_only_for_entries_that_a_larger_one_queries(build_pipeline, fake_nli):  # noqa: F811
    nlp = build_pipeline(("rclus", None, {"queries_per_sentence": 0}))
    text = f"{TEXT} Anna Berg, the sister of John Smith, left Oslo for Delta Labs in Paris with Mary Jones."
    is_over_budget = ["budget" in verdict.reason for verdict in explain(nlp, text, tail="Smith")]
    nlp.get_pipe("rclus").queries_per_sentence = 10_000
    verdicts = explain(nlp, text, tail="Smith")
    is_queried = [any(f.startswith("entailment") for _, f, _ in verdict.votes) for verdict in verdicts]
    assert is_over_budget == is_queried == ["not sent" not in verdict.reason for verdict in verdicts]
    assert set(is_queried) == {True, False}


def test_invalid_arguments(rules, base):
    with pytest.raises(RclusError, match='does not contain "Acme"'):
        explain(rules, TEXT, "Acme")
    with pytest.raises(RclusError, match='Did you mean "founded_by"'):
        explain(rules, TEXT, relation="foundedby")
    with pytest.raises(RclusError, match="extracts no relations"):
        explain(base, TEXT)
    assert "fewer than two mentions" in str(explain(rules, "It rained."))


def test_command(rules, monkeypatch):
    monkeypatch.setattr(spacy, "load", lambda name: rules)
    output = CliRunner().invoke(app, ["explain", "en_core_web_md", TEXT], catch_exceptions=False).output
    assert "Norvik Systems -> Maria Keller\n  path: Systems > founded > Keller" in output
    assert "Helix" not in output


def test_command_adds_the_zero_shot_component(build_pipeline, fake_nli, monkeypatch):  # noqa: F811
    monkeypatch.setattr(spacy, "load", lambda name: build_pipeline())
    command = ["explain", "en_core_web_md", "Anna Berg established Delta Labs.", "--zero-shot"]
    assert "rclus (entailment:" in CliRunner().invoke(app, command, catch_exceptions=False).output

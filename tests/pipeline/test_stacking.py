"""Several extractors in one pipeline."""

import numpy as np
import pytest
from scipy.special import expit, logit

import spacy_rclus
from spacy_rclus import RclusError, get_triples, get_votes

from .helpers import BORN, FOUNDED, PATTERNS, TEXT, TRIPLES, get_facts

BOTH_FACTS = [("Microsoft", "founded_by", "Bill Gates"), ("Tom Reed", "born_in", "Paris")]


def use_function(function, **config):
    spacy_rclus.labeling_functions.register("under_test", func=function)
    return "rclus_function_labeler", {"functions": ["under_test"], **config}


def test_an_abstaining_extractor_keeps_the_earlier_relations_and_scores(build_pipeline):
    expected = build_pipeline(TRIPLES, PATTERNS)(TEXT)._.rclus["statements"]
    doc = build_pipeline(TRIPLES, PATTERNS, use_function(lambda head, tail: None, threshold=0.99))(TEXT)
    assert len(expected) == 2 and doc._.rclus["statements"] == expected


def test_votes_of_two_extractors_add_up(build_pipeline):
    before = build_pipeline(TRIPLES, PATTERNS)(TEXT)._.relations[0].score
    function = use_function(lambda head, tail: "founded_by" if head.text == "Microsoft" else None)
    after = build_pipeline(TRIPLES, PATTERNS, function)(TEXT)._.relations[0].score
    assert after == pytest.approx(expit(logit(before) + logit(0.95)), abs=1e-3)


def test_a_negative_vote_removes_only_its_own_relation(build_pipeline):
    function = use_function(
        lambda head, tail: False if head.text == "Microsoft" else None, weights={"under_test": 9}
    )
    assert [label for _, label, _ in get_facts(build_pipeline(TRIPLES, PATTERNS, function)(TEXT))] == [
        "place_of_birth"
    ]


def test_the_rules_votes_do_not_reach_a_label_that_they_abstained_on(build_pipeline):
    function = use_function(lambda head, tail: "shareholder" if tail.text == "Tom Reed" else None)
    doc = build_pipeline(TRIPLES, PATTERNS, function)(
        "Microsoft was founded by a friend of Mary Shaw and a neighbour of the brother of Tom Reed."
    )
    assert any(vote[4].startswith("structure") for vote in get_votes(doc))
    assert None not in {vote[2] for vote in get_votes(doc)}
    assert {r.score for r in doc._.relations if r.label == "shareholder"} == {0.95}


def test_the_same_evidence_is_not_counted_twice(build_pipeline):
    once, twice = (build_pipeline(TRIPLES, *[PATTERNS] * n)(TEXT)._.relations for n in (1, 2))
    assert [r.score for r in twice] == pytest.approx([r.score for r in once], abs=1e-3)


def test_extractors_with_different_schemas_give_the_relations_of_both(build_pipeline):
    labelers = [("rclus_pattern_labeler", {"schema": schema}) for schema in (FOUNDED, BORN)]
    assert get_facts(build_pipeline(TRIPLES, *labelers)(TEXT)) == BOTH_FACTS


def test_the_stronger_direction_wins_across_extractors(build_pipeline):
    function = use_function(
        lambda head, tail: "subsidiary_of" if head.text == "Google" else None, weights={"under_test": 9}
    )
    doc = build_pipeline(TRIPLES, PATTERNS, function)("Google acquired YouTube.")
    assert get_facts(doc) == [("Google", "acquired", "YouTube"), ("Google", "subsidiary_of", "YouTube")]


@pytest.mark.parametrize("owner", [0, 1])
def test_one_schema_setting_serves_the_whole_pipeline(build_pipeline, owner):
    components = [TRIPLES, PATTERNS, use_function(lambda head, tail: None)]
    components[owner] = components[owner][0], {"schema": BORN}
    nlp = build_pipeline(*components)
    assert [component.schema.labels for _, component in nlp.pipeline[-3:]] == [("born_in",)] * 3
    assert {candidate.labels for candidate in get_triples(nlp(TEXT))} == {("born_in",)}


def test_a_batch_function_votes_with_its_configured_weight(build_pipeline):
    spacy_rclus.batch_labeling_functions.register(
        "batch_under_test", func=lambda table: table.primary_mask * 0.5
    )
    config = {"schema": BORN, "functions": ["batch_under_test"], "weights": {"batch_under_test": 2}}
    doc = build_pipeline(TRIPLES, ("rclus_function_labeler", config))(TEXT)
    assert [vote[3] for vote in get_votes(doc)] == pytest.approx([expit(1)])
    assert get_facts(doc) == BOTH_FACTS[1:]


def test_a_batch_function_with_the_wrong_shape_is_an_error(build_pipeline):
    spacy_rclus.batch_labeling_functions.register("batch_under_test", func=lambda table: np.ones(1))
    with pytest.raises(RclusError, match="shape"):
        build_pipeline(TRIPLES, ("rclus_function_labeler", {"functions": ["batch_under_test"]}))(TEXT)


def test_a_misspelled_weight_is_an_error(build_pipeline):
    with pytest.raises(RclusError, match='Did you mean "surface"'):
        build_pipeline(TRIPLES, ("rclus_pattern_labeler", {"weights": {"surfase": 1}}))(TEXT)


@pytest.fixture(scope="module", autouse=True)
def unregister_functions():
    """A build applies every registered function."""
    yield
    import catalogue

    catalogue.REGISTRY.pop(("spacy_rclus", "batch_labeling_functions", "batch_under_test"), None)

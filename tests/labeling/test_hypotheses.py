import pytest

from spacy_rclus.corpus import make_doc
from spacy_rclus.labeling.hypotheses import build_queries
from spacy_rclus.labeling.patterns import Patterns


@pytest.fixture
def build_pair_table(rules, build_table):
    """Takes a text, a phrase, and the head and the tail as pairs of a substring and a label."""

    def build(text, phrase, head, tail, relation_count=4):
        spans = [
            {"start": text.index(name), "end": text.index(name) + len(name), "label": label}
            for name, label in (head, tail)
        ]
        relation = {"head": head[1], "tail": tail[1], "phrase": phrase}
        schema = {"relations": {f"relation_{i}": relation for i in range(relation_count)}}
        return build_table(make_doc(rules, {"text": text, "spans": spans}), schema=schema)

    return build


def list_queries(table):
    return build_queries(table.documents[0], table.candidates[0], table.schema.relations["relation_0"])


def test_common_nouns_are_replaced_by_placeholders(build_pair_table):
    table = build_pair_table(
        "A worn seal made the pump leak.", "{head} has {tail}", ("pump", "MACHINE"), ("seal", "PART")
    )
    assert list_queries(table) == [("A worn Y (seal) made the X (pump) leak.", "X has Y.")]


def test_common_nouns_are_kept_if_few_relations_compete(build_pair_table):
    table = build_pair_table(
        "The rust damage spread.", "{head} causes {tail}", ("rust", "AGENT"), ("damage", "FAULT"), 3
    )
    assert list_queries(table) == [("The rust damage spread.", "rust causes damage.")]


def test_a_pronoun_is_not_replaced_by_a_placeholder(build_table):
    relation = {"head": "DRUG", "tail": "SYMPTOM", "phrase": "{head} causes {tail}"}
    schema = {
        "entities": {"DRUG": {"words": ["aspirin"]}, "SYMPTOM": {"words": ["nausea"]}},
        "relations": {f"relation_{i}": relation for i in range(4)},
    }
    table = build_table("Aspirin worsened her nausea.", schema=schema)
    assert list_queries(table) == [("X (Aspirin) worsened her Y (nausea).", "X causes Y.")]


def test_technical_terms_are_omitted_from_the_premise(build_pair_table):
    table = build_pair_table(
        "The gasket seals XR-20.", "{head} has {tail}", ("XR-20", "MACHINE"), ("gasket", "PART")
    )
    assert list_queries(table) == [("The Y seals X.", "X has Y.")]


def test_both_of_two_nested_mentions_are_in_the_premise(build_pair_table):
    table = build_pair_table(
        "The oil pump failed.", "{head} moves {tail}", ("oil pump", "MACHINE"), ("oil", "FLUID")
    )
    assert list_queries(table) == [("The Y (oil) X (oil pump) failed.", "X moves Y.")]


@pytest.mark.parametrize("labels", [("PERSON", "ORG"), ("PLAYER", "CLUB")])
def test_proper_names_are_kept(build_pair_table, labels):
    table = build_pair_table(
        "Tom Reed joined Arsenal.", "{head} plays for {tail}", *zip(["Tom Reed", "Arsenal"], labels)
    )
    assert list_queries(table) == [("Tom Reed joined Arsenal.", "Tom Reed plays for Arsenal.")]


@pytest.mark.parametrize(("verb", "expected"), [("owns", ["owns"]), ("bought", ["owns", "manages"])])
def test_a_disjunction_is_queried_by_its_alternatives(build_pair_table, verb, expected):
    table = build_pair_table(
        f"Tom Reed {verb} Acme.", "{head} owns or manages {tail}", ("Tom Reed", "PERSON"), ("Acme", "ORG")
    )
    assert [hypothesis for _, hypothesis in list_queries(table)] == [f"Tom Reed {v} Acme." for v in expected]


@pytest.mark.parametrize("verb", ["owns", "manages", "owns or manages"])
def test_a_disjunction_and_its_alternatives_are_surface_patterns(build_pair_table, verb):
    table = build_pair_table(
        f"Tom Reed {verb} Acme.", "{head} owns or manages {tail}", ("Tom Reed", "PERSON"), ("Acme", "ORG")
    )
    assert (
        Patterns(table.schema, table.documents[0].parse.lexicon)(table).is_from("surface:relation_0").sum()
        == 1
    )

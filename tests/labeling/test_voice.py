import pytest
import spacy

from spacy_rclus.labeling.patterns import Patterns

TAUGHT_BY = {"head": "PERSON", "tail": "PERSON", "phrase": "{tail} taught {head}", "triggers": "teach"}


def get_matched_pairs(rules, relation, text, source):
    labeler = spacy.blank("en").add_pipe(
        "rclus_pattern_labeler", config={"schema": {"relations": {"taught_by": relation}}}
    )
    doc = rules(text, disable=["rclus_pattern_labeler"])
    table = labeler.analyzer.build_table([doc])
    matrix = Patterns(labeler.schema, labeler.lexicon)(table)
    candidates = [table.candidates[row] for row in matrix.entries[matrix.is_from(source)]]
    return [(doc[c.head.root].text, doc[c.tail.root].text) for c in candidates]


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("John Smith teaches Mary Jones.", "surface"),
        ("John Smith teaches Mary Jones.", "path"),
        ("Mary Jones was taught by John Smith.", "path"),
        ("John Smith taught Mary Jones with Peter Brown.", "path"),
    ],
)
def test_a_transitive_phrase_gives_every_form_of_its_verb_one_direction(rules, text, source):
    assert get_matched_pairs(rules, TAUGHT_BY, text, source) == [("Jones", "Smith")]


@pytest.mark.parametrize(
    "text",
    [
        "John Smith was the first mentor of Mary Jones.",
        "John Smith, a mentor of Mary Jones, retired.",
        "Mary Jones's mentor was John Smith.",
    ],
)
def test_a_relational_noun_has_the_direction_of_its_phrase(rules, text):
    relation = {"head": "PERSON", "tail": "PERSON", "phrase": "{tail} is the mentor of {head}"}
    assert get_matched_pairs(rules, relation, text, "path") == [("Jones", "Smith")]

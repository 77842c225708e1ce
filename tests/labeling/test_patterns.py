import pytest
import spacy

from spacy_rclus import get_votes
from spacy_rclus.corpus import make_doc


def get_pairs(doc, label):
    return {(r.head.text, r.tail.text) for r in doc._.relations if r.label == label}


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        (
            "Bill Gates and Paul Allen founded Microsoft.",
            "founded_by",
            {("Microsoft", "Bill Gates"), ("Microsoft", "Paul Allen")},
        ),
        ("Google acquired YouTube in 2006.", "subsidiary_of", {("YouTube", "Google")}),
        ("YouTube was acquired by Google in 2006.", "subsidiary_of", {("YouTube", "Google")}),
        ("Tom Reed is the son of Mary Reed.", "child_of", {("Tom Reed", "Mary Reed")}),
        ("Mary Reed is the mother of Tom Reed.", "child_of", {("Tom Reed", "Mary Reed")}),
        ("His father, John Reed, was a farmer.", "child_of", {("His", "John Reed")}),
        ("Tom Reed married Mary Shaw.", "spouse", {("Tom Reed", "Mary Shaw"), ("Mary Shaw", "Tom Reed")}),
        ("Tom Reed grew up in Chicago.", "place_of_residence", {("Tom Reed", "Chicago")}),
        ("Tom Reed was born in Paris and died in Rome.", "place_of_birth", {("Tom Reed", "Paris")}),
        ("Tom Reed, who was born in Paris, sang.", "place_of_birth", {("Tom Reed", "Paris")}),
        ("Tom Reed (3 May 1901 – 9 June 1980) sang.", "date_of_death", {("Tom Reed", "9 June 1980")}),
        ("Tom Reed (pronounced reed; 1901 – 1980) sang.", "date_of_birth", {("Tom Reed", "1901")}),
        ("Tom Reed (also spelt differently) (1901 – 1980) sang.", "date_of_death", {("Tom Reed", "1980")}),
        ("Tom Reed (1901 – 1980; a tenor) sang.", "date_of_birth", {("Tom Reed", "1901")}),
        ("Tom Reed (born 3 May 1901, Berlin) sang.", "place_of_birth", {("Tom Reed", "Berlin")}),
        ("Tom Reed is an Irish politician.", "political_affiliation", set()),
        ("Tom Reed is a Democrat.", "political_affiliation", {("Tom Reed", "Democrat")}),
        ("Tom Reed of Boeing spoke.", "employee_or_member_of", {("Tom Reed", "Boeing")}),
        ("Tom Reed has served as treasurer.", "title", {("Tom Reed", "treasurer")}),
        ("Tom Reed, a painter, died of pneumonia.", "cause_of_death", {("Tom Reed", "pneumonia")}),
        ("Tom Reed, a painter, died of pneumonia.", "title", {("Tom Reed", "painter")}),
        ("Tom Reed was charged with tax evasion.", "charged_with", {("Tom Reed", "tax evasion")}),
        ("He authored a report.", "title", set()),
        ("He thanked President Tom Reed.", "title", {("Tom Reed", "President")}),
        ("He thanked his lawyer, Tom Reed.", "title", {("Tom Reed", "lawyer")}),
        ("Tom Reed, born Jehan Cauvin, sang.", "place_of_birth", set()),
        ("Tom Reed is a devout Catholic.", "religion", {("Tom Reed", "Catholic")}),
    ],
)
def test_default_schema(rules, text, label, expected):
    assert get_pairs(rules(text), label) == expected


@pytest.mark.parametrize(
    "text", ["Tom Reed saw Microsoft on television.", "", "  \n", "It rained.", "<mask>"]
)
def test_a_text_without_a_statement_has_no_relations(rules, text):
    assert rules(text)._.relations == []


def test_a_phrase_alone_gives_triggers_and_a_pattern(annotate):
    schema = {"relations": {"sued": {"head": "ORG", "tail": "ORG", "phrase": "{head} sued {tail}"}}}
    labeler = spacy.blank("en").add_pipe("rclus_pattern_labeler", config={"schema": schema})
    doc = labeler(annotate("Oracle is suing Google."))
    assert [(r.head.text, r.label, r.tail.text) for r in doc._.relations] == [("Oracle", "sued", "Google")]
    assert "path:sued" in {function for *_, function in get_votes(doc)}


def test_a_span_marked_as_head_is_the_only_head(rules):
    spans = [
        {"start": 0, "end": 3, "label": "PERSON"},
        {"start": 12, "end": 15, "label": "PERSON", "role": "head"},
    ]
    assert get_pairs(rules(make_doc(rules, {"text": "Tom married Ann.", "spans": spans})), "spouse") == {
        ("Ann", "Tom")
    }

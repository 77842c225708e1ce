import textwrap
import unicodedata

import pytest
import spacy
from hypothesis import example, given
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_rclus import get_triples
from spacy_rclus.corpus import make_doc
from spacy_rclus.pipeline.normalization import reparsing
from spacy_rclus.pipeline.normalization.components import add_normalization
from spacy_rclus.pipeline.normalization.tokenizing import (
    find_span_boundaries,
    normalize_doc_text,
    retokenize_doc,
)
from spacy_rclus.text.parse import Parse
from spacy_rclus.text.token_arrays import read_rows

from ..layouts import layout_texts

TEXT = "After a very long holiday, José Álvarez founded Nokia in 1950. Maria Okafor was born in Lisbon."
TABLE = "| Born | Name | Residence |\n|---|---|---|\n| 1950 | Maria Okafor | Lisbon |\n| 1962 | Tom Reed | Paris |"
RULES = ("rclus_triples", {}), ("rclus_pattern_labeler", {})


@pytest.fixture(params=["rules", "normalizing"])
def nlp(request):
    """A pipeline that parses the affected sentences again, and one that parses only the normalized text."""
    return request.getfixturevalue(request.param)


def list_facts(doc):
    return {(fact.head.name, fact.relation, fact.tail.name) for fact in doc._.facts}


def list_relations(doc):
    return [(r.head.text, r.label, r.tail.text) for r in doc._.relations]


@pytest.mark.parametrize(
    "text",
    [
        textwrap.fill(TEXT, 30),
        TEXT.replace(" ", "\xa0"),
        unicodedata.normalize("NFD", TEXT),
        TEXT.replace(".", ".[12]").replace("Nokia", "**[Nokia](n.md)**"),
        "- " + TEXT.replace(". ", "\n- "),
        TEXT.upper(),
        TEXT.lower(),
    ],
)
def test_layout_does_not_change_the_facts(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert list_facts(doc) == list_facts(nlp(TEXT)) >= {("Nokia", "founded_by", "José Álvarez")}


def test_arguments_are_spans_of_the_users_text(nlp):
    doc = nlp("Maria\nOkafor was born in&nbsp;Lis\xadbon.[3]")
    assert list_relations(doc) == [("Maria\nOkafor", "place_of_birth", "Lis\xadbon")]


@pytest.mark.parametrize("heading", ["# Our second deal\n\n", "Recent developments\n"])
def test_a_heading_does_not_change_the_next_sentence(nlp, heading):
    text = "Norvik Systems acquired Harbor Labs Inc. last year."
    assert list_relations(nlp(heading + text)) == list_relations(nlp(text)) != []


def test_each_cell_is_related_only_to_the_subject_of_its_row(nlp):
    assert set(list_relations(nlp(TABLE))) == {
        ("Maria Okafor", "date_of_birth", "1950"),
        ("Maria Okafor", "place_of_residence", "Lisbon"),
        ("Tom Reed", "date_of_birth", "1962"),
        ("Tom Reed", "place_of_residence", "Paris"),
    }


def test_the_users_doc_gets_the_annotations_of_the_normalized_text(normalizing):
    source = normalizing.make_doc("# Life\nMaria\nOkafor was edu-\ncated in **Lisbon**.[3] She sang.")
    [(doc, context)] = normalizing.pipe([(source, "id")], as_tuples=True)
    assert doc is source and context == "id"
    assert [(e.text, e.label_) for e in doc.ents] == [("Maria\nOkafor", "PERSON"), ("Lisbon", "GPE")]
    assert [sentence.root.lemma_.lower() for sentence in doc.sents] == ["life", "educate", "sing"]
    assert len(doc.tensor) == len(doc)


def test_plain_text_is_parsed_once_and_other_text_only_where_needed(nlp, monkeypatch):
    encoder, texts = nlp.get_pipe("tok2vec"), []
    predict = encoder.predict
    monkeypatch.setattr(encoder, "predict", lambda docs: texts.extend(d.text for d in docs) or predict(docs))
    assert not Parse(nlp(TEXT)).is_normalized and texts == [TEXT]
    dirty = f"{TEXT} {TEXT} Tom Reed has lived in\xa0Paris for a very long time."
    assert Parse(nlp(dirty)).text == dirty.replace("\xa0", " ")
    assert sum(text.count("Nokia") for text in texts[1:]) == 2


def test_the_normalized_parse_survives_serialization(nlp):
    doc = nlp(TABLE)
    copies = [
        Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()),
        *DocBin(store_user_data=True, docs=[doc]).get_docs(spacy.blank("en").vocab),
        doc.copy(),
    ]
    for copy in copies:
        assert (list_relations(copy), get_triples(copy)) == (list_relations(doc), get_triples(doc))
    assert not Parse(doc[:5].as_doc(copy_user_data=True)).is_normalized


@pytest.mark.parametrize("tail", ["Lisbon", "Lis", "Lisbon[1]"])
def test_given_spans_keep_their_offsets(nlp, tail):
    text = "**Maria Okafor**\xa0was born in Lisbon[1]."
    start = text.index(tail)
    spans = [
        {"start": 2, "end": 14, "label": "PERSON"},
        {"start": start, "end": start + len(tail), "label": "GPE"},
    ]
    doc = nlp(make_doc(nlp, {"text": text, "spans": spans}))
    assert list_relations(doc) == [("Maria Okafor", "place_of_birth", tail)]


def test_given_entities_are_kept(nlp):
    doc = nlp.make_doc("The  bakery was founded by Tom Reed.")
    doc.set_ents([doc.char_span(5, 11, "ORG", kb_id="Q1")], default="missing")
    assert [(fact.head.kb_id, fact.relation) for fact in nlp(doc)._.facts] == [("Q1", "founded_by")]


@Language.component("test_mark_bakery")
def mark_bakery(doc):
    doc.user_data["texts"] = [*doc.user_data.get("texts", ()), doc.text]
    doc.set_ents([doc.char_span(5, 11, "ORG", kb_id="Q1")], default="unmodified")
    return doc


@pytest.mark.parametrize("has_normalizer", [False, True])
def test_a_custom_component_gets_the_users_text_once(build_pipeline, has_normalizer):
    nlp = build_pipeline(("test_mark_bakery", {}), *RULES)
    if has_normalizer:
        add_normalization(nlp)
    doc = nlp(text := "The  bakery was founded by Tom Reed.")
    assert doc.user_data["texts"] == [text]
    assert list_relations(doc) == [("bakery", "founded_by", "Tom Reed")]


def test_the_normalizer_does_nothing_without_the_restorer(normalizing):
    with normalizing.select_pipes(disable="rclus_restorer"):
        assert normalizing(text := "Tom  Reed sang.").text == text


@given(layout_texts)
def test_any_layout_keeps_the_text_and_gives_valid_offsets(rules, normalizing, text):
    for doc in rules(text), normalizing(text):
        assert doc.text == text
        assert all(0 <= start < end <= len(text) for start, end, *_ in doc._.rclus["mentions"])
        assert all(relation.path and relation.sent.text for relation in doc._.relations)
        assert all(len(list(token.ancestors)) < len(doc) for token in doc)


HEADED_TEXT = "Early life\nBorn in Lisbon, Maria Okafor founded Nokia (1950–1990)."


def test_a_joined_heading_is_parsed_again_without_the_encoder_and_the_recognizer(rules, monkeypatch):
    names = []
    apply_components = reparsing.apply_components

    def record_components(nlp, components, docs):
        names.extend(components if docs else ())
        return apply_components(nlp, components, docs)

    monkeypatch.setattr(reparsing, "apply_components", record_components)
    text = HEADED_TEXT.partition(" (")[0] + "."
    reused = read_rows(Parse(rules(text)).doc)
    assert names == ["tagger", "parser", "attribute_ruler", "lemmatizer"]
    monkeypatch.setattr(reparsing, "is_third_party", lambda component: True)
    assert reused.tolist() == read_rows(Parse(rules(text)).doc).tolist()
    assert {"tok2vec", "ner"} <= set(names)


def test_a_doc_without_a_tensor_has_the_same_facts(rules):
    text = HEADED_TEXT + "[3]"
    doc = rules(text, disable=[name for name, _ in RULES])
    doc.tensor = None  # As after spaCy's doc_cleaner.
    for name, _ in RULES:
        doc = rules.get_pipe(name)(doc)
    assert list_facts(doc) == list_facts(rules(text)) >= {("Nokia", "founded_by", "Maria Okafor")}


@given(layout_texts)
@example("Ada can't\xa0go to the U.S.[1] Tom  didn't.\n Eva (1900–1980) won't **stay**")
def test_copied_tokens_equal_those_of_the_normalized_text(base, text):
    source = base.make_doc(text)
    if edited := normalize_doc_text(base, [], source):
        actual = retokenize_doc(base, source, edited, find_span_boundaries(source, edited))
        assert read_rows(actual).tolist() == read_rows(base.make_doc(edited.text)).tolist()

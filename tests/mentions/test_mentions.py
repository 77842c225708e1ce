import re

import pytest
import spacy
from spacy.tokens import Doc, Span

from spacy_rclus import RclusError, Schema, get_triples
from spacy_rclus.mentions.entities import suggest_entities
from spacy_rclus.pipeline.analysis import Analyzer
from spacy_rclus.text.parse import Parse

KNOWS_SCHEMA = {"relations": {"knows": {"head": "P", "tail": "P", "phrase": "{head} knows {tail}"}}}


def get_entity_texts(doc):
    document = Analyzer(Schema.load()).analyze_doc(doc)
    return [[document.get_text(m) for m in mentions] for mentions in document.entities.values()]


@pytest.mark.parametrize(
    ("text", "entity"),
    [
        ("Maria Lund studied in Oslo, and she later moved to Paris.", ["Maria Lund", "she"]),
        ("Maria Lund is a painter who lives in Oslo.", ["Maria Lund", "who"]),
        ("After his release, Peter Holm moved to Rome.", ["his", "Peter Holm"]),
        ("He moved to Rome with his family.", ["He", "his"]),
        ("She joined the World Health Organization (WHO) in 1990.", ["the World Health Organization", "WHO"]),
        ("Microsoft said that the company would grow.", ["Microsoft", "the company"]),
    ],
)
def test_mentions_of_one_entity_are_linked(rules, text, entity):
    assert entity in get_entity_texts(rules(text))


@pytest.mark.parametrize(
    ("text", "name"),
    [("Peter Holm met him in Rome.", "Peter Holm"), ("Maria Lund, his wife, lives in Rome.", "Maria Lund")],
)
def test_a_pronoun_for_another_entity_is_not_linked(rules, text, name):
    assert [name] in get_entity_texts(rules(text))


def test_a_range_of_dates_is_two_mentions(rules):
    actual = get_entity_texts(rules("Peter Holm (3 May 1901 – 9 June 1980) was a painter."))
    assert ["3 May 1901"] in actual and ["9 June 1980"] in actual


def test_word_lists_give_mentions(rules):
    actual = get_entity_texts(rules("Peter Holm, a painter, died of lung cancer."))
    assert ["painter"] in actual and ["lung cancer"] in actual


def test_candidates_are_typed_and_directed_and_have_a_path(rules):
    doc = rules("Microsoft was founded by Bill Gates.")
    (candidate,) = [t for t in get_triples(doc) if "founded_by" in t.labels and t.head.start == 0]
    assert [doc[i].text for i in candidate.path] == ["Microsoft", "founded", "by", "Gates"]
    assert "date_of_birth" not in candidate.labels


def test_given_spans_may_overlap_and_pair_across_a_sentence_break(rules):
    doc = rules.make_doc("Ann Berg slept. Tom waited.")
    doc.spans["rclus"] = [Span(doc, 0, 2, "P"), Span(doc, 0, 1, "P"), Span(doc, 4, 5, "P")]
    assert len(get_triples(rules(doc), Schema.load(KNOWS_SCHEMA))) == 6


def test_exceeding_max_neighbors_keeps_the_nearest_candidates_and_warns(rules):
    doc = rules.make_doc(" ".join(f"N{i}" for i in range(40)))
    doc.spans["rclus"] = [Span(doc, i, i + 1, "P") for i in range(40)]
    with pytest.warns(UserWarning, match="30 nearest"):
        candidates = get_triples(rules(doc), Schema.load(KNOWS_SCHEMA))
    assert {abs(t.head.start - t.tail.start) for t in candidates} == set(range(1, 31))


def test_missing_annotation_errors_name_the_component(base):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("rclus_triples")
    with pytest.raises(RclusError, match="Add a parser"):
        nlp("Ann founded Acme.")
    with pytest.raises(RclusError, match='Add "ner" or "entity_ruler"'):
        component(base("Ann founded Acme.", disable=["ner"]))
    with pytest.raises(RclusError, match="rclus_triples"):
        nlp.add_pipe("rclus_pattern_labeler")(base("Ann founded Acme."))


def test_its_prefers_a_primary_org_label_to_an_alternative_one(rules):
    assert ["Intel", "its"] in get_entity_texts(rules("Linda Brooks criticized Intel for its prices."))


def test_a_blank_line_overrides_the_parser_sentence_boundary(rules):
    words = ["Tom", "met", "\n\n", "Ann"]
    ents, pos = ["B-P", "O", "O", "B-P"], ["PROPN", "VERB", "SPACE", "PROPN"]
    doc = Doc(
        rules.vocab, words, heads=[1, 1, 1, 1], deps=["nsubj", "ROOT", "dep", "dobj"], ents=ents, pos=pos
    )
    assert get_triples(rules.get_pipe("rclus_triples")(doc), Schema.load(KNOWS_SCHEMA)) == []


@pytest.mark.parametrize(
    ("text", "entity"),
    [
        ("Nils Holm was born in Oslo to Peter Holm, a sailor, and his wife Anna.", ["Peter Holm", "his"]),
        ("Maria Lund hired Peter Holm because he spoke French.", ["Peter Holm", "he"]),
        ("Peter Holm wrote to the editor Paul Berg, who praised him.", ["Peter Holm", "him"]),
        ("Carl Berg taught his son Carl to sail.", ["Carl"]),
        ("Peter Holm named Paul Berg as his heir.", ["Paul Berg"]),
        ("Maria Lund's aim was a study of Eva Berg, on which she worked for years.", ["Maria Lund", "she"]),
        ("Peter Holm had a dog called Max Power.", ["Peter Holm"]),
        ("Peter Holm was named Grand Wizard in 1950.", ["Peter Holm"]),
        ("Peter Holm studied the ship as it sailed past.", ["Peter Holm"]),
        ("Maria Lund (née Berg) was a painter.", ["Maria Lund", "Berg"]),
    ],
)
def test_links_respect_gender_grammar_and_kinship(rules, text, entity):
    assert entity in get_entity_texts(rules(text))


def get_mention_labels(rules, marked):
    """Return labels by mention text, with `doc.ents` set from markup such as "[Ada|PERSON]"."""
    markup_pattern = re.compile(r"\[([^|]+)\|(\w+)\]")
    doc = rules(markup_pattern.sub(r"\1", marked), disable=["rclus_triples", "rclus_pattern_labeler"])
    starts = [
        (len(markup_pattern.sub(r"\1", marked[: match.start()])), match)
        for match in markup_pattern.finditer(marked)
    ]
    doc.ents = [doc.char_span(start, start + len(match[1]), match[2]) for start, match in starts]
    return {doc[start:end].text: labels for start, end, labels, _ in sorted(suggest_entities(Parse(doc)))}


@pytest.mark.parametrize(
    ("words", "label"),
    [
        ("the age of 71", "AGE"),
        ("nine years old", "AGE"),
        ("three years", "DURATION"),
        ("a week", "DURATION"),
        ("two years later", "DATE"),
        ("the following year", "DATE"),
        ("the years 1914", "DATE"),
        ("3 May", "DATE"),
    ],
)
def test_ages_and_durations_are_not_dates(rules, words, label):
    assert get_mention_labels(rules, f"Bread rose in price: [{words}|DATE].") == {words: (label,)}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Maria Lund|PERSON], [OAM|ORG], [FRS|GPE] was a nurse.", ["Maria Lund"]),
        ("[Maria Lund|PERSON], [RSW|ORG] ([1901|DATE]) was a painter.", ["Maria Lund", "1901"]),
        ("[Maria Lund|PERSON], [IBM|ORG] and others agreed.", ["Maria Lund", "IBM"]),
        ("[Peter Anton|PERSON] [Holm|GPE] was a baker.", ["Peter Anton Holm"]),
        ("[Peter|PERSON] ([Pete|PERSON]) [Holm|ORG] was a baker.", ["Peter (Pete) Holm"]),
        ("[Peter Holm|PERSON], Jr. was a baker.", ["Peter Holm, Jr."]),
        ("[Peter Holm|PERSON] became [Vice Admiral|ORG].", ["Peter Holm"]),
        ("It is likely that [Maria Lund|PERSON] sang.", ["Maria Lund"]),
        ("[Maria Lund|PERSON] (born 27\xa0[April|ORG]\xa01963) sang.", ["Maria Lund", "27\xa0April\xa01963"]),
        ("[İzmir|GPE] burned on 13 September 1922.", ["İzmir", "13 September 1922"]),
    ],
)
def test_split_names_are_merged(rules, marked, expected):
    assert list(get_mention_labels(rules, marked)) == expected


def test_context_rules_out_the_person_label(rules):
    assert "PERSON" not in get_mention_labels(rules, "He became mayor of [Narvik|GPE].")["Narvik"]


@pytest.mark.parametrize(
    ("marked", "name", "label"),
    [
        ("She sang with the rock band [Paper Heron|PERSON].", "Paper Heron", "ORG"),
        ("[Narvik Strand|PERSON] is a football club.", "Narvik Strand", "ORG"),
        ("He played for [Dalby|GPE].", "Dalby", "ORG"),
        ("[Orvar Tegn|ORG] was a Swedish painter.", "Orvar Tegn", "PERSON"),
        ("[Orvar Tegn|ORG] (3 May 1901 – 9 June 1980) painted ships.", "Orvar Tegn", "PERSON"),
        ("She was born in [Dalby|ORG].", "Dalby", "GPE"),
        ("[Orvar Tegn|FAC] wrote a letter.", "Orvar Tegn", "PERSON"),
        ("They thanked [Ann|PERSON], [Tom|PERSON] and [Orvar|GPE].", "Orvar", "PERSON"),
    ],
)
def test_context_corrects_a_label(rules, marked, name, label):
    assert get_mention_labels(rules, marked)[name][0] == label


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Tom Berg|PERSON] is Chief [Accounting|ORG] Officer.", ["Tom Berg"]),
        ("[Tom Berg|PERSON] is Vice President of [Operations|ORG].", ["Tom Berg"]),
        ("[Tom Berg|PERSON] chairs [the Audit Committee|ORG] of [the Company|ORG].", ["Tom Berg"]),
        ("[Dalby Chief Financial Officer Tom Berg|ORG] resigned.", ["Dalby", "Tom Berg"]),
        ("[Dalby|PERSON], [Inc.|ORG] paid US$ [2.5|CARDINAL] billion.", ["Dalby, Inc.", "US$ 2.5 billion"]),
        ('[Thomas|ORG] "[Tom|PERSON]" [Berg|GPE] (born [1950|DATE]) sang.', ['Thomas "Tom" Berg', "1950"]),
        ("[Olaf|PERSON] IV of [Narvik|GPE] died.", ["Olaf IV of Narvik"]),
        ("[Dalby Inc.|ORG] ([NYSE|ORG]: DLB) grew.", ["Dalby Inc.", "DLB"]),
        ("[Joined Dalby|ORG] in [1990|DATE].", ["Dalby", "1990"]),
    ],
)
def test_titles_are_not_names_and_spans_are_whole(rules, marked, expected):
    assert list(get_mention_labels(rules, marked)) == expected

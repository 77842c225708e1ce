import pytest
from spacy.tokens import Doc

from spacy_rclus import get_relations
from spacy_rclus.candidates.modality import detect_modality
from spacy_rclus.candidates.phrases import analyze_phrases
from spacy_rclus.data.types import Candidate, Mention
from spacy_rclus.schema import RelationType
from spacy_rclus.text.parse import Parse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bill Gates founded Microsoft.", "fact"),
        ("Bill Gates did not found Microsoft.", "negated"),
        ("Bill Gates never founded Microsoft.", "negated"),
        ("Microsoft was not founded by Bill Gates.", "negated"),
        ("Bill Gates is not the founder of Microsoft.", "negated"),
        ("Bill Gates denied that he founded Microsoft.", "negated"),
        ("Bill Gates denied founding Microsoft.", "negated"),
        ("It is not true that Bill Gates founded Microsoft.", "negated"),
        ("Microsoft was founded by neither Bill Gates nor Tom Reed.", "negated"),
        ("The claim that Bill Gates founded Microsoft is false.", "negated"),
        ("It is a myth that Bill Gates founded Microsoft.", "negated"),
        ("She dismissed the claim that Bill Gates founded Microsoft.", "negated"),
        ("The paper mistakenly reported that Bill Gates founded Microsoft.", "negated"),
        ("Bill Gates decided against founding Microsoft.", "negated"),
        ("Bill Gates agreed to establish Microsoft.", "planned"),
        ("The fact that Bill Gates founded Microsoft is not surprising.", "fact"),
        ("Was Microsoft founded by Bill Gates?", "question"),
        ("She asked whether Bill Gates founded Microsoft.", "hypothetical"),
        ("If Bill Gates had founded Microsoft, we would be rich.", "hypothetical"),
        ("Bill Gates might have founded Microsoft.", "hypothetical"),
        ("Bill Gates plans to establish Microsoft.", "planned"),
        ("Bill Gates not only founded Microsoft but also ran it.", "fact"),
        ("Bill Gates, who founded Microsoft, did not attend.", "fact"),
        ("Microsoft founder Bill Gates did not attend.", "fact"),
        ("Bill Gates founded Microsoft but did not stay.", "fact"),
        ("Bill Gates would later establish Microsoft.", "fact"),
        ("She said that Bill Gates founded Microsoft.", "fact"),
    ],
)
def test_only_facts_are_reported_by_default(rules, text, expected):
    doc = rules(text)
    relations = [r for r in get_relations(doc, facts_only=False) if r.label == "founded_by"]
    assert {r.modality for r in relations} == {expected}
    assert any(r.label == "founded_by" for r in doc._.relations) == (expected == "fact")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Holm did not work for Oracle but for Siemens.", {"Siemens"}),
        ("Ann Holm joined Siemens rather than Oracle.", {"Siemens"}),
        ("Ann Holm joined Siemens but not Oracle.", {"Siemens"}),
        ("Nokia called off its takeover of Intel.", set()),
        ("Regulators blocked Nokia's proposed acquisition of Intel.", set()),
        ("Nokia completed its takeover of Intel.", {"Intel"}),
    ],
)
def test_rejected_alternatives_and_unrealized_events_are_not_facts(rules, text, expected):
    labels = ("employee_or_member_of", "acquired")
    assert {r.tail.text for r in rules(text)._.relations if r.label in labels} == expected


def test_past_relations_are_kept(rules):
    doc = rules("Steve Ballmer, the former CEO of Microsoft, no longer works for Microsoft.")
    assert {"ceo", "employee_or_member_of"} <= {r.label for r in doc._.relations}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Holm is engaged to marry Tom Berg.", "planned"),
        ("Ann Holm, who is engaged to be married to Tom Berg, sang.", "planned"),
        ("Ann Holm is the wife-to-be of Tom Berg.", "planned"),
        ("Ann Holm was named the next CEO of Siemens.", "planned"),
        ("Siemens named Ann Holm as its next CEO.", "planned"),
        ("Ann Holm is the soon-to-be CEO of Siemens.", "planned"),
        ("Ann Holm was chosen to become CEO of Siemens.", "planned"),
        ("Ann Holm is in line to become CEO of Siemens.", "planned"),
        ("Ann Holm has decided to join Siemens.", "planned"),
        ("Intel was cleared to acquire Siemens.", "planned"),
        ("Ann Holm is a potential CEO of Siemens.", "hypothetical"),
        ("Ann Holm is likely to become CEO of Siemens.", "hypothetical"),
        ("Ann Holm was named CEO of Siemens.", "fact"),
        ("Ann Holm became the next CEO of Siemens in 1990.", "fact"),
        ("Ann Holm went on to become the next CEO of Siemens.", "fact"),
        ("Ann Holm met her future husband, Tom Berg, in 1950.", "fact"),
        ("Ann Holm decided to join Siemens in 1990.", "fact"),
    ],
)
def test_commitments_and_future_roles_are_not_facts(rules, text, expected):
    assert {r.modality for r in get_relations(rules(text), facts_only=False)} == {expected}


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("{head} is engaged to {tail}", "planned"),
        ("{head} is the next president of {tail}", "planned"),
        ("{head}'s proposed takeover of {tail}", "planned"),
        ("{head} is a potential owner of {tail}", "hypothetical"),
        ("{tail} was proposed by {head}", "fact"),
        ("{head} was elected to {tail}", "fact"),
    ],
)
def test_a_phrase_has_the_modality_of_its_cues(phrase, expected):
    assert analyze_phrases(RelationType(head="ORG", tail="ORG", phrase=phrase), "en").modalities == {expected}


def test_a_chain_of_conjuncts_may_exceed_the_recursion_limit(base):
    count = 1500
    doc = Doc(
        base.vocab,
        words=["Ann", "will", *["join"] * count, "Siemens"],
        pos=["PROPN", "AUX", *["VERB"] * count, "PROPN"],
        tags=["NNP", "MD", *["VB"] * count, "NNP"],
        heads=[2, 2, 2, *range(2, count + 2)],
        deps=["nsubj", "aux", "ROOT", *["conj"] * (count - 1), "dobj"],
    )
    parse = Parse(doc)
    head, tail = (Mention(i, i + 1, i, ("ORG",), "name", i) for i in (0, len(doc) - 1))
    assert (
        detect_modality(parse, Candidate(head, tail, *parse.find_path(head.root, tail.root), ())) == "planned"
    )

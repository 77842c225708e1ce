import pytest
import spacy
from spacy.tokens import Doc

from spacy_rclus import get_facts, get_relations
from spacy_rclus.data.metadata import set_metadata

RECORD_DATE = "2023-05-10T08:30:00Z"
"""A Wednesday."""
SCHEMA = {
    "relations": {
        "leads": {"head": "PERSON", "tail": "ORG", "phrase": "{head} is the president of {tail}"},
        "works_for": {
            "head": "PERSON",
            "tail": "ORG",
            "phrase": "{head} worked for {tail}",
            "triggers": ["work", "join", "leave"],
        },
        "started": {"head": "PERSON", "tail": "ORG", "phrase": "{head} founded {tail}"},
        "quit": {
            "head": "PERSON",
            "tail": "ORG",
            "phrase": ["{head} left {tail}", "{head} resigned from {tail}"],
        },
        "supplies": {"head": "ORG", "tail": "ORG", "phrase": "{head} supplies {tail}"},
        "bought": {
            "head": "ORG",
            "tail": "ORG",
            "phrase": ["{head} bought {tail}", "{head}'s purchase of {tail}"],
            "qualifiers": {"price": "MONEY", "seller": "ORG"},
        },
        "funded": {
            "head": "ORG",
            "tail": "ORG",
            "phrase": "{head} invested in {tail}",
            "qualifiers": {"amount": "MONEY"},
        },
        "will_sue": {"head": "ORG", "tail": "ORG", "phrase": "{head} plans to sue {tail}", "triggers": "sue"},
        "nationality": {"head": "PERSON", "tail": "NORP", "phrase": "{head} is {tail}", "max_path": 3},
    }
}


@pytest.fixture(scope="module")
def extractor():
    nlp = spacy.blank("en")
    nlp.add_pipe("rclus_triples")
    nlp.add_pipe("rclus_pattern_labeler", config={"schema": SCHEMA})
    return nlp


@pytest.fixture(scope="module")
def extract_doc(base, extractor):
    def extract_doc(text, date=RECORD_DATE):
        return extractor(set_metadata(base(text), date=date))

    return extract_doc


def list_times(doc, label):
    return [(f.start_date, f.end_date, f.temporal_status) for f in get_facts(doc) if f.relation == label]


@pytest.mark.parametrize(
    ("predicate", "expected"),
    [
        ("is the president of Siemens", (None, None, "current")),
        ("was the president of Siemens in 2010", (None, None, None)),
        ("is a former president of Siemens", (None, None, "ended")),
        ("is no longer the president of Siemens", (None, None, "ended")),
        ("used to be the president of Siemens", (None, None, "ended")),
        ("was the president of Siemens for ten years", (None, None, "ended")),
        ("has been the president of Siemens since early 2019", ("2019", None, "current")),
        ("has not been the president of Siemens since 2019", (None, "2019", "ended")),
        ("was the president of Siemens from March to June 2020", ("2020-03", "2020-06", "ended")),
        ("was the president of Siemens between 2003 and 2011", ("2003", "2011", "ended")),
        ("was the president of Siemens until her death in 1987", (None, "1987", "ended")),
        ("is the president of Siemens until 2030", (None, "2030", "current")),
        ("became the president of Siemens on 2 April 2016", ("2016-04-02", None, None)),
        ("stepped down as president of Siemens last month", (None, "2023-04", "ended")),
        ("will retire as president of Siemens next year", (None, "2024", "current")),
        ("was fired as president of Siemens in 2013", (None, "2013", "ended")),
    ],
)
def test_dates_and_status_of_a_state(extract_doc, predicate, expected):
    assert list_times(extract_doc(f"Ann Holm {predicate}."), "leads") == [expected]


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("Siemens president Ann Holm resigned in 2018.", "leads", (None, "2018", "ended")),
        ("Ann Holm joined Siemens in 2001 and left in 2008.", "works_for", ("2001", "2008", "ended")),
        ("Ann Holm did not join Siemens until 2018.", "works_for", ("2018", None, None)),
        ("Ann Holm (1901-1980) worked for Siemens.", "works_for", (None, None, None)),
        ("Ann Holm, who moved to Oslo in 1990, founded Siemens.", "started", (None, None, None)),
        ("In 1990, Ann Holm moved to Oslo and founded Siemens.", "started", ("1990", None, None)),
        ("Former senator Ann Holm founded Siemens.", "started", (None, None, None)),
        ("Ann Holm resigned from Siemens in 2009.", "quit", ("2009", None, None)),
        ("Ann Holm is a former Swedish minister.", "nationality", (None, None, None)),
        ("Intel stopped supplying Siemens in 2020.", "supplies", (None, "2020", "ended")),
        ("Intel's 2019 purchase of Siemens was a success.", "bought", ("2019", None, None)),
        ("Intel bought Siemens before 2019.", "bought", (None, None, None)),
        ("Intel bought Siemens for $2000.", "bought", (None, None, None)),
    ],
)
def test_a_cue_applies_only_to_its_own_statement(extract_doc, text, label, expected):
    assert list_times(extract_doc(text), label) == [expected]


@pytest.mark.parametrize(
    ("adverbial", "record_date", "expected"),
    [
        ("last year", RECORD_DATE, "2022"),
        ("last year", "2023", "2022"),
        ("last year", None, None),
        ("last year", "unknown", None),
        ("three months ago", "Tue, 10 Jan 2023 08:30:00 +0100", "2022-10"),
        ("yesterday", "2020-03-01", "2020-02-29"),
        ("yesterday", "2020-03", None),
        ("on Monday", RECORD_DATE, "2023-05-08"),
        ("in December", RECORD_DATE, "2022-12"),
        ("last May", RECORD_DATE, "2022-05"),
        ("in March of last year", RECORD_DATE, "2022-03"),
        ("on 03/04/2021", None, "2021"),
        ("in 2024", RECORD_DATE, "2024"),
    ],
)
def test_dates_resolve_against_the_date_of_the_record(extract_doc, adverbial, record_date, expected):
    doc = extract_doc(f"Intel bought Siemens {adverbial}.", record_date)
    assert list_times(doc, "bought") == [(expected, None, None)]


def test_later_resolves_against_the_previous_date_in_the_text(extract_doc):
    doc = extract_doc("Intel went public in 1971. Two years later, Intel bought Siemens.")
    assert list_times(doc, "bought") == [("1973", None, None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Intel bought Siemens for about $4 million.", {"price": "$4 million"}),
        ("Intel bought Siemens in a deal worth $4 million.", {"price": "$4 million"}),
        ("Intel bought Siemens for $12 per share, or $3 billion.", {"price": "$3 billion"}),
        ("Intel bought Siemens, which makes trains, for $4 million.", {"price": "$4 million"}),
        ("Intel bought Siemens from Oracle for $4 million.", {"price": "$4 million", "seller": "Oracle"}),
        ("Intel bought Siemens, a firm with sales of $90 million.", {}),
        ("Intel, which earned $90 million, bought Siemens.", {}),
    ],
)
def test_qualifiers_modify_the_statement(extract_doc, text, expected):
    facts = [f for f in get_facts(extract_doc(text)) if (f.head.name, f.tail.name) == ("Intel", "Siemens")]
    assert [fact.qualifiers for fact in facts] == [expected]


def test_given_spans_get_qualifiers_from_the_entities(base, extractor):
    doc = base("Intel bought Siemens for $4 million in 2019.")
    doc.spans["rclus"] = [doc.char_span(0, 5, "ORG"), doc.char_span(13, 20, "ORG")]
    [fact] = get_facts(extractor(doc))
    assert (fact.start_date, fact.qualifiers) == ("2019", {"price": "$4 million"})


@pytest.mark.parametrize(
    "text",
    [
        "Intel bought Siemens in 2019 and Oracle in 2022.",
        "Intel bought Siemens and Oracle in 2019 and 2022, respectively.",
    ],
)
def test_each_conjunct_has_its_own_date(extract_doc, text):
    dates = {f.tail.name: f.start_date for f in get_facts(extract_doc(text)) if f.head.name == "Intel"}
    assert dates == {"Siemens": "2019", "Oracle": "2022"}


def test_two_events_in_one_sentence_are_two_facts(extract_doc):
    facts = get_facts(extract_doc("Intel invested $5 million in Siemens in 2019 and $9 million in 2021."))
    events = sorted((fact.start_date, fact.qualifiers["amount"]) for fact in facts)
    assert events == [("2019", "$5 million"), ("2021", "$9 million")]


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("Intel has agreed to buy Siemens.", "bought", "planned"),
        ("Intel is buying Siemens.", "bought", "planned"),
        ("Intel said that it would buy Siemens.", "bought", "planned"),
        ("Intel's proposed purchase of Siemens is large.", "bought", "planned"),
        ("Ann Holm becomes president of Siemens next year.", "leads", "planned"),
        ("Ann Holm is the incoming president of Siemens.", "leads", "planned"),
        ("Intel may agree to buy Siemens.", "bought", "hypothetical"),
        ("Prosecutors allege that Intel supplies Siemens.", "supplies", "alleged"),
        ("The complaint says that Intel supplies Siemens.", "supplies", "alleged"),
        ("According to the lawsuit, Intel supplies Siemens.", "supplies", "alleged"),
        ("Ann Holm allegedly worked for Siemens.", "works_for", "alleged"),
        ("Police allege that Siemens president Ann Holm lied.", "leads", "fact"),
        ("Intel intends to sue Siemens.", "will_sue", "fact"),
    ],
)
def test_planned_and_alleged_statements_are_not_facts(extract_doc, text, label, expected):
    doc = extract_doc(text)
    assert {r.modality for r in get_relations(doc, facts_only=False) if r.label == label} == {expected}
    assert any(fact.relation == label for fact in get_facts(doc)) == (expected == "fact")


def test_a_language_without_a_lexicon_has_no_dates():
    nlp = spacy.blank("de")
    nlp.add_pipe("rclus_triples")
    relation = {"head": "PER", "tail": "ORG", "phrase": "{head} gründete {tail}"}
    nlp.add_pipe("rclus_pattern_labeler", config={"schema": {"relations": {"started": relation}}})
    doc = Doc(
        nlp.vocab,
        words=["Anna", "gründete", "Siemens", "1990"],
        pos=["PROPN", "VERB", "PROPN", "NUM"],
        heads=[1, 1, 1, 1],
        deps=["sb", "ROOT", "oa", "mo"],
        ents=["B-PER", "O", "B-ORG", "O"],
    )
    assert list_times(nlp(doc), "started") == [(None, None, None)]

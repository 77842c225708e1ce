import pytest

from spacy_rclus import get_facts, get_triples


def list_facts(doc):
    return {(fact.head.name, fact.relation, fact.tail.name) for fact in get_facts(doc)}


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Maria Lund is a chemist. Born in Oslo in 1950.", ("Maria Lund", "place_of_birth", "Oslo")),
        (
            "Maria Lund is a chemist. Joined Siemens in 1975.",
            ("Maria Lund", "employee_or_member_of", "Siemens"),
        ),
        (
            "Maria Lund\n\nBorn in Oslo.\nStudied at Yale University.",
            ("Maria Lund", "educated_at", "Yale University"),
        ),
        ("Dalby Systems Inc.\n\nHeadquarters: Oslo.", ("Dalby Systems Inc.", "headquarters", "Oslo")),
        (
            "Maria Lund has worked for:\n\nSiemens, as a chemist.\n\nBoeing, as an engineer.",
            ("Maria Lund", "employee_or_member_of", "Boeing"),
        ),
        ("Dalby Systems makes pumps. The CEO is Tom Berg.", ("Dalby Systems", "ceo", "Tom Berg")),
        ("Name: Maria Lund.\n\nSpouse: Tom Berg.", ("Maria Lund", "spouse", "Tom Berg")),
        (
            "Dalby Systems makes pumps. Subsidiaries include Tolvane Labs.",
            ("Tolvane Labs", "subsidiary_of", "Dalby Systems"),
        ),
    ],
)
def test_an_omitted_subject_is_the_previous_one(rules, text, fact):
    assert fact in list_facts(rules(text))


@pytest.mark.parametrize(
    "text",
    [
        "Maria Lund is a chemist. Tom Berg was born in Oslo.",
        "Maria Lund is a chemist. The rain stopped. Born in Oslo.",
        "Maria Lund is a chemist. Visit Oslo.",
        "Maria Lund has lived in:\nRome, in Italy.\n\nOslo, a guide.",
        "Maria Lund\n\nTom Berg\n\nBorn in Oslo.",
    ],
)
def test_another_subject_replaces_the_previous_one(rules, text):
    doc = rules(text)
    assert ("Lund", "Oslo") not in {(doc[c.head.root].text, doc[c.tail.root].text) for c in get_triples(doc)}


def test_an_attribute_is_not_a_title_of_the_subject(rules):
    assert ("Maria Lund", "title", "CEO") not in list_facts(
        rules("Maria Lund resigned. The CEO is Tom Berg.")
    )


def test_the_dates_of_a_parenthesis_pair_only_with_its_owner(rules):
    doc = rules("Tom Berg admired Peter Holm (3 May 1901 – 9 June 1980).")
    dates = [c for c in get_triples(doc) if c.tail.labels[0] == "DATE"]
    actual = [[doc[token].text for token in (c.head.root, *c.inner_tokens, c.tail.end - 1)] for c in dates]
    assert actual == [["Holm", "(", "1901"], ["Holm", "–", "1980"]]


@pytest.mark.parametrize("fragment", ["Joined Siemens in 1975.", "Married Tom Berg in 1975."])
def test_a_fragment_dates_its_fact(rules, fragment):
    facts = get_facts(rules(f"Maria Lund is a chemist. {fragment}"))
    assert [fact.start_date for fact in facts if fact.relation != "title"] == ["1975"]

"""The relations and facts on a Doc."""

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_rclus import RclusError, get_facts, get_relations
from spacy_rclus.corpus import make_doc, to_record

TEXT = "Ada Berg, who was born in Oslo, married Tom Lund in 1990. She studied at Yale. Berg was born in Oslo."


@pytest.fixture(scope="module")
def doc(rules):
    return rules(TEXT)


def get_rows(doc):
    return [(*fact[:4], *fact[5:], [r.head.start_char for r in fact.evidence]) for fact in doc._.facts]


def list_heads(relations):
    return [r.head.text for r in relations if r.label == "place_of_birth"]


def test_one_relation_for_each_statement(doc):
    assert list_heads(doc._.relations) == ["Ada Berg", "Berg"]
    assert list_heads(get_relations(doc, every_mention=True)) == ["Ada Berg", "who", "Berg"]


def test_facts_have_names_dates_and_evidence(doc):
    facts = {fact.relation: fact for fact in doc._.facts}
    assert [(f.head.name, f.relation, f.tail.name) for f in get_facts(doc)] == [
        ("Ada Berg", "place_of_birth", "Oslo"),
        ("Ada Berg", "spouse", "Tom Lund"),
        ("Ada Berg", "educated_at", "Yale"),
    ]
    birth = facts["place_of_birth"]
    assert (birth.head.type, birth.tail.type, birth.qualifiers) == ("PERSON", "GPE", {})
    assert list_heads(birth.evidence) == ["Ada Berg", "Berg"]
    assert birth.score > max(relation.score for relation in birth.evidence)
    assert (facts["spouse"].start_date, facts["educated_at"].evidence[0].head.text) == ("1990", "She")


def test_facts_survive_serialization_and_retokenization(doc):
    vocab = spacy.blank("en").vocab
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [Doc(vocab).from_bytes(doc.to_bytes()), *DocBin().from_bytes(data).get_docs(vocab), doc.copy()]
    with copies[-1].retokenize() as retokenizer:
        retokenizer.merge(copies[-1][:2])
    assert all(get_rows(copy) == get_rows(doc) for copy in copies)
    with pytest.raises(RclusError, match="no relation data"):
        get_facts(doc[:5].as_doc())


def test_an_entity_linker_may_run_last(doc):
    copy = doc.copy()
    for token in copy[:2]:
        token.ent_kb_id_ = "Q1"
    assert {fact.head.kb_id for fact in copy._.facts} == {"Q1"}


def test_record_has_the_facts_and_keeps_a_users_own(doc):
    record = to_record(doc, {"text": TEXT, "facts": ["mine"]})
    assert record["other_facts"] == ["mine"] and to_record(doc, record) == record
    assert [(f["head"], f["tail"], f["score"]) for f in record["facts"]] == [
        (fact.head.name, fact.tail.name, fact.score) for fact in doc._.facts
    ]
    assert TEXT[slice(*record["facts"][-1]["evidence"][0]["sentence"])] == "She studied at Yale."


def test_every_given_span_gets_its_relation(rules):
    text = "Norvik Systems (NS) was founded by Ada Berg."
    names = {"Norvik Systems": "ORG", "NS": "ORG", "Ada Berg": "PERSON"}
    spans = [{"start": (i := text.index(n)), "end": i + len(n), "label": label} for n, label in names.items()]
    doc = rules(make_doc(rules, {"text": text, "spans": spans}))
    assert [r.head.text for r in doc._.relations] == ["Norvik Systems", "NS"]
    assert [(fact.head.name, fact.head.aliases) for fact in doc._.facts] == [("Norvik Systems", ("NS",))]


@pytest.mark.filterwarnings("ignore:A sentence has so many mentions")
def test_a_run_on_sentence_states_each_fact_once(rules):
    doc = rules("Tom Berg said that " + " and ".join(["he lived in his house in Rome"] * 12) + ".")
    assert [(fact.head.name, fact.tail.name) for fact in doc._.facts] == [("Tom Berg", "Rome")]
    assert len(doc._.relations) <= len(list(doc.sents))


def test_path_joins_any_two_spans(doc):
    relation = doc._.relations[0]
    for first, second in [(1, 7), (7, 1), (11, 9), (9, 11), (3, 3), (1, 18)]:
        head, tail = doc[first], doc[second]
        path = relation._replace(head=doc[first : first + 1], tail=doc[second : second + 1]).path
        assert (path[0], path[-1]) == (head, tail) and len({token.i for token in path}) == len(path)
        unlinked = [(a, b) for a, b in zip(path, path[1:]) if a.head != b and b.head != a]
        assert unlinked == ([] if head.sent == tail.sent else [(head.sent.root, tail.sent.root)])

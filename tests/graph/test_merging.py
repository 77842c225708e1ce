import gc
import json

import pytest

from spacy_rclus import RclusError
from spacy_rclus.corpus import to_record
from spacy_rclus.graph import merge_facts

MALFORMED_FACT = dict.fromkeys(["head", "relation", "tail", "head_type", "tail_type", "evidence"])


def get_triples(facts):
    return [(fact.head.name, fact.relation, fact.tail.name) for fact in facts]


def make_employment_record(make_record, person, company="Norvik|ORG", **extra_keys):
    return make_record(
        f"[{person}] joined [{company}].", (0, "joined", 1, extra_keys), id=f"{person} {company}"
    )


def test_equal_names_merge_and_keep_their_evidence(make_record):
    records = [
        make_employment_record(make_record, "Ada Berg|PERSON", "Norvik|ORG", score=0.6),
        make_employment_record(make_record, "ADA  BERG|PERSON", "the Norvik, Inc.|ORG", score=0.8),
        make_employment_record(make_record, "Tom Berg|PERSON", score=0.7),
    ]
    ada, tom = facts = merge_facts(records)
    assert get_triples(facts) == [("Ada Berg", "joined", "Norvik"), ("Tom Berg", "joined", "Norvik")]
    assert (ada.score, ada.count, ada.status) == (0.8, 2, None) and ada.tail is tom.tail
    assert ada.evidence[1] == (
        records[0]["id"],
        0.6,
        "Ada Berg joined Norvik.",
        0,
        0,
        8,
        16,
        22,
        "",
        None,
        {},
    )
    assert [fact.count for fact in merge_facts(records, min_score=0.7)] == [1, 1]
    assert gc.isenabled()


def test_short_name_merges_with_the_node_that_has_it_as_an_alias(make_record):
    long = make_record(
        "[Ada Marie Berg|PERSON] sings. [Ada Berg|PERSON] joined [Norvik|ORG].", (1, "joined", 2)
    )
    (fact,) = merge_facts([make_employment_record(make_record, "Ada Berg|PERSON"), long])
    assert (fact.head.name, fact.count) == ("Ada Marie Berg", 2)


def test_a_surname_in_one_document_does_not_merge_people_in_others(make_record):
    records = [
        make_record(
            f"[{name} Berg|PERSON] sings. [Berg|PERSON] joined [Norvik|ORG].", (1, "joined", 2), id=name
        )
        for name in ("Ada", "Tom")
    ]
    facts = merge_facts([*records, make_employment_record(make_record, "Berg|PERSON")])
    assert sorted(fact.head.name for fact in facts) == ["Ada Berg", "Berg", "Tom Berg"]


@pytest.mark.parametrize(
    ("people", "counts"),
    [
        (["Ada Berg|PERSON|Q1", "Ada Lund|PERSON|Q1"], {"Q1": 2}),
        (["Ada Berg|PERSON|Q1", "Ada Berg|PERSON|Q2"], {"Q1": 1, "Q2": 1}),
        (["Ada Berg|PERSON", "Ada Berg|PERSON|Q1"], {"Q1": 2}),
        (["Ada Berg|PERSON", "Ada Berg|PERSON|Q1", "Ada Berg|PERSON|Q2"], {"": 1, "Q1": 1, "Q2": 1}),
        (["Ada Berg|PERSON|NIL", "Tom Lund|PERSON|NIL", "Tom Lund|PERSON"], {"": 1}),
    ],
)
def test_kb_ids_override_names(make_record, people, counts):
    facts = merge_facts(make_employment_record(make_record, person) for person in people)
    assert {fact.head.kb_id: fact.count for fact in facts} == counts
    assert sum(fact.count for fact in facts) == len(people)


def test_kb_ids_within_a_document(make_record):
    marked = "[Ada Berg|PERSON|Q1] met [Ada Berg|PERSON|Q2]. [She|PERSON] left [Oslo|GPE]."
    facts = merge_facts([make_record(marked, (0, "met", 1), (2, "left", 3))])
    assert [(fact.head.id, fact.tail.id) for fact in facts] == [("Q1", "Q2"), ("Q1", "oslo")]


def test_a_symmetric_fact_appears_once(make_record):
    both_directions = (0, "allied", 1), (1, "allied", 0)
    records = [
        make_record("[Zeta|ORG] and [Acme|ORG] are allies.", *both_directions, id="a"),
        make_record("[Acme|ORG] and [Zeta|ORG] are allies.", *both_directions, id="b"),
    ]
    (fact,) = merge_facts(records)
    assert (fact.symmetric, fact.count) == (True, 2)
    assert {item.sentence[item.head_start : item.head_end] for item in fact.evidence} == {fact.head.name}


def test_opposite_directions_are_separate_facts(make_record):
    marked = "[Zeta|ORG] sued [Acme|ORG]. [Acme|ORG] sued [Zeta|ORG]."
    assert len(merge_facts([make_record(marked, (0, "sued", 1), (2, "sued", 3))])) == 2


def test_sentence_counts_once_and_non_facts_are_dropped(make_record):
    marked = "[Ada Berg|PERSON] said [she|PERSON] left [Oslo|GPE], not [Lima|GPE]."
    rows = (0, "left", 2), (1, "left", 2), (1, "left", 3, {"modality": "negated"}), (0, "knows", 1)
    (fact,) = merge_facts([make_record(marked, *rows)])
    assert (fact.tail.name, fact.count) == ("Oslo", 1)


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"id": "x", "text": "Hello"}, 'Record "x" has no "relations"'),
        ({"text": "Hi", "relations": [{"head": [0, 1], "tail": [1, 9], "label": "a"}]}, "in 2 characters"),
        ({"text": "Hi", "relations": [{"head": [0, 1], "tail": [1, 2]}]}, "label"),
        (7, "is not a record"),
        ("missing.jsonl", "does not exist"),
        ({"text": "Hi", "relations": [], "facts": [MALFORMED_FACT]}, "malformed fact"),
    ],
)
def test_invalid_input(item, message):
    with pytest.raises(RclusError, match=message):
        merge_facts([item])


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        (["Ada Berg|PERSON", "Ada Berg|ORG", "Ada Berg Ltd|ORG"], {"Ada Berg PERSON": 1, "Ada Berg ORG": 2}),
        (["Lund AG|ORG", "Lund Ltd|ORG", "Lund Limited|ORG"], {"Lund AG ORG": 1, "Lund Ltd ORG": 2}),
        (["Lund|ORG", "Lund AG|ORG", "Lund Ltd|ORG"], {"Lund ORG": 1, "Lund AG ORG": 1, "Lund Ltd ORG": 1}),
        (["Lund AG|ORG", "Lund|ORG"], {"Lund AG ORG": 2}),
        (["Lund AG|ORG", "Lund|ORG|Q1"], {"Lund ORG": 2}),
        (["Lund|GPE", "Lund|LOC", "Lund|ORG"], {"Lund GPE": 2, "Lund ORG": 1}),
        (["Lund|ENTITY", "Lund|GPE"], {"Lund GPE": 2}),
        (["Łódź|GPE", "Lodz|GPE"], {"Łódź GPE": 2}),
        (["St. Mary's|GPE", "St. Mary|GPE"], {"St. Mary's GPE": 1, "St. Mary GPE": 1}),
        (["5 July 1962|DATE", "1962/07/05|DATE", "1962|DATE"], {"5 July 1962 DATE": 2, "1962 DATE": 1}),
    ],
)
def test_nodes_are_identified_by_type_name_and_legal_form(make_record, mentions, expected):
    facts = merge_facts(
        make_record(f"[Norvik|ORG] cites [{mention}].", (0, "cites", 1)) for mention in mentions
    )
    assert {f"{fact.tail.name} {fact.tail.type}": fact.count for fact in facts} == expected
    assert len({fact.tail.id for fact in facts}) == len(expected)


@pytest.mark.parametrize("tail", ["Ada Berg|PERSON", "Ada Berg GmbH|ORG", "Ada Berg|ORG"])
def test_related_entities_of_one_name_are_not_a_self_loop(make_record, tail):
    (fact,) = merge_facts(make_record(f"[Ada Berg Inc.|ORG] belongs to [{tail}].", (0, "owned_by", 1)))
    assert (fact.head.name, f"{fact.tail.name}|{fact.tail.type}") == ("Ada Berg Inc.", tail)


@pytest.mark.parametrize("name", ["Eva", "Lund", "Mrs Lund"])
def test_bare_name_does_not_link_documents(make_record, name):
    marked = f"[{name}|PERSON] left [Oslo|GPE]. [{name}|PERSON] left [Oslo|GPE]."
    facts = merge_facts(make_record(marked, (0, "left", 1), (2, "left", 3)) for _ in range(2))
    assert [fact.count for fact in facts] == [2, 2]
    assert facts[0].head.id != facts[1].head.id


def test_dropped_relations_are_counted(make_record):
    marked = "[He|PERSON] says [Ada Berg|PERSON] left [Oslo|GPE] for [Lima|GPE]. [Berg|PERSON] sings."
    relations = [
        (0, "left", 2),
        (1, "knows", 4),
        (1, "left", 2, {"modality": "hypothetical"}),
        (1, "left", 3, {"score": 0.2}),
        (1, "visited", 3, {"modality": None}),
    ]
    facts = merge_facts(make_record(marked, *relations), min_score=0.5)
    assert get_triples(facts) == [("Ada Berg", "visited", "Lima")]
    assert facts.dropped == {"unresolved_pronoun": 1, "self_loop": 1, "non_fact": 1, "low_score": 1}


def test_negated_relations_of_a_doc_are_counted(rules):
    facts = merge_facts(rules("Ada Berg was not born in Oslo."))
    assert (facts, facts.dropped) == ([], {"non_fact": 1})


def test_colliding_ids_are_separate_evidence(make_record, tmp_path):
    record = make_record("[Ada Berg|PERSON] left [Oslo|GPE].", (0, "left", 1), id="1")
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(record)}\n" * 2)
    (tmp_path / "b.jsonl").write_text(json.dumps(record | {"source_file": "news.csv"}))
    with pytest.warns(UserWarning, match="repeat an earlier id"):
        (fact,) = merge_facts(tmp_path)
    assert sorted(item.source_file for item in fact.evidence) == ["a.jsonl", "a.jsonl", "news.csv"]
    assert len({item.document for item in fact.evidence}) == 3
    (fact,) = merge_facts([record, record | {"id": "1#2"}, record])
    assert [item.document for item in fact.evidence] == ["1", "1#2", "1#3"]


def test_pandas_round_trip(make_record, tmp_path):
    pandas = pytest.importorskip("pandas")
    marked = "[Ada Berg|PERSON|Q1] left [Oslo|GPE], not [Lima|GPE]."
    relations = (
        (0, "left", 1, {"head_id": "Q1"}),
        (0, "left", 2, {"modality": "negated", "sentence": [0, 29]}),
    )
    records = [make_record(marked, *relations), {"id": "empty", "text": "Hello.", "relations": []}]
    pandas.DataFrame(records).to_parquet(path := tmp_path / "extracted.parquet")
    (expected,) = merge_facts(records)
    facts = merge_facts(pandas.read_parquet(path).to_dict("records"))
    assert [(fact.head.id, fact.evidence) for fact in facts] == [("Q1", expected.evidence)]
    assert get_triples(merge_facts(path)) == get_triples(facts)
    assert pandas.DataFrame(facts)[["relation", "score", "count"]].values.tolist() == [["left", 0.9, 1]]


def test_birth_name_does_not_replace_the_primary_name(rules):
    doc = rules("Tom Berg, born Thomas Anton Lindqvist, is a poet. Berg was born in Oslo.")
    assert {fact.head.name for fact in merge_facts(doc) if fact.tail.name == "Oslo"} == {"Tom Berg"}


def test_docs_from_a_pipeline(rules):
    texts = [
        "Ada Berg was born in Oslo. She married Tom Lund. Berg graduated from Harvard University.",
        "Norvik Systems makes boats. The company was founded by Ada Berg. Tom Lund married Ada Berg.",
    ]
    facts = {(f.head.name, f.relation, f.tail.name): f for f in merge_facts(rules.pipe(texts))}
    assert {
        ("Ada Berg", "place_of_birth", "Oslo"),
        ("Ada Berg", "educated_at", "Harvard University"),
        ("Norvik Systems", "founded_by", "Ada Berg"),
    } <= facts.keys()
    assert [key for key in facts if key[1] == "spouse"] == [("Ada Berg", "spouse", "Tom Lund")]
    assert {item.document for item in facts["Ada Berg", "spouse", "Tom Lund"].evidence} == {"1", "2"}
    assert merge_facts(rules(texts[0]))[0].head.name == "Ada Berg"


def test_facts_with_conflicting_dates_stay_separate(make_fact_record):
    rows = [
        {"start_date": "2019"},
        {"start_date": "2021"},
        {"start_date": "2019-03", "qualifiers": {"price": "$4m"}},
    ]
    facts = merge_facts([make_fact_record("Norvik", "Lund", fact=row) for row in rows])
    assert [(f.start_date, f.qualifiers, f.count) for f in facts] == [
        ("2019-03", {"price": "$4m"}, 2),
        ("2021", {}, 1),
    ]


def test_several_inputs_are_each_read_once(make_fact_record, tmp_path):
    paths = [tmp_path / name for name in ("a.jsonl", "b.jsonl")]
    for path in paths:
        path.write_text(json.dumps(make_fact_record("Norvik", "Lund")))
    (fact,) = merge_facts([*paths, str(paths[0])])
    assert [(item.document, item.source_file) for item in fact.evidence] == [
        ("doc", "a.jsonl"),
        ("doc#2", "b.jsonl"),
    ]


def test_evidence_has_short_fields_and_a_bounded_sentence(make_fact_record):
    record = make_fact_record(
        "Norvik", "Lund", evidence={"sentence": [0, 5018]}, url="u", html="x" * 5000, pages=3
    )
    (fact,) = merge_facts(record | {"text": record["text"] + " etc." * 1000})
    assert fact.evidence[0].metadata == {"url": "u", "pages": 3}
    assert fact.evidence[0].sentence == "Norvik bought Lund" + " etc." * 20


def test_extracted_facts_round_trip_through_parquet(rules, tmp_path):
    pandas = pytest.importorskip("pandas")
    texts = ["Norvik Systems (NS) acquired Lund Foods for $4 million in 2019.", "Ada Berg was born in Oslo."]
    texts += ["She was born in Lima."]
    records = [to_record(doc, {"id": doc.text, "text": doc.text}) for doc in rules.pipe(texts)]
    pandas.DataFrame(records).to_parquet(path := tmp_path / "extracted.parquet")
    expected = merge_facts(records)
    assert expected.dropped == {"unresolved_pronoun": 1} and any(fact.qualifiers for fact in expected)
    for facts in merge_facts(pandas.read_parquet(path).to_dict("records")), merge_facts(path):
        assert get_triples(facts) == get_triples(expected) and facts.dropped == expected.dropped
        assert [(f.details, f.head.aliases) for f in facts] == [(f.details, f.head.aliases) for f in expected]

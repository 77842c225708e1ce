import csv
from unittest.mock import Mock

import pytest
import spacy

from spacy_rclus import RclusError
from spacy_rclus.graph import kb as kb_module
from spacy_rclus.graph import merge_facts


@pytest.fixture
def get_status(make_record, tmp_path):
    """Return the status of the relation from the first marked mention to the second, against a KB with `row`."""

    def compute_status(marked, row, **options):
        with (kb := tmp_path / "kb.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("head", "relation", "tail"), row, ("Eva Lund", row[1], "Lima")])
        (fact,) = merge_facts(make_record(marked, (0, row[1], 1)), kb=kb, **options)
        return fact.status

    return compute_status


@pytest.mark.parametrize(
    ("row", "tail", "relation", "status"),
    [
        ("ada berg,place_of_birth,OSLO", "Oslo|GPE", "place_of_birth", "known"),
        ('Ada Berg,place_of_birth,"Oslo, Norway"', "Oslo|GPE", "place_of_birth", "known"),
        ("Ada Berg,place_of_birth,Lima", "Oslo|GPE", "place_of_birth", "conflicting"),
        ("Ada Berg,place_of_birth,Norway", "Oslo|GPE", "place_of_birth", "new"),
        ("Tom Berg,place_of_birth,Lima", "Oslo|GPE", "place_of_birth", "new"),
        ("Ada Berg,educated_at,Yale", "Harvard|ORG", "educated_at", "new"),
        ("Tom Lund,spouse,Ada Berg", "Tom Lund|PERSON", "spouse", "known"),
        ("Ada Berg,date_of_birth,1950-05-01", "May 1, 1950|DATE", "date_of_birth", "known"),
        ("Ada Berg,date_of_birth,1 May 1950", "1950|DATE", "date_of_birth", "known"),
        ("Ada Berg,date_of_birth,1950-05-02", "1 May 1950|DATE", "date_of_birth", "conflicting"),
        ("Ada Berg,buried_in,Lima", "Oslo|GPE", "buried_in", "new"),
        ("Ada Berg,visited,Lima\nAda Berg,visited,Rome", "Oslo|GPE", "visited", "new"),
    ],
)
def test_status_against_a_kb(make_record, tmp_path, row, tail, relation, status):
    kb = tmp_path / "kb.csv"
    kb.write_text(f"head,relation,tail\n{row}\n")
    (fact,) = merge_facts(
        [make_record(f"[Ada Marie Berg|PERSON]: see [{tail}], Norway", (0, relation, 1))], kb=kb
    )
    assert fact.status == status
    assert fact.conflicts == ((row.split(",")[2],) if status == "conflicting" else ())


def test_one_value_overrides_functional_relations(make_record, tmp_path):
    kb = tmp_path / "kb.csv"
    kb.write_text("head,relation,tail\nQ1,joined,Acme\n")
    records = [make_record("[Ada Berg|PERSON|Q1] joined [Norvik|ORG].", (0, "joined", 1))]
    assert merge_facts(records, kb=kb, one_value=[])[0].status == "new"
    assert merge_facts(records, kb=kb, one_value=["joined"])[0].status == "conflicting"
    with pytest.raises(RclusError, match='Did you mean "joined"'):
        merge_facts(records, kb=kb, one_value=["joind"])


@pytest.mark.parametrize(
    ("place", "kb_tail", "expected"),
    [
        ("[Athens|GPE], Georgia.", "Athens, Greece", "conflicting"),
        ("[Athens|GPE], Georgia in 1962.", "Athens, Greece", "conflicting"),
        ("[Athens, Georgia|GPE].", "Athens, Greece", "conflicting"),
        ("[Athens, Georgia|GPE].", "Athens", "known"),
        ("[Athens|GPE], Georgia.", "Athens, GA, USA", "known"),
        ("[Athens|GPE], U.S.", "Athens, Georgia, United States", "known"),
        ("[Athens|GPE], Tom Lund said.", "Athens, Greece", "known"),
        ("[Athens|GPE], Rome or Lima.", "Athens, Greece", "known"),
        ("Athens, [Georgia|GPE].", "Athens, Greece", "conflicting"),
        ("Athens, [Greece|GPE].", "Athens", "new"),
        ("[Greece|GPE].", "Athens, Greece", "known"),
        ("[Patras|GPE], Greece.", "Athens, Greece", "conflicting"),
        ("[Malmö|GPE].", "MALMO, Sweden", "known"),
        ("[St. Mary's|GPE].", "St Mary", "conflicting"),
    ],
)
def test_place_names(get_status, place, kb_tail, expected):
    assert (
        get_status(f"[Ada Berg|PERSON] was born in {place}", ("Ada Berg", "place_of_birth", kb_tail))
        == expected
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("value", ["#N/A", "#REF!", "NULL", "nan", "Unknown", "-"])
def test_missing_value_does_not_conflict(get_status, value):
    assert get_status("[Ada Berg|PERSON] of [Oslo|GPE]", ("Ada Berg", "place_of_birth", value)) == "new"


@pytest.mark.parametrize(
    ("date", "kb_tail", "expected"),
    [
        ("5 July 1962", "1962-07-05 00:00:00", "known"),
        ("5 July 1962", "05-Jul-1962", "known"),
        ("July 1962", "1962/07/05", "known"),
        ("June 1962", "1962-07-05T00:00:00Z", "conflicting"),
        ("the next year", "1962-07-05", "new"),
    ],
)
def test_dates(get_status, date, kb_tail, expected):
    assert (
        get_status(f"[Ada Berg|PERSON], b. [{date}|DATE]", ("Ada Berg", "date_of_birth", kb_tail)) == expected
    )


@pytest.mark.parametrize(("date", "expected"), [("5 July 1962", "new"), ("6 July 1962", "conflicting")])
def test_ambiguous_date_is_reported_and_never_known(get_status, date, expected):
    with pytest.warns(UserWarning, match="1962-05-07 or 1962-07-05"):
        status = get_status(
            f"[Ada Berg|PERSON], b. [{date}|DATE]", ("Ada Berg", "date_of_birth", "05/07/1962")
        )
    assert status == expected


@pytest.mark.parametrize(
    ("head", "kb_head", "expected"),
    [
        ("Norvik Ltd|ORG", "Norvik", "known"),
        ("Norvik|ORG", "Norvik Limited", "known"),
        ("Norvik Ltd|ORG", "Norvik AG", "new"),
        ("Ada Berg|PERSON", "Ada Marie Berg", "known"),
        ("Ada Eva Berg|PERSON", "Ada Marie Berg", "new"),
        ("Tom Berg Jr.|PERSON", "Tom Berg", "new"),
    ],
)
def test_head_names(get_status, head, kb_head, expected):
    assert get_status(f"[{head}] left [Oslo|GPE].", (kb_head, "left", "Oslo")) == expected


@pytest.mark.parametrize(("functional", "expected"), [(True, "conflicting"), (False, "new")])
def test_only_functional_relations_conflict(get_status, functional, expected):
    relation = {
        "head": "GPE",
        "tail": "GPE",
        "phrase": "{head} is ruled from {tail}",
        "functional": functional,
    }
    schema = {"relations": {"capital": relation}}
    assert get_status("[Peru|GPE]: [Cusco|GPE]", ("Peru", "capital", "Lima"), schema=schema) == expected


def test_comparison_count_is_linear_in_similar_names(make_fact_record, tmp_path, monkeypatch):
    monkeypatch.setattr(kb_module, "_matches_name", comparison := Mock(wraps=kb_module._matches_name))
    names = [f"First Town{i} Bank" for i in range(50)]
    pairs = [*((name, "Lund") for name in names), *(("Norvik", name) for name in names)]
    (kb := tmp_path / "kb.csv").write_text("".join(f"{head},owns,{tail}\n" for head, tail in pairs))
    facts = merge_facts([make_fact_record(*pair, fact={"relation": "owns"}) for pair in pairs], kb=kb)
    assert [fact.status for fact in facts] == ["known"] * len(pairs)
    assert comparison.call_count == 2 * len(pairs)


def test_an_extracted_fact_records_that_its_relation_is_functional(base, tmp_path):
    relation = {"head": "ORG", "tail": "GPE", "phrase": "{head} is based in {tail}", "functional": True}
    nlp = spacy.blank("en", vocab=base.vocab)
    nlp.add_pipe("rclus_triples")
    nlp.add_pipe("rclus_pattern_labeler", config={"schema": {"relations": {"seat": relation}}})
    (kb := tmp_path / "kb.csv").write_text("Siemens,seat,Lima\n")
    doc = nlp(base("Siemens is based in Munich."))
    assert [fact.status for fact in merge_facts(doc, kb=kb)] == ["conflicting"]
    assert [fact.status for fact in merge_facts(doc, kb=kb, one_value=[])] == ["new"]

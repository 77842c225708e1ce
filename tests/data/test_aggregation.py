import pytest

from spacy_rclus.data.aggregation import aggregate_statements
from spacy_rclus.data.details import Details
from spacy_rclus.data.statements import Argument, Statement

ENDED = Details(temporal_status="ended")


def make_statement(sentence_index, head, tail, score=0.5, **fields):
    """Each mention has its own entity id, as equal values do."""
    start = 10 * sentence_index
    arguments = (
        Argument(start + i, start + i + 1, "X", start + i, name) for i, name in enumerate((head, tail))
    )
    return Statement(*arguments, "label", score, "fact", (start, start + 9))._replace(**fields)


def aggregate_rows(*statements, kb_ids=None):
    groups = aggregate_statements(statements, kb_ids or {})
    return [(group.head.name, group.tail.name, group.score, len(group.statements)) for group in groups]


def test_each_sentence_raises_the_score_once():
    statements = make_statement(0, "Ada", "Oslo", 0.4), make_statement(1, "ADA", "Oslo", 0.5)
    assert aggregate_rows(*statements) == [("Ada", "Oslo", 0.7, 2)]
    assert aggregate_rows(*statements, make_statement(1, "ADA", "Oslo", 0.3)) == [("Ada", "Oslo", 0.7, 2)]


def test_non_facts_and_unresolved_pronouns_give_no_fact():
    assert (
        aggregate_rows(make_statement(0, None, "Oslo"), make_statement(1, "A", "B", modality="planned")) == []
    )


@pytest.mark.parametrize(("is_symmetric", "fact_count"), [(True, 1), (False, 2)])
def test_only_a_symmetric_relation_merges_both_directions(is_symmetric, fact_count):
    statements = (
        make_statement(i, *names, is_symmetric=is_symmetric) for i, names in enumerate(["AB", "BA"])
    )
    groups = aggregate_statements(statements, {})
    assert len(groups) == fact_count
    assert all(s.head.name == group.head.name for group in groups for s in group.statements)


def test_a_symmetric_fact_has_its_arguments_in_text_order():
    assert aggregate_rows(make_statement(0, "B", "A", is_symmetric=True).swap_arguments()) == [
        ("B", "A", 0.5, 1)
    ]


def test_legal_forms_and_kb_ids_keep_entities_apart():
    assert (
        len(aggregate_rows(make_statement(0, "Lund AG", "Oslo"), make_statement(1, "Lund Ltd", "Oslo"))) == 2
    )
    statements = make_statement(0, "Lund", "Oslo"), make_statement(1, "Lund", "Oslo")
    assert len(aggregate_rows(*statements, kb_ids={0: "Q1", 10: "Q2"})) == 2


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("Oslo", 0.5), ("Lima", 0.6)], [("Lima", 0.6)]),
        ([("Oslo", 0.5), ("Lima", 0.6), ("Oslo", 0.5)], [("Oslo", 0.75)]),
        ([("1950", 0.8), ("3 May 1950", 0.5), ("1951", 0.6)], [("3 May 1950", 0.9)]),
        ([("1950", 0.5), ("3 May 1950", 0.8)], [("3 May 1950", 0.9)]),
    ],
)
def test_a_functional_relation_keeps_the_best_tail(rows, expected):
    statements = [make_statement(i, "Ada", *row, is_functional=True) for i, row in enumerate(rows)]
    assert [row[1:3] for row in aggregate_rows(*statements)] == expected


def test_a_former_value_does_not_compete_with_the_current_one():
    former = make_statement(0, "Norvik", "Oslo", 0.9, is_functional=True, details=ENDED)
    assert len(aggregate_rows(former, make_statement(1, "Norvik", "Lima", is_functional=True))) == 2


def test_conflicting_details_stay_separate_facts():
    dates = ["2019", "2021", "2019-03"]
    statements = (make_statement(i, "A", "B", details=Details(date)) for i, date in enumerate(dates))
    groups = aggregate_statements(statements, {})
    assert [(g.details.start_date, len(g.statements)) for g in groups] == [("2019-03", 2), ("2021", 1)]


def test_a_functional_relation_keeps_every_part_of_one_address():
    statements = []
    for start, name, score in [(20, "Austin", 0.7), (28, "Texas", 0.9), (35, "USA", 0.5), (60, "Lima", 0.8)]:
        tail = Argument(start, start + len(name), "GPE", start, name)
        statements.append(make_statement(0, "Ada", name, score, is_functional=True)._replace(tail=tail))
    assert [row[1] for row in aggregate_rows(*statements)] == ["Austin", "Texas", "USA"]

import numpy as np
import pytest

from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.labeling.competition import compute_margins, label_competition

from ..planted import list_votes


@pytest.mark.parametrize(
    ("exclusive", "symmetric", "expected"),
    [
        (False, False, [(0, 1, "rival:b", -3), (1, 0, "rival:a", -3), (1, 1, "rival:b", -2.5)]),
        (True, False, [(0, 1, "rival:b", -3), (1, 0, "rival:a", -3), (1, 1, "rival:b", -2.5)]),
        (False, True, [(0, 1, "rival:b", -3), (1, 0, "rival:a", -1), (1, 1, "rival:b", -2.5)]),
    ],
)
def test_the_weaker_direction_or_label_gets_its_clipped_margin(build_table, exclusive, symmetric, expected):
    relation = {"head": "PERSON", "tail": "PERSON", "phrase": "{head} met {tail}", "symmetric": symmetric}
    schema = {"exclusive": exclusive, "relations": {"a": relation, "b": relation}}
    table = build_table("Tom Reed met Mary Shaw.", schema=schema)
    margins = compute_margins(
        table, LabelMatrix.from_entries(table.label_mask), np.array([[4.5, 0.0], [1.0, 2.0]])
    )
    assert list_votes(label_competition(table, margins)) == expected


@pytest.mark.parametrize(("matched", "expected"), [([], {"second": -2}), (["second"], {})])
def test_a_weaker_relation_of_the_same_types_loses_unless_a_pattern_matches_it(
    build_table, matched, expected
):
    relation = {"head": "PERSON", "tail": "GPE", "phrase": "{head} x {tail}"}
    relations = {"first": relation, "second": relation, "other_types": relation | {"tail": ["GPE", "LOC"]}}
    table = build_table("Tom Reed saw Paris.", schema={"relations": relations})
    votes = [(0, table.labels.index(label), f"path:{label}", 1) for label in matched]
    matches = LabelMatrix.from_entries(table.label_mask, votes)
    matrix = label_competition(table, compute_margins(table, matches, np.array([[3.0, 1.0, 0.0]])))
    assert {table.labels[column]: value for column, value in zip(matrix.column, matrix.value)} == expected

from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_rclus import RclusError
from spacy_rclus.extraction.calibration import compute_calibration
from spacy_rclus.extraction.scoring import score_records
from spacy_rclus.pipeline.scorer import is_argument_match, match_relations

TEXT = "Ines Varga said she joined Halden Works."
INES, SHE, HALDEN = [0, 10], [16, 19], [27, 39]


def make_record(*relations, id="1", **keys):
    rows = [{"head": head, "label": label, "tail": tail} for head, label, tail in relations]
    return {"id": id, "text": TEXT, "relations": rows, **keys}


@pytest.mark.parametrize(
    "predicted, exact, overlap",
    [([4, 8], True, True), ([5, 6], False, True), ([4, 12], False, True), ([4, 13], False, False)]
    + [([8, 9], False, False), ([5, 5], False, False)],
)
def test_is_argument_match(predicted, exact, overlap):
    assert is_argument_match((4, 8), predicted, False) == exact
    assert is_argument_match((4, 8), predicted, True) == overlap


def test_hand_worked_case():
    job = (INES, "job", HALDEN)
    gold = [make_record(job, (SHE, "job", HALDEN)), make_record((HALDEN, "ceo", INES), id="2")]
    predicted = [make_record(job, job, (HALDEN, "job", SHE), (INES, "home", HALDEN))]
    assert score_records(gold, predicted) == {
        "p": 25.0,
        "r": 33.3,
        "f": 28.6,
        "per_relation": {
            "ceo": {"p": 0.0, "r": 0.0, "f": 0.0, "support": 1},
            "home": {"p": 0.0, "r": 0.0, "f": 0.0, "support": 0},
            "job": {"p": 33.3, "r": 50.0, "f": 40.0, "support": 2},
        },
    }


def test_scope_named_and_overlap_each_remove_an_error():
    gold = make_record((INES, "job", HALDEN), (SHE, "job", HALDEN))
    predicted = [make_record(([5, 10], "job", HALDEN), (HALDEN, "ceo", INES))]
    scoped = [gold | {"scope": ["job"]}]
    assert score_records([gold], predicted)["f"] == 0
    assert score_records([gold], predicted, overlap=True)["f"] == 50
    assert score_records(scoped, predicted, overlap=True)["f"] == 66.7
    assert score_records(scoped, predicted, overlap=True, named=True)["f"] == 100


@pytest.mark.parametrize(
    "gold, predicted, message",
    [
        ([make_record(), make_record()], [], 'gold id "1" occurs twice'),
        ([make_record()], [make_record(), make_record()], 'id "1" occurs twice'),
        ([make_record()], [make_record(id="9")], 'such as "9"'),
        ([{"id": "1", "text": TEXT}], [], 'has no "relations"'),
        ([make_record(id=1)], [make_record(id="1", text="Other.")], "another text"),
    ],
)
def test_records_that_cannot_be_matched(gold, predicted, message):
    with pytest.raises(RclusError, match=message):
        score_records(gold, predicted)


@pytest.mark.parametrize("gold_has_both_directions", [False, True])
def test_symmetric_relation_counts_once_in_each_direction(gold_has_both_directions):
    forward, backward = (INES, "partner", HALDEN), (HALDEN, "partner", INES)
    gold = [make_record(*[forward, backward][: 1 + gold_has_both_directions])]
    predicted = [make_record(forward, backward, (SHE, "partner", HALDEN))]
    scores = score_records(gold, predicted, symmetric_labels={"partner"})
    assert scores["per_relation"] == {"partner": {"p": 50.0, "r": 100.0, "f": 66.7, "support": 2}}


def test_span_with_head_role_fixes_the_direction_of_a_symmetric_relation():
    spans = [{"start": 0, "end": 10, "label": "PERSON", "role": "head"}]
    gold = [make_record((INES, "partner", HALDEN), spans=spans)]
    assert score_records(gold, gold, symmetric_labels={"partner"})["per_relation"]["partner"]["support"] == 1


OFFSETS = st.tuples(st.integers(0, 6), st.integers(0, 5)).map(lambda pair: [pair[0], sum(pair)])
RELATIONS = st.lists(
    st.fixed_dictionaries({"label": st.sampled_from("ab"), "head": OFFSETS, "tail": OFFSETS}), min_size=15
)


@given(RELATIONS, RELATIONS, st.booleans())
def test_indexed_matching_equals_linear_search(gold, predicted, overlap):
    predicted, expected = predicted + gold, []
    for prediction in predicted:
        indices = (
            index
            for index, relation in enumerate(gold)
            if index not in expected
            and relation["label"] == prediction["label"]
            and all(is_argument_match(relation[role], prediction[role], overlap) for role in ("head", "tail"))
        )
        expected.append(next(indices, None))
    assert match_relations(gold, predicted, overlap=overlap) == expected


def test_comparison_count_is_linear_in_the_relation_count(monkeypatch):
    comparison = Mock(wraps=is_argument_match)
    monkeypatch.setattr("spacy_rclus.pipeline.scorer.is_argument_match", comparison)
    relations = [(INES, "job", [start, start + 5]) for start in range(20, 5020, 10)]
    assert score_records([make_record(*relations)], [make_record(*relations[::-1])], overlap=True)["f"] == 100
    assert comparison.call_count == 2 * len(relations)


def test_calibration_bins_predictions_by_score():
    predicted = make_record((INES, "job", HALDEN), (SHE, "job", HALDEN), (HALDEN, "job", SHE))
    for relation, score in zip(predicted["relations"], (1.0, 0.9, 0.55)):
        relation["score"] = score
    assert compute_calibration([make_record((INES, "job", HALDEN))], [predicted], overlap=False) == [
        {"count": 1, "score": 0.55, "precision": 0.0},
        {"count": 2, "score": 0.95, "precision": 0.5},
    ]

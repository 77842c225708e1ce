from dataclasses import replace

import pytest

from spacy_rclus.report.diagnosis import RelationDiagnosis
from spacy_rclus.report.errors import ErrorGroup
from spacy_rclus.report.learnt_patterns import LearntPattern
from spacy_rclus.report.noise import NoiseSummary

BASELINE = RelationDiagnosis("owns", 500, 80, 0.9, None, [], NoiseSummary("owns", 100, 5, 30, []), [])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"candidate_count": 0, "positive_count": 0, "noise": None}, "both of its types"),
        ({"positive_count": 3}, "too few"),
        ({"certainty": 0.4}, "rclus review"),
        ({"noise": None}, "Add `triggers`"),
        ({"noise": NoiseSummary("owns", 100, 5, 90, [])}, "90 of its 100"),
        ({"learnt": [LearntPattern("{head} holds {tail}", 3, 0.9, [])]}, "{head} holds {tail}"),
        ({"errors": [ErrorGroup("owns", "the wrong way round", 4, [])]}, "symmetric"),
        ({"errors": [ErrorGroup("owns", "in place of sued", 4, [], "sued")]}, "the gold has `sued`"),
        ({"errors": [ErrorGroup("owns", "missed for lack of a mention", 4, [])]}, "entity types"),
        (
            {
                "scores": {"p": 100, "f": 20},
                "errors": [ErrorGroup("owns", "missed", 9, []), ErrorGroup("owns", "not in the gold", 1, [])],
            },
            "lower threshold",
        ),
    ],
)
def test_each_cause_has_one_advice_item(changes, expected):
    [advice] = replace(BASELINE, **changes).advice
    assert expected in " ".join(advice)


def test_quality_is_the_dev_score_or_else_depends_on_the_training_labels():
    assert BASELINE.advice == [] and BASELINE.quality == 0.9
    assert replace(BASELINE, positive_count=10).quality == 0.45
    assert replace(BASELINE, positive_count=10, scores={"f": 70}).quality == 0.7

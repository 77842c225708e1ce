import numpy as np
import pytest

from spacy_rclus.labeling.hypotheses import build_queries
from spacy_rclus.labeling.qualified import restore_qualified_scores


def build_schema(phrase):
    return {"relations": {"tie": {"head": "PERSON", "tail": "ORG", "phrase": phrase}}}


@pytest.mark.parametrize(
    ("text", "prior", "expected"),
    [
        ("Ann Holm is the former president of Intel.", 0.9, 0.9),
        ("Ann Holm will be the president of Intel.", 0.9, 0.9),
        ("Ann Holm is allegedly the president of Intel.", 0.9, 0.9),
        ("Ann Holm is the former president of Intel.", 0.5, 0.1),
        ("Ann Holm is the president of Intel.", 0.9, 0.1),
    ],
)
def test_a_confident_prior_stands_only_for_a_qualified_statement(build_table, text, prior, expected):
    table = build_table(text, schema=build_schema("{head} is the president of {tail}"))
    probabilities, priors = (np.full(table.label_mask.shape, value) for value in (0.1, prior))
    assert restore_qualified_scores(table, probabilities, priors)[0, 0] == expected


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("{head} is a member of {tail}", "Ann Holm is a former member of Intel.", "was a member of"),
        ("{head} is a member of {tail}", "Ann Holm is a member of Intel.", "is a member of"),
        ("{head} supplies {tail}", "Ann Holm no longer supplies Intel.", "used to supply"),
        ("{head} worked for {tail}", "Ann Holm no longer works for Intel.", "worked for"),
    ],
)
def test_the_hypothesis_of_an_ended_statement_is_in_the_past(build_table, phrase, text, expected):
    table = build_table(text, schema=build_schema(phrase))
    [(_, hypothesis)] = build_queries(table.documents[0], table.candidates[0], table.schema.relations["tie"])
    assert hypothesis == f"Ann Holm {expected} Intel."

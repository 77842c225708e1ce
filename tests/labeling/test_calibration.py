import numpy as np
import pytest

from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.labeling.calibration import center_nli_votes, label_context

from ..planted import list_votes

RELATION = {"head": "PERSON", "tail": "GPE", "phrase": "{head} x {tail}"}


def build_votes(table, values):
    return LabelMatrix.from_array(table.label_mask, "entailment", values, table.label_mask)


def test_a_narrow_margin_and_a_missing_trigger_lower_an_nli_vote(build_table):
    schema = {"relations": {"a": RELATION | {"triggers": ["born"]}, "b": RELATION}}
    table, values = build_table("Tom Reed saw Paris.", schema=schema), np.array([[3.0, 1.0]])
    assert sorted(list_votes(label_context(table, build_votes(table, values), values))) == [
        (0, 0, "calibration:margin", -1),
        (0, 0, "calibration:missing trigger", -1),
        (0, 1, "calibration:margin", -3),
        (0, 1, "rival:b", -2),
    ]


def test_centering_returns_a_narrow_relations_pairs_from_a_broad_phrase(build_table):
    """The model adds 3 to every score of "broad". Each relation is true in a third of the pairs."""
    schema = {"relations": dict.fromkeys(("broad", "narrow", "other"), RELATION)}
    table = build_table("Tom Reed saw Paris. " * 300, schema=schema)
    gold = np.eye(3)[np.arange(len(table)) % 3]
    values = 2 * gold + [3, 0, 0] - 1
    values[::2] += 2 * gold[::2]
    assert (values.argmax(axis=1) == gold.argmax(axis=1)).mean() == pytest.approx(2 / 3, abs=0.01)
    centered = center_nli_votes(table, build_votes(table, values), values)
    assert (centered.sum_by_entry(centered.value).argmax(axis=1) == gold.argmax(axis=1)).all()

import numpy as np
import pytest

from spacy_rclus import RclusError
from spacy_rclus.label_model.analysis import summarize_functions
from spacy_rclus.label_model.matrix import LabelMatrix

from ..planted import ABSTAIN, build_matrix, list_votes

MASK = np.array([[True, False, True], [True, True, True]])


def test_a_vote_for_no_label_counts_against_each_allowed_label():
    matrix = LabelMatrix.from_entries(MASK, [(0, -1, "none", -1), (1, 1, "match", 2)])
    assert list_votes(matrix) == [(0, 0, "none", -1), (0, 2, "none", -1), (1, 1, "match", 2)]
    assert matrix.is_none.tolist() == matrix.is_from("none").tolist()


def test_a_source_selects_its_functions_for_all_labels():
    matrix = LabelMatrix.from_array(MASK, ["path:a", "path:b", "pathway"], 1, MASK)
    assert matrix.column[matrix.is_from("path")].tolist() == [0, 0, 1]
    assert matrix.column[matrix.is_from("path:b")].tolist() == [1]


def test_concatenation_identifies_functions_by_name():
    first = LabelMatrix.from_entries(MASK, [(1, 0, "a", 1), (0, 2, "b", 2)])
    second = LabelMatrix.from_entries(MASK, [(1, 1, "b", 3), (0, 0, "c", -1)], overrides=["c"])
    matrix = first + LabelMatrix.from_entries(MASK) + second
    assert (matrix.functions, matrix.overrides) == (("a", "b", "c"), {"c"})
    assert list_votes(matrix) == [(0, 0, "c", -1), (0, 2, "b", 2), (1, 0, "a", 1), (1, 1, "b", 3)]


def test_stacking_offsets_the_rows_of_later_tables():
    first = LabelMatrix.from_entries(MASK, [(1, 0, "a", 1)])
    last = LabelMatrix.from_entries(MASK[:1], [(0, 2, "b", 2)])
    matrix = LabelMatrix.concatenate([first, LabelMatrix.from_entries(MASK[:0]), last], stack_rows=True)
    assert list_votes(matrix) == [(1, 0, "a", 1), (2, 2, "b", 2)]
    assert matrix.label_mask.tolist() == MASK[[0, 1, 0]].tolist()


def test_gold_is_the_mean_of_the_overrides_and_nan_without_one():
    matrix = build_matrix(
        [[1, -1, 1, ABSTAIN]], [[ABSTAIN, -1, -1, ABSTAIN]], [[-1, 1, 1, 1]], overrides=["f0", "f1"]
    )
    np.testing.assert_equal(matrix.gold, [[1, 0, 0.5, np.nan]])


@pytest.mark.parametrize("votes", [[], [(0, -1, "gold", -1), (1, 1, "path:ü", 0.25)]])
def test_a_matrix_survives_saving(votes, tmp_path):
    matrix = LabelMatrix.from_entries(MASK, votes, overrides=["gold"])
    matrix.save(tmp_path / "matrix.npz", "table")
    loaded = LabelMatrix.load(tmp_path / "matrix.npz", "table")
    assert (list_votes(loaded), loaded.overrides) == (list_votes(matrix), {"gold"})
    np.testing.assert_equal((loaded.label_mask, loaded.is_none), (MASK, matrix.is_none))


def test_a_stored_matrix_refuses_the_fingerprint_of_another_table(tmp_path):
    build_matrix([[1]]).save(tmp_path / "matrix.npz", "table")
    with pytest.raises(RclusError, match=r"matrix\.npz was computed for other candidates"):
        LabelMatrix.load(tmp_path / "matrix.npz", "another table")


def test_summary_of_a_hand_worked_case():
    matrix = build_matrix([[1], [1], [1], [ABSTAIN]], [[1], [-1], [ABSTAIN], [ABSTAIN]])
    first, _ = summarize_functions(matrix, np.full(5, 0.7))
    assert first[1:] == pytest.approx((3, 3 / 4, 2 / 3, 1 / 3, 0.7))

import json

import numpy as np
import pytest
from scipy.special import expit

from spacy_rclus import RclusError
from spacy_rclus.label_model.baselines import BASELINES, predict_investment, predict_majority
from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.label_model.model import PRIOR, WEIGHTS_PATH, LabelModel, Weight

from ..planted import ABSTAIN, build_matrix


def test_log_odds_add_up_and_an_entry_without_votes_has_probability_zero():
    matrix = build_matrix([[1], [ABSTAIN]], [[-2], [ABSTAIN]])
    model = LabelModel({"f0": Weight(2), "f1": Weight(0.5, -0.25)})
    assert model.predict_proba(matrix)[:, 0] == pytest.approx([expit(2 - 1 - 0.25), 0])


def test_the_hinge_adds_slope_only_above_three():
    model = LabelModel({"f0": Weight(0.5, 1, 2)})
    assert model.predict_log_odds(build_matrix([[-4, 3, 5]]))[0] == pytest.approx([-1, 2.5, 7.5])


def test_the_prior_applies_to_every_allowed_entry():
    matrix = build_matrix([[1, ABSTAIN], [1, ABSTAIN]], label_mask=[[True, False], [True, True]])
    model = LabelModel({"f0": Weight(2), PRIOR: Weight(0.5)})
    np.testing.assert_allclose(model.predict_log_odds(matrix), [[1.5, 0], [1.5, -0.5]])
    np.testing.assert_allclose(model.predict_proba(matrix), [[expit(1.5), 0]] * 2, rtol=1e-6)


def test_a_discount_scales_only_the_rules_on_its_own_entry():
    votes = [(0, 0, "path:a", 1), (0, 0, "kb:a", 1), (0, 0, "nli", 1), (1, 0, "path:a", 1)]
    matrix = LabelMatrix.from_entries(np.ones((2, 1), dtype=bool), votes)
    model = LabelModel({"path": Weight(4), "kb": Weight(2), "nli": Weight(1, discount=0.25)})
    assert model.predict_log_odds(matrix)[:, 0].tolist() == [3 + 2 + 1, 4]


def test_a_function_takes_its_own_weight_then_its_sources_then_the_default():
    mask = np.ones((1, 3), dtype=bool)
    matrix = LabelMatrix.from_array(mask, ["path:a", "path:b", "custom"], 1, mask)
    model = LabelModel().with_weights({"path": 1, "path:a": 2})
    assert model.predict_proba(matrix)[0] == pytest.approx([expit(2), expit(1), 0.95])


def test_strongest_only_counts_one_positive_vote_and_every_negative():
    matrix = build_matrix([[1]], [[3]], [[-0.5]], [[-0.25]])
    model = LabelModel(dict.fromkeys(matrix.functions, Weight(1)), strongest_only=True)
    assert model.predict_log_odds(matrix).item() == 2.25


def test_a_model_survives_json():
    model = LabelModel({"f0": Weight(1, -2, 3)}, strongest_only=True)
    assert LabelModel.from_dict(json.loads(json.dumps(model.to_dict()))) == model


def test_each_held_out_set_has_its_weights_and_another_name_is_an_error():
    for name, weights in json.loads(WEIGHTS_PATH.read_bytes())["held_out"].items():
        assert list(LabelModel.load_fitted(name).weights["path"]) == weights["path"]
    with pytest.raises(RclusError, match='No weights hold out "unknown"'):
        LabelModel.load_fitted("unknown")


def test_majority_vote_counts_signs_and_a_tie_is_negative():
    matrix = build_matrix([[0.5], [2]], [[0.5], [-0.5]], [[-5], [ABSTAIN]])
    assert predict_majority(matrix)[:, 0].tolist() == [1, 0]


def test_investment_prefers_the_function_that_others_agree_with():
    agreed = [[1]] * 6
    matrix = build_matrix([*agreed, [1]], [*agreed, [ABSTAIN]], [[-1]] * 7)
    assert predict_investment(matrix)[-1, 0] == 1


@pytest.mark.parametrize("predict", [LabelModel.load_fitted().predict_proba, *BASELINES.values()])
def test_a_gold_label_overrides_all_other_votes(predict):
    matrix = build_matrix([[-1], [1], [ABSTAIN]], *[[[9], [-9], [9]]] * 4, overrides=["f0"])
    assert predict(matrix)[:, 0].tolist() == [0, 1, pytest.approx(1)]

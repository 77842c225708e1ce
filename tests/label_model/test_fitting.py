import numpy as np
import pytest
from scipy.special import expit

from spacy_rclus.label_model.fitting import LabelledMatrix, fit_weights
from spacy_rclus.label_model.model import PRIOR, LabelModel, Weight

from ..planted import ABSTAIN, build_matrix

SHAPE = (20_000, 2)


def sample_data(compute_log_odds, seed=0):
    """Three functions: a continuous one, one that votes 1 or abstains, and one that votes -1 or abstains."""
    rng = np.random.default_rng(seed)
    values = rng.normal(1, 3, SHAPE), 1.0 * (rng.random(SHAPE) < 0.3), -1.0 * (rng.random(SHAPE) < 0.5)
    gold = 1.0 * (rng.random(SHAPE) < expit(compute_log_odds(*values)))
    return LabelledMatrix(build_matrix(*(np.where(v == 0, ABSTAIN, v) for v in values)), gold)


def test_planted_weights_are_recovered_beside_a_fixed_one():
    data_sets = [
        sample_data(lambda a, b, c: 0.4 * a - 1 + 0.5 * np.maximum(a - 3, 0) + 1.5 * b + 2 * c, seed)
        for seed in range(2)
    ]
    parameters = {"f0": ["slope", "intercept", "hinge"], "f1": ["slope"]}
    model = fit_weights(LabelModel({"f1": Weight(9), "f2": Weight(2)}), data_sets, parameters, penalty=0)
    assert model.weights["f0"] == pytest.approx((0.4, -1, 0.5, 0), abs=0.05)
    assert model.weights["f1"] == pytest.approx((1.5, 0, 0, 0), abs=0.05)
    assert model.weights["f2"] == Weight(2)


def test_a_planted_prior_is_recovered_and_unlabelled_entries_are_ignored():
    matrix, gold, _ = sample_data(lambda a, b, c: 2 * b - 0.8)
    gold[::3] = np.nan
    parameters = {name: ["slope"] for name in ("f0", "f1", "f2", PRIOR)}
    model = fit_weights(LabelModel(), [LabelledMatrix(matrix, gold)], parameters, penalty=0)
    assert [model.weights[name].slope for name in parameters] == pytest.approx([0, 2, 0, 0.8], abs=0.08)


def test_groups_with_different_base_rates_give_the_shared_slope_and_the_mean_prior():
    data_sets = [
        sample_data(lambda a, b, c, prior=prior: 2 * b - prior)._replace(group=str(prior)) for prior in (0, 4)
    ]
    parameters = {name: ["slope"] for name in ("f0", "f1", "f2", PRIOR)}
    model = fit_weights(LabelModel(), data_sets, parameters, penalty=0)
    assert [model.weights[name].slope for name in parameters] == pytest.approx([0, 2, 0, 2], abs=0.15)


def test_a_function_that_is_mostly_wrong_gets_no_weight():
    data = sample_data(lambda a, b, c: a - 2 * b)
    model = fit_weights(LabelModel({"f0": Weight(1), "f2": Weight(0)}), [data], {"f1": ["slope"]})
    assert model.weights["f1"].slope == 0

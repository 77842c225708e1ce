"""Fitting the weights of a label model to gold labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from .matrix import LabelMatrix
from .model import LabelModel, Weight


class LabelledMatrix(NamedTuple):
    """One data set. `gold` has the label of each entry, or NaN for an entry that is left out."""

    matrix: LabelMatrix
    gold: np.ndarray
    group: str = ""
    """Each group has its own offset during fitting, so that different base rates do not distort the weights."""


def fit_weights(
    model: LabelModel,
    data_sets: Sequence[LabelledMatrix],
    parameters: Mapping[str, Sequence[str]],
    *,
    penalty: float = 1e-3,
) -> LabelModel:
    """Fit `parameters` by maximum likelihood, and keep the model's other weights fixed.

    `parameters` maps the name of a weight to its free fields, such as {"path": ["slope"]}. Each data set has the
    same total weight for each true entry in it. Slopes cannot be negative, so a function's votes never count in
    the opposite direction. `penalty` scales an L2 term. A "discount" can be free only if the weights that it
    scales are fixed.
    """
    free = [(name, field) for name, fields in parameters.items() for field in fields]
    fixed = model.with_weights(dict.fromkeys(parameters, 0.0))
    # The log odds are linear in the parameters, so the feature of each is the change for a unit value.
    units = [fixed.with_weights({name: Weight(0.0)._replace(**{field: 1.0})}) for name, field in free]
    groups = list(dict.fromkeys(data_set.group for data_set in data_sets))
    blocks = []
    for matrix, gold, group in data_sets:
        is_labelled = ~np.isnan(gold)
        offset, *features = (m.predict_log_odds(matrix)[is_labelled] for m in (fixed, *units))
        features = [feature - offset for feature in features]
        # The groups' offsets sum to zero, so the prior is that of the mean group.
        features += [np.full(len(offset), (group == other) - 1 / len(groups)) for other in groups]
        sample_weight = np.full(len(offset), 1 / max(gold[is_labelled].sum(), 1) / len(data_sets))
        blocks.append((np.stack(features, axis=1), offset, gold[is_labelled], sample_weight))
    x, offset, y, sample_weight = (np.concatenate(parts).astype(np.float64) for parts in zip(*blocks))

    def compute_loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = x @ theta + offset
        loss = sample_weight @ (np.logaddexp(0, log_odds) - y * log_odds) + penalty * theta @ theta
        return loss, x.T @ (sample_weight * (special.expit(log_odds) - y)) + 2 * penalty * theta

    bounds = [(None if field == "intercept" else 0, None) for _, field in free] + [(None, None)] * len(groups)
    theta = optimize.minimize(compute_loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    weights = dict.fromkeys(parameters, Weight(0.0))
    for (name, field), value in zip(free, theta.tolist()):
        weights[name] = weights[name]._replace(**{field: round(value, 3)})
    return model.with_weights(weights)

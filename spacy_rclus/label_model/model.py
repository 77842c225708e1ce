"""The label model: a logistic regression from the votes on an entry to its probability."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import special

from ..errors import RclusError, suggest_choice
from .matrix import LabelMatrix, get_source

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
"""Every weight that is fitted to labels. `benchmarks/fit_weights.py` writes it."""
PRIOR = "prior"
"""The weight under this name applies to every entry, as a vote with the value -1."""
HINGE = 3.0
DISCOUNTED_SOURCES = ("surface", "path", "structure", "inverse", PRIOR)
"""The rules. The NLI model reads the same words as they do, so its vote repeats some of their evidence."""


class Weight(NamedTuple):
    """Converts the value of a vote to log odds: slope * value + intercept + hinge * max(value - HINGE, 0)."""

    slope: float
    intercept: float = 0.0
    hinge: float = 0.0
    discount: float = 0.0
    """The share of their log odds that `DISCOUNTED_SOURCES` lose on an entry where this function votes."""

    def apply(self, values: np.ndarray) -> np.ndarray:
        return self.slope * values + self.intercept + self.hinge * np.maximum(values - HINGE, 0)


EXCLUSION_WEIGHT = Weight(5)
"""For a function whose negative vote is nearly always right."""
_EXCLUSIONS = (
    "about a relative",
    "respectively",
    "distributive subject",
    "other conjunct",
    "noun modifier",
    "other event",
    "event location",
    "no subject",
    "outside relative clause",
    "outside subject",
    "superseded negation",
    "about an associate",
    "indirect relative",
)
UNFITTED_WEIGHTS = {
    # The value of a match is its number of full names.
    "kb": Weight(0.636, 0.4626),
    "cluster": Weight(0.26, -0.06),
    **{f"structure:{name}": EXCLUSION_WEIGHT for name in _EXCLUSIONS},
    # A reviewer sees only the mentions of a path pattern that were extracted, which are its best. So an
    # acceptance says less about its other mentions than a rejection does.
    "review:path": Weight(2.64, -1.25),
}
"""For sources that the benchmark data cannot measure. These are set by judgement."""
DEFAULT_WEIGHT = Weight(float(special.logit(0.95)))
"""For a function that has no weight of its own, such as a user's."""


@cache
def _read_weights_file() -> dict[str, Any]:
    return json.loads(WEIGHTS_PATH.read_bytes())


@dataclass(frozen=True)
class LabelModel:
    """Owns the weight of every labeling function, by the function's name or by its source."""

    weights: Mapping[str, Weight] = field(default_factory=dict)
    strongest_only: bool = False
    """Of the positive votes on an entry, count only the strongest."""

    @classmethod
    def load_fitted(cls, held_out: str | None = None) -> Self:
        """Return the packaged weights or, for benchmarks, those fitted without the data set `held_out`."""
        saved = _read_weights_file()
        if held_out is not None and held_out not in saved["held_out"]:
            raise RclusError(
                f'No weights hold out "{held_out}". {suggest_choice(held_out, saved["held_out"])}'
            )
        fitted = cls.from_dict({"weights": saved["held_out"][held_out or saved["default"]]})
        return fitted.with_weights(UNFITTED_WEIGHTS)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        weights = {name: Weight(*values) for name, values in data["weights"].items()}
        return cls(weights, data.get("strongest_only", False))

    def to_dict(self) -> dict[str, Any]:
        weights = {name: list(weight) for name, weight in self.weights.items()}
        return {"weights": weights, "strongest_only": self.strongest_only}

    def with_weights(self, weights: Mapping[str, Weight | float]) -> Self:
        """Return a copy with these weights added or replaced. A number is a slope."""
        added = {name: w if isinstance(w, Weight) else Weight(w) for name, w in weights.items()}
        return replace(self, weights={**self.weights, **added})

    def without(self, *names: str) -> Self:
        return replace(self, weights={name: w for name, w in self.weights.items() if name not in names})

    def get_weight(self, function: str) -> Weight:
        return self.weights.get(function) or self.weights.get(get_source(function), DEFAULT_WEIGHT)

    def find_exclusions(self, matrix: LabelMatrix) -> np.ndarray:
        """Return a mask of the entries that a function with `EXCLUSION_WEIGHT` votes against."""
        names = [name for name, weight in self.weights.items() if weight == EXCLUSION_WEIGHT]
        return matrix.mark_entries(matrix.is_from(*names) & ~matrix.is_positive)

    def weigh_votes(self, matrix: LabelMatrix, mask: np.ndarray | None = None) -> LabelMatrix:
        """Return the votes with their log odds as values, and the prior of the entries in `mask` as votes."""
        if PRIOR in self.weights:
            matrix += LabelMatrix.from_array(
                matrix.label_mask, PRIOR, -1, matrix.label_mask if mask is None else mask
            )
        weights = np.array([self.get_weight(f) for f in matrix.functions], dtype=np.float32).reshape(-1, 4)
        weight = Weight(*weights[matrix.function].T)
        log_odds = weight.apply(matrix.value)
        if np.any(weight.discount):
            discounts = matrix.sum_by_entry(np.asarray(weight.discount))[matrix.row, matrix.column]
            log_odds *= 1 - discounts * matrix.is_from(*DISCOUNTED_SOURCES)
        weighted = replace(matrix, value=log_odds)
        if not self.strongest_only:
            return weighted
        by_strength = weighted.select_votes(np.argsort(-weighted.value, kind="stable"))
        is_counted = by_strength.value < 0
        is_counted[np.unique(by_strength.entries, return_index=True)[1]] = True
        return by_strength.select_votes(is_counted)

    def predict_log_odds(self, matrix: LabelMatrix) -> np.ndarray:
        weighted = self.weigh_votes(matrix)
        return weighted.sum_by_entry(weighted.value)

    def predict_proba(self, matrix: LabelMatrix) -> np.ndarray:
        """Return the probability of each entry: its gold label if it has one, and 0 if it has no vote."""
        return sum_to_probabilities(self.weigh_votes(matrix, matrix.mark_entries()))


def sum_to_probabilities(weighted: LabelMatrix) -> np.ndarray:
    """As `LabelModel.predict_proba`, for votes whose values are already log odds."""
    return weighted.apply_gold(special.expit(weighted.sum_by_entry(weighted.value)) * weighted.mark_entries())

"""Precision and thresholds, estimated from the decisions on a random sample."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from scipy.stats import binomtest

from .decisions import Decision
from .selection import Sample

MIN_SUPPORT = 10
"""A threshold is suggested only if at least this many decided mentions reach it."""


@dataclass(frozen=True)
class Precision:
    correct_count: int
    decision_count: int

    @property
    def value(self) -> float:
        return self.correct_count / self.decision_count

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval."""
        low, high = binomtest(self.correct_count, self.decision_count).proportion_ci(method="wilson")
        return float(low), float(high)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.0%} ({low:.0%}-{high:.0%})"


@dataclass(frozen=True)
class Estimate:
    """One relation's precision, and the lowest threshold at which the sample has the target precision."""

    label: str
    total: int
    precision: Precision
    threshold: float | None
    above_threshold: Precision | None


def estimate_precision(sample: Sample, decisions: Iterable[Decision], target: float = 0.9) -> list[Estimate]:
    """Return an estimate for each relation that has decisions. `sample` must exclude training sentences.

    Only the decided prefix of the sample counts: other decisions are on mentions that were not drawn at random.
    """
    answers = {decision.key: decision.answer for decision in decisions}
    estimates = []
    for label, mentions in sample.mentions.items():
        prefix = takewhile(lambda mention: mention.key in answers, mentions)
        outcomes = [(m.score, answer == "accept") for m in prefix if (answer := answers[m.key]) != "skip"]
        if not outcomes:
            continue
        curve = {}
        for threshold in sorted({score for score, _ in outcomes}):
            above = [is_correct for score, is_correct in outcomes if score >= threshold]
            curve[threshold] = Precision(sum(above), len(above))
        sufficient = (
            (t, p) for t, p in curve.items() if p.decision_count >= MIN_SUPPORT and p.value >= target
        )
        lowest, precision = next(sufficient, (None, None))
        estimates.append(Estimate(label, sample.totals[label], curve[min(curve)], lowest, precision))
    return estimates

"""Each relation's metrics, and the changes that they suggest."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..data.table import CandidateTable
from ..review.sentences import extract_sentence
from ..training.aggregation import TrainingLabels
from .errors import MISSED, MISSED_ARGUMENT, REVERSED, SPURIOUS, ErrorGroup
from .learnt_patterns import LearntPattern
from .noise import NoiseSummary

MIN_POSITIVE_SENTENCES = 20
MIN_ERROR_SHARE = 0.2
"""A kind of error gets advice if it is at least this share of the relation's errors."""
MAX_OVERRULED_SHARE = 0.75
MIN_CERTAINTY = 0.7
HIGH_PRECISION = 90
MAX_ADVICE_COUNT = 3


class Advice(NamedTuple):
    """In both texts, backticks enclose code."""

    finding: str
    action: str


@dataclass(frozen=True)
class RelationDiagnosis:
    label: str
    candidate_count: int
    positive_count: int
    """The distinct sentences with a positive training label."""
    certainty: float
    """The F1 that the training labels would have if their probabilities were calibrated."""
    scores: Mapping[str, float] | None
    """None if the dev set has neither a gold nor a predicted relation with this label."""
    errors: Sequence[ErrorGroup]
    noise: NoiseSummary | None
    learnt: Sequence[LearntPattern]

    @property
    def quality(self) -> float:
        """From 0 to 1: the dev F1, or else the certainty, discounted if there are few positive sentences."""
        if self.scores:
            return self.scores["f"] / 100
        return self.certainty * min(self.positive_count / MIN_POSITIVE_SENTENCES, 1)

    @property
    def advice(self) -> list[Advice]:
        return [*self._diagnose_data(), *self._diagnose_errors(), *self._diagnose_rules()][:MAX_ADVICE_COUNT]

    def _diagnose_data(self) -> Iterator[Advice]:
        if not self.candidate_count:
            yield Advice(
                "No sentence of the corpus has both of its types.",
                "Correct its `head` and `tail` with `rclus check`, or add text that states it.",
            )
        elif self.positive_count < MIN_POSITIVE_SENTENCES:
            yield Advice(
                f"The build found it in {self.positive_count} sentence(s), too few to learn from.",
                "Add text that states it, or add the corpus's own wording to its `phrase`.",
            )

    def _diagnose_errors(self) -> Iterator[Advice]:
        total = sum(group.total for group in self.errors)
        is_precise = self.scores is not None and self.scores["p"] >= HIGH_PRECISION
        for _, kind, count, _, other_label in self.errors:
            if count < MIN_ERROR_SHARE * total:
                continue
            if kind == MISSED:
                threshold = f" Its precision allows a lower threshold: `--threshold {self.label}=SCORE`."
                yield Advice(
                    f"{count} missed, though both arguments were found.",
                    "Add the wordings of the misses to its `triggers` or `patterns`."
                    + threshold * is_precise,
                )
            elif kind == MISSED_ARGUMENT:
                yield Advice(
                    f"{count} missed because an argument is no mention.",
                    "Add those words to its entity types, or use a base pipeline that finds them.",
                )
            elif kind == REVERSED:
                yield Advice(
                    f"{count} extracted with head and tail exchanged.",
                    "Check the order of `{head}` and `{tail}` in its `phrase`, or set `symmetric: true`.",
                )
            elif kind == SPURIOUS:
                yield Advice(
                    f"{count} extracted that are not in the gold.",
                    "Add such sentences to its `counter_examples`, remove the trigger that they share, or raise "
                    f"its threshold: `--threshold {self.label}=SCORE`.",
                )
            elif other_label:
                yield Advice(
                    f"{count} extracted where the gold has `{other_label}`.",
                    "Word the two phrases so that neither entails the other, and remove shared `triggers`.",
                )

    def _diagnose_rules(self) -> Iterator[Advice]:
        if self.learnt:
            patterns = ", ".join(f"`{learnt.pattern}`" for learnt in self.learnt[:2])
            yield Advice(
                "The corpus has wordings that the schema lacks.", f"Add to its `patterns`: {patterns}."
            )
        if self.noise is None:
            if self.candidate_count:
                yield Advice("No pattern matches any pair.", "Add `triggers`; `rclus check` suggests some.")
        elif self.noise.rejected_count > max(
            MAX_OVERRULED_SHARE * self.noise.match_count, MIN_POSITIVE_SENTENCES
        ):
            yield Advice(
                f"{self.noise.rejected_count:,} of its {self.noise.match_count:,} pattern matches were overruled.",
                "If those are wrong, narrow its `triggers`. If they are right, reword its first `phrase`.",
            )
        if self.positive_count and self.certainty < MIN_CERTAINTY:
            yield Advice(
                "Its training labels are uncertain.",
                "Decide a sample with `rclus review`, or make its first `phrase` more specific.",
            )


def diagnose_relations(
    table: CandidateTable,
    labels: TrainingLabels,
    scores: Mapping[str, Any],
    errors: Sequence[ErrorGroup],
    noise: Sequence[NoiseSummary],
    learnt: Mapping[str, Sequence[LearntPattern]],
) -> list[RelationDiagnosis]:
    """Return all relations by ascending quality. `scores` has one pipeline's dev scores by label, if any."""
    probabilities = labels.probabilities * table.label_mask * (labels.sample_weights > 0)
    is_positive = probabilities >= 0.5
    expected_counts = probabilities.sum(axis=0) + is_positive.sum(axis=0)
    certainties = 2 * (probabilities * is_positive).sum(axis=0) / np.maximum(expected_counts, 1e-9)
    rows, columns = np.nonzero(is_positive)
    sentences = (extract_sentence(*pair).text for pair in table.get_rows(rows))
    positive_counts = Counter(column for column, _ in set(zip(columns.tolist(), sentences)))
    noise_by_label, diagnoses = {summary.label: summary for summary in noise}, []
    for column, label in enumerate(table.schema.labels):
        groups = [group for group in errors if group.label == label]
        is_measured = label in scores and (scores[label]["support"] > 0 or bool(groups))
        diagnoses.append(
            RelationDiagnosis(
                label,
                int(table.label_mask[:, column].sum()),
                positive_counts[column],
                float(certainties[column]),
                scores[label] if is_measured else None,
                groups,
                noise_by_label.get(label),
                learnt.get(label, ()),
            )
        )
    return sorted(diagnoses, key=lambda diagnosis: diagnosis.quality)

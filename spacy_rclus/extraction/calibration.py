"""How well relation scores match the observed precision."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from statistics import fmean

from ..corpus import Record
from ..pipeline.scorer import align_records

BIN_EDGES = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 1.01)


def compute_calibration(
    gold: Iterable[Record],
    predicted: Iterable[Record],
    *,
    overlap: bool,
    symmetric_labels: Collection[str] = (),
) -> list[dict[str, float]]:
    """Return the "count", mean "score" and "precision" of the predictions in each non-empty score bin."""
    outcomes = [
        (relation["score"], gold_index is not None)
        for alignment in align_records(gold, predicted, overlap=overlap, symmetric_labels=symmetric_labels)
        for relation, gold_index in zip(alignment.predicted, alignment.gold_indices)
    ]
    bins = (
        [outcome for outcome in outcomes if low <= outcome[0] < high] for low, high in pairwise(BIN_EDGES)
    )
    return [
        {
            "count": len(score_bin),
            "score": round(fmean(score for score, _ in score_bin), 3),
            "precision": round(fmean(is_correct for _, is_correct in score_bin), 3),
        }
        for score_bin in bins
        if score_bin
    ]

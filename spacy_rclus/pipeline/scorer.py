"""Precision, recall and F1 of predicted relations: plain records in, scores out. Does not import spaCy."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from ..corpus import Record
from ..errors import RclusError

type Offsets = tuple[int, int]
type RelationKey = tuple[str, Offsets, Offsets]

# Part of the metric's definition, so it is independent of the pipeline's lexicon.
_PRONOUN_GROUPS = (
    "i me my myself",
    "we us our ours",
    "you your",
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "they them their theirs themselves",
    "that which who whom whose",
    "there when where",
)
PRONOUNS = frozenset(word for group in _PRONOUN_GROUPS for word in group.split())


class Alignment(NamedTuple):
    """The scored relations of one record."""

    gold: list[Record]
    predicted: list[Record]
    gold_indices: list[int | None]
    """For each predicted relation, the index of its match in `gold`, or None for a false positive."""


def score_records(
    gold: Iterable[Record],
    predicted: Iterable[Record],
    *,
    overlap: bool = False,
    named: bool = False,
    symmetric_labels: Collection[str] = (),
) -> dict[str, Any]:
    """Return percentages: micro-averaged "p", "r" and "f", and the same with "support" under "per_relation".

    `align_records` describes the parameters.
    """
    true_positives: Counter[str] = Counter()
    prediction_counts: Counter[str] = Counter()
    support: Counter[str] = Counter()
    for alignment in align_records(
        gold, predicted, overlap=overlap, named=named, symmetric_labels=symmetric_labels
    ):
        support.update(relation["label"] for relation in alignment.gold)
        prediction_counts.update(relation["label"] for relation in alignment.predicted)
        true_positives.update(alignment.gold[i]["label"] for i in alignment.gold_indices if i is not None)
    return score_counts(true_positives, prediction_counts, support)


def score_counts(
    true_positives: Counter[str], prediction_counts: Counter[str], support: Counter[str]
) -> dict[str, Any]:
    """Return the scores of `score_records` for these counts by label."""
    per_relation = {
        label: _compute_prf(true_positives[label], prediction_counts[label], support[label])
        | {"support": support[label]}
        for label in sorted(prediction_counts | support)
    }
    micro_average = _compute_prf(true_positives.total(), prediction_counts.total(), support.total())
    return {**micro_average, "per_relation": per_relation}


def align_records(
    gold: Iterable[Record],
    predicted: Iterable[Record],
    *,
    overlap: bool = False,
    named: bool = False,
    symmetric_labels: Collection[str] = (),
) -> Iterator[Alignment]:
    """Yield an `Alignment` for each gold record and the predicted record with its "id", if there is one.

    Only labels in a gold record's "scope" are scored and, with `named`, only relations without a pronoun.
    Direction matters, but a relation in `symmetric_labels` counts once in each direction even if only one is
    listed. With `overlap`, at least half of a predicted argument must be inside the gold one.
    """
    predictions = _index_by_id(predicted, "predicted")
    gold_records = _index_by_id(gold, "gold")
    if unknown_ids := predictions.keys() - gold_records.keys():
        raise RclusError(
            f'The gold lacks {len(unknown_ids)} of the predicted ids, such as "{min(unknown_ids)}". '
            "Score predictions that were made from the gold file."
        )
    for record_id, record in gold_records.items():
        prediction = predictions.get(record_id, {})
        if "relations" not in record:
            raise RclusError(
                f'The gold record "{record_id}" has no "relations". List its relations, or write '
                '"relations": [] if none hold.'
            )
        if "text" in prediction and prediction["text"] != record.get("text", prediction["text"]):
            raise RclusError(
                f'The predicted record "{record_id}" has another text than the gold record with that id. '
                "Score predictions that were made from the gold file."
            )
        gold_relations, predicted_relations = (
            _select_relations(source.get("relations", ()), record, named, symmetric_labels)
            for source in (record, prediction)
        )
        gold_indices = match_relations(gold_relations, predicted_relations, overlap=overlap)
        yield Alignment(gold_relations, predicted_relations, gold_indices)


def match_relations(
    gold: Sequence[Record], predicted: Iterable[Record], *, overlap: bool
) -> list[int | None]:
    """For each predicted relation, return the index of the first unmatched gold relation that it matches."""
    unmatched: dict[RelationKey, deque[int]] = defaultdict(deque)
    for index, relation in enumerate(gold):
        unmatched[_get_key(relation)].append(index)
    # An argument that is at least half inside a gold argument has its midpoint there.
    arguments_by_offset: dict[int, list[Offsets]] = defaultdict(list)
    if overlap:
        for start, end in {argument for _, *arguments in unmatched for argument in arguments}:
            for offset in range(start, end + 1):
                arguments_by_offset[offset].append((start, end))

    def find_gold_arguments(offsets: Offsets) -> list[Offsets]:
        if not overlap:
            return [offsets]
        arguments = arguments_by_offset.get(sum(offsets) // 2, ())
        return [argument for argument in arguments if is_argument_match(argument, offsets, overlap)]

    gold_indices: list[int | None] = []
    for label, head, tail in map(_get_key, predicted):
        keys = product([label], find_gold_arguments(head), find_gold_arguments(tail))
        queues = [queue for key in keys if (queue := unmatched.get(key))]
        gold_indices.append(min(queues, key=lambda queue: queue[0]).popleft() if queues else None)
    return gold_indices


def is_argument_match(gold_offsets: Sequence[int], predicted_offsets: Sequence[int], overlap: bool) -> bool:
    """Whether the offsets are equal or, with `overlap`, at least half of the prediction is in the gold."""
    (gold_start, gold_end), (start, end) = gold_offsets, predicted_offsets
    if overlap:
        return min(end, gold_end) - max(start, gold_start) >= max(end - start, 1) / 2
    return (start, end) == (gold_start, gold_end)


def _get_key(relation: Record) -> RelationKey:
    return relation["label"], tuple(relation["head"]), tuple(relation["tail"])


def _index_by_id(records: Iterable[Record], description: str) -> dict[str, Record]:
    records_by_id: dict[str, Record] = {}
    for record in records:
        if (record_id := str(record["id"])) in records_by_id:
            raise RclusError(
                f'The {description} id "{record_id}" occurs twice. Give each record a unique id.'
            )
        records_by_id[record_id] = record
    return records_by_id


def _select_relations(
    relations: Iterable[Record], gold_record: Record, named: bool, symmetric_labels: Collection[str]
) -> list[Record]:
    """Return the facts that `gold_record` can score, with both directions of the symmetric ones."""

    def has_pronoun(relation: Record) -> bool:
        return any(
            gold_record["text"][slice(*relation[role])].lower() in PRONOUNS for role in ("head", "tail")
        )

    selected = [
        relation
        for relation in relations
        if relation["label"] in gold_record.get("scope", (relation["label"],))
        and relation.get("modality", "fact") == "fact"
        and not (named and has_pronoun(relation))
    ]
    # A span with the role "head", as in TACRED, fixes the direction.
    if not symmetric_labels or any(span.get("role") == "head" for span in gold_record.get("spans", ())):
        return selected
    keys = set(map(_get_key, selected))
    inverses = (
        relation | {"head": relation["tail"], "tail": relation["head"]}
        for relation in selected
        if relation["label"] in symmetric_labels
    )
    return selected + [inverse for inverse in inverses if _get_key(inverse) not in keys]


def _compute_prf(true_positives: int, prediction_count: int, support: int) -> dict[str, float]:
    # Not spaCy's PRFScore: importing it takes seconds, and its F1 from two ratios rounds ties differently.
    fractions = {
        "p": (true_positives, prediction_count),
        "r": (true_positives, support),
        "f": (2 * true_positives, prediction_count + support),
    }
    return {name: round(100 * count / max(total, 1), 1) for name, (count, total) in fractions.items()}

"""Each pipeline's errors on the dev set."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from ..corpus import Record, read_records
from ..extraction.evaluation import get_symmetric_labels
from ..files import compute_digest
from ..pipeline.scorer import Alignment, align_records, is_argument_match
from ..training.evaluation import SENTENCE_BOUNDARY
from ..training.project import Project
from .quoting import Quote, quote_text

MAX_EXAMPLES = 3
MAX_SENTENCE_LENGTH = 1000
MISSED, MISSED_ARGUMENT = "missed", "missed for lack of a mention"
REVERSED, DUPLICATE, SPURIOUS = "the wrong way round", "found twice", "not in the gold"


class ErrorGroup(NamedTuple):
    """The errors of one kind on one relation, and examples with their scores, by descending score."""

    label: str
    kind: str
    total: int
    examples: list[tuple[Quote, float | None]]
    gold_label: str = ""
    """The label that the gold has instead, if any."""


def collect_pipeline_errors(project: Project, scores: dict[str, Any]) -> dict[str, list[ErrorGroup]]:
    """The result is empty if the dev set has changed since it was scored."""
    dev = project.dev
    if not (scores["pipelines"] and dev and dev.exists()):
        return {}
    if compute_digest(dev) != project.read_json("training/inputs/dev.json"):
        return {}
    gold = list(read_records(dev))
    symmetric_labels = get_symmetric_labels(project.relations)
    return {
        name: group_errors(
            gold, project.read_json(f"metrics/{name}.predictions.json"), scores["overlap"], symmetric_labels
        )
        for name in scores["pipelines"]
    }


def group_errors(
    gold: list[Record], predicted: list[Record], overlap: bool, symmetric_labels: Collection[str] = ()
) -> list[ErrorGroup]:
    """Return the groups of errors, largest first. Each predicted record has the "scope" that it was scored with."""
    gold = [record | {"scope": prediction["scope"]} for record, prediction in zip(gold, predicted)]
    alignments = align_records(gold, predicted, overlap=overlap, symmetric_labels=symmetric_labels)
    groups: dict[tuple[str, str, str], list[tuple[str, Record]]] = defaultdict(list)
    for record, prediction, alignment in zip(gold, predicted, alignments):
        for kind, other_label, relation in _classify_errors(alignment, prediction.get("mentions"), overlap):
            groups[relation["label"], kind, other_label].append((record["text"], relation))
    return [
        ErrorGroup(label, kind, len(errors), _select_examples(errors), other_label)
        for (label, kind, other_label), errors in sorted(groups.items(), key=lambda group: -len(group[1]))
    ]


def _select_examples(errors: list[tuple[str, Record]]) -> list[tuple[Quote, float | None]]:
    """Return the errors with the highest scores, each in a different sentence."""
    examples: dict[str, tuple[Quote, float | None]] = {}
    for text, relation in sorted(errors, key=lambda error: -error[1].get("score", 0)):
        offset = relation["head"][0]
        before = text[max(offset - MAX_SENTENCE_LENGTH, 0) : offset]
        after = text[offset : offset + MAX_SENTENCE_LENGTH]
        sentence = SENTENCE_BOUNDARY.split(before)[-1] + SENTENCE_BOUNDARY.split(after, 1)[0]
        if sentence not in examples:
            examples[sentence] = quote_text(text, relation["head"], relation["tail"]), relation.get("score")
        if len(examples) == MAX_EXAMPLES:
            break
    return list(examples.values())


def _index_by_head_offset(relations: list[Record]) -> dict[int, list[Record]]:
    """Return the relations whose head includes each character offset."""
    index: dict[int, list[Record]] = defaultdict(list)
    for relation in relations:
        for offset in range(relation["head"][0], relation["head"][1] + 1):
            index[offset].append(relation)
    return index


def _classify_errors(
    alignment: Alignment, mentions: list[Record] | None, overlap: bool
) -> Iterator[tuple[str, str, Record]]:
    """Yield each error's kind, the gold label that it replaces or "", and its relation."""
    matched_indices = set(alignment.gold_indices)
    missed = [relation for index, relation in enumerate(alignment.gold) if index not in matched_indices]
    # A span that matches a gold argument has its midpoint inside that argument.
    gold_by_offset, missed_by_offset = _index_by_head_offset(alignment.gold), _index_by_head_offset(missed)
    mentions_by_midpoint: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for mention in mentions or ():
        mentions_by_midpoint[(mention["start"] + mention["end"]) // 2].append(
            (mention["start"], mention["end"])
        )

    def list_labels(index: dict[int, list[Record]], head: list[int], tail: list[int]) -> list[str]:
        return [
            r["label"]
            for r in index.get(sum(head) // 2, ())
            if is_argument_match(r["head"], head, overlap) and is_argument_match(r["tail"], tail, overlap)
        ]

    def is_mention(offsets: list[int]) -> bool:
        return mentions is None or any(
            is_argument_match(offsets, mention_offsets, overlap)
            for midpoint in range(offsets[0], offsets[1] + 1)
            for mention_offsets in mentions_by_midpoint.get(midpoint, ())
        )

    for prediction, gold_index in zip(alignment.predicted, alignment.gold_indices):
        if gold_index is None:
            label, head, tail = prediction["label"], prediction["head"], prediction["tail"]
            if label in (gold_labels := list_labels(gold_by_offset, head, tail)):
                yield DUPLICATE, "", prediction
            elif label in list_labels(missed_by_offset, tail, head):
                yield REVERSED, "", prediction
            elif gold_labels:
                yield f"in place of {gold_labels[0]}", gold_labels[0], prediction
            else:
                yield SPURIOUS, "", prediction
    for relation in missed:
        kind = MISSED if is_mention(relation["head"]) and is_mention(relation["tail"]) else MISSED_ARGUMENT
        yield kind, "", {key: relation[key] for key in ("label", "head", "tail")}

"""Reading Label Studio's JSON tasks."""

import re
from typing import Any, Literal

from ..errors import RclusError
from .record import (
    Label,
    PartialModel,
    Record,
    check_offsets,
    describe_missing_text,
    find_key,
    merge_keys,
    parse_model,
)

LABEL_WITH_MODALITY = re.compile(
    r"(?P<label>.+) \((?P<modality>negated|hypothetical|question|planned|alleged)\)"
)


class _Annotation(PartialModel):
    result: list[dict[str, Any]] = []
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(PartialModel):
    data: dict[str, Any]
    annotations: list[_Annotation] = []


class _Predictions(PartialModel):
    predictions: list[_Annotation] = []


class _Region(PartialModel):
    start: int
    end: int
    text: str | None = None
    labels: list[Label] = []


class _Relation(PartialModel):
    from_id: str | int
    to_id: str | int
    direction: Literal["right", "left", "bi"] = "right"
    labels: list[Label] | None = None


def format_relation_label(relation: Record) -> str:
    """Return a label such as "founded_by (negated)": a relation's labels are all that the editor keeps."""
    modality = relation.get("modality") or "fact"
    return relation["label"] if modality == "fact" else f"{relation['label']} ({modality})"


def _parse_relation_label(label: str) -> Record:
    return match.groupdict() if (match := LABEL_WITH_MODALITY.fullmatch(label)) else {"label": label}


def is_label_studio(row: Record, text_key: str) -> bool:
    if {"annotation_id", "annotator", "lead_time"} <= row.keys():
        raise RclusError("this is Label Studio's JSON-MIN export, which has no relations. Export as JSON.")
    return isinstance(row.get("data"), dict) and find_key(row, text_key) is None


def from_label_studio(row: Record, text_key: str, *, read_predictions: bool) -> Record:
    """Return the task's data with its ground-truth annotation, or else its last.

    With `read_predictions`, a task with no annotation has its last prediction.
    """
    task = parse_model(_Task, row)
    if (key := find_key(task.data, text_key)) is None:
        raise RclusError(describe_missing_text(text_key, task.data, 'key in the task\'s "data"'))
    record = dict(task.data)
    if find_key(record, "id") is None:
        record["id"] = row.get("id")
    annotations = sorted((a for a in task.annotations if not a.was_cancelled), key=lambda a: a.ground_truth)
    if read_predictions and not annotations:
        annotations = parse_model(_Predictions, row).predictions
    if annotations and isinstance(record[key], str):
        return merge_keys(record, _convert_results(record[key], annotations[-1].result))
    return record


def _convert_results(text: str, results: list[Record]) -> Record:
    offsets, spans, relations = {}, [], []
    for result in results:
        if result.get("type") == "labels":
            region = parse_model(_Region, result.get("value"))
            region_id, span_text = str(result.get("id")), text[region.start : region.end]
            # Label Studio escapes the line breaks in a region's "text".
            expected_text = None if "\n" in span_text else region.text
            check_offsets(text, region.start, region.end, f'region "{region_id}"', expected_text)
            # A mouse selection often includes a space.
            start = region.end - len(span_text.lstrip())
            end = start + len(span_text.strip())
            offsets[region_id] = [start, end]
            spans += [{"start": start, "end": end, "label": label} for label in region.labels]
    for relation in (
        parse_model(_Relation, result) for result in results if result.get("type") == "relation"
    ):
        ids = str(relation.from_id), str(relation.to_id)
        name = f'the relation from "{ids[0]}" to "{ids[1]}"'
        if not offsets.keys() >= set(ids):
            raise RclusError(f"{name} names a text region that the annotation lacks. Delete the relation.")
        if not relation.labels:
            raise RclusError(f"{name} has no label. Choose one for it in Label Studio's Relations panel.")
        pairs = {"right": [ids], "left": [ids[::-1]], "bi": [ids, ids[::-1]]}[relation.direction]
        relations += [
            {"head": offsets[head], "tail": offsets[tail], **_parse_relation_label(label)}
            for head, tail in pairs
            for label in relation.labels
        ]
    if results and not offsets:  # Another kind of annotation, such as a choice, says nothing about relations.
        return {}
    return ({"spans": spans} if spans else {}) | {"relations": relations}

"""Reading and writing the tasks of Prodigy's `relations` interface."""

from typing import TYPE_CHECKING, Any

from .docs import tokenize_record
from .record import (
    Label,
    PartialModel,
    Record,
    collect_spans,
    is_extraction_output,
    parse_model,
    remove_output_keys,
    rename_keys,
)

if TYPE_CHECKING:
    from spacy.language import Language

PRODIGY_SPAN_KEYS = ("token_start", "token_end", "text", "type")
HASH_KEYS = ("_input_hash", "_task_hash")


class _Argument(PartialModel):
    start: int
    end: int


class _Relation(PartialModel):
    head_span: _Argument
    child_span: _Argument
    label: Label
    modality: str | None = None


class _Task(PartialModel):
    spans: list[dict[str, Any]] | None = None
    relations: list[_Relation] | None = None


def is_prodigy(row: Record) -> bool:
    """Test for keys that only Prodigy writes, because "answer" alone may be a user's column."""
    span, relation = (_get_first_object(row.get(key)) for key in ("spans", "relations"))
    # A record that was converted or extracted from a task still has the task's other keys.
    if "tail" in relation or is_extraction_output(row):
        return False
    return (
        "_input_hash" in row
        or (row.get("answer") in ("accept", "reject", "ignore") and ("spans" in row or "relations" in row))
        or "token_start" in span
        or "child_span" in relation
    )


def _get_first_object(items: Any) -> Record:
    return items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else {}


def from_prodigy(row: Record) -> Record | None:
    """Return None for a relation task that was rejected or ignored: it is not gold.

    In any other interface, that answer concerns a label or spans, so the task's text is read without them.
    """
    record = {key: value for key, value in row.items() if key not in ("tokens", "spans", "relations")}
    if row.get("answer") in ("reject", "ignore"):
        return None if "relations" in row or row.get("_view_id") == "relations" else record
    task = parse_model(_Task, row)
    if task.spans:
        record["spans"] = [
            {key: value for key, value in span.items() if key not in PRODIGY_SPAN_KEYS} for span in task.spans
        ]
    if task.relations is not None:
        record["relations"] = [
            {
                "head": [relation.head_span.start, relation.head_span.end],
                "tail": [relation.child_span.start, relation.child_span.end],
                "label": relation.label,
            }
            | ({"modality": relation.modality} if relation.modality else {})
            for relation in task.relations
        ]
    return record


def to_prodigy(nlp: Language, record: Record) -> Record:
    """Return a task for `prodigy rel.manual`, tokenized by `nlp`."""
    spans = collect_spans(record)
    doc = tokenize_record(nlp, record, [(span["start"], span["end"]) for span in spans])
    index_by_start = {token.idx: token.i for token in doc}
    index_by_end = {token.idx + len(token): token.i for token in doc}
    spans = [
        s | {"token_start": index_by_start[s["start"]], "token_end": index_by_end[s["end"]]} for s in spans
    ]
    span_by_offsets = {(span["start"], span["end"]): span for span in spans}
    # Prodigy treats a task with an answer as annotated, and one with known hashes as a duplicate.
    task = rename_keys(remove_output_keys(record), ("answer", "tokens"))
    task = {key: value for key, value in task.items() if key not in HASH_KEYS}
    task["tokens"] = [
        {"text": t.text, "start": t.idx, "end": t.idx + len(t), "id": t.i, "ws": bool(t.whitespace_)}
        for t in doc
    ]
    if spans or "spans" in record:
        task["spans"] = spans
    if "relations" in record:
        task["relations"] = [_convert_relation(relation, span_by_offsets) for relation in record["relations"]]
    return task


def _convert_relation(relation: Record, span_by_offsets: dict[Any, Record]) -> Record:
    head, child = span_by_offsets[tuple(relation["head"])], span_by_offsets[tuple(relation["tail"])]
    return {
        "head": head["token_end"],
        "child": child["token_end"],
        "head_span": head,
        "child_span": child,
        **{key: relation[key] for key in ("label", "score", "modality") if key in relation},
    }

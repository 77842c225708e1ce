"""The record that every format is read into, and its validation."""

import re
import reprlib
from collections.abc import Collection
from functools import lru_cache
from typing import Annotated, Any, Literal, NotRequired, TypedDict
from unicodedata import normalize

from pydantic import BaseModel, ConfigDict, Field, ValidationError, with_config

from ..errors import RclusError, suggest_choice

Record = dict[str, Any]
ANNOTATION_KEYS = ("spans", "relations", "scope")
OUTPUT_KEYS = ("facts", "mentions", "truncated")
"""The keys that extraction adds to a record, besides "relations"."""
MENTION_KEYS = frozenset(["start", "end", "label", "kind", "entity"])
FACT_KEYS = frozenset(["head", "relation", "tail", "head_type", "tail_type", "evidence"])
Label = Annotated[str, Field(min_length=1)]


class PartialModel(BaseModel):
    """Validates its declared fields, and keeps any others."""

    model_config = ConfigDict(extra="allow", defer_build=True)


# Typed dictionaries, because building a model for each relation and dumping it takes three times as long.
@with_config(extra="allow")
class _Span(TypedDict):
    start: int
    end: int
    label: Label
    kb_id: NotRequired[Annotated[str | None, Field(coerce_numbers_to_str=True)]]
    role: NotRequired[Literal["head"] | None]


@with_config(extra="allow")
class _Relation(TypedDict):
    head: Annotated[list[int], Field(min_length=2, max_length=2)]
    tail: Annotated[list[int], Field(min_length=2, max_length=2)]
    label: Label


class _Annotations(PartialModel):
    spans: list[_Span] = []
    relations: list[_Relation] = []
    scope: list[str] = []


def parse_model[Model: BaseModel](model: type[Model], value: Any) -> Model:
    """Validate `value` as a `model`, or raise an `RclusError` that names the invalid key."""
    try:
        return model.model_validate(value)
    except ValidationError as errors:
        error = errors.errors()[0]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    if error["type"] == "missing":
        raise RclusError(f'"{key}" is missing. Add it.')
    constraint = "Input should be an object" if error["type"] in ("model_type", "dict_type") else error["msg"]
    hint = " If it is a column of your own, rename it." if key in ANNOTATION_KEYS else ""
    raise RclusError(f'"{key}" is {_format_value(error["input"])}. {constraint}.{hint}')


def _format_value(value: Any) -> str:
    return "null" if value is None else reprlib.repr(value)


def find_key(keys: Collection[str], name: str) -> str | None:
    """Return the key that equals `name`, ignoring letter case and surrounding whitespace."""
    if name in keys:
        return name
    return next((key for key in keys if key.strip().lower() == name.lower()), None)


@lru_cache(maxsize=1024)
def normalize_label(label: str) -> str:
    """Return a key that ignores letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", normalize("NFKC", label).casefold())


def find_unused_key(keys: Collection[str], name: str) -> str:
    """Return `name`, prefixed with "other_" until it is not among `keys`."""
    while name in keys:
        name = f"other_{name}"
    return name


def rename_keys(record: Record, reserved_keys: Collection[str]) -> Record:
    """Return a copy of `record` with each of `reserved_keys` renamed, as "mentions" to "other_mentions"."""
    renamed = dict(record)
    for key in reserved_keys:
        if key in renamed:
            unused_key = find_unused_key(renamed, key)
            renamed[unused_key] = renamed.pop(key)
    return renamed


def merge_keys(record: Record, values: Record) -> Record:
    """Return `record | values`, with the overwritten values kept under "other_" keys."""
    return rename_keys(record, values) | values


def is_extraction_output(record: Record) -> bool:
    """Whether "mentions" was written by `to_record`, and is not a user's column of that name."""
    mentions = record.get("mentions")
    return (
        "relations" in record
        and isinstance(mentions, list)
        and all(isinstance(mention, dict) and mention.keys() >= MENTION_KEYS for mention in mentions)
    )


def has_extracted_facts(record: Record) -> bool:
    """Whether "facts" was written by `to_record`. In the output of 0.1.0, that key can only be the user's."""
    facts = record.get("facts")
    return isinstance(facts, list) and all(
        isinstance(fact, dict) and fact.keys() >= FACT_KEYS for fact in facts
    )


def remove_output_keys(record: Record) -> Record:
    """Return `record` without `OUTPUT_KEYS`: an earlier extraction's are dropped, and a user's renamed."""
    if is_extraction_output(record):
        dropped_keys = [key for key in OUTPUT_KEYS if key != "facts" or has_extracted_facts(record)]
        record = {k: v for k, v in record.items() if k not in dropped_keys or not isinstance(v, list | dict)}
    return rename_keys(record, OUTPUT_KEYS)


def describe_missing_text(text_key: str, keys: Collection[str], key_description: str) -> str:
    choices = [key[:40] for key in keys if key][:30]
    hint = f" {suggest_choice(text_key, choices)}" if choices else ""
    return (
        f'no "{text_key}" {key_description}. Give the text that name, or pass its own with --text-key.{hint}'
    )


def validate_record(
    row: Record, text_key: str, *, default_id: str, source_file: str, validate_annotations: bool = True
) -> Record:
    """Return `row` as a record: "id" and "text" first, its other keys unchanged, and all offsets in range."""
    if (key := find_key(row, text_key)) is None:
        raise RclusError(describe_missing_text(text_key, row, "key"))
    metadata = {k: value for k, value in row.items() if value is not None or k not in ANNOTATION_KEYS}
    text = metadata.pop(key, None)
    if not isinstance(text, str):
        raise RclusError(f'"{key}" is {_format_value(text)}. Make it a string, or remove the record.')
    record_id = metadata.pop(find_key(metadata, "id") or "id", None)
    if isinstance(record_id, dict | list):
        raise RclusError(f'"id" is {reprlib.repr(record_id)}. Make it a string or a number.')
    reserved_keys = ["text"]
    if not isinstance(metadata.get("source_file"), str | None):
        reserved_keys.append("source_file")
    if _is_user_value(metadata.get("relations", [])):
        reserved_keys.append("relations")
    record: Record = {"id": default_id if record_id in (None, "") else record_id, "text": text}
    record |= rename_keys(metadata, reserved_keys)
    record["source_file"] = record.get("source_file") or source_file
    return _validate_annotations(record) if validate_annotations else record


def _validate_annotations(record: Record) -> Record:
    text = record["text"]
    if annotations := {k: record[k] for k in ANNOTATION_KEYS if k in record}:
        validated = parse_model(_Annotations, annotations)
        record |= {key: getattr(validated, key) for key in annotations}
    for index, span in enumerate(record.get("spans", ())):
        check_offsets(text, span["start"], span["end"], f"spans[{index}]")
    for index, relation in enumerate(record.get("relations", ())):
        for role in ("head", "tail"):
            check_offsets(text, relation[role][0], relation[role][1], f"relations[{index}].{role}")
    return record


def _is_user_value(relations: Any) -> bool:
    """Whether a "relations" value is a scalar or a list of them, and so not a malformed annotation."""
    if isinstance(relations, str):
        return not relations.startswith(("[", "{"))
    if isinstance(relations, list):
        return bool(relations) and not any(isinstance(item, dict | list) for item in relations)
    return not isinstance(relations, dict)


def check_offsets(text: str, start: int, end: int, span_name: str, expected_text: str | None = None) -> None:
    """`expected_text` is the span's text, in the formats that store it beside the offsets."""
    if not 0 <= start <= end <= len(text):
        problem = f"is not inside the text's {len(text)} characters"
    elif not text[start:end].strip():
        problem = "covers no word"
    elif expected_text is not None and text[start:end].split() != expected_text.split():
        problem = f"covers {reprlib.repr(text[start:end])}, not {reprlib.repr(expected_text)}"
    else:
        return
    raise RclusError(
        f"{span_name} runs from {start} to {end}, which {problem}. Offsets count characters from 0, and the "
        "end is exclusive."
    )


def collect_spans(record: Record) -> list[Record]:
    """Return the spans of an annotation task: the relations' arguments, and the other spans or mentions."""
    spans = {(span["start"], span["end"], span["label"]): span for span in record.get("spans", ())}
    offsets = {key[:2] for key in spans}
    for relation in record.get("relations", ()):
        for role in ("head", "tail"):
            start, end = relation[role]
            if (start, end) not in offsets:
                offsets.add((start, end))
                label = relation.get(f"{role}_type") or "ENTITY"
                spans[start, end, label] = {"start": start, "end": end, "label": label}
    if "spans" not in record and is_extraction_output(record):
        covered_indices = {index for start, end in offsets for index in range(start, end)}
        for mention in parse_model(_Annotations, {"spans": record["mentions"]}).spans:
            start, end, label = mention["start"], mention["end"], mention["label"]
            check_offsets(record["text"], start, end, "A mention")
            if covered_indices.isdisjoint(range(start, end)):
                spans[start, end, label] = {"start": start, "end": end, "label": label}
    return [spans[key] for key in sorted(spans)]

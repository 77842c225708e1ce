"""Scoring a pipeline, or a file of its predictions, against gold records."""

import json
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..corpus import Record, read_records, to_record
from ..errors import RclusError
from ..files import create_parent_directory, write_atomically
from ..pipeline.scorer import score_records
from ..schema import Schema
from ..text.metadata import select_metadata
from .settings import Settings
from .validation import check_gold_labels, count_span_warnings, format_span_warnings

VERSION = 1


def read_gold(path: Path, *, text_key: str = "text") -> list[Record]:
    """Read gold records, and reject those that cannot be scored before any pipeline is loaded."""
    gold = list(read_records(path, text_key=text_key))
    score_records(gold, [])
    return gold


def evaluate_pipeline(
    settings: Settings,
    gold: Sequence[Record],
    *,
    predict_entities: bool = False,
    every_mention: bool = False,
    overlap: bool = False,
    named: bool = False,
) -> dict[str, Any]:
    """Return the scores of `score_records`. The pipeline receives the gold "spans" unless `predict_entities`."""
    from .pipelines import annotate_records, get_extractors, load_extractor

    nlp = load_extractor(settings)
    schemas = [extractor.schema for extractor in get_extractors(nlp)]
    check_gold_labels(gold, {label for schema in schemas for label in schema.labels})
    keys = ("id", "text") if predict_entities else ("id", "text", "spans")
    records = [
        {key: record[key] for key in keys if key in record} | select_metadata(record) for record in gold
    ]
    for message in format_span_warnings(count_span_warnings(records, schemas)):
        warnings.warn(message, stacklevel=2)
    docs = annotate_records(nlp, records, batch_characters=settings.batch_characters)
    progress = tqdm(docs, desc="Extracting", total=len(gold), unit=" records", delay=2, leave=False)
    predicted = [to_record(doc, record, every_mention=every_mention) for doc, record in progress]
    symmetric_labels = get_symmetric_labels(*schemas)
    return score_records(gold, predicted, overlap=overlap, named=named, symmetric_labels=symmetric_labels)


def evaluate_predictions(
    path: Path,
    gold: Sequence[Record],
    *,
    schema: Schema | None = None,
    overlap: bool = False,
    named: bool = False,
) -> dict[str, Any]:
    """Return the scores of `score_records` for a file in the output format of `rclus extract`.

    Without a `schema`, a label is symmetric if each of its predictions is listed in both directions.
    """
    records = list(read_records(path))
    if not any("relations" in record for record in records):
        raise RclusError(f'{path} has no "relations" to score. Give the output of `rclus extract`.')
    # Generated ids contain the file name, so two files with the same texts can have no id in common.
    has_same_texts = [record["text"] for record in records] == [record["text"] for record in gold]
    if has_same_texts and {str(record["id"]) for record in records}.isdisjoint(
        str(record["id"]) for record in gold
    ):
        records = [record | {"id": gold_record["id"]} for record, gold_record in zip(records, gold)]
    predicted: list[Record] = [{"relations": []} | record for record in records]
    if schema:
        check_gold_labels(gold, schema.labels)
    else:
        predicted_labels = {relation["label"] for record in predicted for relation in record["relations"]}
        check_gold_labels(gold, predicted_labels, is_complete=False)
    symmetric_labels = get_symmetric_labels(schema) if schema else _infer_symmetric_labels(predicted)
    return score_records(gold, predicted, overlap=overlap, named=named, symmetric_labels=symmetric_labels)


def get_symmetric_labels(*schemas: Schema) -> set[str]:
    return {label for schema in schemas for label, relation in schema.relations.items() if relation.symmetric}


def _infer_symmetric_labels(records: Sequence[Record]) -> set[str]:
    keys = {
        (
            relation["label"],
            (index, str(relation.get("score"))),
            tuple(relation["head"]),
            tuple(relation["tail"]),
        )
        for index, record in enumerate(records)
        for relation in record["relations"]
    }
    directed_labels = {
        label for label, context, head, tail in keys if (label, context, tail, head) not in keys
    }
    return {label for label, *_ in keys} - directed_labels


def prepare_scores_path(path: Path) -> None:
    """Create the parent directory of `path`. Raise an `RclusError` if it exists and is not a file of scores."""
    if path.suffix.lower() == ".gz":
        raise RclusError(f"--output {path}: scores are uncompressed JSON. Use a name such as scores.json.")
    create_parent_directory(path)
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    with suppress(ValueError, TypeError):
        if path.is_file() and {"version", "per_relation"} <= set(json.loads(path.read_bytes())):
            return
    raise RclusError(
        f"{path} exists, and does not hold scores. Move or delete it, or choose another --output."
    )


def write_scores(scores: dict[str, Any], path: Path) -> None:
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(
            json.dumps({"version": VERSION, **scores}, indent=2) + "\n", encoding="utf8"
        )


def format_scores(scores: dict[str, Any]) -> str:
    """Return a table with a row for each relation, and the micro average last."""
    rows = list(scores["per_relation"].items())
    rows.append(("micro average", {**scores, "support": sum(row["support"] for _, row in rows)}))
    width = max(len(label) for label, _ in rows)
    lines = [f"{'relation':{width}} {'P':>6} {'R':>6} {'F':>6} {'gold':>7}"]
    lines += [
        f"{label:{width}} {row['p']:6.1f} {row['r']:6.1f} {row['f']:6.1f} {row['support']:7}"
        for label, row in rows
    ]
    return "\n".join(lines)

"""Running components on records, and comparing them with the gold labels."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from caching import BASE, CACHE_DIRECTORY, compute_key
from data_sets import DataSet
from spacy.tokens import Doc, DocBin

from spacy_rclus.corpus import Record, make_doc, read_records, to_record
from spacy_rclus.data.document import AnalyzedDoc
from spacy_rclus.data.table import CandidateTable
from spacy_rclus.data.types import Vote
from spacy_rclus.extraction.pipelines import annotate_records
from spacy_rclus.extraction.scoring import score_records
from spacy_rclus.files import write_atomically
from spacy_rclus.labeling.base import collect_votes
from spacy_rclus.labeling.gold import GOLD, vote_gold


@cache
def _parse_records(path: Path) -> tuple[list[Record], DocBin]:
    """The parse is keyed by the parser's input, so that it outlasts edits to the schema and the source."""
    records, tokenizer = list(read_records(path)), spacy.blank("en")
    inputs = [make_doc(tokenizer, record).to_json() for record in records]
    key = compute_key(path, inputs, version(BASE), version("spacy"))
    if not (cache_path := CACHE_DIRECTORY / "parses" / f"{key}.spacy").exists():
        with write_atomically(cache_path) as temporary_path:
            DocBin(docs=(doc for doc, _ in annotate_records(spacy.load(BASE), records))).to_disk(
                temporary_path
            )
    return records, DocBin().from_disk(cache_path)


def select_evenly[T](items: Sequence[T], count: int) -> list[T]:
    count = min(count, len(items))
    return [items[i * len(items) // count] for i in range(count)]


def run_components(path: Path, *components: Any) -> tuple[list[Record], list[Doc]]:
    """Return a file's records, and their Docs after the base pipeline, `rclus_triples` and `components`.

    The Docs have only the records' text and spans, so no component can read the labels or the "scope".
    """
    records, parsed = _parse_records(path)
    nlp = spacy.blank("en")
    docs: Iterable[Doc] = map(nlp.add_pipe("rclus_triples"), parsed.get_docs(nlp.vocab))
    for component in components:
        docs = component.pipe(docs)
    return records, list(docs)


def build_predictions(records: list[Record], docs: list[Doc]) -> list[Record]:
    """KnowledgeNet lists a relation for every mention of its arguments."""
    return [to_record(doc, record, every_mention=True) for doc, record in zip(docs, records)]


def score_docs(records: list[Record], docs: list[Doc], *, named: bool = False) -> dict[str, Any]:
    """Predicted mentions are scored by overlap, and given ones exactly."""
    predicted = build_predictions(records, docs)
    return score_records(records, predicted, overlap="spans" not in records[0], named=named)


def score_components(path: Path, *components: Any) -> dict[str, Any]:
    return score_docs(*run_components(path, *components))


def compute_gold_labels(table: CandidateTable, records: Sequence[Record]) -> np.ndarray:
    """Return the gold label of each entry, or NaN outside the "scope". `records` has one for each document."""
    records_by_document = dict(zip(map(id, table.documents), records, strict=True))

    def vote(document: AnalyzedDoc) -> Iterable[Vote]:
        record = records_by_document[id(document)]
        return vote_gold(document, table.schema, record["relations"], record.get("scope"))

    return collect_votes(table, vote, overrides=[GOLD]).gold


def compute_training_labels(data_set: DataSet, table: CandidateTable) -> np.ndarray:
    """As `compute_gold_labels`, for a build's table. A document that is not a whole training record has NaN."""
    records = {r["text"].rstrip(): r for r in read_records(data_set.directory / "train.gold.jsonl")}
    unlabelled = {"relations": [], "scope": []}
    return compute_gold_labels(
        table, [records.get(d.parse.text.rstrip(), unlabelled) for d in table.documents]
    )

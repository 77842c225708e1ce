"""The decoder: from the probabilities of entries to the statements on each Doc."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..candidates.attributes import extract_attributes
from ..data.document import AnalyzedDoc
from ..data.statements import ArgumentBuilder, Statement, find_sentence_offsets
from ..data.storage import get_statements, set_statements
from ..data.table import CandidateTable
from ..data.types import Candidate, Mention
from ..schema import Schema

MAX_MENTION_PAIRS = 4


class _Key(NamedTuple):
    """A label between two entities of a sentence. The entities of a symmetric one are sorted."""

    head: tuple[int, int]
    tail: tuple[int, int]
    label: str


class _Positive(NamedTuple):
    """An entry that reaches its label's threshold."""

    score: float
    candidate: Candidate
    label: str


def select_best_mentions(table: CandidateTable, scores: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Keep the `MAX_MENTION_PAIRS` best entries of `mask` for each label and two entities of a sentence.

    The decoder keeps only one of them, so a costly model can skip the others.
    """
    rows, columns = np.nonzero(mask)
    keys = np.stack([columns, *table.local_entity_ids[:, rows]])
    order = np.lexsort([-scores[rows, columns], *keys])
    keys, limit = keys[:, order], MAX_MENTION_PAIRS
    excess = order[limit:][(keys[:, limit:] == keys[:, :-limit]).all(axis=0)]
    selected = mask.copy()
    selected[rows[excess], columns[excess]] = False
    return selected


def decode_relations(
    table: CandidateTable, probabilities: np.ndarray, is_decided: np.ndarray, thresholds: Mapping[str, float]
) -> None:
    """Update each Doc's statements with the entries where `is_decided`, and keep its other statements.

    Two entities of a sentence get the best score of any of their mentions. Of the two directions, and of the
    labels of an exclusive schema, only the best is kept.
    """
    rows, columns = np.nonzero(is_decided & (probabilities > 0))
    scores = probabilities[rows, columns].astype(np.float64).round(4).clip(1e-4, 1 - 1e-4)
    is_positive = scores >= np.array([thresholds[label] for label in table.labels])[columns]
    positives: list[list[_Positive]] = [[] for _ in table.documents]
    for d, i, column, score in zip(
        *table.locate_rows(rows[is_positive]), columns[is_positive].tolist(), scores[is_positive].tolist()
    ):
        positives[d].append(_Positive(score, table.documents[d].candidates[i], table.labels[column]))
    for document, offset, found in zip(table.documents, table.row_offsets.tolist(), positives):
        if (stored := get_statements(document.parse.doc)) or found:
            own = is_decided[offset : offset + len(document.candidates)]
            set_statements(document.parse.doc, _decode_document(document, table.schema, found, stored, own))


def _decode_document(
    document: AnalyzedDoc,
    schema: Schema,
    positives: list[_Positive],
    stored: list[Statement],
    is_decided: np.ndarray,
) -> Iterator[Statement]:
    def get_key(head: Mention, tail: Mention, label: str) -> _Key:
        entities = [document.get_local_id(head), document.get_local_id(tail)]
        first, second = sorted(entities) if schema.relations[label].symmetric else entities
        return _Key(first, second, label)

    earlier: dict[_Key, list[Statement]] = {}
    if stored:
        mentions = {document.get_offsets(mention): mention for mention in document.mentions}
        for statement in stored:
            head, tail = mentions.get(statement.head.offsets), mentions.get(statement.tail.offsets)
            if len(mentions) < len(document.mentions):  # A table row's subject is in several sentences.
                index = document.candidate_indices.get(statement.head.offsets + statement.tail.offsets)
                head, tail = (head, tail) if index is None else document.candidates[index][:2]
            if head and tail and statement.label in schema.relations:
                earlier.setdefault(get_key(head, tail, statement.label), []).append(statement)
            else:
                yield statement
        for i, column in zip(*(indices.tolist() for indices in np.nonzero(is_decided))):
            candidate = document.candidates[i]
            earlier.pop(get_key(candidate.head, candidate.tail, schema.labels[column]), None)

    builder = ArgumentBuilder(document)
    options: list[tuple[float, _Key, Iterator[Statement]]] = [
        (statements[0].score, key, iter(statements)) for key, statements in earlier.items()
    ]
    for positive in sorted(positives, key=lambda positive: len(positive.candidate.inner_tokens)):
        key = get_key(positive.candidate.head, positive.candidate.tail, positive.label)
        options.append((positive.score, key, _build_statements(builder, schema, positive)))
    resolved = set()
    for _, key, statements in sorted(options, key=lambda option: -option[0]):
        pair = frozenset(key[:2]), None if schema.exclusive else key.label
        if key.head != key.tail and pair not in resolved:
            resolved.add(pair)
            yield from statements


def _build_statements(builder: ArgumentBuilder, schema: Schema, positive: _Positive) -> Iterator[Statement]:
    """A generator, so that an entry that loses to another one costs nothing."""
    score, candidate, label = positive
    parse, relation = builder.document.parse, schema.relations[label]
    head, tail = (
        builder.build(mention, _select_label(mention, schema.entity_labels(types)))
        for mention, types in ((candidate.head, relation.head), (candidate.tail, relation.tail))
    )
    sentence = find_sentence_offsets(parse, candidate.head, candidate.tail)
    for modality, details in extract_attributes(builder.document, candidate, schema, label):
        yield Statement(
            head, tail, label, score, modality, sentence, details, relation.symmetric, relation.functional
        )


def _select_label(mention: Mention, entity_labels: frozenset[str]) -> str:
    return next((label for label in mention.labels if label in entity_labels), mention.labels[0])

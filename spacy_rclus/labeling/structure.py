"""Negative labeling functions that read the dependency path, the entity types and the other mentions."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..candidates.modality import detect_modality
from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Vote
from ..label_model.matrix import LabelMatrix, locate_entries
from . import associates, attachment, clauses, coordination
from .base import collect_votes, vote_none
from .definitions import get_definition_index
from .kinship import find_kinship_entries

MAX_PATH_LENGTH = 5
"""A candidate with more inner tokens than this gets the vote "long path"."""
CONSTRUCTIONS = {
    "structure:respectively": coordination.find_misaligned_items,
    "structure:other conjunct": coordination.find_gapped_pairs,
    "structure:distributive subject": coordination.find_distributive_subjects,
    "structure:noun modifier": attachment.find_noun_modifiers,
    "structure:other event": attachment.find_other_events,
    "structure:event location": attachment.find_event_locations,
    "structure:no subject": attachment.find_oblique_pairs,
    "structure:outside relative clause": clauses.find_relative_clause_exits,
    "structure:outside subject": clauses.find_subject_exits,
    "structure:superseded negation": clauses.find_superseded_negations,
    "structure:about an associate": associates.find_described_people,
    "structure:indirect relative": associates.find_indirect_relatives,
}
"""The functions for rare constructions. Each yields the entries of one document that it votes against."""


class _Columns(NamedTuple):
    """Each has an item for each candidate. An entity's id is specific to its sentence."""

    head_entity: np.ndarray
    tail_entity: np.ndarray
    has_equal_names: np.ndarray
    path_length: np.ndarray
    has_mention_on_path: np.ndarray
    is_head_first: np.ndarray


def label_structure(table: CandidateTable) -> LabelMatrix:
    """Vote against the entries that the sentence's structure makes improbable."""
    columns, mask = _compute_columns(table), table.label_mask
    by_row = {
        "same entity": (columns.head_entity == columns.tail_entity) | columns.has_equal_names,
        "mention on path": columns.has_mention_on_path,
        "long path": columns.path_length > MAX_PATH_LENGTH,
    }
    by_entry = {
        "doubtful type": ~table.primary_mask,
        "nearer head": _has_nearer_partner(table, columns, columns.tail_entity),
        "nearer tail": _has_nearer_partner(table, columns, columns.head_entity),
        "about a relative": find_kinship_entries(table),
        "reverse order": _is_reverse_order(table, columns),
    }
    # All functions are evaluated on one list of the allowed entries, which are few of the table's.
    rows, labels = locate_entries(mask)
    is_voted = [
        *(array[rows] for array in by_row.values()),
        *(array[rows, labels] for array in by_entry.values()),
    ]
    functions, entries = np.divmod(np.flatnonzero(is_voted), max(len(rows), 1))
    matrix = LabelMatrix(
        mask,
        tuple(f"structure:{name}" for name in (*by_row, *by_entry)),
        row=rows[entries],
        column=labels[entries],
        function=functions.astype(np.int32),
        value=np.full(len(entries), -1, dtype=np.float32),
        is_none=functions < len(by_row),
    )
    return matrix + _label_constructions(table)


def _label_constructions(table: CandidateTable) -> LabelMatrix:
    languages = {document.parse.doc.lang_ for document in table.documents}
    indices = {language: get_definition_index(table.schema, language) for language in languages}

    def vote(document: AnalyzedDoc) -> Iterator[Vote]:
        index = indices[document.parse.doc.lang_]
        for name, find_entries in CONSTRUCTIONS.items():
            entries = {
                (i, label)
                for i, labels in find_entries(document, table.schema, index)
                for label in labels
                if label in document.candidates[i].labels
            }
            for i, label in sorted(entries):
                yield Vote(i, label, -1, name)

    return collect_votes(table, vote)


def label_modality(table: CandidateTable) -> LabelMatrix:
    """Vote against the candidates whose statement is negated, hypothetical or a question."""
    rows = [detect_modality(d.parse, c) != "fact" for d in table.documents for c in d.candidates]
    return vote_none(table, "structure:not asserted", np.array(rows, dtype=bool))


def label_inverse(table: CandidateTable, matches: LabelMatrix) -> LabelMatrix:
    """ReHession's inverse function: vote against the candidates on which the functions of `matches` abstain."""
    return vote_none(table, "inverse:patterns", ~matches.mark_entries().any(axis=1))


def _compute_columns(table: CandidateTable) -> _Columns:
    name_ids: dict[str, int] = {}
    # The tokens of all documents are numbered consecutively. `mention_by_token` is set for each mention's root.
    token_offsets = np.cumsum([0, *(len(document.parse.words) for document in table.documents)])
    mention_by_token, is_participle = np.full(token_offsets[-1], -1), np.zeros(token_offsets[-1], dtype=bool)
    values: list[int] = []
    for document, offset in zip(table.documents, token_offsets.tolist()):
        is_participle[[offset + token for token in document.parse.fronted_participles]] = True
        for mention in document.mentions:
            values += (
                name_ids.setdefault(document.get_name(mention).lower(), len(name_ids)),
                mention.entity,
                mention.start,
                offset + mention.root,
            )
    names, entities, starts, roots = np.array(values, dtype=np.int64).reshape(-1, 4).T
    np.maximum.at(mention_by_token, roots, np.arange(len(roots)))

    (heads, tails), (head_entity, tail_entity) = table.mention_indices, table.local_entity_ids
    paths = [candidate.inner_tokens for candidate in table.candidates]
    lengths = np.fromiter(map(len, paths), dtype=np.int64)
    rows = np.repeat(np.arange(len(table)), lengths)
    tokens = np.fromiter(chain.from_iterable(paths), dtype=np.int64)
    tokens += np.repeat(token_offsets[:-1], np.diff(table.row_offsets))[rows]
    on_path = mention_by_token[tokens]
    is_other = (on_path >= 0) & (entities[on_path] != entities[table.mention_indices[:, rows]]).all(axis=0)
    has_mention, has_participle = (
        np.bincount(rows[mask], minlength=len(table)) > 0 for mask in (is_other, is_participle[tokens])
    )
    # "Born to Tom, Ada left" has the order of "Ada was born to Tom".
    is_head_first = (starts[heads] < starts[tails]) != has_participle
    return _Columns(
        head_entity, tail_entity, names[heads] == names[tails], lengths, has_mention, is_head_first
    )


def _has_nearer_partner(table: CandidateTable, columns: _Columns, anchor: np.ndarray) -> np.ndarray:
    """For each entry, whether another entity of the right type has a shorter path to the `anchor` entity."""
    entity_count = max(columns.head_entity.max(initial=0), columns.tail_entity.max(initial=0)) + 1
    pairs = np.unique(columns.head_entity * entity_count + columns.tail_entity, return_inverse=True)[1]
    pair_distance = _compute_group_minimum(pairs, columns.path_length, len(pairs))[pairs, None]
    label_count = len(table.labels)
    rows, labels = np.nonzero(table.primary_mask)
    groups = anchor[rows] * label_count + labels
    nearest = _compute_group_minimum(groups, columns.path_length[rows], entity_count * label_count)
    return nearest.reshape(-1, label_count)[anchor] < pair_distance


def _compute_group_minimum(groups: np.ndarray, values: np.ndarray, group_count: int) -> np.ndarray:
    minimum = np.full(group_count, np.iinfo(np.int16).max, dtype=np.int16)
    np.minimum.at(minimum, groups, values.astype(np.int16))
    return minimum


def _is_reverse_order(table: CandidateTable, columns: _Columns) -> np.ndarray:
    """Triggers have no direction. Where the types allow both, the order of the first phrase is more probable."""
    relations = table.schema.relations.values()
    is_head_first = np.array([r.phrase[0].index("{head}") < r.phrase[0].index("{tail}") for r in relations])
    is_directed = np.array([not relation.symmetric for relation in relations])
    reverse = table.reverse_rows
    is_ambiguous = (reverse >= 0)[:, None] & table.primary_mask[reverse] & is_directed
    return is_ambiguous & (columns.is_head_first[:, None] != is_head_first)

"""The candidates of many documents, as the rows that label matrices and models share."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import chain, pairwise
from operator import itemgetter

import numpy as np

from ..schema import Schema
from .document import AnalyzedDoc
from .signatures import TypeSignatures
from .types import Candidate, Mention


def index_arguments(candidates: Sequence[Candidate], mentions: Sequence[Mention]) -> np.ndarray:
    """Return the index in `mentions` of each candidate's head and tail, with shape (2, candidate_count)."""
    indices = {id(mention): i for i, mention in enumerate(mentions)}
    arguments = chain(map(itemgetter(0), candidates), map(itemgetter(1), candidates))
    return np.fromiter(map(indices.__getitem__, map(id, arguments)), dtype=np.intp).reshape(2, -1)


class CandidateTable:
    """A row for each candidate, in document order, and a column for each relation of `schema`."""

    def __init__(self, documents: Sequence[AnalyzedDoc], schema: Schema, signatures: TypeSignatures) -> None:
        self.documents, self.schema, self.signatures = documents, schema, signatures
        self.labels = schema.labels
        self.candidates = [candidate for document in documents for candidate in document.candidates]
        self.row_offsets = np.cumsum([0, *(len(document.candidates) for document in documents)])
        """The first row of each document, followed by the row count."""

    def __len__(self) -> int:
        return len(self.candidates)

    def select_documents(self, start: int, end: int) -> CandidateTable:
        return CandidateTable(self.documents[start:end], self.schema, self.signatures)

    def locate_rows(self, rows: np.ndarray) -> tuple[list[int], list[int]]:
        """Return each row's document index, and its candidate's index in that document."""
        document_indices = np.searchsorted(self.row_offsets, rows, side="right") - 1
        return document_indices.tolist(), (rows - self.row_offsets[document_indices]).tolist()

    def get_rows(self, rows: np.ndarray) -> list[tuple[AnalyzedDoc, Candidate]]:
        return [(self.documents[d], self.documents[d].candidates[i]) for d, i in zip(*self.locate_rows(rows))]

    @cached_property
    def mentions(self) -> list[Mention]:
        return [mention for document in self.documents for mention in document.mentions]

    @cached_property
    def mention_indices(self) -> np.ndarray:
        """Shape (2, row_count): the index in `mentions` of each row's head and tail."""
        return index_arguments(self.candidates, self.mentions)

    @cached_property
    def local_entity_ids(self) -> np.ndarray:
        """Shape (2, row_count): the ids of each row's head and tail entity, which are specific to a sentence."""
        ids: dict[tuple[int, tuple[int, int]], int] = {}
        by_mention = [
            ids.setdefault((index, document.get_local_id(mention)), len(ids))
            for index, document in enumerate(self.documents)
            for mention in document.mentions
        ]
        return np.array(by_mention, dtype=np.int64)[self.mention_indices]

    @cached_property
    def label_mask(self) -> np.ndarray:
        """For each row and label, whether the candidate's entity types allow the label."""
        return self._build_mask([candidate.labels for candidate in self.candidates])

    @cached_property
    def primary_mask(self) -> np.ndarray:
        """As `label_mask`, for only the most probable entity label of each mention."""
        ids: dict[tuple[str, ...], int] = {}
        types = np.array([ids.setdefault(m.labels[:1], len(ids)) for m in self.mentions], dtype=np.intp)
        heads, tails = types[self.mention_indices]
        pairs, rows = np.unique(heads * len(ids) + tails, return_inverse=True)
        labels, get_labels = list(ids), self.signatures.get_labels
        indices = (divmod(pair, len(labels)) for pair in pairs.tolist())
        return self._build_mask([get_labels(labels[head], labels[tail]) for head, tail in indices])[rows]

    def _build_mask(self, row_labels: list[tuple[str, ...]]) -> np.ndarray:
        indices = {labels: i for i, labels in enumerate(dict.fromkeys(row_labels))}
        masks = np.array([[label in labels for label in self.labels] for labels in indices], dtype=bool)
        rows = np.fromiter(map(indices.__getitem__, row_labels), dtype=np.intp, count=len(row_labels))
        return masks.reshape(len(indices), len(self.labels))[rows]

    @cached_property
    def reverse_rows(self) -> np.ndarray:
        """For each row, the row of the same pair in the other direction, or -1. The two are adjacent."""
        heads, tails = self.mention_indices
        firsts = np.flatnonzero((heads[:-1] == tails[1:]) & (tails[:-1] == heads[1:]))
        rows = np.full(len(self), -1)
        rows[firsts], rows[firsts + 1] = firsts + 1, firsts
        return rows

    @cached_property
    def pair_ids(self) -> np.ndarray:
        """For each row, an id that it shares with its reverse row."""
        rows = np.arange(len(self))
        return np.where(self.reverse_rows >= 0, np.minimum(rows, self.reverse_rows), rows)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the rows and columns, which identifies the table that a stored matrix belongs to."""
        ranges = np.array([(*c.head[:2], *c.tail[:2]) for c in self.candidates], dtype=np.int32)
        parts = (
            repr(self.labels).encode(),
            self.row_offsets.tobytes(),
            ranges.tobytes(),
            self.label_mask.tobytes(),
        )
        return blake2b(b"".join(parts), digest_size=16).hexdigest()

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Encode the candidates. The documents and their mentions are stored as Docs."""
        rows: list[tuple[int, ...]] = []
        for document in self.documents:
            index = {id(mention): i for i, mention in enumerate(document.mentions)}
            rows += [
                (index[id(c.head)], index[id(c.tail)], len(c.path), len(c.inner_tokens))
                for c in document.candidates
            ]
        return {
            "row_offsets": self.row_offsets,
            "rows": np.array(rows, dtype=np.int32).reshape(-1, 4),
            "tokens": np.array([t for c in self.candidates for t in c.path + c.inner_tokens], dtype=np.int32),
        }


def restore_candidates(
    documents: Sequence[AnalyzedDoc], arrays: Mapping[str, np.ndarray], signatures: TypeSignatures
) -> None:
    """Fill the empty `candidates` of each document from the result of `CandidateTable.to_arrays`."""
    rows, tokens, end = arrays["rows"].tolist(), arrays["tokens"].tolist(), 0
    for document, (first_row, end_row) in zip(documents, pairwise(arrays["row_offsets"]), strict=True):
        for head_index, tail_index, path_length, inner_length in rows[first_row:end_row]:
            head, tail = document.mentions[head_index], document.mentions[tail_index]
            start, middle, end = end, end + path_length, end + path_length + inner_length
            labels = signatures.get_labels(head.labels, tail.labels)
            document.candidates.append(
                Candidate(head, tail, tokens[start:middle], tokens[middle:end], labels)
            )

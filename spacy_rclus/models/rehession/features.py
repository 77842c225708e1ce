"""The slides' text features, and path features, as 64-bit hashes computed for a whole batch at once."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.symbols import PROPN
from spacy.vocab import Vocab

from ...data.document import AnalyzedDoc
from ...data.table import index_arguments

DOC_PADDING = 3
"""Blank tokens between Docs, so that context windows stay inside their own."""
MAX_BETWEEN = 8
MAX_IN_MENTION = 3
DISTANCE_BUCKETS = [1, 2, 3, 4, 6, 9, 14, 22]
Features = tuple[np.ndarray, np.ndarray]
"""For each occurrence of a feature, the candidate's row and the feature's hash."""
_PRIME = np.uint64(0x9E3779B97F4A7C15)


def cluster_words(vocab: Vocab, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Sorted hashes of lower-case words, and their clusters. K-means on word vectors replaces Brown clusters."""
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.preprocessing import normalize

    vectors = vocab.vectors
    if vectors.mode != "default" or vectors.shape[0] < 2 * count:
        return np.zeros(1, dtype=np.uint64), np.zeros(1, dtype=np.int16)
    data = normalize(vectors.data if isinstance(vectors.data, np.ndarray) else vectors.data.get())
    clusters = MiniBatchKMeans(count, init="random", n_init=1, max_iter=10, random_state=seed).fit_predict(
        data
    )
    strings = vocab.strings
    known = sorted(
        (key, row) for key, row in vectors.key2row.items() if key in strings and strings[key].islower()
    )
    keys = np.array([0, *(key for key, _ in known)], dtype=np.uint64)
    return keys, np.array([0, *(clusters[[row for _, row in known]] + 1)], dtype=np.int16)


def hash_columns(name: str, *values: np.ndarray) -> np.ndarray:
    """Hash a name with each row of some columns."""
    hashes = np.uint64(hash_string(name))
    for value in values:
        hashes = (hashes ^ value.astype(np.uint64, copy=False)) * _PRIME  # type: ignore[assignment]
        hashes ^= hashes >> np.uint64(29)
    return np.asarray(hashes)


def concatenate_ranges(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the range index and the value of each element of the concatenated ranges."""
    row_indices = np.repeat(np.arange(len(starts)), lengths)
    return row_indices, np.arange(len(row_indices)) + (starts - (np.cumsum(lengths) - lengths))[row_indices]


@cache
def _hash_type(labels: tuple[str, ...], kind: str) -> int:
    return hash_string(f"{kind} {labels[0]} {len(labels) > 1}") >> 1


class _BatchColumns:
    """Token and candidate columns for several Docs."""

    def __init__(self, corpus: Sequence[AnalyzedDoc], clusters: tuple[np.ndarray, np.ndarray]) -> None:
        blank = np.zeros((DOC_PADDING, corpus[0].parse.array.shape[1]), dtype=np.uint64)
        tokens = np.concatenate([*chain.from_iterable((blank, c.parse.array) for c in corpus), blank])
        self.word, lemma, self.pos, self.tag, self.dep, self.shape, head = np.ascontiguousarray(tokens.T[:7])
        self.lemma = np.where((lemma == 0) | (self.pos == PROPN), self.word, lemma)
        self.head = head.astype(np.int64) + np.arange(len(tokens))
        indices = np.searchsorted(clusters[0], self.word, side="right") - 1
        self.cluster = np.where(clusters[0][indices] == self.word, clusters[1][indices], 0)

        doc_offsets = np.cumsum([DOC_PADDING, *(len(c.parse.array) + DOC_PADDING for c in corpus)])[:-1]
        candidates = [candidate for document in corpus for candidate in document.candidates]
        candidate_offsets = np.repeat(doc_offsets, [len(document.candidates) for document in corpus])
        mentions = [mention for document in corpus for mention in document.mentions]
        table = np.array([(*m[:3], _hash_type(m.labels, m.kind)) for m in mentions], dtype=np.int64)
        table[:, :3] += np.repeat(doc_offsets, [len(document.mentions) for document in corpus])[:, None]
        self.mention_indices = index_arguments(candidates, mentions)
        self.starts, self.ends, self.roots, self.types = table[self.mention_indices].transpose(2, 0, 1)
        self.in_mention = np.zeros(len(tokens), dtype=bool)
        self.in_mention[table[:, 2]] = True
        self.inner_length = np.array([len(candidate.inner_tokens) for candidate in candidates])
        self.path_row, self.path_position = concatenate_ranges(
            np.zeros_like(self.inner_length), self.inner_length
        )
        inner_tokens = np.fromiter(chain.from_iterable(t.inner_tokens for t in candidates), dtype=np.int64)
        self.path_token = inner_tokens + candidate_offsets[self.path_row]
        self.path_length = np.array([len(candidate.path) for candidate in candidates])
        self.rows = np.arange(len(candidates))
        self.order = self.starts[0] < self.starts[1]


_MODIFIER_DEPS = ("compound", "amod", "prt", "conj", "neg", "nmod")


def _extract_text_features(batch: _BatchColumns) -> Iterator[Features]:
    """The slides' table of features."""
    rows, order = batch.rows, batch.order
    for role, start, end, root in zip(("head", "tail"), batch.starts, batch.ends, batch.roots):
        yield rows, hash_columns(f"{role} word", batch.word[root])
        yield rows, hash_columns(f"{role} cluster", batch.cluster[root])
        row_indices, token = concatenate_ranges(
            start, np.where(end - start > 1, np.minimum(end - start, MAX_IN_MENTION), 0)
        )
        yield row_indices, hash_columns(f"{role} token", batch.word[token])
        for side, near, far in (("before", start - 1, start - 2), ("after", end, end + 1)):
            yield rows, hash_columns(f"{role} {side}", order, batch.word[near])
            yield rows, hash_columns(f"{role} collocation {side}", batch.word[near], batch.word[far])
    start = batch.ends.min(axis=0)
    distance = np.maximum(batch.starts.max(axis=0) - start, 0)
    yield rows, hash_columns("distance", order, np.searchsorted(DISTANCE_BUCKETS, distance, side="right"))
    mention_distance = np.abs(np.diff(batch.mention_indices, axis=0))[0]
    yield rows, hash_columns("mentions between", order, np.minimum(mention_distance, 5))
    # In a long gap, only the words just before the second mention are informative.
    count = np.where(distance <= MAX_BETWEEN, distance, 3)
    row_indices, token = concatenate_ranges(start + distance - count, count)
    yield row_indices, hash_columns("between", order[row_indices], batch.word[token])
    tags = _sum_by_row(
        row_indices, hash_columns("tag", batch.tag[token], token - start[row_indices]), len(rows)
    )
    yield rows, hash_columns("tags between", order, np.where(distance <= MAX_BETWEEN, tags, 0))


def _extract_path_features(batch: _BatchColumns, vocab: Vocab) -> Iterator[Features]:
    rows, row_indices = batch.rows, batch.path_row
    path_token, position = batch.path_token, batch.path_position
    yield rows, hash_columns("types", batch.order, *batch.types)
    outer_length = batch.path_length - batch.inner_length
    yield rows, hash_columns("length", np.minimum(batch.inner_length, 8), np.minimum(outer_length, 5))
    mention_count = np.bincount(row_indices, batch.in_mention[path_token], len(rows))
    yield rows, hash_columns("mentions on path", mention_count.clip(0, 3))
    for role, root, type_ in zip(("head", "tail"), batch.roots, batch.types):
        yield rows, hash_columns(f"{role} dependency", batch.dep[root], type_)
        yield rows, hash_columns(f"{role} governor", batch.dep[root], batch.lemma[batch.head[root]])
    ends = batch.dep[batch.roots]
    lemma, dep, order = batch.lemma[path_token], batch.dep[path_token], batch.order[row_indices]
    dep_sequence = _sum_by_row(row_indices, hash_columns("dep", dep, position), len(rows))
    yield rows, hash_columns("shape", batch.order, *ends, dep_sequence)
    lemma_sequence = _sum_by_row(row_indices, hash_columns("word", lemma, position), len(rows))
    yield rows, hash_columns("path", batch.order, lemma_sequence)
    # Long paths seldom state a relation, so their words get features of their own.
    is_long = batch.inner_length[row_indices] > 4
    from_end = batch.inner_length[row_indices] - 1 - position
    yield row_indices, hash_columns("link", lemma, is_long)
    keep = ~is_long
    row_indices, path_token, lemma, order = row_indices[keep], path_token[keep], lemma[keep], order[keep]
    yield row_indices, hash_columns("link cluster", batch.cluster[path_token], order)
    yield row_indices, hash_columns("link from head", lemma, position[keep], ends[0][row_indices])
    yield row_indices, hash_columns("link from tail", lemma, from_end[keep], ends[1][row_indices])
    inner = from_end[keep] > 0
    yield row_indices[inner], hash_columns("bigram", lemma[inner], lemma[np.flatnonzero(inner) + 1])
    modifiers = np.flatnonzero(
        np.isin(batch.dep, np.array([vocab.strings[d] for d in _MODIFIER_DEPS], dtype=np.uint64))
    )
    modifiers = modifiers[np.argsort(batch.head[modifiers], kind="stable")]
    first, last = (np.searchsorted(batch.head[modifiers], path_token, side) for side in ("left", "right"))  # type: ignore
    modifier_rows, indices = concatenate_ranges(first, np.minimum(last - first, 3))
    yield row_indices[modifier_rows], hash_columns("modifier", batch.lemma[modifiers[indices]])


def _sum_by_row(row_indices: np.ndarray, hashes: np.ndarray, size: int) -> np.ndarray:
    sums = np.zeros(size, dtype=np.uint64)
    np.add.at(sums, row_indices, hashes)
    return sums


def extract_features(corpus: Sequence[AnalyzedDoc], clusters: tuple[np.ndarray, np.ndarray]) -> Features:
    """Return the features of all candidates, whose rows are numbered in corpus order."""
    if not any(document.candidates for document in corpus):
        return np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.uint64)
    batch = _BatchColumns(corpus, clusters)
    rows, hashes = zip(
        *_extract_text_features(batch), *_extract_path_features(batch, corpus[0].parse.doc.vocab)
    )
    return np.concatenate(rows), np.concatenate(hashes)

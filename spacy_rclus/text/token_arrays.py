"""A Doc's tokens as an array with a row for each token, to read, build and split Docs in linear time."""

from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

STRING_ATTRIBUTES = ["ORTH", "NORM", "LEMMA", "POS", "TAG", "MORPH", "DEP", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
ATTRIBUTES: list[Any] = [*STRING_ATTRIBUTES, "ENT_IOB", "HEAD", "SENT_START", "SPACY"]
ORTH, NORM, LEMMA, POS, TAG, MORPH, DEP, ENT_TYPE, ENT_KB_ID, ENT_ID, ENT_IOB, HEAD, SENT_START, SPACY = (
    range(14)
)
ENTITY_COLUMNS = slice(ENT_TYPE, ENT_IOB + 1)
INSIDE, OUTSIDE, BEGIN = 1, 2, 3
"""The values of ENT_IOB."""


def decode_strings(vocab: Vocab, hashes: np.ndarray) -> list[str]:
    keys, strings = hashes.tolist(), vocab.strings
    return list(map({key: strings[key] for key in set(keys)}.__getitem__, keys))


def join_tokens(doc: Doc) -> str:
    """Return `doc.text`, without creating a `Token` for each word."""
    words, spaces = decode_strings(doc.vocab, doc.to_array("ORTH")), doc.to_array("SPACY").tolist()
    return "".join([word + " " if space else word for word, space in zip(words, spaces)])


def get_token_offsets(doc: Doc) -> tuple[np.ndarray, np.ndarray]:
    """Return the start and the end of each token, in characters."""
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).astype(np.int64).T
    return starts, starts + lengths


def has_tensor(doc: Doc) -> bool:
    """Whether `doc.tensor` has a row for each token. spaCy's `doc_cleaner` sets it to None."""
    return doc.tensor is not None and len(doc.tensor) == len(doc) > 0


def read_rows(doc: Doc) -> np.ndarray:
    return doc.to_array(ATTRIBUTES).reshape(len(doc), len(ATTRIBUTES))


def write_rows(doc: Doc, rows: np.ndarray) -> Doc:
    """Set the annotations of `doc`, which has the words of `rows`. Every entity starts with `BEGIN`."""
    is_continued = np.r_[False, rows[1:, ENT_TYPE] == rows[:-1, ENT_TYPE]][: len(rows)]
    rows[(rows[:, ENT_IOB] == INSIDE) & ~is_continued, ENT_IOB] = BEGIN
    return doc.from_array(ATTRIBUTES[NORM:SPACY], rows[:, NORM:SPACY])  # type: ignore[arg-type]


def build_doc(vocab: Vocab, rows: np.ndarray) -> Doc:
    return write_rows(Doc(vocab, words=rows[:, ORTH].tolist(), spaces=(rows[:, SPACY] > 0).tolist()), rows)


def get_heads(rows: np.ndarray) -> np.ndarray:
    return rows[:, HEAD].astype(np.int64) + np.arange(len(rows))


def set_heads(rows: np.ndarray, heads: np.ndarray) -> None:
    rows[:, HEAD] = (heads - np.arange(len(rows))).astype(np.uint64)


def slice_rows(rows: np.ndarray, start: int, end: int) -> np.ndarray:
    """Return a copy of the rows from `start` to `end`, in which a token whose head is outside is a root."""
    rows = rows[start:end].copy()
    heads = get_heads(rows)
    rows[(heads < 0) | (heads >= len(rows)), HEAD] = 0
    return rows


def copy_span(span: Span, doc: Doc, start: int, end: int) -> Span:
    """Return the span of `doc` that covers the characters from `start` to `end`, with the labels of `span`."""
    copy = doc.char_span(start, end, span.label, span.kb_id, alignment_mode="expand", span_id=span.id)
    return doc[:0] if copy is None else copy


def split_tokens(doc: Doc, boundaries: np.ndarray) -> None:
    """Split the words of `doc` at the character offsets `boundaries`. A token's first part keeps its annotations.

    `Retokenizer.split` takes time in proportion to the Doc for each token, so this initializes `doc` again.
    """
    starts, ends = get_token_offsets(doc)
    tokens = np.searchsorted(starts, boundaries) - 1
    is_word = doc.to_array("IS_SPACE") == 0
    if not len(doc) or not len(
        inner := boundaries[(tokens >= 0) & (boundaries < ends[tokens]) & is_word[tokens]]
    ):
        return
    part_starts = np.union1d(starts, inner)
    tokens = np.searchsorted(starts, part_starts, side="right") - 1
    part_ends = np.minimum(ends[tokens], np.r_[part_starts[1:], ends[-1]])
    first_parts = np.searchsorted(part_starts, starts)
    is_first, is_last = part_starts == starts[tokens], part_ends == ends[tokens]
    rows, text = read_rows(doc), join_tokens(doc)
    heads = np.where(is_first, first_parts[get_heads(rows)[tokens]], first_parts[tokens])
    rows = rows[tokens]
    for i in np.flatnonzero(~(is_first & is_last)).tolist():
        word = doc.vocab[text[part_starts[i] : part_ends[i]]]
        rows[i, [ORTH, NORM, LEMMA]] = word.orth, word.norm, word.orth if rows[i, LEMMA] else 0
    rows[~is_last, SPACY] = rows[~is_first, SENT_START] = 0
    rows[~is_first & (rows[:, ENT_IOB] == BEGIN), ENT_IOB] = INSIDE
    if doc.has_annotation("DEP"):
        set_heads(rows, heads)
        rows[~is_first, DEP] = doc.vocab.strings.add("dep")
    _replace_tokens(doc, rows, doc.tensor[tokens] if has_tensor(doc) else doc.tensor)


def _replace_tokens(doc: Doc, rows: np.ndarray, tensor: Any) -> None:
    names = "cats", "sentiment", "user_data", "user_hooks", "user_token_hooks", "user_span_hooks"
    state = {name: getattr(doc, name) for name in names} | {"tensor": tensor}
    groups = [(key, g, [(s, s.start_char, s.end_char) for s in g]) for key, g in doc.spans.items()]
    Doc.__init__(doc, doc.vocab, words=rows[:, ORTH].tolist(), spaces=(rows[:, SPACY] > 0).tolist())
    write_rows(doc, rows)
    for name, value in state.items():
        setattr(doc, name, value)
    for key, group, spans in groups:
        copies = [copy_span(span, doc, start, end) for span, start, end in spans]
        doc.spans[key] = SpanGroup(doc, name=group.name, attrs=group.attrs, spans=copies)


def is_span_key(key: Any) -> bool:
    """Whether `key` of `Doc.user_data` is that of an extension of a token or a span, with its offsets."""
    return isinstance(key, tuple) and len(key) == 4 and key[0] == "._." and key[2] is not None

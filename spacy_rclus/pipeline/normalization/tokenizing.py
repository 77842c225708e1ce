"""From a user's Doc to the tokens of its normalized text."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...text.lexicon.layout import get_layout_lexicon
from ...text.normalization import EditedText, is_plain_text, normalize_text
from ...text.normalized_doc import NormalizedDoc
from ...text.offsets import NormalizedOffsetMap
from ...text.token_arrays import get_token_offsets, join_tokens, split_tokens
from .names import find_names

TOKENIZER_COLUMNS: list[Any] = ["ORTH", "NORM", "SPACY"]


def normalize_doc_text(nlp: Language, names: Sequence[str], doc: Doc) -> EditedText | None:
    """Return the normalized text of `doc`, or None if it is plain text. `names` are the base components."""
    text, lexicon = join_tokens(doc), get_layout_lexicon(str(nlp.lang))
    if is_plain_text(text, lexicon) or not text.strip():
        return None
    edited = normalize_text(text, lexicon, partial(_is_word, nlp.vocab), partial(find_names, nlp, names))
    return edited if edited.text.strip() else None


def _is_word(vocab: Vocab, word: str) -> bool:
    return vocab.strings[word] in vocab.vectors


def find_span_boundaries(source: Doc, edited: EditedText) -> np.ndarray:
    """Return the offsets in the normalized text at which a span of a span group of `source` starts or ends."""
    if not (spans := [span for group in source.spans.values() for span in group]):
        return np.zeros(0, dtype=np.intp)
    starts = np.flatnonzero(np.isin(edited.starts, [span.start_char for span in spans]))
    ends = np.flatnonzero(
        np.isin(edited.ends, [span.end_char for span in spans]) & (edited.starts < edited.ends)
    )
    return np.union1d(starts, ends + 1)


def tokenize_range(nlp: Language, edited: EditedText, start: int, end: int, boundaries: np.ndarray) -> Doc:
    """Tokenize the normalized text from `start` to `end`, with a token boundary at each of `boundaries`."""
    doc = nlp.tokenizer(edited.text[start:end])
    first, last = np.searchsorted(boundaries, (start, end))
    split_tokens(doc, boundaries[first:last] - start)
    return doc


def retokenize_doc(nlp: Language, source: Doc, edited: EditedText, boundaries: np.ndarray) -> Doc:
    """As `tokenize_range` for the whole text, but the tokens of `source` that are far from an edit are copied.

    spaCy's rule-based tokenizer splits each run of characters between two spaces separately.
    """
    if not isinstance(nlp.tokenizer, Tokenizer):
        return tokenize_range(nlp, edited, 0, len(edited.text), boundaries)
    rows, offsets = source.to_array(TOKENIZER_COLUMNS), find_normalized_offsets(source, edited)
    is_start = np.r_[True, rows[:-1, 2] > 0]
    is_edited = np.logical_or.reduceat(edited.find_edited_source(), get_token_offsets(source)[0][is_start])
    is_stale = ndimage.maximum_filter1d(is_edited, 3)[is_start.cumsum() - 1]
    starts, ends = offsets[find_runs(is_stale)].T
    # Each range but the last ends with a space, so one call tokenizes them all.
    joined = nlp.tokenizer("".join([edited.text[start:end] for start, end in zip(starts, ends)]))
    joined_ends, joined_offsets = np.cumsum(ends - starts), get_token_offsets(joined)[0]
    shifts = (ends - joined_ends)[np.searchsorted(joined_ends, joined_offsets, side="right")]
    order = np.argsort(np.r_[offsets[:-1][~is_stale], joined_offsets + shifts])
    words, norms, spaces = np.concatenate([rows[~is_stale], joined.to_array(TOKENIZER_COLUMNS)])[order].T
    doc = Doc(nlp.vocab, words=words.tolist(), spaces=(spaces > 0).tolist())
    split_tokens(doc.from_array(["NORM"], norms.copy()), boundaries)  # type: ignore[arg-type,list-item]
    return doc


def find_runs(mask: np.ndarray) -> np.ndarray:
    """Return a row for each run of true values: its start and its exclusive end."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def find_normalized_offsets(source: Doc, edited: EditedText) -> np.ndarray:
    """For each token, return the offset in `edited.text` of the first unedited character at or after its start.

    The offset of the first token is 0, and a last item is the length of the text.
    """
    unedited = np.flatnonzero(~edited.is_edited)
    indices = np.searchsorted(edited.starts[unedited], get_token_offsets(source)[0][1:])
    return np.r_[0, np.r_[unedited, len(edited.text)][indices], len(edited.text)]


def align_doc(doc: Doc, edited: EditedText, offset: int = 0) -> NormalizedDoc:
    """Return `doc`, which has the normalized text from `offset`, with the source offsets of its tokens."""
    starts, ends = get_token_offsets(doc)
    source_starts = edited.starts[starts + offset]
    source_ends = np.maximum(edited.ends[ends + offset - 1], source_starts)
    return NormalizedDoc(doc, NormalizedOffsetMap(source_starts.tolist(), source_ends.tolist()))


def preset_entities(doc: Doc, edited: EditedText, offset: int, entities: Sequence[Span]) -> None:
    """Set `entities` of the user's Doc on `doc`, which has the normalized text from `offset`.

    The inserted tokens are blocked, so that no entity spans two cells of a table or two items of a list.
    """
    if entities:
        align_doc(doc, edited, offset).set_entities(entities, "missing")
    starts, ends = get_token_offsets(doc)
    if len(inserted := np.flatnonzero(edited.starts[starts + offset] >= edited.ends[ends + offset - 1])):
        doc.set_ents([], blocked=[doc[i : i + 1] for i in inserted.tolist()], default="unmodified")


def find_line_starts(doc: Doc, text: str) -> np.ndarray:
    """Return the index of the first token of each line of `text` but the first. `doc` has this text."""
    offsets = np.cumsum([len(line) + 1 for line in text.split("\n")[:-1]], dtype=np.int64)
    tokens = np.searchsorted(get_token_offsets(doc)[0], offsets)
    return tokens[tokens < len(doc)]


def find_line_boundaries(doc: Doc, text: str) -> np.ndarray:
    """Return the token at which to start a sentence for each line of `text` but the first.

    After a line without final punctuation, it is the newline. A boundary that the parser does not expect makes
    the token after it a sentence of its own, which would cut the first name of the next line.
    """
    tokens = find_line_starts(doc, text)
    terminals = np.array([doc.vocab.strings[mark] for mark in '.!?"”'], dtype=np.uint64)
    return (tokens - ~np.isin(doc.to_array("ORTH")[(tokens - 2).clip(0)], terminals)).clip(0)


def mark_sentence_starts(doc: Doc, tokens: np.ndarray) -> None:
    """Make the parser start a sentence at each of `tokens`."""
    if len(tokens) and not doc.has_annotation("DEP"):
        column = doc.to_array("SENT_START")
        column[tokens] = 1
        doc.from_array(["SENT_START"], column)  # type: ignore[arg-type,list-item]


def attach_newlines(doc: Doc) -> None:
    """Attach each newline that `find_line_boundaries` has made a sentence of its own to the token before it."""
    columns: list[Any] = ["HEAD", "DEP", "IS_SPACE", "SENT_START"]
    rows = doc.to_array(columns).reshape(-1, len(columns))
    is_start = rows[:, 3] == 1
    tokens = np.flatnonzero((rows[1:-1, 2] > 0) & is_start[1:-1] & is_start[2:] & (rows[1:-1, 1] > 0)) + 1
    if len(tokens):
        rows.view(np.int64)[tokens, 0] = -1
        doc.from_array(columns[:2], rows[:, :2])  # type: ignore[arg-type]

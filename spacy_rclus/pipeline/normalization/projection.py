"""Copying the annotations of a normalized Doc to the user's Doc."""

import numpy as np
from spacy.tokens import Doc, SpanGroup

from ...text import token_arrays as arrays
from ...text.normalized_doc import NormalizedDoc
from ...text.token_arrays import DEP, ENT_IOB, ENTITY_COLUMNS, LEMMA, MORPH, NORM, ORTH, POS, SENT_START, TAG


def project_annotations(normalized: NormalizedDoc, source: Doc) -> None:
    """Split the tokens of `source` where those of `normalized` start or end, and annotate them.

    Each token gets the annotations of the first normalized token that covers it. A deleted token is attached to
    the token before it.
    """
    doc, (starts, ends) = normalized.doc, np.array(normalized.offset_map)
    arrays.split_tokens(source, np.concatenate([starts, ends]))
    source_starts, source_ends = arrays.get_token_offsets(source)
    # For each normalized token, the first source token that it covers. An original is no insertion or copy.
    targets = np.searchsorted(source_ends, starts, side="right").clip(max=len(source) - 1)
    candidates = np.flatnonzero((starts < ends) & (source_starts[targets] < ends))
    originals = candidates[np.unique(targets[candidates], return_index=True)[1]]
    # For each source token, the nearest original that starts at or before it, and the same after it.
    position = np.searchsorted(targets[originals], np.arange(len(source)), side="right")
    origins, following = originals[(position - 1).clip(0)], originals[position.clip(max=len(originals) - 1)]
    is_first = targets[origins] == np.arange(len(source))
    is_deleted = (source_starts >= ends[origins]) | (position == 0)

    normalized_rows, source_rows = arrays.read_rows(doc), arrays.read_rows(source)
    rows = normalized_rows[origins]
    is_outside = is_deleted & (normalized_rows[following, ENT_IOB] != arrays.INSIDE)
    rows[~is_first & (rows[:, ENT_IOB] == arrays.BEGIN), ENT_IOB] = arrays.INSIDE
    rows[is_outside, ENTITY_COLUMNS] = 0, 0, 0, arrays.OUTSIDE * doc.has_annotation("ENT_IOB")
    rows[~is_first, NORM], rows[~is_first, SENT_START] = source_rows[~is_first, NORM], 0
    rows[0, SENT_START] = 1
    is_deleted |= ~is_first & (source.to_array("IS_SPACE") > 0)
    _annotate_deleted_tokens(source, rows, source_rows, is_deleted)
    if doc.has_annotation("DEP"):
        heads = _project_heads(normalized_rows, originals, targets)
        arrays.set_heads(rows, heads := np.where(is_first, heads[origins], targets[origins]))
        is_root, strings = heads == np.arange(len(source)), source.vocab.strings
        rows[~is_first | (rows[:, DEP] == strings["ROOT"]), DEP] = strings.add("dep")
        rows[is_root, DEP] = strings.add("ROOT")
    arrays.write_rows(source, rows)
    source.cats |= doc.cats
    if arrays.has_tensor(doc):
        source.tensor, doc.tensor = doc.tensor[origins], doc.tensor[:0].copy()
    for key, group in doc.spans.items():
        offsets = (normalized.offset_map.to_characters(span.start, span.end) for span in group)
        spans = [arrays.copy_span(span, source, *o) for span, o in zip(group, offsets)]
        source.spans[key] = SpanGroup(source, name=key, attrs=group.attrs, spans=spans)


def _annotate_deleted_tokens(
    source: Doc, rows: np.ndarray, source_rows: np.ndarray, is_deleted: np.ndarray
) -> None:
    """They get the tags of white space, punctuation or other tokens, if the pipeline sets that attribute."""
    is_space, is_punctuation = source.to_array(["IS_SPACE", "IS_PUNCT"]).reshape(-1, 2)[is_deleted].T
    kinds = np.where(is_space, 0, np.where(is_punctuation, 1, 2))
    for column, names in (POS, ("SPACE", "PUNCT", "X")), (TAG, ("_SP", "XX", "XX")), (MORPH, ("_",) * 3):
        values = np.array([source.vocab.strings.add(name) for name in names], dtype=np.uint64)
        rows[is_deleted, column] = values[kinds] * (rows[is_deleted, column] > 0)
    rows[is_deleted, LEMMA] = source_rows[is_deleted, ORTH] * (rows[is_deleted, LEMMA] > 0)


def _project_heads(rows: np.ndarray, originals: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return the source index of each normalized token's head.

    In a sentence that was generated from a table, a head may be no original. Such a token is attached to the
    sentence's root or, if that is no original either, to its first token, which is in a cell.
    """
    heads, is_original = arrays.get_heads(rows), np.zeros(len(rows), dtype=bool)
    is_original[originals] = True
    roots = heads
    while ((further := roots[roots]) != roots).any():
        roots = further
    is_start = np.r_[True, rows[1:, SENT_START] == 1]
    first_tokens = np.flatnonzero(is_start)[is_start.cumsum() - 1]
    attached = np.where(is_original[heads], heads, roots)
    return targets[np.where(is_original[roots], attached, first_tokens)]

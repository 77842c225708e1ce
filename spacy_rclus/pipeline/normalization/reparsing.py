"""Normalization in a pipeline without `rclus_normalizer`: the affected sentences are parsed a second time."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from spacy.language import Language
from spacy.tokens import Doc, Span

from ...text import token_arrays as arrays
from ...text.normalization import EditedText
from ...text.normalized_doc import (
    NormalizedDoc,
    delete_normalized_doc,
    get_normalized_doc,
    set_normalized_doc,
    update_entities,
)
from ...text.offsets import NormalizedOffsetMap
from ...text.parse import HEADING_ENDS, MAX_HEADING_LENGTH, SUBJECTS, VERBS
from ..entity_types import get_entity_labels, is_third_party
from .chunking import apply_components, is_long
from .components import NORMALIZER, list_base_components
from .tokenizing import (
    align_doc,
    find_line_boundaries,
    find_line_starts,
    find_normalized_offsets,
    find_runs,
    find_span_boundaries,
    mark_sentence_starts,
    normalize_doc_text,
    preset_entities,
    tokenize_range,
)

AFFECTED_TOKENS = 2
"""An edit makes the sentence boundaries unreliable this far on either side."""
CONTEXT_TOKENS = 4
"""The receptive field of spaCy's CNN encoders, on either side of a token."""
PARSE_INDEPENDENT_ANNOTATIONS = frozenset({"doc.tensor", "doc.ents", "token.ent_iob", "token.ent_type"})
"""A component that assigns only these is not run on a passage whose tokens are unchanged."""


class _Passage(NamedTuple):
    """A run of sentences to parse again."""

    tokens: tuple[int, int]
    """Its range in the user's Doc."""
    doc: Doc
    """Its normalized text, with `CONTEXT_TOKENS` on either side."""
    offset: int
    """The start of `doc` in the normalized text."""
    characters: tuple[int, int]
    """Its range in `doc`."""
    is_encoded: bool
    """Whether `doc` has the tensor and the entities of the user's Doc, since only sentence boundaries changed."""


def prepare_docs(nlp: Language, docs: Sequence[Doc], spans_key: str) -> None:
    """Make the normalized Doc of each of `docs` current, before its mentions are found.

    A Doc whose given spans, under `spans_key`, would not keep their offsets is read as it is.
    """
    if all(nlp.get_pipe_meta(name).factory != NORMALIZER for name in nlp.pipe_names) and (
        names := list_base_components(nlp)
    ):
        _reparse_docs(
            nlp, names, [doc for doc in docs if doc.vocab is nlp.vocab and doc.has_annotation("DEP")]
        )
    for doc in docs:
        if normalized := get_normalized_doc(doc):
            update_entities(doc, normalized)
            if not normalized.preserves_offsets(doc.spans.get(spans_key, ())):
                delete_normalized_doc(doc)


def _reparse_docs(nlp: Language, names: Sequence[str], docs: Sequence[Doc]) -> None:
    """Store a normalized Doc on each of `docs` that needs one. The components `names` have processed `docs`."""
    assigns = {name: set(nlp.get_pipe_meta(name).assigns) for name in names}
    # A second encoder, or a third-party component, may have replaced the tensor that the parser reads.
    can_reuse_tensor = sum("doc.tensor" in annotations for annotations in assigns.values()) == 1 and not any(
        is_third_party(component) for _, component in nlp.pipeline
    )
    jobs = [
        (doc, edited, passages)
        for doc in docs
        if (edited := normalize_doc_text(nlp, names, doc))
        and (passages := list(_find_passages(nlp, doc, edited, can_reuse_tensor=can_reuse_tensor)))
    ]
    dependent = [name for name in names if not set() < assigns[name] <= PARSE_INDEPENDENT_ANNOTATIONS]
    parsed = {
        is_encoded: apply_components(
            nlp,
            components,
            [p.doc for _, _, passages in jobs for p in passages if p.is_encoded == is_encoded],
        )
        for is_encoded, components in ((False, names), (True, dependent))
    }
    for doc, edited, passages in jobs:
        passages = [passage._replace(doc=next(parsed[passage.is_encoded])) for passage in passages]
        normalized = _splice_passages(doc, edited, passages)
        arrays.split_tokens(doc, np.concatenate(normalized.offset_map))
        set_normalized_doc(doc, normalized)


def _find_edited_tokens(doc: Doc, edited: EditedText) -> np.ndarray:
    starts = arrays.get_token_offsets(doc)[0]
    is_edited = np.logical_or.reduceat(edited.find_edited_source(), starts)
    # White space around a newline that is kept, such as an indentation, is one token with or without the edit.
    newlines = np.searchsorted(starts, _find_source_newlines(edited), side="right") - 1
    is_edited[newlines] &= doc.to_array("IS_SPACE")[newlines] == 0
    return is_edited


def _find_affected_ranges(doc: Doc, is_edited: np.ndarray, line_starts: np.ndarray) -> list[list[int]]:
    """Return the token ranges of the sentences that are near an edit, or whose parse wrongly joins two lines."""
    is_start = doc.to_array("SENT_START") == 1
    is_start[0] = True
    is_affected = ndimage.maximum_filter1d(is_edited, 2 * AFFECTED_TOKENS + 1)
    for previous, start in pairwise([0, *line_starts.tolist()]):
        if not (is_start[start] or is_start[start - 1]) and previous < start - 1:
            is_affected[start] |= doc[start - 2].text != ":" and not _is_detached_heading(doc[previous:start])
    is_affected = np.logical_or.reduceat(is_affected, np.flatnonzero(is_start))[is_start.cumsum() - 1]
    return find_runs(is_affected).tolist()


def _find_source_newlines(edited: EditedText) -> np.ndarray:
    """Return the source offset of each unedited newline."""
    offsets = np.array([match.start() for match in re.finditer("\n", edited.text)], dtype=np.intp)
    return edited.starts[offsets[~edited.is_edited[offsets]]]


def _is_detached_heading(line: Span) -> bool:
    """Whether `line` is a heading that has no part in the next line's clause, so that `Parse` can separate it."""
    return (
        len(line.text) <= MAX_HEADING_LENGTH
        and line.doc[line.end - 2].pos_ in HEADING_ENDS
        and line.doc[line.end].ent_iob != arrays.INSIDE
        and not any(
            token.pos_ in VERBS or token.dep_ in SUBJECTS or token.right_edge.i >= line.end for token in line
        )
    )


def _find_passages(
    nlp: Language, doc: Doc, edited: EditedText, *, can_reuse_tensor: bool
) -> Iterator[_Passage]:
    is_edited, source_line_starts = _find_edited_tokens(doc, edited), find_line_starts(doc, edited.source)
    if not (ranges := _find_affected_ranges(doc, is_edited, source_line_starts)):
        return
    entity_rows = doc.to_array(arrays.ATTRIBUTES[arrays.ENTITY_COLUMNS])
    is_stale = is_edited | (not (can_reuse_tensor and arrays.has_tensor(doc)))
    is_stale[source_line_starts] |= entity_rows[source_line_starts, -1] == arrays.INSIDE
    offsets = find_normalized_offsets(doc, edited)
    boundaries = np.union1d(find_span_boundaries(doc, edited), offsets[ranges])
    user_data = {key: value for key, value in doc.user_data.items() if not arrays.is_span_key(key)}
    entities = _find_given_entities(nlp, doc)
    entity_starts = [entity.start for entity in entities]
    for start, end in ranges:
        context = slice(max(start - CONTEXT_TOKENS, 0), min(end + CONTEXT_TOKENS, len(doc)))
        first, last = offsets[[context.start, context.stop]].tolist()
        passage = tokenize_range(nlp, edited, first, last, boundaries)
        passage.user_data = dict(user_data)
        characters = offsets[start] - first, offsets[end] - first
        cuts = np.searchsorted(arrays.get_token_offsets(passage)[0], characters)
        line_starts = find_line_boundaries(passage, edited.text[first:last])
        mark_sentence_starts(passage, np.r_[cuts[cuts < len(passage)], line_starts])
        is_encoded = len(passage) == len(is_stale[context]) and not (
            is_stale[context].any() or is_long(passage)
        )
        if is_encoded:
            passage.tensor = doc.tensor[context]
            _copy_entities(entity_rows[context], passage)
        else:
            given = entities[bisect_left(entity_starts, start) : bisect_left(entity_starts, end)]
            preset_entities(passage, edited, first, given)
        yield _Passage((start, end), passage, first, characters, is_encoded)


def _copy_entities(rows: np.ndarray, passage: Doc) -> None:
    """Set the `ENTITY_COLUMNS` of `passage` to `rows`, which may start inside an entity."""
    rows = rows.copy()
    if rows[0, -1] == arrays.INSIDE:
        rows[0, -1] = arrays.BEGIN
    passage.from_array(arrays.ATTRIBUTES[arrays.ENTITY_COLUMNS], rows)  # type: ignore[arg-type]


def _find_given_entities(nlp: Language, doc: Doc) -> list[Span]:
    """Return the entities that the caller may have set, and that a second run would then not find."""
    labels = get_entity_labels(nlp)
    return [entity for entity in doc.ents if entity.kb_id or entity.id or entity.label_ not in labels]


def _splice_passages(doc: Doc, edited: EditedText, passages: list[_Passage]) -> NormalizedDoc:
    """Return the tokens of `doc`, with those of each parsed passage in place of its range."""
    rows, offsets = arrays.read_rows(doc), np.array(arrays.get_token_offsets(doc))
    row_parts, offset_parts, position = [], [], 0
    for passage in passages:
        start, end = np.searchsorted(arrays.get_token_offsets(passage.doc)[0], passage.characters).tolist()
        row_parts.append(arrays.slice_rows(rows, position, passage.tokens[0]))
        row_parts.append(arrays.slice_rows(arrays.read_rows(passage.doc), start, end))
        offset_parts.append(offsets[:, position : passage.tokens[0]])
        offset_parts.append(np.array(align_doc(passage.doc, edited, passage.offset).offset_map)[:, start:end])
        position = passage.tokens[1]
    row_parts.append(arrays.slice_rows(rows, position, len(doc)))
    offset_map = NormalizedOffsetMap(*np.hstack([*offset_parts, offsets[:, position:]]).tolist())
    return NormalizedDoc(arrays.build_doc(doc.vocab, np.concatenate(row_parts)), offset_map)

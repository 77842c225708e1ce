"""The `rclus_normalizer` and `rclus_restorer` components, between which the base components see normalized text."""

import re
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...text.normalization import EditedText
from ...text.normalized_doc import delete_normalized_doc, set_normalized_doc
from ...text.token_arrays import is_span_key
from ..blas import use_numpy_blas
from .chunking import apply_components, is_long
from .projection import project_annotations
from .tokenizing import (
    align_doc,
    attach_newlines,
    find_line_boundaries,
    find_span_boundaries,
    mark_sentence_starts,
    normalize_doc_text,
    preset_entities,
    retokenize_doc,
)

NORMALIZER, RESTORER = "rclus_normalizer", "rclus_restorer"
UNDECLARED_BASE_FACTORIES = ("attribute_ruler", "merge_entities", "span_ruler")
"""These change tokens or entities, and do not declare it in `assigns`."""
_BASE_ANNOTATION = re.compile(r"token\.\w+|doc\.(?:ents|tensor|_\.trf_data)")
_USER_DATA_KEY: Any = ("rclus", "substitution")


class _Substitution(NamedTuple):
    """What the restorer needs, on the Doc that is processed in place of `source`."""

    source: Doc
    edited: EditedText | None
    """None if the text is unchanged."""
    annotated: Doc | None
    """A long Doc, which the normalizer has processed in chunks. The Doc that carries it is a placeholder."""


def add_normalization(nlp: Language) -> None:
    """Enclose the base components in the normalizer and the restorer, unless `nlp` has these or no parser."""
    names = list_base_components(nlp)
    if names and NORMALIZER not in nlp.pipe_factories.values():
        nlp.add_pipe(RESTORER, after=names[-1])
        nlp.add_pipe(NORMALIZER, before=names[0])


def list_base_components(nlp: Language) -> list[str]:
    """Return the enabled components that annotate tokens before mentions are found: none without a parser."""
    names: list[str] = []
    assigned: set[str] = set()
    for name in nlp.pipe_names:
        meta = nlp.get_pipe_meta(name)
        if "doc._.rclus" in meta.assigns:
            break
        if meta.factory in UNDECLARED_BASE_FACTORIES or any(map(_BASE_ANNOTATION.fullmatch, meta.assigns)):
            names.append(name)
            assigned.update(meta.assigns)
    return names if "token.dep" in assigned else []


class Normalizer:
    """Substitutes a Doc of the normalized text for each Doc whose text is not plain prose.

    It also switches the components that it encloses to the faster BLAS library.
    """

    def __init__(self, nlp: Language, name: str) -> None:
        self.nlp, self.name = nlp, name
        self._switched_names: list[str] = []

    def _list_enclosed_components(self) -> list[str] | None:
        """Return the enabled components before the restorer, or None if no restorer follows."""
        names = self.nlp.pipe_names
        names = names[names.index(self.name) + 1 :] if self.name in names else []
        factories = [self.nlp.get_pipe_meta(name).factory for name in names]
        return names[: factories.index(RESTORER)] if RESTORER in factories else None

    def __call__(self, source: Doc) -> Doc:
        delete_normalized_doc(source)
        if source.vocab is not self.nlp.vocab or not (names := self._list_enclosed_components()):
            return source
        if names != self._switched_names:
            use_numpy_blas(map(self.nlp.get_pipe, names))
            self._switched_names = names
        doc, edited = source, normalize_doc_text(self.nlp, names, source)
        if edited and edited.text != edited.source:
            doc = self._build_substitute(source, edited)
        if edited:
            mark_sentence_starts(doc, find_line_boundaries(doc, edited.text))
        edited, annotated = None if doc is source else edited, None
        if is_long(doc):
            (annotated,), doc = apply_components(self.nlp, names, [doc]), self.nlp.make_doc(".")
        if doc is not source:
            doc.user_data[_USER_DATA_KEY] = _Substitution(source, edited, annotated)
        return doc

    def _build_substitute(self, source: Doc, edited: EditedText) -> Doc:
        """The substitute has the entities, sentence starts and Doc attributes that `source` was given."""
        doc = retokenize_doc(self.nlp, source, edited, find_span_boundaries(source, edited))
        doc.user_data = {key: value for key, value in source.user_data.items() if not is_span_key(key)}
        preset_entities(doc, edited, 0, source.ents)
        if source.has_annotation("SENT_START"):
            sentences = align_doc(doc, edited).project_spans(source.sents)
            mark_sentence_starts(doc, np.array([sentence.start for sentence in sentences]))
        return doc


class Restorer:
    """Returns the user's Doc, with the annotations of its substitute."""

    def __call__(self, doc: Doc) -> Doc:
        source, edited, annotated = doc.user_data.pop(_USER_DATA_KEY, _Substitution(doc, None, None))
        attach_newlines(doc := doc if annotated is None else annotated)
        if edited is None:
            return doc
        normalized = align_doc(doc, edited)
        project_annotations(normalized, source)
        user_data: dict[Any, Any] = doc.user_data
        for key, value in user_data.items():
            if is_span_key(key):
                key = *key[:2], int(edited.starts[key[2]]), key[3] and int(edited.ends[key[3] - 1])
            source.user_data[key] = value
        set_normalized_doc(source, normalized)
        return source

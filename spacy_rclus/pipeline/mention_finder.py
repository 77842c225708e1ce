"""The `rclus_triples` component."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from spacy.tokens import Doc

from ..data.storage import initialize_data, register_extensions
from ..data.types import Mention
from ..errors import RclusError
from ..mentions.coreference import resolve_coreference
from ..mentions.entities import suggest_entities
from ..mentions.suggesters import (
    TYPED_SPANS_KEY,
    Suggestion,
    build_mentions,
    convert_span,
    get_suggester,
    merge_typed_spans,
)
from ..text.parse import Parse
from .component import Component
from .normalization.reparsing import prepare_docs

if TYPE_CHECKING:
    from .entity_typers import ZeroShotTyper

MERGING_FACTORIES = ("merge_noun_chunks",)
"""These merge mentions with the words that relate them."""


class MentionFinder(Component):
    """Stores the mentions that extractors pair into candidates, and links those of one entity."""

    SETTINGS = ("spans_key", "extend", "max_neighbors", "suggesters")
    spans_key: str
    extend: bool
    max_neighbors: int
    suggesters: list[str]
    typer: ZeroShotTyper | None = None
    """Finds the names of the schema's described types, as a part of `rclus`."""

    def find_schema_owner(self) -> Component | None:
        """The mentions are found first, so the pipeline's schema may be a setting of a later component."""
        host = dict(self.nlp.components).get(self.name)
        if host is not self and isinstance(host, Component):  # This finder is a part of `rclus`.
            return host.find_schema_owner()
        return next((c for c in (self, *self.list_components()) if c.has_schema), None)

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Parse, list[Mention]]]:
        prepare_docs(self.nlp, docs := list(docs), self.spans_key)
        parses = [Parse(doc) for doc in docs]
        for parse in parses:
            self._validate_annotations(parse)
        if self.typer and self.typer.labels:
            self.typer.set_annotations(docs, self.typer.predict_spans([p for p in parses if self._is_raw(p)]))
            parses = [Parse(doc) for doc in docs]  # A normalized Doc gets the new span group.
        raw = list(filter(self._is_raw, parses))
        suggestions = {id(parse): list(self._suggest_default(parse)) for parse in parses}
        for name in self.suggesters if raw else ():
            for parse, suggested in zip(raw, get_suggester(name)(raw, self.schema), strict=True):
                suggestions[id(parse)] += [Suggestion(*suggestion) for suggestion in suggested]
        return [
            (p, resolve_coreference(p, build_mentions(p, suggestions[id(p)]), extend=self.extend))
            for p in parses
        ]

    def _is_raw(self, parse: Parse) -> bool:
        return self.spans_key not in parse.doc.spans

    def _suggest_default(self, parse: Parse) -> Iterable[Any]:
        if (given := parse.doc.spans.get(self.spans_key)) is not None:
            return (Suggestion(span.start, span.end, (span.label_,), "given") for span in given)
        entities: Iterable[Any] = (
            suggest_entities(parse) if self.extend else map(convert_span, parse.doc.ents)
        )
        if typed_spans := parse.doc.spans.get(TYPED_SPANS_KEY):
            return merge_typed_spans(typed_spans, entities, self.analyzer.signatures.entity_labels)
        return entities

    def set_annotations(self, docs: Sequence[Doc], scores: list[tuple[Parse, list[Mention]]]) -> None:
        register_extensions()  # A spawned process gets the component without calling its factory.
        for parse, mentions in scores:
            given = parse.source_doc.spans.get(self.spans_key, ())
            heads = (span.start_char for span in given if span.id_ == "head")
            initialize_data(parse, mentions, max_neighbors=self.max_neighbors, heads=heads)
            if self.has_schema:
                self.analyzer.apply_schema(parse)

    def _validate_annotations(self, parse: Parse) -> None:
        """Without these annotations most relations would be lost, with no other sign."""
        doc = parse.doc
        if not doc.has_annotation("DEP"):
            raise RclusError(
                f"{self.name} needs a dependency parse. Add a parser before it, or start from a pipeline "
                'that has one: spacy.load("en_core_web_md").'
            )
        has_spans = (
            self.spans_key in doc.spans or TYPED_SPANS_KEY in doc.spans or doc.has_annotation("ENT_IOB")
        )
        if not (has_spans or self.suggesters or (self.typer and self.typer.labels)):
            raise RclusError(
                f'{self.name} needs entities. Add "ner" or "entity_ruler" before it, or put the mentions in '
                f'doc.spans["{self.spans_key}"].'
            )
        # An attribute ruler without a tagger still tags some tokens.
        if 2 * np.count_nonzero(parse.get_column("POS")) < len(doc):
            raise RclusError(
                f"{self.name} needs part-of-speech tags (token.pos). Enable the components that set them before "
                'it: "tagger" and "attribute_ruler", or "morphologizer".'
            )
        for name in self.nlp.pipe_names if self.is_own_doc(doc) else ():
            if name == self.name:
                break
            if self.nlp.get_pipe_meta(name).factory in MERGING_FACTORIES:
                raise RclusError(
                    f'"{name}" runs before {self.name}, and merges mentions with the words that relate them. '
                    "Remove it, or apply it to the Doc after you have read the relations."
                )

    def dump_state(self) -> dict[str, Any]:
        return super().dump_state() | {"schema": self.schema.to_dict() if self.has_schema else None}

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Version 1 of this component had no files."""
        return super().from_disk(path, exclude=exclude) if Path(path).exists() else self

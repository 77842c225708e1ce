"""The components that find the names of described entity types: `rclus_entities`, and its zero-shot form."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import filter_spans
from thinc.api import Model

from ..data.storage import SPANS_KEY
from ..entity_typing.candidates import find_candidates
from ..entity_typing.coverage import TypeCoverage
from ..entity_typing.decoding import THRESHOLD, ScoredCandidates, TypedSpan, decode_spans
from ..entity_typing.entailment import MemoizedScorer, QueryScorer, TypeQueries, label_entailment
from ..entity_typing.known_names import KnownName, KnownNames
from ..entity_typing.labeler import LabeledTable, PhraseLabeler
from ..entity_typing.table import PhraseTable
from ..errors import RclusError
from ..mentions.suggesters import TYPED_SPANS_KEY
from ..models.span_classifier import Example, predict_spans, train_span_classifier
from ..text.parse import Parse
from .component import Component, Part
from .normalization.reparsing import prepare_docs

if TYPE_CHECKING:
    from .mention_finder import MentionFinder

type Predictions = list[tuple[Parse, list[TypedSpan]]]

QUERIES_PER_SENTENCE = 40
"""The zero-shot budget of each type."""
COVERAGE_NOUN_COUNT = 500
"""After this many nouns, the zero-shot component warns of a description that matches none or most."""


def write_spans(parse: Parse, spans: Iterable[TypedSpan], labels: Sequence[str]) -> None:
    """Replace the spans with `labels` in the span group of the user's Doc."""
    doc = parse.source_doc
    group = doc.spans.get(TYPED_SPANS_KEY, SpanGroup(doc))
    scores = group.attrs.get("scores", [1.0] * len(group))
    rows = {
        (s.start_char, s.end_char, s.label_): float(p)
        for s, p in zip(group, scores)
        if s.label_ not in labels
    }
    rows |= {(*parse.offset_map.to_characters(s.start, s.end), s.type): round(s.score, 4) for s in spans}
    keys = sorted(key for key in rows if key[0] < key[1])
    doc.spans[TYPED_SPANS_KEY] = [doc.char_span(*key, alignment_mode="expand") for key in keys]  # type: ignore[misc]
    doc.spans[TYPED_SPANS_KEY].attrs["scores"] = [rows[key] for key in keys]


def list_typers(nlp: Language) -> list[EntityTyper]:
    """Return the enabled components that find described types, including that of `rclus`."""
    parts = (getattr(getattr(c, "mention_finder", None), "typer", c) for _, c in nlp.pipeline)
    return [part for part in parts if isinstance(part, EntityTyper) and part.labels]


class EntityTyper(Component):
    """Writes disjoint typed spans to `doc.spans["rclus_entities"]`, and with `annotate_ents` to `doc.ents`."""

    key = TYPED_SPANS_KEY
    annotate_ents: bool
    threshold: float
    overrides: KnownNames

    def score_candidates(self, parses: Sequence[Parse]) -> list[ScoredCandidates]:
        raise NotImplementedError

    def predict(self, docs: Iterable[Doc]) -> Predictions:
        prepare_docs(self.nlp, docs := list(docs), SPANS_KEY)
        return self.predict_spans([Parse(doc) for doc in docs])

    def predict_spans(self, parses: Sequence[Parse]) -> Predictions:
        return [
            (parse, decode_spans(parse, candidates, self.labels, self.threshold, self.overrides))
            for parse, candidates in zip(parses, self.score_candidates(parses))
        ]

    def set_annotations(self, docs: Sequence[Doc], scores: Predictions) -> None:
        for parse, spans in scores:
            write_spans(parse, spans, self.labels)
            if self.annotate_ents:
                doc = parse.source_doc
                typed = filter_spans(span for span in doc.spans[self.key] if span.label_ in self.labels)
                is_free = {token.i for span in typed for token in span}.isdisjoint
                doc.set_ents([*typed, *(e for e in doc.ents if is_free(range(e.start, e.end)))])


class TrainedTyper(EntityTyper):
    """The end model: a span classifier that a build trains on the label model's output."""

    SETTINGS = ("threshold", "annotate_ents")
    model: Model

    def __init__(self, nlp: Language, name: str, config: dict[str, Any], model: Model) -> None:
        super().__init__(nlp, name, {"schema": None, **config}, model)
        self.overrides = KnownNames(())

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg.get("labels", ()))

    def fit(self, predictions: Predictions, labels: Sequence[str], *, steps: int, seed: int = 0) -> None:
        """Train on the spans of `predictions`. Every other candidate is a negative example."""
        self.cfg["labels"] = list(labels)
        examples = [
            Example(parse.doc, find_candidates(parse), {s[:2]: labels.index(s.type) for s in spans})
            for parse, spans in predictions
        ]
        train_span_classifier(self.model, examples, len(labels), steps=steps, seed=seed)

    def score_candidates(self, parses: Sequence[Parse]) -> list[ScoredCandidates]:
        if not self.labels:
            raise RclusError(
                f"{self.name} is not trained. Describe the types in the schema and run `spacy project run all`, "
                'or use the zero-shot "rclus" component.'
            )
        ranges = list(map(find_candidates, parses))
        return list(map(ScoredCandidates, ranges, predict_spans(self.model, [p.doc for p in parses], ranges)))

    def dump_state(self) -> dict[str, Any]:
        return super().dump_state() | {"labels": self.labels, "overrides": self.overrides.names}

    def load_state(self, state: dict[str, Any]) -> None:
        super().load_state(state)
        self.cfg["labels"] = state["labels"]
        self.overrides = KnownNames(KnownName(*row) for row in state["overrides"])

    def iter_parts(self) -> Iterator[Part]:
        yield Part("model", self.model.to_bytes, self.model.from_bytes)


class ZeroShotTyper(EntityTyper):
    """Applies the labeling functions to each Doc alone. It is a part of `rclus`, and has the schema of `finder`."""

    SETTINGS = ("annotate_ents",)
    threshold = THRESHOLD

    def __init__(self, finder: MentionFinder, scorer: QueryScorer, *, annotate_ents: bool) -> None:
        super().__init__(finder.nlp, finder.name, {"schema": None, "annotate_ents": annotate_ents})
        self.finder, self.scorer = finder, MemoizedScorer(scorer)
        self._labeler: PhraseLabeler | None = None
        self._coverage: TypeCoverage | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        """The described types, except those that a trained component of the pipeline finds."""
        if not (descriptions := self.finder.schema.descriptions):
            return ()
        trained = {label for _, c in self.nlp.pipeline if isinstance(c, TrainedTyper) for label in c.labels}
        return tuple(name for name in descriptions if name not in trained)

    def label_document(self, parse: Parse) -> LabeledTable:
        schema = self.finder.schema
        if self._labeler is None or (self._labeler.schema, self._labeler.types) != (schema, self.labels):
            self._labeler = PhraseLabeler(schema, self.labels)
            self.overrides = self._labeler.overrides
            self._coverage = TypeCoverage({name: schema.descriptions[name] for name in self.labels})
        table = PhraseTable([parse], self.labels)
        queries = TypeQueries(table, schema.descriptions, self.scorer)
        budget = QUERIES_PER_SENTENCE * max(len(set(parse.sentence_ids)), 2)
        return self._labeler.label_table(table, lambda _: label_entailment(queries, budget))

    def score_candidates(self, parses: Sequence[Parse]) -> list[ScoredCandidates]:
        return [self.label_document(parse).get_candidates(0) for parse in parses]

    def predict_spans(self, parses: Sequence[Parse]) -> Predictions:
        predictions = super().predict_spans(parses)
        for parse, spans in predictions:
            if (coverage := self._coverage) and coverage.noun_count < COVERAGE_NOUN_COUNT:
                coverage.add_document(parse, spans)
                for message in (
                    coverage.describe_problems() if coverage.noun_count >= COVERAGE_NOUN_COUNT else ()
                ):
                    warnings.warn(f"{self.name}, {message}", stacklevel=2)
        return predictions

"""Labeling the spans of a corpus with its described types."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..label_model.matrix import LabelMatrix
from ..schema import Schema
from ..text.parse import Parse
from .coverage import TypeCoverage
from .decoding import TypedSpan
from .entailment import QueryScorer, TypeQueries
from .known_names import KnownName
from .labeler import LabeledTable, PhraseLabeler
from .settings import TypingSettings
from .table import PhraseTable


class TypedCorpus(NamedTuple):
    labeled: LabeledTable
    spans: list[list[TypedSpan]]
    coverage: TypeCoverage


def label_corpus_spans(
    parses: Sequence[Parse],
    schema: Schema,
    scorer: QueryScorer,
    settings: TypingSettings,
    *,
    names: Iterable[KnownName] = (),
    seed: int = 0,
) -> TypedCorpus:
    """Apply all labeling functions, with the NLI model `scorer`. `names` add to those of the schema."""
    labeler = PhraseLabeler(schema, list(schema.descriptions), names)
    table = PhraseTable(parses, labeler.types)

    def label_entailment(known: LabelMatrix) -> LabelMatrix:
        if not table.phrases or not settings.queries_per_type:
            return LabelMatrix.from_entries(table.label_mask)
        # These import torch and scikit-learn, which a schema without descriptions does not need.
        from ..models.phrase_embedding import embed_phrases
        from .active_learning import label_entailment_actively

        queries = TypeQueries(table, schema.descriptions, scorer)
        vectors = embed_phrases(settings.encoder, [*table.phrases, *queries.descriptions])
        return label_entailment_actively(queries, vectors, known, budget=settings.queries_per_type, seed=seed)

    labeled = labeler.label_table(table, label_entailment)
    spans = [labeler.decode_document(labeled, index) for index in range(len(parses))]
    coverage = TypeCoverage(schema.descriptions)
    for parse, document_spans in zip(parses, spans):
        coverage.add_document(parse, document_spans)
    return TypedCorpus(labeled, spans, coverage)

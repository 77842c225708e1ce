"""Finding a schema's described types in a sample, with a small query budget and no training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..entity_typing.corpus import label_corpus_spans
from ..entity_typing.coverage import TypeCoverage
from ..entity_typing.settings import TypingSettings
from ..pipeline.entity_typers import write_spans
from ..pipeline.entity_types import get_entity_labels
from ..pipeline.factories import NLI
from ..pipeline.labeler import build_nli_model
from ..schema import Schema
from ..text.parse import Parse
from .findings import TypeFindings

MAX_TYPED_CHARACTERS = 50_000
MAX_QUERIES = 900
"""Of all described types together, unless that leaves fewer than `MIN_QUERIES_PER_TYPE`."""
MIN_QUERIES_PER_TYPE = 200


@dataclass
class SampleTyper:
    """`model` and `cache` are those of the NLI model."""

    model: str = NLI["model"]
    cache: Path | None = None
    settings: TypingSettings = TypingSettings()
    _coverage: TypeCoverage | None = None

    def annotate_docs(self, nlp: Language, docs: Sequence[Doc], schema: Schema, *, use_model: bool) -> None:
        budget = max(MAX_QUERIES // len(schema.descriptions), MIN_QUERIES_PER_TYPE) if use_model else 0
        settings = self.settings.model_copy(
            update={"queries_per_type": min(budget, self.settings.queries_per_type)}
        )
        model = build_nli_model(str(nlp.lang), self.model, str(self.cache) if self.cache else None)
        corpus = label_corpus_spans(parses := list(map(Parse, docs)), schema, model, settings)
        for parse, spans in zip(parses, corpus.spans):
            write_spans(parse, spans, list(schema.descriptions))
        if use_model:
            self._coverage = corpus.coverage

    def build_findings(self) -> tuple[dict[str, TypeFindings], list[str]]:
        """Return the findings of each type in the sample, and messages about their descriptions."""
        if (coverage := self._coverage) is None:
            return {}, []
        findings = {
            name: TypeFindings(description, coverage.name_counts[name].total(), coverage.list_samples(name))
            for name, description in coverage.descriptions.items()
        }
        return findings, list(coverage.describe_problems())


def describe_label_conflicts(nlp: Language, schema: Schema) -> Iterator[str]:
    for name in sorted(get_entity_labels(nlp).intersection(schema.descriptions)):
        yield (
            f'entity type "{name}": the base pipeline has this label too, and its entities count whether or not '
            "they fit the description. To use the description alone, rename the type."
        )

"""The rclus components that a check applies after the base pipeline, without adding them to it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import dropwhile
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus import Record
from ..extraction.pipelines import annotate_records
from ..pipeline.component import Component
from ..pipeline.labeler import QUERIES_WITH_RULES, QUERIES_WITHOUT_RULES, Labeler
from ..pipeline.mention_finder import MentionFinder
from ..review.sentences import count_sentences
from ..schema import Schema
from ..text.parse import Parse
from .described_types import SampleTyper
from .matches import Matches, group_matches

NAME = "rclus check"
"""Differs from the names in the base pipeline, whose schema would otherwise apply."""


class CheckComponents:
    """A mention finder and labelers with `schema`, and with the settings of those in `nlp`, if it has any."""

    def __init__(self, nlp: Language, schema: Schema, *, zero_shot: bool, sample_typer: SampleTyper) -> None:
        self.nlp, self.schema, self.sample_typer = nlp, schema, sample_typer
        components = [component for _, component in nlp.pipeline]
        finders = (getattr(component, "mention_finder", component) for component in components)
        config = next((_get_settings(f, f.SETTINGS) for f in finders if isinstance(f, MentionFinder)), {})
        self.finder: MentionFinder = self._create_component("rclus_triples", config)
        self.rules: Labeler = self._create_component("rclus_pattern_labeler", {})
        self.zero_shot: Labeler | None = None
        if zero_shot:
            config = {}
            for c in components:
                if isinstance(c, Labeler) and c.use_rules and c.nli_model:
                    config = {
                        "model": c.nli_model.name,
                        **_get_settings(c, ("threshold", "queries_per_sentence")),
                    }
            self.zero_shot = self._create_component("rclus", config)

    def _create_component(self, factory: str, config: dict[str, Any]) -> Any:
        component: Any = self.nlp.create_pipe(factory, NAME, config=config)
        component.schema = self.schema
        return component

    @property
    def query_count(self) -> int:
        return self.zero_shot.nli_model.inference_count if self.zero_shot and self.zero_shot.nli_model else 0

    def parse_records(self, records: Iterable[Record], *, is_example: bool = False) -> Iterator[Doc]:
        """With `is_example`, described types are only found where the schema names them."""
        docs: Iterable[Doc] = (doc for doc, _ in annotate_records(self.nlp, records))
        if self.schema.descriptions:
            self.sample_typer.annotate_docs(
                self.nlp, docs := list(docs), self.schema, use_model=not is_example
            )
        return map(self.finder, docs)

    def predict_zero_shot(self, doc: Doc, max_queries: int) -> Matches:
        """Return the relations of the `rclus` component, which runs at most `max_queries` queries."""
        labeler = self.zero_shot
        assert labeler is not None
        default, limit = labeler.queries_per_sentence, max_queries / max(count_sentences(Parse(doc)), 1)
        if limit < (QUERIES_WITH_RULES + QUERIES_WITHOUT_RULES if default is None else default):
            labeler.queries_per_sentence = limit
        prediction = labeler.predict([doc])
        labeler.queries_per_sentence = default
        thresholds = np.array(list(labeler.resolve_thresholds().values()))
        matches = group_matches(prediction, prediction.is_decided & (prediction.probabilities >= thresholds))
        if self.schema.exclusive:
            return {entities: dict([next(iter(by_label.items()))]) for entities, by_label in matches.items()}
        return matches


@contextmanager
def disable_rclus_components(nlp: Language) -> Iterator[None]:
    """Disable the first rclus component of `nlp` and all later components, until the block ends."""
    disabled = dropwhile(lambda item: not isinstance(item[1], Component), nlp.pipeline)
    with nlp.select_pipes(disable=[name for name, _ in disabled]):
        yield


def _get_settings(component: Component, keys: Iterable[str]) -> dict[str, Any]:
    return {key: getattr(component, key) for key in keys}

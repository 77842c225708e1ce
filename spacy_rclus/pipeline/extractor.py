"""What all components that label candidates and write relations have in common."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..data.table import CandidateTable
from ..errors import RclusError, suggest_choice
from ..label_model.matrix import LabelMatrix
from ..label_model.model import LabelModel, sum_to_probabilities
from ..labeling.stored_votes import find_effective_votes, get_posterior_sources, read_votes, write_votes
from .component import Component, build_default_analyzer
from .decoding import decode_relations
from .entity_types import validate_entity_types


class Prediction(NamedTuple):
    table: CandidateTable
    weighted: LabelMatrix
    """The component's own votes, as log odds."""
    probabilities: np.ndarray
    """Of each entry, by the votes of this component and the earlier ones."""
    is_decided: np.ndarray
    """The entries on which the component does not abstain."""


class Extractor(Component):
    """Stores its votes on each Doc, and updates the relations of the entries that it votes on."""

    SETTINGS: ClassVar[tuple[str, ...]] = ("threshold", "thresholds")
    IS_POSTERIOR: ClassVar[bool] = False
    """Whether the votes are a trained model's final probabilities, which include the rules' evidence."""
    threshold: float
    thresholds: dict[str, float]

    def __init__(
        self,
        nlp: Language,
        name: str,
        config: dict[str, Any],
        label_model: LabelModel,
        model: Model | None = None,
    ) -> None:
        super().__init__(nlp, name, config, model)
        self.label_model = label_model
        self._has_validated_types = self._is_loaded = False
        self._validate_thresholds()

    @property
    def labels(self) -> tuple[str, ...]:
        """Empty while the schema cannot be read: `spacy.load` reads this before it loads the saved schema."""
        try:
            return self.schema.labels
        except RclusError:
            return ()

    def _validate_thresholds(self) -> None:
        for key, value in {"threshold": self.threshold, **self.thresholds}.items():
            if not isinstance(value, int | float) or not 0 <= value <= 1:
                raise RclusError(
                    f'{self.name}: "{key}" is {value!r}. A threshold is a probability from 0 to 1, such as 0.7.'
                )

    def resolve_thresholds(self) -> dict[str, float]:
        """Return the threshold of each label."""
        self._validate_thresholds()
        labels = self.schema.labels
        for label in self.thresholds.keys() - set(labels):
            raise RclusError(
                f'{self.name}, thresholds: no relation "{label}". {suggest_choice(label, labels)}'
            )
        return dict.fromkeys(labels, self.threshold) | self.thresholds

    def label_table(
        self, table: CandidateTable, earlier: LabelMatrix
    ) -> tuple[LabelMatrix, np.ndarray | None]:
        """Return the component's votes as log odds, and a mask of further entries that it rules out, if any.

        `earlier` has the stored votes of the other components.
        """
        raise NotImplementedError

    def predict(self, docs: Iterable[Doc]) -> Prediction:
        table = self.analyzer.build_table(docs)
        self._validate_entity_types(table)
        earlier = read_votes(table, exclude=self.name)
        weighted, is_rejected = self.label_table(table, earlier)
        combined, is_voted = weighted, weighted.mark_entries()
        if len(earlier.row):
            combined = earlier + weighted
            posteriors = get_posterior_sources(table) | ({self.name} if self.IS_POSTERIOR else set())
            is_effective = find_effective_votes(combined, posteriors)
            is_voted = weighted.mark_entries(is_effective[len(earlier.row) :])
            combined = combined.select_votes(is_effective)
        is_decided = is_voted if is_rejected is None else is_voted | is_rejected
        return Prediction(table, weighted, sum_to_probabilities(combined) * is_voted, is_decided)

    def set_annotations(self, docs: Sequence[Doc], scores: Prediction) -> None:
        thresholds = self.resolve_thresholds()
        write_votes(scores.table, self.name, scores.weighted, is_posterior=self.IS_POSTERIOR)
        decode_relations(scores.table, scores.probabilities, scores.is_decided, thresholds)

    def _validate_entity_types(self, table: CandidateTable) -> None:
        """Run once, on the first Doc whose mentions come from the pipeline and not from given spans."""
        for document in () if self._has_validated_types else table.documents:
            if self.is_own_doc(document.parse.doc) and any(m.kind != "given" for m in document.mentions):
                # The default schema, or a saved one, may have some relations whose types the pipeline lacks.
                is_saved = self._is_loaded and not self._has_schema_override
                is_strict = not is_saved and self.schema != build_default_analyzer().schema
                seen = {label for d in table.documents for mention in d.mentions for label in mention.labels}
                validate_entity_types(self.nlp, self.name, self.schema, seen, is_strict=is_strict)
                self._has_validated_types = True
                return

    def dump_state(self) -> dict[str, Any]:
        return super().dump_state() | {
            "schema": self.schema.to_dict(),
            "label_model": self.label_model.to_dict(),
        }

    def load_state(self, state: dict[str, Any]) -> None:
        super().load_state(state)
        self.label_model, self._is_loaded = LabelModel.from_dict(state["label_model"]), True

"""What the two trainable extractors share."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy import special
from spacy.language import Language
from spacy.training import Example
from thinc.api import Model

from ..data.storage import get_stored_data
from ..data.table import CandidateTable
from ..errors import RclusError
from ..label_model.matrix import LabelMatrix
from ..label_model.model import PRIOR, LabelModel, sum_to_probabilities
from ..labeling.patterns import Patterns
from ..labeling.stored_votes import (
    MAX_LOG_ODDS,
    RULE_SOURCES,
    get_posterior_sources,
    read_effective_votes,
    read_votes,
)
from ..labeling.structure import label_structure
from .component import Part
from .extractor import Extractor
from .migration import VERSION_1_RULES_MODEL
from .scorer import score_records

TARGETS = "targets"
"""The source of the workflow's training labels on a reference Doc."""
MIN_STORED_SCORE = 0.1
"""The fast extractor stores lower scores only if a threshold in the pipeline needs them."""


class TrainableExtractor(Extractor):
    """Learns from the votes on its examples' reference Docs."""

    IS_POSTERIOR = True
    model: Model

    def __init__(self, nlp: Language, name: str, config: dict[str, Any], model: Model) -> None:
        super().__init__(nlp, name, config, LabelModel.load_fitted(), model)
        self._patterns: Patterns | None = None

    def check_trained(self) -> None:
        if not all(self.model.has_param(name) for name in self.model.param_names):
            raise RclusError(
                f"{self.name} is not trained. Run `spacy project run all`, or add it from a trained pipeline: "
                f'nlp.add_pipe("{self.name}", source=spacy.load("en_rclus")).'
            )

    def apply_rules(self, table: CandidateTable, weight: float) -> LabelMatrix:
        """Return the votes of the patterns and the structure, or none if their `weight` is 0."""
        if not weight:
            return LabelMatrix.from_entries(table.label_mask)
        if self._patterns is None or self._patterns.schema is not table.schema:
            self._patterns = Patterns(table.schema, self.lexicon)
        return self._patterns(table) + label_structure(table)

    def compute_rule_log_odds(self, matrix: LabelMatrix, weight: float) -> np.ndarray:
        """Return the log odds of the rules' votes, times `weight`. The model learns the residual.

        It then needs little text, and still uses the triggers that its text lacked.
        """
        # The training labels include the NLI model's votes, which discount the rules.
        weight *= 1 - self.label_model.get_weight("entailment").discount
        return np.float32(weight) * self.label_model.without(PRIOR).predict_log_odds(matrix)

    def build_votes(
        self, table: CandidateTable, earlier: LabelMatrix, probabilities: np.ndarray, is_scored: np.ndarray
    ) -> tuple[LabelMatrix, np.ndarray]:
        """Return the result of `label_table`: the model also decides the entries that only rules voted on."""
        log_odds = special.logit(probabilities).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)
        is_superseded = earlier.is_from(*RULE_SOURCES, *get_posterior_sources(table))
        votes = LabelMatrix.from_array(table.label_mask, self.name, log_odds, is_scored)
        return votes, earlier.mark_entries(is_superseded)

    def read_references(self, examples: Iterable[Example]) -> tuple[CandidateTable, LabelMatrix]:
        """Return the table of the reference Docs, and their weighted votes."""
        table = self.analyzer.build_table(example.reference for example in examples)
        return table, read_effective_votes(table)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
        """Score the agreement with the reference Docs' votes, on the entries that those cover."""
        examples = [e for e in examples if get_stored_data(e.reference) and get_stored_data(e.predicted)]
        table, reference = self.read_references(examples)
        if not len(reference.row):
            return dict.fromkeys(("rel_p", "rel_r", "rel_f"))
        predicted_table = self.analyzer.build_table(example.predicted for example in examples)
        covered = self._list_entries(table, reference.mark_entries())
        gold = self._list_entries(table, sum_to_probabilities(reference) >= self.threshold)
        probabilities = sum_to_probabilities(read_votes(predicted_table, [self.name]))
        predicted = self._list_entries(predicted_table, probabilities >= self.threshold) & covered
        scores = score_records(*(_build_records(table, entries) for entries in (gold, predicted)))
        return {f"rel_{key}": scores[key] / 100 for key in "prf"}

    @staticmethod
    def _list_entries(table: CandidateTable, mask: np.ndarray) -> set[tuple[int, tuple[int, ...], str]]:
        """Return the document index, candidate key and label of each entry in `mask`."""
        rows, columns = np.nonzero(mask)
        return {
            (d, table.documents[d].get_key(table.candidates[row]), table.labels[column])
            for d, row, column in zip(table.locate_rows(rows)[0], rows, columns)
        }

    def iter_parts(self) -> Iterator[Part]:
        yield Part("model", self.model.to_bytes, self.load_model)

    def load_model(self, data: bytes) -> None:
        self.model.from_bytes(data)

    def load_state(self, state: dict[str, Any]) -> None:
        super().load_state(state)
        if self.schema.labels != (trained := tuple(state["schema"]["relations"])):
            raise RclusError(
                f"{self.name} was trained on the relations {', '.join(trained)}. Its schema can be overridden "
                "only by one with the same relations in the same order. For others, train it again."
            )

    def migrate_state(self, state: dict[str, Any], config: dict[str, Any]) -> dict[str, Any]:
        return super().migrate_state(state, config) | {"label_model": VERSION_1_RULES_MODEL.to_dict()}


def _build_records(
    table: CandidateTable, entries: set[tuple[int, tuple[int, ...], str]]
) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = [
        {"id": str(i), "text": document.parse.text, "relations": []}
        for i, document in enumerate(table.documents)
    ]
    for index, key, label in entries:
        records[index]["relations"].append({"head": key[:2], "tail": key[2:], "label": label})
    return records

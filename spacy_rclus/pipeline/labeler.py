"""The components that need no training: `rclus`, and the pattern, KB, function and entailment labelers."""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from scipy import special
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus import read_facts
from ..data.storage import get_stored_data
from ..data.table import CandidateTable
from ..errors import RclusError, suggest_choice
from ..label_model.matrix import LabelMatrix
from ..label_model.model import LabelModel
from ..label_model.queries import compute_uncertainty
from ..labeling.base import LabelingFunction
from ..labeling.calibration import label_context
from ..labeling.functions import apply_registered_function
from ..labeling.kb import KnowledgeBase
from ..labeling.patterns import Patterns
from ..labeling.qualified import MIN_RULE_PROBABILITY, find_qualified_entries
from ..labeling.structure import label_inverse, label_structure
from ..schema import Schema
from ..text.languages import validate_nli_language
from .component import Part
from .extractor import Extractor, Prediction
from .mention_finder import MentionFinder
from .migration import VERSION_1_PATTERN_MODEL

if TYPE_CHECKING:
    from ..models.entailment import NLIModel

QUERY_RANGE = (0.03, 0.97)
"""The NLI model is queried where the other functions' probability is in this range."""
QUERIES_WITH_RULES, QUERIES_WITHOUT_RULES = 5, 48
"""The default queries a sentence, for all relations that have rules together, and for all the others."""


def build_nli_model(language: str, name: str, cache: str | None) -> NLIModel:
    """Return the model, which loads on its first query."""
    from ..models.entailment import NLIModel  # Imports torch, which the rules do not need.

    validate_nli_language(language, name)
    return NLIModel(name, cache)


class Labeler(Extractor):
    """Applies a configured set of labeling functions, and combines their votes with a label model."""

    SETTINGS = (*Extractor.SETTINGS, "weights", "functions", "kb", "budget", "queries_per_sentence")
    weights: dict[str, float]
    functions: list[str]
    kb: str | None
    budget: int | None
    queries_per_sentence: float | None

    def __init__(
        self,
        nlp: Language,
        name: str,
        config: dict[str, Any],
        label_model: LabelModel,
        *,
        use_rules: bool = False,
        requires_kb: bool = False,
        nli_model: NLIModel | None = None,
        mention_finder: MentionFinder | None = None,
    ) -> None:
        """`use_rules` enables the patterns and the structural functions. `config` may omit unused settings."""
        defaults: dict[str, Any] = {"functions": [], "kb": None, "budget": None, "queries_per_sentence": None}
        super().__init__(nlp, name, defaults | config, label_model)
        self.use_rules, self.requires_kb = use_rules, requires_kb
        self.nli_model, self.mention_finder = nli_model, mention_finder
        self._saved_kb: str | None = None
        self._saved_facts: tuple[str | None, bytes] | None = None
        self._compiled: tuple[Schema, str | None, list[LabelingFunction]] | None = None

    def predict(self, docs: Iterable[Doc]) -> Prediction:
        docs = list(docs)
        if self.mention_finder:
            # A Doc that has this component's own votes is being processed again.
            unprocessed = [d for d in docs if not (data := get_stored_data(d)) or self.name in data["votes"]]
            self.mention_finder.set_annotations(unprocessed, self.mention_finder.predict(unprocessed))
        return super().predict(docs)

    def label_table(self, table: CandidateTable, earlier: LabelMatrix) -> tuple[LabelMatrix, None]:
        label_model = self._apply_weights()
        functions: list[LabelingFunction] = [
            *self._compile_functions(),
            *(partial(apply_registered_function, f) for f in self.functions),
        ]
        matrix = LabelMatrix.concatenate(
            [LabelMatrix.from_entries(table.label_mask), *(f(table) for f in functions)]
        )
        is_voted = matrix.mark_entries()
        if self.use_rules:
            matrix = LabelMatrix.concatenate([matrix, label_inverse(table, matrix), label_structure(table)])
        if self.nli_model:
            matrix += (
                queried := self._query_model(self.nli_model, table, label_model.predict_log_odds(matrix))
            )
            is_voted |= queried.mark_entries()
            if self.use_rules:
                matrix += label_context(table, matrix, label_model.predict_log_odds(matrix))
        return label_model.weigh_votes(matrix.select_entries(is_voted), is_voted), None

    def _apply_weights(self) -> LabelModel:
        known = {*self.label_model.weights, *self.functions}
        for name in self.weights:
            if name not in known and name.partition(":")[0] not in known:
                raise RclusError(
                    f'{self.name}, weights: no labeling function "{name}". {suggest_choice(name, known)}'
                )
        return self.label_model.with_weights(self.weights) if self.weights else self.label_model

    def _compile_functions(self) -> list[LabelingFunction]:
        """Return the functions that depend on the schema, rebuilding them after it or `kb` has changed."""
        schema = self.schema
        if self._compiled is None or self._compiled[0] is not schema or self._compiled[1] != self.kb:
            functions: list[LabelingFunction] = [Patterns(schema, self.lexicon)] if self.use_rules else []
            if self.kb or self.requires_kb:
                functions.append(KnowledgeBase(self._read_facts(), schema, self.lexicon))
            self._compiled = schema, self.kb, functions
        return self._compiled[2]

    def _query_model(self, model: NLIModel, table: CandidateTable, log_odds: np.ndarray) -> LabelMatrix:
        from ..labeling.entailment import label_entailment  # Imports torch, which the rules do not need.

        if self.use_rules:
            low, high = special.logit(QUERY_RANGE)
            is_eligible = table.label_mask & (low <= log_odds) & (log_odds <= high)
            is_confident = is_eligible & (log_odds >= special.logit(MIN_RULE_PROBABILITY))
            is_eligible &= ~find_qualified_entries(table, is_confident)
            priorities = compute_uncertainty(log_odds)
        else:
            # No other vote can correct the model, so it is queried only on the most probable entity types.
            is_eligible = table.primary_mask
            priorities = -np.array([len(candidate.inner_tokens) for candidate in table.candidates]).reshape(
                -1, 1
            )
        parts = []
        for columns, budgets in self._allocate_budgets(table):
            is_allowed = is_eligible & columns
            parts.append(label_entailment(model, table, np.where(is_allowed, priorities, -np.inf), budgets))
            self._record_truncation(table, is_allowed & ~parts[-1].mark_entries(), budgets)
        return LabelMatrix.concatenate(parts)

    def _allocate_budgets(self, table: CandidateTable) -> Iterator[tuple[np.ndarray | bool, list[int]]]:
        """Yield masks of the columns that share a budget, each with that budget for each document."""
        from ..labeling.entailment import find_columns_with_rules

        if not self.use_rules:
            yield True, [self.budget or 0] * len(table.documents)
            return
        sentence_counts = [
            len({d.parse.sentence_ids[c.head.start] for c in d.candidates}) for d in table.documents
        ]
        has_rules = find_columns_with_rules(table)
        rates: list[tuple[np.ndarray | bool, float]] = (
            [(has_rules, QUERIES_WITH_RULES), (~has_rules, QUERIES_WITHOUT_RULES)]
            if self.queries_per_sentence is None
            else [(True, self.queries_per_sentence)]
        )
        for columns, rate in rates:
            yield columns, [round(rate * count) for count in sentence_counts]

    def _record_truncation(self, table: CandidateTable, is_skipped: np.ndarray, budgets: list[int]) -> None:
        for document, budget, (start, end) in zip(table.documents, budgets, pairwise(table.row_offsets)):
            if is_skipped[start:end].any():
                get_stored_data(document.parse.doc)["truncated"]["budget"] = budget
                if budget == self.budget:
                    warnings.warn(
                        f"{self.name} reached its budget of {budget} queries on one Doc, and skipped the others. "
                        'Raise "budget" in its config to run them all.',
                        stacklevel=2,
                    )

    def _read_facts(self) -> Iterable[tuple[str, str, str]]:
        if self._saved_facts is not None and self._saved_facts[0] == self.kb:
            facts = srsly.msgpack_loads(self._saved_facts[1], use_list=False)
            return [fact for fact in facts if fact[1] in self.schema.relations]
        if self.kb is None:
            raise RclusError(f'{self.name} needs facts: add it with config={{"kb": "path/to/kb.tsv"}}.')
        return read_facts(self.kb, self.schema.labels)

    def iter_parts(self) -> Iterator[Part]:
        if self.kb or self.requires_kb:
            yield Part("facts", lambda: srsly.msgpack_dumps(list(self._read_facts())), self._load_facts)

    def _load_facts(self, data: bytes) -> None:
        self._saved_facts, self._compiled = (self._saved_kb, data), None

    def load_state(self, state: dict[str, Any]) -> None:
        super().load_state(state)
        self._saved_kb = state["settings"].get("kb", state["config"].get("kb", self.kb))

    def migrate_state(self, state: dict[str, Any], config: dict[str, Any]) -> dict[str, Any]:
        label_model = VERSION_1_PATTERN_MODEL if self.use_rules else self.label_model
        return super().migrate_state(state, config) | {"label_model": label_model.to_dict()}

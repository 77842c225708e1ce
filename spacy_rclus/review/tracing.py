"""Reconstructing one extractor's result on each entry of a Doc, from the stored votes."""

from functools import cached_property
from itertools import takewhile

import numpy as np
from scipy import special
from spacy.tokens import Doc

from ..data.storage import get_stored_data
from ..label_model.matrix import LabelMatrix
from ..label_model.model import PRIOR, sum_to_probabilities
from ..labeling.calibration import CALIBRATION
from ..labeling.stored_votes import RULE_SOURCES, find_effective_votes, read_votes
from ..labeling.structure import label_inverse, label_structure
from ..pipeline.extractor import Extractor
from ..pipeline.labeler import QUERY_RANGE, Labeler

type Entry = tuple[int, int]
"""A row and a column of the extractor's table."""
NEGATIVE_SOURCES = ("structure", "inverse")
"""These only lower the score of an entry that another function votes on."""
QUERY_SOURCES = ("entailment", "rival", CALIBRATION)
"""These vote after the entries for the NLI model have been selected."""


class ExtractorTrace:
    """What `extractor` computed for `doc`, given only its own votes and those of earlier components."""

    def __init__(self, doc: Doc, extractor: Extractor) -> None:
        self.extractor, self.name, self._data = extractor, extractor.name, get_stored_data(doc)
        self.table = extractor.analyzer.build_table([doc])
        self.document, self.thresholds = self.table.documents[0], extractor.resolve_thresholds()
        earlier_sources = list(takewhile(self.name.__ne__, self._data["votes"]))
        self._earlier, self._own = (
            read_votes(self.table, earlier_sources),
            read_votes(self.table, [self.name]),
        )
        combined, posteriors = self._earlier + self._own, self._data["posteriors"]
        is_effective = find_effective_votes(combined, posteriors)
        self._effective = combined.select_votes(is_effective)
        self.probabilities = sum_to_probabilities(self._effective)
        is_own_effective = is_effective[len(self._earlier.row) :]
        self.is_scored = self._own.mark_entries(is_own_effective & ~self._own.is_from(*NEGATIVE_SOURCES))
        is_superseded = self._earlier.is_from(*RULE_SOURCES, *posteriors) & extractor.IS_POSTERIOR
        self.is_decided = self.is_scored | self._earlier.mark_entries(is_superseded)
        """The entries whose earlier relations the extractor replaces."""

    def find_entry(self, key: tuple[int, ...], label: str) -> Entry | None:
        row = self.document.candidate_indices.get(key)
        if row is None or label not in self.table.candidates[row].labels:
            return None
        return row, self.table.labels.index(label)

    def list_negative_functions(self, entry: Entry) -> list[str]:
        """Return the functions that lower the entry's score, the strongest first."""
        return [name for name in _list_negative_functions(self._effective, entry) if name != self.name]

    def describe_gate(self, entry: Entry) -> str:
        """Return why a classifier's gate excluded the entry, or "" if it did not."""
        gate = getattr(self.extractor, "gate", None)
        if gate not in self._data["votes"]:
            return ""
        threshold = self.extractor.resolve_gate_thresholds()[entry[1]]  # type: ignore[attr-defined]
        if self._gate_scores[entry] >= threshold:
            return ""
        return f"{gate} gave it less than {threshold:g}, so {self.name} did not classify it"

    @cached_property
    def _gate_scores(self) -> np.ndarray:
        is_gate = self._earlier.is_from(self.extractor.gate)  # type: ignore[attr-defined]
        return sum_to_probabilities(self._earlier.select_votes(is_gate))

    def describe_skipped_query(self, entry: Entry) -> str:
        """Return why the entry was not sent to the NLI model, or "" if it was or there is no such model."""
        labeler = self.extractor
        if not isinstance(labeler, Labeler) or labeler.nli_model is None or self._is_queried[entry]:
            return ""
        setting = "budget" if labeler.queries_per_sentence is None else "queries_per_sentence"
        cause = f'the query budget was spent on other entries (raise "{setting}" of {self.name})'
        if labeler.use_rules:
            (low, high), probability = QUERY_RANGE, self._probabilities_before_query[entry]
            if probability > high:
                cause = f"the other functions give it {probability:.3f}, above {high:g}"
            elif probability < low:
                against = ", ".join(_list_negative_functions(self._votes_before_query, entry))
                cause = f"the other functions give it {probability:.3f}, below {low:g} (against: {against})"
        elif not self.table.primary_mask[entry]:
            cause = "the most probable entity labels of the mentions do not allow the relation"
        return f"not sent to the NLI model: {cause}"

    @cached_property
    def _is_queried(self) -> np.ndarray:
        return self._own.mark_entries(self._own.is_from("entailment"))

    @cached_property
    def _votes_before_query(self) -> LabelMatrix:
        """The negative votes and the prior are stored only on scored entries, so they are computed again."""
        labeler = self.extractor
        assert isinstance(labeler, Labeler)
        matches = self._own.select_votes(~self._own.is_from(*NEGATIVE_SOURCES, *QUERY_SOURCES, PRIOR))
        negatives = label_inverse(self.table, matches) + label_structure(self.table)
        return matches + labeler.label_model.with_weights(labeler.weights).weigh_votes(negatives)

    @cached_property
    def _probabilities_before_query(self) -> np.ndarray:
        return special.expit(self._votes_before_query.sum_by_entry(self._votes_before_query.value))


def _list_negative_functions(weighted: LabelMatrix, entry: Entry) -> list[str]:
    votes = np.flatnonzero((weighted.row == entry[0]) & (weighted.column == entry[1]) & (weighted.value < 0))
    return [weighted.functions[weighted.function[i]] for i in sorted(votes, key=weighted.value.__getitem__)]

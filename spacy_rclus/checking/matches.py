"""Counting the candidates and matches of each relation."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from ..candidates.attributes import read_time
from ..candidates.predication import Predication
from ..data.document import AnalyzedDoc
from ..data.types import Candidate
from ..pipeline.extractor import Prediction
from ..review.marking import mark_arguments
from ..review.sentences import count_sentences, extract_sentence
from ..schema import RelationType, Schema
from .findings import RelationFindings

SAMPLE_COUNT = 2
MIN_CONFLICT_SHARE = 0.5
"""Two relations conflict if they share this fraction of the rarer one's matches."""
type Matches = dict[frozenset[tuple[int, int]], dict[str, Candidate]]
"""For the local ids of two entities, the best candidate of each matching relation, by descending score."""


def group_matches(prediction: Prediction, is_match: np.ndarray) -> Matches:
    """Group the entries in the mask `is_match`. `prediction` is that of one Doc."""
    table = prediction.table
    matches: Matches = {}
    rows, columns = np.nonzero(is_match)
    for i in np.argsort(-prediction.probabilities[rows, columns], kind="stable"):
        candidate = table.candidates[rows[i]]
        entities = frozenset(map(table.documents[0].get_local_id, candidate[:2]))
        matches.setdefault(entities, {}).setdefault(table.labels[columns[i]], candidate)
    return matches


class MatchCounter:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.relations = {label: RelationFindings() for label in schema.labels}
        self.sentence_count = 0
        self._shared_counts: Counter[tuple[str, str]] = Counter()
        self._shared_samples: dict[tuple[str, str], str] = {}

    @property
    def has_candidates(self) -> bool:
        return any(relation.pair_count for relation in self.relations.values())

    def add_document(self, document: AnalyzedDoc, matches: Matches) -> None:
        self.sentence_count += count_sentences(document.parse)
        for candidate in document.candidates:
            for label in candidate.labels:
                is_symmetric = self.schema.relations[label].symmetric
                self.relations[label].pair_count += not is_symmetric or candidate.head < candidate.tail
        sampled_sentences = set()
        for by_label in matches.values():
            for label, candidate in by_label.items():
                relation = self.relations[label]
                relation.match_count += 1
                sentence = label, document.get_local_id(candidate.head)[0]
                if len(relation.samples) < SAMPLE_COUNT and sentence not in sampled_sentences:
                    sampled_sentences.add(sentence)
                    if (
                        sample := _format_sample(document, candidate, self.schema.relations[label])
                    ) not in relation.samples:
                        relation.samples.append(sample)
            for pair in combinations(sorted(by_label), 2):
                self._shared_counts[pair] += 1
                if pair not in self._shared_samples:
                    self._shared_samples[pair] = _format_sample(
                        document, by_label[pair[0]], self.schema.relations[pair[0]]
                    )

    def describe_conflicts(self, triggers: Mapping[str, Sequence[str]]) -> Iterator[str]:
        for (first, second), count in self._shared_counts.most_common():
            rarer_count = min(self.relations[label].match_count for label in (first, second))
            if self.schema.exclusive or count >= MIN_CONFLICT_SHARE * rarer_count:
                common = ", ".join(word for word in triggers[first] if word in triggers[second])
                yield (
                    f'"{first}" and "{second}" conflict: both match {count:,} pair(s), as in '
                    f'"{self._shared_samples[first, second]}". Unless both hold there, give them different '
                    f"triggers{f' (both have: {common})' if common else ''}."
                )


def _format_sample(document: AnalyzedDoc, candidate: Candidate, relation: RelationType) -> str:
    """Return the candidate's sentence, marked as in a schema's examples, and its modality unless it is a fact."""
    modality = read_time(Predication(document, candidate, relation))[0]
    sentence = mark_arguments(*extract_sentence(document, candidate))
    return sentence if modality == "fact" else f"{sentence} ({modality})"

"""Patterns that the NLI model's results support, and that the schema does not list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Candidate
from ..discovery.draft import dump_yaml
from ..label_model.matrix import LabelMatrix
from ..labeling.patterns import SurfacePatterns
from ..review.sentences import extract_sentence, find_sentence_mentions
from ..schema import SLOT, RelationType, Schema
from .quoting import Quote, format_path, quote_candidate

MIN_SENTENCES = 3
MIN_SMOOTHED_PROBABILITY = 0.75
"""The mean is smoothed with one more sentence at 0.5, so a rare pattern needs a higher one."""
MAX_PATTERNS_PER_RELATION = 10


class LearntPattern(NamedTuple):
    """The figures cover the queried entries that no pattern of the schema and no earlier learnt one matches."""

    pattern: str
    sentence_count: int
    mean_probability: float
    example: Quote


class _Entry(NamedTuple):
    document: AnalyzedDoc
    candidate: Candidate
    probability: float
    sentence: str


def learn_patterns(
    table: CandidateTable, votes: LabelMatrix, probabilities: np.ndarray
) -> dict[str, list[LearntPattern]]:
    """Return the patterns of each relation that has any, by descending sentence count.

    Only entries with an "entailment" vote count. An imputed label would only repeat the paths that it came from.
    """
    is_queried, learnt = votes.mark_entries(votes.is_from("entailment")), {}
    for column, (label, relation) in enumerate(table.schema.relations.items()):
        rows = np.flatnonzero(is_queried[:, column])
        entries = [
            _Entry(*pair, probability, extract_sentence(*pair).text)
            for pair, probability in zip(table.get_rows(rows), probabilities[rows, column].tolist())
        ]
        proposals = Counter(p for e in entries if e.probability >= 0.5 for p in _propose_patterns(*e[:2]))
        matches = _find_new_matches(relation, [pattern for pattern, _ in proposals.most_common()], entries)
        if patterns := _select_patterns(matches, entries):
            learnt[label] = patterns
    return learnt


def _propose_patterns(document: AnalyzedDoc, candidate: Candidate) -> Iterator[str]:
    """Yield the path's words in text order unless one is a name, and in path order with "*" for each name."""
    names = (m for m in find_sentence_mentions(document, candidate) if m.kind in ("name", "given"))
    wordings = [format_path(document, candidate)]
    if candidate.inner_tokens and not any(m.root in candidate.inner_tokens for m in names):
        words = {token: document.parse.words[token] for token in candidate.inner_tokens}
        words |= {candidate.head.root: "{head}", candidate.tail.root: "{tail}"}
        wordings.insert(0, " ".join(words[token] for token in sorted(words)))
    # The text may contain a literal slot, and a schema file is read in NFC.
    for wording in dict.fromkeys(wordings):
        if sorted(SLOT.findall(wording)) == ["head", "tail"]:
            yield normalize("NFC", " ".join(wording.split()))


def _find_new_matches(
    relation: RelationType, patterns: Sequence[str], entries: Sequence[_Entry]
) -> dict[str, set[int]]:
    """Return the indices of the entries that each pattern matches and `relation` does not already match."""
    if not patterns:
        return {}
    # Each pattern becomes a relation of its own, so that one pass of the pipeline's matcher tests them all.
    relations = {p: relation.model_copy(update={"phrase": (p,), "patterns": ()}) for p in patterns}
    schema = Schema(relations=relations | {"existing": relation})
    matcher = SurfacePatterns(schema, entries[0].document.parse.lexicon)
    matches: dict[str | None, set[int]] = defaultdict(set)
    for _, group in groupby(range(len(entries)), lambda i: id(entries[i].document)):
        indices = list(group)
        candidates = [entries[i].candidate._replace(labels=schema.labels) for i in indices]
        for vote in matcher(replace(entries[indices[0]].document, candidates=candidates)):
            matches[vote.label].add(indices[vote.candidate])
    return {pattern: matches[pattern] - matches["existing"] for pattern in patterns}


def _select_patterns(matches: Mapping[str, set[int]], entries: Sequence[_Entry]) -> list[LearntPattern]:
    """Repeatedly take the reliable pattern that adds the most sentences, which also drops inflected variants."""
    selected: list[LearntPattern] = []
    covered: set[int] = set()
    while len(selected) < MAX_PATTERNS_PER_RELATION:
        reliable = {}
        for pattern, indices in matches.items():
            scores = _average_by_sentence(entries[i] for i in sorted(indices - covered))
            if (
                len(scores) >= MIN_SENTENCES
                and (sum(scores) + 0.5) / (len(scores) + 1) >= MIN_SMOOTHED_PROBABILITY
            ):
                reliable[pattern] = scores
        if not reliable:
            break
        pattern, scores = max(reliable.items(), key=lambda item: len(item[1]))
        example = max((entries[i] for i in sorted(matches[pattern] - covered)), key=lambda e: e.probability)
        selected.append(LearntPattern(pattern, len(scores), fmean(scores), quote_candidate(*example[:2])))
        covered |= matches[pattern]
    return sorted(selected, key=lambda learnt: -learnt.sentence_count)


def _average_by_sentence(entries: Iterable[_Entry]) -> list[float]:
    """Return a probability for each distinct sentence, so that a list or a repeated sentence counts once."""
    probabilities = defaultdict(list)
    for entry in entries:
        probabilities[entry.sentence].append(entry.probability)
    return list(map(fmean, probabilities.values()))


def format_schema_fragment(learnt: Mapping[str, Sequence[LearntPattern]]) -> str:
    """Return YAML with each relation's `patterns`, nested as in a schema."""
    relations = {label: {"patterns": [p.pattern for p in patterns]} for label, patterns in learnt.items()}
    return dump_yaml({"relations": relations})

"""Review decisions as a labeling function."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Candidate, Vote
from ..label_model.matrix import LabelMatrix
from ..labeling.base import collect_votes
from .decisions import Decision, read_decisions
from .paths import build_path_pattern, collect_name_words, swap_slots
from .sentences import Excerpt, extract_sentence, find_sentence_mentions

VOTE_VALUES = {"accept": 1, "reject": -1}


class MentionDecisionIndex:
    """Finds the accepted and rejected decisions on a pair, regardless of white space and sentence boundaries."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._entries: dict[tuple[object, ...], list[tuple[str, str, Decision]]] = {}
        for d in decisions:
            if d.text and d.answer in VOTE_VALUES:
                for head, tail in [(d.head, d.tail), (d.tail, d.head)][: 1 + d.symmetric]:
                    key, left, right = _split_context(Excerpt(d.text, head, tail))
                    self._entries.setdefault(key, []).append((left, right, d))

    def __len__(self) -> int:
        return len(self._entries)

    def find_decisions(self, excerpt: Excerpt) -> list[Decision]:
        key, left, right = _split_context(excerpt)
        return [
            decision
            for stored_left, stored_right, decision in self._entries.get(key, ())
            if _is_same_context(left, stored_left) and _is_same_context(right, stored_right)
        ]


class DecisionVotes:
    """Votes as a decisions file says. A decision on a mention is a gold label, and overrides one on its path."""

    def __init__(self, path: str | Path) -> None:
        decisions = read_decisions(path)
        self.texts = list(dict.fromkeys(text for d in decisions for text in d.training_texts))
        """The sentences that were decided on, or shown for a pattern."""
        self._mentions = MentionDecisionIndex(decisions)
        self._paths: dict[str | None, dict[str, int]] = {}
        for d in decisions:
            if d.path and d.answer in VOTE_VALUES:
                for pattern in [d.path, swap_slots(d.path)][: 1 + d.symmetric]:
                    self._paths.setdefault(pattern, {})[d.label] = VOTE_VALUES[d.answer]

    def __call__(self, table: CandidateTable) -> LabelMatrix:
        return collect_votes(table, self._label_document, overrides=["review:mention"])

    def _label_document(self, document: AnalyzedDoc) -> Iterator[Vote]:
        # `rclus extract` writes the parser's sentences, which can include a heading.
        sentence_ids = np.cumsum(document.parse.get_column("SENT_START") == 1).tolist()
        for i, candidate in enumerate(document.candidates):
            votes = {}
            if self._paths:
                for label, value in self._paths.get(_build_pattern(document, candidate), {}).items():
                    votes[label] = Vote(i, label, value, "review:path")
            if self._mentions:
                for excerpt in {extract_sentence(document, candidate, ids) for ids in (sentence_ids, None)}:
                    for d in self._mentions.find_decisions(excerpt):
                        votes[d.label] = Vote(i, d.label, VOTE_VALUES[d.answer], "review:mention")
            yield from (vote for label, vote in votes.items() if label in candidate.labels)


def _build_pattern(document: AnalyzedDoc, candidate: Candidate) -> str | None:
    parse, mentions = document.parse, find_sentence_mentions(document, candidate)
    head, tail = map(document.get_offsets, candidate[:2])
    path = " ".join(parse.get_text(token, token + 1) for token in candidate.path)
    names = collect_name_words(document.get_text(m) for m in mentions if m.kind in ("name", "given"))
    return build_path_pattern(parse.source_text, head, tail, path, names)


def _split_context(excerpt: Excerpt) -> tuple[tuple[object, ...], str, str]:
    """Return a key of the pair, its reversed left context and its right context, all without white space."""
    text, head, tail = excerpt
    start, end = min(head[0], tail[0]), max(head[1], tail[1])
    parts = text[:start], text[end:], text[start:end], text[slice(*head)], text[slice(*tail)]
    left, right, *pair = ("".join(part.split()) for part in parts)
    return (*pair, head < tail), left[::-1], right


def _is_same_context(first: str, second: str) -> bool:
    """Whether two contexts are equal, or one ends at punctuation, where parsers' sentence boundaries differ."""
    short, long = sorted((first, second), key=len)
    boundary = long[max(len(short) - 1, 0) : len(short) + 1]
    return short == long or (long.startswith(short) and not boundary.isalnum())

"""From the scores of overlapping candidates to a document's typed spans."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..text.parse import Parse
from .candidates import TokenRange
from .known_names import KnownNames

THRESHOLD = 0.5
ABBREVIATION = re.compile(r"(?=.*[A-Z])[^\W_][\w-]{1,9}")


class TypedSpan(NamedTuple):
    start: int
    end: int
    type: str
    score: float
    source: str = ""
    """What determined the type, unless the candidate's own score did: an override, or "abbreviation"."""


class ScoredCandidates(NamedTuple):
    """The candidates of one document, and an array with a row for each and a probability for each type."""

    ranges: Sequence[TokenRange]
    probabilities: np.ndarray


def decode_spans(
    parse: Parse, candidates: ScoredCandidates, types: Sequence[str], threshold: float, overrides: KnownNames
) -> list[TypedSpan]:
    """Return disjoint spans in text order. Of overlapping ones, the longest is kept.

    An abbreviation that the document defines has the type of its long form, or none.
    """
    ranges, probabilities = candidates
    matches = list(overrides.find_matches(parse))
    rejected = {(*token_range, name.type) for token_range, name in matches if not name.is_positive}
    accepted = [TypedSpan(*r, name.type, 1.0, name.function) for r, name in matches if name.is_positive]
    rows, columns = np.nonzero(probabilities >= threshold)
    entries: list[tuple[int, int]] = list(zip(rows.tolist(), columns.tolist()))
    scored = [TypedSpan(*ranges[r], types[c], float(probabilities[r, c])) for r, c in entries]
    spans = _select_disjoint(sorted(accepted + scored, key=lambda s: (s.start - s.end, -s.score)), rejected)
    if not (definitions := dict(find_abbreviations(parse))):
        return spans
    by_end = {span.end: span for span in spans}
    uses = {
        token_range: by_end.get(definitions[text])
        for token_range in ranges
        if (text := parse.get_text(*token_range)) in definitions
    }
    abbreviations = [TypedSpan(*r, s.type, s.score, "abbreviation") for r, s in uses.items() if s]
    kept = [span for span in spans if span.source or span[:2] not in uses]
    return _select_disjoint([*kept, *abbreviations], rejected)


def _select_disjoint(spans: list[TypedSpan], rejected: set[tuple[int, int, str]]) -> list[TypedSpan]:
    selected: list[TypedSpan] = []
    covered: set[int] = set()
    for span in spans:
        if span[:3] not in rejected and covered.isdisjoint(tokens := range(span.start, span.end)):
            selected.append(span)
            covered.update(tokens)
    return sorted(selected)


def find_abbreviations(parse: Parse) -> Iterator[tuple[str, int]]:
    """Yield each abbreviation that is defined as in "sulfuric acid (SA)", and the end token of its long form."""
    words = parse.words
    for i in [i for i, word in enumerate(words) if word == "(" and i]:
        end = next((j for j in range(i + 2, min(i + 5, len(words))) if words[j] in (")", ",", ";")), None)
        text = parse.get_text(i + 1, end) if end else ""
        initials = [word[0] for word in words[max(i - len(text) - 3, 0) : i]]
        if ABBREVIATION.fullmatch(text) and text[0].lower() in initials:
            yield text, i

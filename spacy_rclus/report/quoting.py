"""The report's representations of a pair: a quote of its sentence, and its path pattern."""

from collections.abc import Sequence
from itertools import pairwise

from ..data.document import AnalyzedDoc
from ..data.types import Candidate
from ..review.paths import build_path_pattern, collect_name_words
from ..review.sentences import extract_sentence, find_sentence_mentions

CONTEXT_LENGTH = 90
"""The maximum number of characters quoted on either side of an argument."""
type Quote = list[tuple[str, str]]
"""Segments of text, each with its role: "head", "tail" or ""."""


def quote_text(text: str, head: Sequence[int], tail: Sequence[int]) -> Quote:
    """Return the text around two arguments, which may overlap."""
    by_length = sorted([("head", head), ("tail", tail)], key=lambda item: item[1][1] - item[1][0])
    segments = []
    for start, end in pairwise(sorted({0, *head, *tail, len(text)})):
        role = next((role for role, (first, last) in by_length if first <= start < last), "")
        segment = text[start:end]
        prefix = segment[:CONTEXT_LENGTH] if start else ""
        suffix = segment[-CONTEXT_LENGTH:] if end < len(text) else ""
        if not role and len(prefix) + len(suffix) < len(segment):
            segment = f"{prefix.rsplit(' ', 1)[0]} … {suffix.split(' ', 1)[-1]}"
        segments.append((segment, role))
    return segments


def quote_candidate(document: AnalyzedDoc, candidate: Candidate) -> Quote:
    return quote_text(*extract_sentence(document, candidate))


def format_path(document: AnalyzedDoc, candidate: Candidate) -> str:
    """Return the candidate's path without its names, such as "{head} born in * {tail}"."""
    parse, (head, tail) = document.parse, map(document.get_offsets, candidate[:2])
    tokens = (candidate.head.root, *candidate.inner_tokens, candidate.tail.root)
    words = " ".join(parse.get_text(token, token + 1) for token in tokens)
    name_words = collect_name_words(map(document.get_text, find_sentence_mentions(document, candidate)))
    pattern = build_path_pattern(parse.source_text, head, tail, words, name_words)
    return pattern or ("{head} … {tail}" if head < tail else "{tail} … {head}")

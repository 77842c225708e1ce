"""The sentences of a parsed document."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from ..data.document import AnalyzedDoc
from ..data.types import Candidate, Mention
from ..text.offsets import Offsets
from ..text.parse import Parse


class Excerpt(NamedTuple):
    """A part of a document's text, and the offsets of two arguments in that part."""

    text: str
    head: Offsets
    tail: Offsets


def count_sentences(parse: Parse) -> int:
    """Count the sentences that are more than white space."""
    return len({i for i, word in zip(parse.sentence_ids, parse.words) if not word.isspace()})


def shift_offsets(offsets: Offsets, origin: int) -> Offsets:
    """Return `offsets` relative to `origin`."""
    return offsets[0] - origin, offsets[1] - origin


def find_sentence_tokens(sentence_ids: list[int], candidate: Candidate) -> tuple[int, int]:
    """Return the token range of the candidate's sentence, or of all sentences that it spans."""
    head, tail = candidate.head, candidate.tail
    first_id, last_id = sentence_ids[min(head.start, tail.start)], sentence_ids[max(head.end, tail.end) - 1]
    return bisect_left(sentence_ids, first_id), bisect_right(sentence_ids, last_id)


def find_sentence_mentions(document: AnalyzedDoc, candidate: Candidate) -> list[Mention]:
    start, end = (
        bisect_left(document.mentions, token, key=lambda mention: mention.start)
        for token in find_sentence_tokens(document.parse.sentence_ids, candidate)
    )
    return document.mentions[start:end]


def extract_sentence(
    document: AnalyzedDoc, candidate: Candidate, sentence_ids: list[int] | None = None
) -> Excerpt:
    """Return the candidate's sentence without outer white space. `sentence_ids` replaces those of the parse."""
    parse, head, tail = document.parse, *map(document.get_offsets, candidate[:2])
    tokens = find_sentence_tokens(sentence_ids or parse.sentence_ids, candidate)
    start, end = parse.offset_map.to_characters(*tokens)
    text = parse.source_text[start:end]
    start = min(end - len(text.lstrip()), head[0], tail[0])
    end = max(end - len(text) + len(text.rstrip()), head[1], tail[1])
    return Excerpt(parse.source_text[start:end], shift_offsets(head, start), shift_offsets(tail, start))

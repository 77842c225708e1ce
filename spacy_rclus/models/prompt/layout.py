"""Encoding sentences and their prompts as sequences of wordpieces."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...data.document import AnalyzedDoc
from ...data.types import Candidate
from ..runtime import tokenize

MAX_PROMPTS = 48
"""Per sequence. Attention is quadratic in the length, so more prompts are split across sequences."""


class Layout(NamedTuple):
    packed: bool = True
    """A sentence's prompts share one encoding, or each has its own pass, as in the paper."""
    relation_masks: int = 1
    spell_mentions: bool = False
    """The head and tail sub-prompts repeat their mentions' words, as in the paper."""
    max_length: int = 256
    """The most wordpieces of text in a sequence; longer sentences are read in windows."""
    context: int | None = None
    """The tokens that are read on each side of a sentence's requested candidates. By default, all of them."""


class Prompt(NamedTuple):
    row: int
    """The index of its request."""
    masks: list[int]
    """The indices of its masks in the sequence: the head's, the relation's, the tail's."""
    anchors: tuple[list[int], list[int], list[int]]
    """The wordpiece indices of the head, the path and the tail."""


@dataclass
class PromptSequence:
    """One sequence. A token attends to those of its own group and of group 0, which is the text."""

    ids: list[int]
    positions: list[int]
    groups: list[int]
    prompts: list[Prompt] = field(default_factory=list)


def build_sequences(
    requests: Sequence[tuple[AnalyzedDoc, Candidate]], tokenizer: Any, layout: Layout
) -> list[PromptSequence]:
    """Return sequences with a prompt for each request. Text is encoded only around the requested candidates."""
    passages: dict[tuple[int, int, int], list[int]] = {}
    for row, (document, candidate) in enumerate(requests):
        ids = document.parse.sentence_ids
        first, last = sorted((candidate.head, candidate.tail))
        end = max(first.end, last.end) - 1
        key = id(document), bisect_left(ids, ids[first.start]), bisect_right(ids, ids[end])
        passages.setdefault(key, []).append(row)
    if not passages:
        return []
    parses = [requests[rows[0]][0].parse for rows in passages.values()]
    ranges = [
        _trim_range(start, end, [requests[row][1] for row in rows], layout.context)
        for (_, start, end), rows in passages.items()
    ]
    spans = [(parse.starts[start], parse.ends[end - 1]) for parse, (start, end) in zip(parses, ranges)]
    encoded = tokenize(
        tokenizer,
        [parse.text[start:end] for parse, (start, end) in zip(parses, spans)],
        add_special_tokens=False,
        return_offsets_mapping=True,
    )
    sequences: list[PromptSequence] = []
    for rows, (text_offset, _), ids, offsets in zip(
        passages.values(), spans, encoded["input_ids"], encoded["offset_mapping"]
    ):
        starts, ends = ([pair[side] + text_offset for pair in offsets] for side in (0, 1))
        located_by_row = {row: _locate_pieces(*requests[row], starts, ends) for row in rows}
        sequences += _pack_prompts(ids or [tokenizer.unk_token_id], located_by_row, tokenizer, layout)
    return sequences


def _trim_range(start: int, end: int, candidates: list[Candidate], context: int | None) -> tuple[int, int]:
    """Return the tokens from `start` to `end` that are within `context` of the candidates and their paths."""
    if context is None:
        return start, end
    tokens = [
        token
        for head, tail, path, *_ in candidates
        for token in (head.start, head.end - 1, tail.start, tail.end - 1, *path)
    ]
    return max(start, min(tokens) - context), min(end, max(tokens) + 1 + context)


class _CandidatePieces(NamedTuple):
    """A candidate's wordpiece indices."""

    head: list[int]
    path: list[int]
    tail: list[int]
    pivot: int
    """The word that governs the path."""


def _locate_pieces(
    document: AnalyzedDoc, candidate: Candidate, starts: list[int], ends: list[int]
) -> _CandidatePieces:
    parse = document.parse

    def get_pieces(start: int, end: int) -> list[int]:
        first = min(bisect_right(ends, parse.starts[start]), max(len(ends) - 1, 0))
        return list(range(first, max(bisect_left(starts, parse.ends[end - 1]), first + 1)))

    head, tail = (get_pieces(mention.start, mention.end) for mention in (candidate.head, candidate.tail))
    path = {token: get_pieces(token, token + 1)[0] for token in candidate.inner_tokens}
    pivot = next((piece for token, piece in path.items() if parse.heads[token] not in path), None)
    between = min(head[-1], tail[-1], max(head[0], tail[0]) - 1) + 1
    return _CandidatePieces(head, list(path.values()) or [between], tail, between if pivot is None else pivot)


def _select_window(located: _CandidatePieces, length: int, size: int) -> tuple[int, ...]:
    """Return the wordpiece indices to encode for a candidate. They always include all of both mentions."""
    first, last = min(located.head[0], located.tail[0]), max(located.head[-1], located.tail[-1])
    if last in (window := _get_aligned_range(first, length, size)):
        return tuple(window)
    pieces: set[int] = set()
    for mention in (located.head, located.tail):
        pieces.update(_get_aligned_range(mention[0], length, size // 2), mention)
    return tuple(sorted(pieces))


def _get_aligned_range(first: int, length: int, size: int) -> range:
    """Return `size` indices from before `first`, aligned to a stride so that candidates share them."""
    stride = max(size // 2, 1)
    start = min(max((first - size // 8) // stride * stride, 0), max(length - size, 0))
    return range(start, min(start + size, length))


def _pack_prompts(
    ids: list[int], located_by_row: dict[int, _CandidatePieces], tokenizer: Any, layout: Layout
) -> Iterator[PromptSequence]:
    windows: dict[tuple[int, ...], list[int]] = {}
    for row, located in located_by_row.items():
        windows.setdefault(_select_window(located, len(ids), layout.max_length), []).append(row)
    step = MAX_PROMPTS if layout.packed else 1
    for window, rows in windows.items():
        text = [tokenizer.cls_token_id, *(ids[piece] for piece in window), tokenizer.sep_token_id]
        index_by_piece = {piece: i for i, piece in enumerate(window, start=1)}
        for start in range(0, len(rows), step):
            sequence = PromptSequence(list(text), list(range(len(text))), [0] * len(text))
            for row in rows[start : start + step]:
                head, path, tail = (
                    [index_by_piece[p] for p in pieces if p in index_by_piece]
                    for pieces in located_by_row[row][:3]
                )
                pivot = index_by_piece.get(located_by_row[row].pivot, head[-1])
                _add_prompt(
                    sequence, row, (head, path or [pivot], tail), pivot, tokenizer.mask_token_id, layout
                )
            yield sequence


def _add_prompt(
    sequence: PromptSequence,
    row: int,
    anchors: tuple[list[int], list[int], list[int]],
    pivot: int,
    mask: int,
    layout: Layout,
) -> None:
    """Append "[MASK] head [MASK]... [MASK] tail". Packed, each token takes the position of its anchor."""
    head, _, tail = anchors
    spelled = layout.spell_mentions
    tokens = [(True, head[0]), *((False, i) for i in head if spelled)]
    tokens += [(True, pivot + i) for i in range(layout.relation_masks)]
    tokens += [(True, tail[0]), *((False, i) for i in tail if spelled)]
    start = len(sequence.ids)
    sequence.ids += [mask if is_mask else sequence.ids[position] for is_mask, position in tokens]
    sequence.positions += (
        [position for _, position in tokens] if layout.packed else range(start, len(sequence.ids))
    )
    sequence.groups += [len(sequence.prompts) + 1 if layout.packed else 0] * len(tokens)
    sequence.prompts.append(
        Prompt(row, [start + i for i, (is_mask, _) in enumerate(tokens) if is_mask], anchors)
    )

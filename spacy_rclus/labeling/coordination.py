"""Coordinated arguments: lists that "respectively" aligns, and reciprocal or distributive subjects."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..data.document import AnalyzedDoc
from ..data.types import Mention, Vote
from ..schema import Schema
from ..text.parse import SUBJECTS, Parse
from .definitions import DefinitionIndex, Entries


def find_misaligned_items(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """With "respectively", items of two lists of equal length are related only at equal indices."""
    parse = document.parse
    cues = parse.lexicon.alignment_cues
    if cues.isdisjoint(parse.words):
        return
    sentence_ids = {parse.sentence_ids[i] for i, word in enumerate(parse.words) if word in cues}
    positions: dict[Mention, tuple[int, int]] = {}
    for sentence_id, mentions in groupby(document.mentions, key=lambda m: parse.sentence_ids[m.start]):
        for items in _find_lists(parse, list(mentions)) if sentence_id in sentence_ids else ():
            positions |= {mention: (position, len(items)) for position, mention in enumerate(items)}
    for i, (head, tail, _, _, labels) in enumerate(document.candidates):
        if head in positions and tail in positions:
            (head_index, head_count), (tail_index, tail_count) = positions[head], positions[tail]
            if head_count == tail_count and head_index != tail_index and not _is_conjoined(parse, head, tail):
                yield i, labels


def find_gapped_pairs(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """The arguments are in different conjuncts: Beta and 2005 in "founded Beta in 1999 and Gamma in 2005"."""
    parse = document.parse
    conjuncts: dict[int, tuple[int, int]] = {}
    for verb, boundaries, arcs in parse.gappings:
        objects = [boundaries[0], *(token for token, _, dep in arcs if dep == "conj")]
        prepositions = [c for c in parse.children[verb] if c > boundaries[0] and parse.deps[c] == "prep"]
        for token in (*objects, *(c for p in prepositions for c in parse.children.get(p, ()))):
            conjuncts[token] = verb, bisect_right(boundaries, token)
    for i, (head, tail, _, _, labels) in enumerate(document.candidates if conjuncts else ()):
        first, second = conjuncts.get(head.root), conjuncts.get(tail.root)
        if first and second and first[0] == second[0] and first != second:
            yield i, labels


def _find_lists(parse: Parse, mentions: list[Mention]) -> Iterator[list[Mention]]:
    """Yield each run of the form "A, B and C", by the words alone: the parser often misattaches its items."""
    items: list[Mention] = []
    for previous, mention in pairwise(mentions):
        separator = _get_separator(parse, previous, mention)
        if previous.labels[0] not in mention.labels and mention.labels[0] not in previous.labels:
            items = []
        elif separator in (["and"], [",", "and"]):
            yield [*items, previous, mention]
            items = []
        else:
            items = [*items, previous] if separator == [","] else []


def _get_separator(parse: Parse, first: Mention, second: Mention) -> list[str]:
    """Return the words between two mentions, without articles and repeated prepositions."""
    ignored = parse.lexicon.definite | parse.lexicon.oblique_prepositions
    return [word for word in parse.words[first.end : second.start] if word not in ignored]


def _is_conjoined(parse: Parse, *mentions: Mention) -> bool:
    return _get_separator(parse, *sorted(mentions)) in (["and"], [",", "and"])


def find_distributive_subjects(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """In "Ada and Tom both married", a symmetric relation does not hold between the conjuncts."""
    parse = document.parse
    cues = parse.lexicon.distributive_cues
    for i, (head, tail, _, inner_tokens, labels) in enumerate(
        () if cues.isdisjoint(parse.words) else document.candidates
    ):
        if not inner_tokens and _is_conjoined(parse, head, tail):
            start, end = min(head.start, tail.start), max(head.end, tail.end)
            context = parse.words[max(start - 1, 0) : start] + parse.words[end : end + 2]
            is_reciprocal = not parse.lexicon.reciprocal_pronouns.isdisjoint(
                pairwise(parse.words[end : end + 3])
            )
            if not cues.isdisjoint(context) and not is_reciprocal:
                yield i, [label for label in labels if schema.relations[label].symmetric]


def vote_reciprocal(
    document: AnalyzedDoc, triggers: dict[int, set[str]], symmetric_labels: frozenset[str]
) -> Iterator[Vote]:
    """Match "Ada and Tom married" and "Ada and Eva are sisters", whose trigger is not on the path.

    `triggers` has the labels that each token triggers. The construction is as precise as a surface pattern.
    """
    parse = document.parse
    labels_by_pair: dict[frozenset[int], frozenset[str]] = {}
    for token, labels in triggers.items():
        if symmetric_labels.isdisjoint(labels) or _has_complement(parse, token):
            continue
        is_predicate = parse.deps[token] in ("attr", "acomp")
        subject = parse.find_child(parse.heads[token] if is_predicate else token, SUBJECTS)
        if subject is not None and (conjunct := parse.find_child(subject, {"conj"})) is not None:
            labels_by_pair[frozenset((subject, conjunct))] = symmetric_labels & labels
    for i, (head, tail, _, _, allowed) in enumerate(document.candidates if labels_by_pair else ()):
        for label in sorted(labels_by_pair.get(frozenset((head.root, tail.root)), ())):
            if label in allowed:
                yield from (Vote(i, label, 1, f"{source}:{label}") for source in ("surface", "path"))


def _has_complement(parse: Parse, token: int) -> bool:
    """Whether the predicate `token` names another party: "married Eva", "sisters of Eva", "her sisters"."""
    return any(
        (parse.deps[child] in ("dobj", "poss") or parse.words[child] in ("to", "of", "by", "with"))
        and parse.lexicon.reciprocal_pronouns.isdisjoint(pairwise(parse.words[child - 1 : child + 3]))
        for child in parse.children.get(token, ())
    )

"""Selecting what to review in `rclus extract` output: a random sample of mentions, or path patterns."""

import heapq
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import chain, zip_longest

from ..corpus import Record
from ..errors import RclusError
from ..text.offsets import Offsets
from .decisions import Answer, Decision
from .paths import build_path_pattern, collect_name_words
from .sentences import shift_offsets

SAMPLE_SIZE = 1000
"""The maximum number of mentions of one relation in a random sample."""
MAX_EXAMPLES = 5
MIN_ERROR_RATE = 0.1
"""The assumed error rate of confident predictions, so that a frequent pattern always has some priority."""


@dataclass(frozen=True, order=True)
class Extraction:
    """One extracted relation in its sentence. The sort order is a deterministic shuffle."""

    shuffle_key: bytes
    record: str
    start: int
    """The sentence's offset in the record's text."""
    text: str
    head: Offsets
    tail: Offsets
    label: str
    score: float
    symmetric: bool
    pattern: str | None = field(compare=False)

    @property
    def key(self) -> tuple[object, ...]:
        return self.make_decision("skip").key

    def make_decision(self, answer: Answer, extraction: str | None = None) -> Decision:
        return Decision(
            answer=answer,
            label=self.label,
            symmetric=self.symmetric,
            text=self.text,
            head=self.head,
            tail=self.tail,
            extraction=extraction,
        )


@dataclass
class PathGroup:
    """The mentions of one relation that share a path pattern."""

    label: str
    pattern: str
    count: int = 0
    expected_errors: float = 0.0
    """The number of wrong mentions, estimated from their scores."""
    examples: list[Extraction] = field(default_factory=list)

    @property
    def key(self) -> tuple[object, ...]:
        return self.make_decision("skip").key

    def make_decision(self, answer: Answer, extraction: str | None = None) -> Decision:
        return Decision(
            answer=answer,
            label=self.label,
            symmetric=all(example.symmetric for example in self.examples),
            path=self.pattern,
            examples=tuple(example.text for example in self.examples),
            extraction=extraction,
        )


@dataclass
class Sample:
    """For each relation, the total number of mentions, and some of them in random order."""

    totals: Counter[str]
    mentions: dict[str, list[Extraction]]


def read_extractions(records: Iterable[Record]) -> Iterator[Extraction]:
    """Yield the facts in the output of `rclus extract`. A symmetric one is yielded once, with the head first."""
    for record in records:
        relations = [r for r in record.get("relations") or () if r.get("modality", "fact") == "fact"]
        for key in ("score", "sentence", "path"):
            if any(key not in relation for relation in relations):
                raise RclusError(
                    f'Record "{record["id"]}" has a relation without a "{key}". Review takes the JSON Lines '
                    "output of `rclus extract`."
                )
        text = record["text"]
        pairs = {(r["label"], tuple(r["head"]), tuple(r["tail"])) for r in relations}
        names = sorted(
            (m["start"], m["end"]) for m in record.get("mentions", ()) if m["kind"] in ("name", "given")
        )
        for relation in relations:
            label, head, tail = relation["label"], tuple(relation["head"]), tuple(relation["tail"])
            is_symmetric = (label, tail, head) in pairs
            if is_symmetric and tail < head:
                continue
            start, end = relation["sentence"]
            sentence_names = names[bisect_left(names, (start,)) : bisect_left(names, (end,))]
            name_words = collect_name_words(text[a:b] for a, b in sentence_names)
            # Decisions of format 1 are attributed to a file by this order, so the hash must not change.
            identity = repr((record["id"], label, head, tail, relation["score"]))
            yield Extraction(
                blake2b(identity.encode(), digest_size=8).digest(),
                str(record["id"]),
                start,
                text[start:end],
                shift_offsets(head, start),
                shift_offsets(tail, start),
                label,
                relation["score"],
                is_symmetric,
                build_path_pattern(text, head, tail, relation["path"], name_words),
            )


def draw_sample(extractions: Iterable[Extraction]) -> Sample:
    """Return a uniform sample of each relation's mentions, in memory that does not grow with the file."""
    sample = Sample(Counter(), {})
    for extraction in extractions:
        sample.totals[extraction.label] += 1
        reservoir = sample.mentions.setdefault(extraction.label, [])
        reservoir.append(extraction)
        if len(reservoir) == 2 * SAMPLE_SIZE:
            reservoir[:] = heapq.nsmallest(SAMPLE_SIZE, reservoir)
    sample.mentions = {
        label: heapq.nsmallest(SAMPLE_SIZE, sample.mentions[label])
        for label, _ in sample.totals.most_common()
    }
    return sample


def choose_mentions(sample: Sample, decisions: Collection[Decision] = ()) -> list[Extraction]:
    """Return the sample's undecided mentions, in round-robin order of their relations."""
    decided_keys = {decision.key for decision in decisions}
    undecided: dict[tuple[object, ...], Extraction] = {}
    for extraction in filter(None, chain.from_iterable(zip_longest(*sample.mentions.values()))):
        if (key := extraction.key) not in decided_keys:
            undecided.setdefault(key, extraction)
    return list(undecided.values())


def choose_paths(extractions: Iterable[Extraction], decisions: Collection[Decision] = ()) -> list[PathGroup]:
    """Return the undecided patterns that occur in several sentences, by descending `expected_errors`."""
    groups: dict[tuple[str, str], PathGroup] = {}
    for extraction in extractions:
        if extraction.pattern is not None:
            key = extraction.label, extraction.pattern
            group = groups.setdefault(key, PathGroup(*key))
            group.count += 1
            group.expected_errors += max(min(extraction.score, 1 - extraction.score), MIN_ERROR_RATE)
            if all(extraction.text != example.text for example in group.examples):
                group.examples = sorted([*group.examples, extraction])[:MAX_EXAMPLES]
    decided_keys = {decision.key for decision in decisions}
    repeated = [g for g in groups.values() if len(g.examples) > 1 and g.key not in decided_keys]
    return sorted(repeated, key=lambda group: (-group.expected_errors, group.label, group.pattern))

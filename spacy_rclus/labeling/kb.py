"""Distant supervision from a table of facts."""

import re
from collections.abc import Iterable, Iterator
from itertools import product

from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Vote
from ..label_model.matrix import LabelMatrix
from ..schema import Schema
from ..text.dates import find_possible_dates, warn_of_ambiguous_dates
from ..text.lexicon import Lexicon
from ..text.names import normalize_name, strip_possessive
from .base import collect_votes

type Fact = tuple[str, str, str]
_UNQUALIFIED = ","
"""Ends the key of a name whose qualifier is omitted, so "Paris, France" matches "Paris" but not "Paris, Texas"."""


class KnowledgeBase:
    """Finds the candidates whose two entities are the head and tail of a fact.

    Names are compared by `normalize_name`. One of the two may be short: a person's last name or first and
    last names, or a place without the qualifier after its comma.
    """

    def __init__(self, facts: Iterable[Fact], schema: Schema, lexicon: Lexicon) -> None:
        self._person_label = lexicon.person
        self._label_bits = {label: 1 << i for i, label in enumerate(schema.labels)}
        self._full_index: dict[str, int] = {}
        self._short_index: dict[str, int] = {}
        is_person = {
            label: [lexicon.person in schema.entity_labels(types) for types in (relation.head, relation.tail)]
            for label, relation in schema.relations.items()
        }
        ambiguous_dates = []
        for head, label, tail in facts:
            if len(find_possible_dates(tail)) > 1:
                ambiguous_dates.append(tail)
            (head, *short_heads), (tail, *short_tails) = map(_build_keys, (head, tail), is_person[label])
            entries = [(self._full_index, head, tail)]
            entries += [(self._short_index, short, tail) for short in short_heads]
            entries += [(self._short_index, head, short) for short in short_tails]
            for index, first, second in entries:
                keys = [f"{first}\t{second}", f"{second}\t{first}"][: 1 + schema.relations[label].symmetric]
                for key in keys:
                    index[key] = index.get(key, 0) | self._label_bits[label]
        warn_of_ambiguous_dates(ambiguous_dates, "The knowledge base")

    def __call__(self, table: CandidateTable) -> LabelMatrix:
        """Vote for each match. The value is its number of full names."""
        return collect_votes(
            table,
            lambda d: (
                Vote(i, label, 1 + is_full, f"kb:{label}") for i, label, is_full in self.find_matches(d)
            ),
        )

    def find_matches(self, document: AnalyzedDoc) -> Iterator[tuple[int, str, bool]]:
        """Yield (candidate index, label, whether both names are full) for each match with a fact."""
        keys = self._build_entity_keys(document)
        for index, candidate in enumerate(document.candidates):
            full_bits = short_bits = 0
            for head, tail in product(keys[candidate.head.entity], keys[candidate.tail.entity]):
                key = f"{head}\t{tail}"
                full_bits |= self._full_index.get(key, 0)
                short_bits |= self._short_index.get(key, 0)
            if matched_bits := full_bits | short_bits:
                for label in candidate.labels:
                    if matched_bits & self._label_bits[label]:
                        yield index, label, bool(full_bits & self._label_bits[label])

    def _build_entity_keys(self, document: AnalyzedDoc) -> dict[int, set[str]]:
        """Return the lookup keys of each entity id, from its mentions that are names."""
        text, starts, ends = document.parse.text, document.parse.starts, document.parse.ends
        mentions = {(starts[mention.start], ends[mention.end - 1]): mention for mention in document.mentions}
        by_start = {start: (end, mention) for (start, end), mention in mentions.items()}
        keys: dict[int, set[str]] = {mention.entity: set() for mention in document.mentions}
        for (start, end), mention in mentions.items():
            if mention.kind in ("pronoun", "noun"):
                continue
            is_person = mention.labels[0] == self._person_label
            key = normalize_name(strip_possessive(text, start, end, is_person=is_person))
            qualified_key = key + _UNQUALIFIED
            if not is_person and text.startswith(", ", end) and end + 2 in by_start:
                qualifier_end, qualifier = by_start[end + 2]
                if qualifier.labels[0] == mention.labels[0] != "ORG":
                    qualified_key = normalize_name(text[start:qualifier_end])
            keys[mention.entity] |= {key, qualified_key}
        return keys


def _build_keys(name: str, is_person: bool) -> list[str]:
    """Return the key of the full `name`, followed by the keys of its short forms."""
    keys = [key := normalize_name(name)]
    if ("," in name or "(" in name) and not any(map(str.isdigit, key)):
        first, *qualifiers = re.split("[,(]", name)
        key = normalize_name(first)
        keys.append(key if is_person or "," not in name else key + _UNQUALIFIED)
        keys += [normalize_name(f"{first} {qualifier}") for qualifier in qualifiers if len(qualifiers) > 1]
    if is_person and len(words := key.split()) > 1:
        keys += [words[-1], f"{words[0]} {words[-1]}"][: len(words) - 1]
    return keys

"""The labeling functions that know names: word lists, examples, the KB, decisions and the base pipeline."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..data.storage import SPANS_KEY
from ..label_model.matrix import LabelMatrix
from ..mentions.values import VALUE_LABELS
from ..schema import Schema, parse_example
from ..text.parse import Parse
from ..text.word_list import WordList
from .candidates import NOMINAL_DEPS, TokenRange
from .table import PhraseTable

OVERRIDES = ("word list", "example", "review")
"""The functions whose votes are gold labels, in training and at inference."""


class KnownName(NamedTuple):
    """The vote of `function` that `phrase` is, or is not, a name of `type`."""

    phrase: str
    type: str
    is_positive: bool
    function: str


class KnownNames:
    """Finds known names in any letter case and inflection."""

    def __init__(self, names: Iterable[KnownName]) -> None:
        self.names = list(dict.fromkeys(names))
        entries = ((name.phrase, str(index)) for index, name in enumerate(self.names))
        self._word_list = WordList(entries, exact_acronyms=True)

    def find_matches(self, parse: Parse) -> Iterator[tuple[TokenRange, KnownName]]:
        """Yield each match, except a word that is used as a verb."""
        for start, end, indices in self._word_list.find_matches(parse):
            if end - start > 1 or parse.pos[start] != "VERB" or parse.deps[start] in NOMINAL_DEPS:
                yield from (((start, end), self.names[int(index)]) for index in indices)

    def label_table(self, table: PhraseTable) -> LabelMatrix:
        votes = {
            (candidates[token_range], table.types.index(name.type), name.function): 2 * name.is_positive - 1
            for parse, candidates in zip(table.parses, table.candidates)
            for token_range, name in self.find_matches(parse)
            if token_range in candidates
        }
        entries = ((*key, value) for key, value in votes.items())
        return LabelMatrix.from_entries(table.label_mask, entries, overrides=OVERRIDES)


def select_overrides(names: Iterable[KnownName]) -> KnownNames:
    return KnownNames(name for name in names if name.function in OVERRIDES)


def list_schema_names(schema: Schema) -> Iterator[KnownName]:
    """Yield the words and examples of the described types, and the arguments of the relations' examples."""
    for name in schema.descriptions:
        entity_type = schema.entities[name]
        yield from (KnownName(word, name, True, "word list") for word in entity_type.words)
        yield from (KnownName(phrase, name, True, "example") for phrase in entity_type.examples)
        yield from (KnownName(phrase, name, False, "example") for phrase in entity_type.counter_examples)
    for label, relation in schema.relations.items():
        for text, offsets in map(parse_example, relation.examples):
            head, tail = (text[slice(*offsets[role])] for role in ("head", "tail"))
            yield from list_argument_names(schema, [(head, label, tail)], "relation example")


def list_argument_names(
    schema: Schema, facts: Iterable[tuple[str, str, str]], function: str
) -> Iterator[KnownName]:
    """Yield each argument of `facts` whose relation allows it only one type, a described one."""
    for head, label, tail in facts:
        for phrase, types in ((head, schema.relations[label].head), (tail, schema.relations[label].tail)):
            if len(types) == 1 and types[0] in schema.descriptions:
                yield KnownName(phrase, types[0], True, function)


def label_base_entities(table: PhraseTable, schema: Schema) -> LabelMatrix:
    """Vote for a type on entities and given spans with one of its labels, and against it on dates and numbers."""
    labels = {
        id(parse): {
            (s.start, s.end): s.label_ for s in (*parse.doc.ents, *parse.doc.spans.get(SPANS_KEY, ()))
        }
        for parse in table.parses
    }

    def compute_label_shares(accepted: frozenset[str]) -> np.ndarray:
        return table.compute_shares(lambda parse, start, end: labels[id(parse)].get((start, end)) in accepted)

    values = np.stack([compute_label_shares(schema.entity_labels((name,))) for name in table.types], axis=1)
    values = np.where(values > 0, values, -compute_label_shares(VALUE_LABELS)[:, None])
    return LabelMatrix.from_array(table.label_mask, "base label", values, values != 0)

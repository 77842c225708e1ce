"""Discovery on the statements that no relation labels: relations that the schema may be missing."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Candidate
from ..discovery.draft import format_relation
from ..discovery.paths import group_statements
from ..discovery.relations import DEFAULT_ENCODER, discover_relations, iter_distinct_statements
from ..discovery.statements import Statement, find_statements
from ..pipeline.analysis import Analyzer
from ..schema import RelationType, Schema
from ..text.parse import Parse
from .quoting import Quote, quote_text

SAMPLE_CHARACTERS = 300_000
MIN_SENTENCES = 3
MAX_LABELLED_SHARE = 0.25
"""A path with a larger share of labelled pairs is a wording of a relation that the schema has."""
MAX_RELATIONS = 15
MAX_EXAMPLES = 2


class MissingRelation(NamedTuple):
    name: str
    definition: RelationType
    sentence_count: int
    examples: list[Quote]
    yaml: str


def find_missing_relations(
    parses: Iterable[Parse], table: CandidateTable, probabilities: np.ndarray, encoder: str
) -> list[MissingRelation]:
    """Return the most frequent relations among the unlabelled paths in `parses`.

    Synonyms are merged only if the build's `encoder` is the one that discovery is calibrated for, so that the
    report downloads no model.
    """
    positives = table.get_rows(np.flatnonzero((probabilities >= 0.5).any(axis=1)))
    labelled = {_get_pair_key(*row) for row in positives}
    statements: list[Statement] = []
    for path in group_statements(_sample_statements(parses, table.schema)):
        unlabelled = [s for s in path.statements if _get_pair_key(s.document, s.candidate) not in labelled]
        if len(unlabelled) >= (1 - MAX_LABELLED_SHARE) * len(path.statements):
            statements += unlabelled
    relations = discover_relations(
        statements,
        MAX_RELATIONS,
        encoder=encoder if encoder == DEFAULT_ENCODER else None,
        reserved_names=table.schema.labels,
    )
    return [
        MissingRelation(
            *relation[:3],
            [
                quote_text(*s.sentence)
                for s in islice(iter_distinct_statements(relation.statements), MAX_EXAMPLES)
            ],
            format_relation(relation),
        )
        for relation in relations
        if relation.sentence_count >= MIN_SENTENCES
    ]


def _get_pair_key(document: AnalyzedDoc, candidate: Candidate) -> tuple[str, frozenset[tuple[int, int]]]:
    """The key is the same in both directions, and for all mentions of the two entities in one sentence."""
    return document.parse.text, frozenset(map(document.get_local_id, candidate[:2]))


def _sample_statements(parses: Iterable[Parse], schema: Schema) -> Iterator[Statement]:
    """Yield the statements in the first `SAMPLE_CHARACTERS` of `parses`."""
    analyzer, remaining = Analyzer(schema), SAMPLE_CHARACTERS
    for parse in parses:
        mentions = [m for m in analyzer.apply_schema(parse) if parse.starts[m.start] < remaining]
        yield from find_statements(AnalyzedDoc(parse, mentions, []))
        if (remaining := remaining - len(parse.text)) <= 0:
            return

"""Grouping statements by their typed path."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from ..text.lexicon import get_gloss
from .predicates import Predicate
from .statements import Statement

MIN_RETYPING_RATIO = 3
"""A statement moves to alternative types of its mentions, if its predicate has those this many times as often."""
type TypePair = tuple[str, str]


class TypedPath(NamedTuple):
    """The statements that share a predicate and two types."""

    types: TypePair
    """The glosses of the entity labels, so that GPE and LOC are one type."""
    statements: list[Statement]

    @property
    def predicate(self) -> Predicate:
        """The most frequent wording, of those that occur verbatim if any does."""
        counts = Counter(statement.predicate for statement in self.statements)
        return max(counts, key=lambda predicate: (predicate.is_verbatim, counts[predicate]))


def group_statements(statements: Iterable[Statement]) -> list[TypedPath]:
    """Return the typed paths by descending frequency. A sentence that the corpus repeats counts once."""
    by_predicate: dict[tuple[str, ...], dict[object, Statement]] = defaultdict(dict)
    for statement in statements:
        by_predicate[statement.predicate.key].setdefault(statement.sentence, statement)
    paths = []
    for unique in by_predicate.values():
        members = [(statement, _list_type_pairs(statement)) for statement in unique.values()]
        counts = Counter(pairs[0] for _, pairs in members)
        # Each path needs a statement of its own types, from which a relation takes its labels.
        retained = {pairs[0] for _, pairs in members if _select_types(pairs, counts) == pairs[0]}
        by_types: dict[TypePair, list[Statement]] = defaultdict(list)
        for statement, pairs in members:
            types = _select_types(pairs, counts)
            by_types[types if types in retained else pairs[0]].append(statement)
        paths += [TypedPath(*item) for item in by_types.items()]
    return sorted(paths, key=lambda path: -count_sentences(path.statements))


def _select_types(pairs: list[TypePair], counts: Counter[TypePair]) -> TypePair:
    dominant = max(pairs, key=counts.__getitem__)
    return dominant if counts[dominant] >= MIN_RETYPING_RATIO * counts[pairs[0]] else pairs[0]


def count_sentences(statements: Iterable[Statement]) -> int:
    return len({statement.sentence.text for statement in statements})


def get_primary_types(statement: Statement) -> TypePair:
    return _list_type_pairs(statement)[0]


def _list_type_pairs(statement: Statement) -> list[TypePair]:
    """Return the types that the two mentions may have, the most probable pair first."""
    lexicon = statement.document.parse.lexicon
    heads, tails = ([get_gloss(lexicon, label) for label in m.labels] for m in statement.candidate[:2])
    return list(product(heads, tails))

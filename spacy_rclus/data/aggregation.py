"""Aggregation of one document's statements into facts."""

import math
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from ..text.dates import are_dates_compatible, parse_date
from ..text.names import split_legal_form
from ..text.offsets import Offsets
from .details import Details, group_by_details
from .statements import Argument, Statement, drop_repetitions
from .types import Entity

MAX_SCORE = 0.9999
SEPARATOR_LENGTH = len(", ")


class StatementGroup(NamedTuple):
    """A fact whose evidence is still in character offsets."""

    head: Entity
    tail: Entity
    score: float
    details: Details
    statements: list[Statement]
    """In text order. Those of a symmetric relation all have the word order of the first."""


def aggregate_statements(statements: Iterable[Statement], kb_ids: Mapping[int, str]) -> list[StatementGroup]:
    """Group the factual `statements` between named entities, in order of their first statement.

    `kb_ids` has the knowledge base id of each linked entity, by entity id.
    """
    by_id: dict[tuple[int, str], Entity] = {}
    by_name: dict[tuple[str, str], Entity] = {}

    def get_entity(argument: Argument) -> Entity | None:
        """Equal values, such as two mentions of "1990", have different entity ids but are one `Entity`."""
        kb_id = kb_ids.get(argument.entity, "")
        if not (name := argument.name or kb_id):
            return None
        if (argument.entity, name) not in by_id:
            key = (kb_id, "") if kb_id else (_get_name_key(name), argument.label)
            entity = Entity(name, argument.label, tuple(argument.aliases), kb_id)
            by_id[argument.entity, name] = by_name.setdefault(key, entity)
        return by_id[argument.entity, name]

    by_triple: dict[tuple[Entity, str, Entity], list[Statement]] = {}
    for statement in statements:
        head, label, tail = get_entity(statement.head), statement.label, get_entity(statement.tail)
        if statement.modality == "fact" and head and tail:
            if (
                statement.is_symmetric
                and (head, label, tail) not in by_triple
                and ((tail, label, head) in by_triple or statement.tail.start < statement.head.start)
            ):
                head, tail = tail, head
                statement = statement.swap_arguments()
            by_triple.setdefault((head, label, tail), []).append(statement)
    groups = [
        StatementGroup(head, tail, _combine_scores(members), details, members)
        for (head, _, tail), triple_statements in by_triple.items()
        for details, members in group_by_details(drop_repetitions(triple_statements), attrgetter("details"))
    ]
    return sorted(_select_functional_tails(groups), key=_get_first_offsets)


def _get_first_offsets(group: StatementGroup) -> tuple[Offsets, ...]:
    first = group.statements[0]
    return first.sentence, first.head.offsets, first.tail.offsets


def _get_name_key(name: str) -> str:
    words, legal_form = split_legal_form(name)
    return parse_date(name) or " ".join((*words, legal_form))


def _combine_scores(statements: list[Statement]) -> float:
    """Return the noisy-OR of each sentence's best score."""
    scores = {s.sentence: s.score for s in sorted(statements, key=attrgetter("score"))}
    return min(round(1 - math.prod(1 - score for score in scores.values()), 4), MAX_SCORE)


def _select_functional_tails(groups: list[StatementGroup]) -> list[StatementGroup]:
    """Keep the best tail of each head and functional relation. A former value does not compete with a later one."""
    selected: list[StatementGroup] = []
    competitors: dict[tuple[object, ...], list[StatementGroup]] = {}
    for group in groups:
        statement, details = group.statements[0], group.details
        if statement.is_functional:
            period = details.temporal_status == "ended", details.end_date
            competitors.setdefault((group.head, statement.label, period), []).append(group)
        else:
            selected.append(group)
    for options in competitors.values():
        selected += _collect_address(_select_best_tail(options), options)
    return selected


def _collect_address(best: StatementGroup, groups: list[StatementGroup]) -> list[StatementGroup]:
    """Return `best`, and the `groups` whose tails form one address with it, as in "Austin, Texas"."""
    if len(groups) == 1 or parse_date(best.tail.name):
        return [best]
    by_start = {s.tail.start: (group, s.tail) for group in groups for s in group.statements}
    by_end = {tail.end: (group, tail) for group, tail in by_start.values()}
    parts = {best.tail: best}
    for statement in best.statements:
        first = last = statement.tail
        while neighbor := by_start.get(last.end + SEPARATOR_LENGTH):
            group, last = neighbor
            parts.setdefault(group.tail, group)
        while neighbor := by_end.get(first.start - SEPARATOR_LENGTH):
            group, first = neighbor
            parts.setdefault(group.tail, group)
    return list(parts.values())


def _select_best_tail(groups: list[StatementGroup]) -> StatementGroup:
    """Return the group with the best score. Compatible dates support each other, and the most precise is kept."""
    best, *others = sorted(groups, key=attrgetter("score"), reverse=True)
    best_date = parse_date(best.tail.name) if others else None
    for group in others:
        if best_date and (date := parse_date(group.tail.name)) and are_dates_compatible(date, best_date):
            statements = sorted(best.statements + group.statements, key=attrgetter("sentence"))
            best, best_date = (group, date) if len(date) > len(best_date) else (best, best_date)
            best = best._replace(score=_combine_scores(statements), statements=statements)
    return best

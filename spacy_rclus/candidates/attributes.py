"""The modality, dates, temporal status and qualifiers of an accepted statement."""

from collections.abc import Iterator

from ..data.details import Details, TemporalStatus
from ..data.document import AnalyzedDoc
from ..data.types import Candidate, Modality
from ..schema import Schema
from .interval import Interval, find_interval
from .modality import detect_modality
from .predication import Predication
from .qualifiers import find_qualifiers
from .status import (
    find_ending_event,
    find_later_departure,
    has_current_cue,
    has_former_cue,
    is_past_tense,
    is_present_tense,
    is_state_verb,
)


def extract_attributes(
    document: AnalyzedDoc, candidate: Candidate, schema: Schema, label: str
) -> Iterator[tuple[Modality, Details]]:
    """Yield what the sentence states about the relation `label` between the mentions of `candidate`.

    There is one item for each event: "invested in Beta in 2019 and again in 2021" has two.
    """
    relation = schema.relations[label]
    labels = {name: schema.entity_labels(types) for name, types in relation.qualifiers.items()}
    first = Predication(document, candidate, relation)
    for statement in (first, *first.iter_repetitions()):
        modality, interval, status = read_time(statement)
        start_date, end_date = (date.value if date else None for date in interval[:2])
        if start_date and end_date and start_date[: len(end_date)] > end_date:
            start_date = end_date = None
        if statement is first or start_date or end_date:
            qualifiers = find_qualifiers(statement, labels) if labels else {}
            yield modality, Details(start_date, end_date, status, qualifiers)


def read_time(statement: Predication) -> tuple[Modality, Interval, TemporalStatus | None]:
    """Return the modality, dates and status, which depend on each other."""
    modality = detect_modality(statement.parse, statement.candidate)
    if modality in statement.phrases.modalities:
        modality = "fact"
    if _has_atemporal_argument(statement):
        return modality, Interval(), None
    if (verb := find_ending_event(statement)) is not None:
        return _read_ending(statement, verb, modality)
    is_planned = modality == "planned"
    # In "agreed on Monday to buy", Monday is in the past.
    prefer_future = is_planned and not any(is_past_tense(statement, verb) for verb in statement.verbs)
    interval = find_interval(statement, statement.predicates, is_ending=False, prefer_future=prefer_future)
    if modality == "fact" and (verb := find_later_departure(statement)) is not None:
        end_date = find_interval(statement, frozenset({verb}), is_ending=True).end_date
        return (
            modality,
            Interval(interval.start_date, end_date if end_date != interval.start_date else None),
            "ended",
        )
    if modality == "negated" and _is_negated_continuation(statement, interval):
        return "fact", Interval(end_date=interval.start_date), "ended"
    if _is_delayed_start(statement):
        return modality, Interval(start_date=interval.end_date), None
    if is_planned and _is_continuation(statement):
        return "fact", interval, "current"
    if modality == "fact" and _starts_in_future(statement, interval):
        modality = "planned"
    return modality, interval, _get_status(statement, interval) if modality in ("fact", "alleged") else None


def _has_atemporal_argument(statement: Predication) -> bool:
    """Whether an argument is itself a date, or an adjective: a "former French minister" is still French."""
    parse = statement.parse
    return any(
        m.labels[0] == "DATE" or (parse.deps[m.root] == "amod" and parse.pos[m.root] == "ADJ")
        for m in (statement.first, statement.last)
    )


def _read_ending(
    statement: Predication, verb: int, modality: Modality
) -> tuple[Modality, Interval, TemporalStatus | None]:
    """An ending presupposes the relation: it holds in "will resign as CEO", and in "did not resign as CEO"."""
    if verb not in statement.verbs:
        modality = detect_modality(statement.parse, statement.extend_path(verb))
    predicates = statement.predicates | {verb}
    interval = find_interval(statement, predicates, is_ending=True, prefer_future=modality == "planned")
    if modality == "planned" or (interval.end_date and interval.end_date.is_future):
        return "fact", interval, "current"
    if modality == "fact":
        return "fact", interval, "ended"
    is_presupposed = verb not in statement.verbs or statement.is_cue(
        verb, statement.lexicon.resignation_verbs
    )
    return "fact" if is_presupposed else modality, Interval(), None


def _is_negated_continuation(statement: Predication, interval: Interval) -> bool:
    """Match "is not a member anymore" and "has not been a member since 2019"."""
    parse, lexicon, verbs = statement.parse, statement.lexicon, statement.verbs
    if not verbs or not (statement.phrases.is_state and is_state_verb(statement, verbs[-1])):
        return False
    children = {parse.words[c] for token in statement.tokens for c in parse.children.get(token, ())}
    return "never" not in children and not lexicon.negative_polarity_cues.isdisjoint(
        children | interval.markers
    )


def _is_delayed_start(statement: Predication) -> bool:
    """Match "did not join Acme until 2018"."""
    parse = statement.parse
    children = {parse.words[child] for verb in statement.verbs for child in parse.children.get(verb, ())}
    is_negated = not parse.lexicon.negations.isdisjoint(children)
    return is_negated and not statement.lexicon.until_markers.isdisjoint(children)


def _is_continuation(statement: Predication) -> bool:
    """Match "will remain CEO"."""
    return any(statement.is_cue(verb, statement.lexicon.continuation_verbs) for verb in statement.verbs)


def _starts_in_future(statement: Predication, interval: Interval) -> bool:
    """A verb in the past tense overrules the record's date, except in "was appointed, effective 1 July"."""
    if not (interval.start_date and interval.start_date.is_future and statement.verbs):
        return False
    is_effective = not statement.lexicon.effective_markers.isdisjoint(interval.markers)
    return is_effective or not is_past_tense(statement, statement.verbs[0])


def _get_status(statement: Predication, interval: Interval) -> TemporalStatus | None:
    verbs = statement.verbs
    if has_former_cue(statement):
        return "ended"
    if interval.end_date:
        is_ongoing = interval.end_date.is_future or (verbs and is_present_tense(statement, verbs[0]))
        return "current" if is_ongoing else "ended"
    if not statement.lexicon.since_markers.isdisjoint(interval.markers):
        return None if verbs and is_past_tense(statement, verbs[0]) else "current"
    return "current" if has_current_cue(statement) else None

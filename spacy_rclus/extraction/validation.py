"""Checks that the labels of given spans and gold relations match the schema."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from ..corpus import Record
from ..corpus.record import normalize_label
from ..errors import RclusError, suggest_choice
from ..schema import Schema

_TOO_FEW_SPANS = (
    '"spans" has fewer than two items, so no relation can be extracted. Remove "spans" to let the pipeline '
    "find the entities."
)


def count_span_warnings(records: Iterable[Record], schemas: Iterable[Schema]) -> Counter[str]:
    """Return a message for each way in which given spans prevent extraction, with its record count."""
    entity_labels = {
        label
        for schema in schemas
        for relation in schema.relations.values()
        for label in schema.entity_labels(relation.head + relation.tail)
    }
    span_lists = [record["spans"] for record in records if "spans" in record]
    label_counts = Counter(
        label for spans in span_lists for label in {span["label"] for span in spans} - entity_labels
    )
    message_counts = Counter(_TOO_FEW_SPANS for spans in span_lists if len(spans) < 2)
    for label, record_count in sorted(label_counts.items()):
        message = (
            f'no relation of the schema accepts the span label "{label}", so those spans are ignored. Rename '
            f'the label, or list it under "entities" in the schema. {suggest_choice(label, entity_labels)}'
        )
        message_counts[message] = record_count
    return message_counts


def format_span_warnings(message_counts: Mapping[str, int]) -> list[str]:
    return [f"In {count:,} record(s), {message}" for message, count in message_counts.items()]


def check_gold_labels(gold: Sequence[Record], labels: Collection[str], *, is_complete: bool = True) -> None:
    """Raise an `RclusError` if the labels of `gold` or of its scopes cannot be compared with `labels`.

    `is_complete` is false if `labels` are only those that were predicted, and not all those of a schema.
    """
    gold_labels = {relation["label"] for record in gold for relation in record["relations"]}
    spellings = {normalize_label(label): label for label in chain(sorted(gold_labels), labels)}
    known_labels = gold_labels.union(labels)
    for record in gold:
        location = f'The gold record "{record["id"]}"'
        record_labels = [relation["label"] for relation in record["relations"]]
        scope = record.get("scope", record_labels)
        for label in chain(record_labels, scope):
            if label not in labels and (expected := spellings.get(normalize_label(label), label)) != label:
                raise RclusError(f'{location} has the label "{label}". Spell it "{expected}".')
        unknown_labels = [label for label in scope if label not in known_labels]
        if unknown_labels and not set(record_labels) <= set(scope):
            raise RclusError(
                f'{location} has the unknown label "{unknown_labels[0]}" in "scope", and relations outside '
                f"that scope. {suggest_choice(unknown_labels[0], known_labels)}"
            )
    if is_complete:
        scope_labels = {label for record in gold for label in record.get("scope", ())}
        _check_label_coverage(gold_labels | scope_labels, labels)


def _check_label_coverage(gold_labels: set[str], labels: Collection[str]) -> None:
    if not (unknown_labels := sorted(gold_labels.difference(labels))):
        return
    example = f'such as "{unknown_labels[0]}". {suggest_choice(unknown_labels[0], labels)}'
    if gold_labels.isdisjoint(labels):
        raise RclusError(f"The schema has none of the gold labels, {example}")
    warnings.warn(
        f"The schema lacks {len(unknown_labels)} gold label(s), whose relations count as false negatives, "
        + example,
        stacklevel=3,
    )

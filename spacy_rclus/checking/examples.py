"""Checking a schema's examples and counter-examples."""

from collections.abc import Iterator

from ..corpus import Record
from ..review.explain import Explainer
from ..review.verdicts import Explanation
from ..schema import parse_example
from .components import CheckComponents

MAX_EXAMPLE_QUERIES = 100


def check_examples(components: CheckComponents, span_labels: set[str]) -> Iterator[str]:
    """Yield a warning for each example that is not extracted, and each counter-example that is."""
    subject = "the rclus component misses" if components.zero_shot else "the patterns miss"
    examples = [
        (label, example, example in relation.examples)
        for label, relation in components.schema.relations.items()
        for example in (*relation.examples, *relation.counter_examples)
    ]
    query_limit = components.query_count + MAX_EXAMPLE_QUERIES
    for index, (label, example, is_positive) in enumerate(examples):
        if components.query_count >= query_limit:
            yield f"the query budget was spent before the last {len(examples) - index} example(s) were checked."
            return
        verdicts = _explain_example(components, label, example, span_labels)
        extracted = next((verdict for verdict in verdicts if verdict.stage == "extracted"), None)
        if is_positive and extracted is None:
            cause = f"{verdicts[0].stage}: {verdicts[0].reason}" if verdicts else "one mention covers both"
            path = f" (path: {' > '.join(verdicts[0].path)})" if verdicts and verdicts[0].path else ""
            yield f'relation "{label}": {subject} the example "{example}": {cause}{path}.'
        if not is_positive and extracted is not None:
            path = " > ".join(extracted.path)
            yield f'relation "{label}": the counter-example "{example}" matches (path: {path}).'


def _explain_example(
    components: CheckComponents, label: str, example: str, span_labels: set[str]
) -> Explanation:
    """If the corpus has given spans of both types, the example's arguments are given spans too."""
    schema, (text, offsets) = components.schema, parse_example(example)
    record: Record = {"id": label, "text": text}
    given = {r: schema.entity_labels(getattr(schema.relations[label], r)) & span_labels for r in offsets}
    if all(given.values()):
        record["spans"] = [
            {"start": start, "end": end, "label": min(given[role])} for role, (start, end) in offsets.items()
        ]
    [doc] = components.parse_records([record], is_example=True)
    labeler = components.zero_shot or components.rules
    return Explainer(labeler(doc), [labeler]).explain_pairs([offsets["head"]], [offsets["tail"]], label)

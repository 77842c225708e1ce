"""Running a schema over a sample of a corpus, and over the schema's own examples."""

from collections.abc import Iterable, Iterator

from spacy.language import Language

from ..corpus import Record
from ..pipeline.entity_types import find_missing_types, get_entity_labels, may_add_labels
from ..schema import Schema
from .components import CheckComponents, disable_rclus_components
from .described_types import MAX_TYPED_CHARACTERS, SampleTyper, describe_label_conflicts
from .examples import check_examples
from .findings import Findings
from .matches import MatchCounter, group_matches
from .sample import MAX_READ_CHARACTERS, MAX_SAMPLE_FACTOR, CorpusSample
from .triggers import TriggerCounter

MAX_QUERIES = 400
"""The NLI queries of a zero-shot check on the corpus."""


def check_schema(
    nlp: Language,
    schema: Schema,
    records: Iterable[Record],
    *,
    sample: int = 150_000,
    zero_shot: bool = False,
    sample_typer: SampleTyper | None = None,
) -> Findings:
    """Check `schema` on about `sample` characters of a corpus. The base pipeline `nlp` is left as it was.

    With `zero_shot`, the counts and samples are those of the `rclus` component, on as many passages of the
    sample as `MAX_QUERIES` covers. The triggers, conflicts and types are still checked on the whole sample.
    `sample_typer` finds the described types, in at most `MAX_TYPED_CHARACTERS`.
    """
    sample_typer = sample_typer or SampleTyper()
    components = CheckComponents(nlp, schema, zero_shot=zero_shot, sample_typer=sample_typer)
    sample = min(sample, MAX_TYPED_CHARACTERS) if schema.descriptions else sample
    corpus, statistics = CorpusSample(records, sample), _SampleStatistics(components)
    with disable_rclus_components(nlp):
        possible_labels = _list_possible_labels(components)
        if possible_labels and (errors := _find_type_errors(schema, possible_labels, corpus)):
            return Findings(statistics.rule_counts.relations, errors=errors)
        statistics.add_passages(corpus.passages)
        is_partial = corpus.is_extensible or corpus.is_extended_partial
        if corpus.is_extensible and not statistics.rule_counts.has_candidates and not schema.descriptions:
            statistics = _SampleStatistics(components)
            is_complete = statistics.add_passages(corpus.extended, min_characters=sample)
            is_partial = corpus.is_extended_partial or not is_complete
        findings = statistics.build_findings(is_partial)
        labels = get_entity_labels(nlp) | statistics.entity_labels | set(schema.descriptions)
        findings.errors = _find_type_errors(schema, labels, corpus)
        missing_types = find_missing_types(schema, labels | corpus.span_labels)
        findings.warnings[:0] = [message for is_fatal, message in missing_types if not is_fatal]
        findings.types, type_problems = sample_typer.build_findings()
        findings.warnings[:0] = [*type_problems, *describe_label_conflicts(nlp, schema)]
        findings.warnings += check_examples(components, corpus.span_labels)
    if not findings.errors and not statistics.rule_counts.has_candidates:
        findings.errors += type_problems
        findings.errors.append(
            f"nothing to learn from: none of the {findings.sentence_count:,} sentences checked has two mentions of "
            f"a relation's types (types found: {', '.join(sorted(statistics.entity_labels)) or 'none'}). "
            'Add text that states the relations, or change their "head" and "tail".'
        )
    return findings


def _list_possible_labels(components: CheckComponents) -> set[str] | None:
    """Return every entity label that raw text can get, or None if only parsing can tell."""
    nlp, lexicon = components.nlp, components.finder.lexicon
    declared = get_entity_labels(nlp)
    if not declared or any(map(may_add_labels, (components.finder, *dict(nlp.pipeline).values()))):
        return None
    return declared.union(
        components.schema.descriptions,
        ["DATE", lexicon.person, *lexicon.name_labels, *lexicon.name_cues.values(), *lexicon.period_patterns],
        [*lexicon.nouns.values(), *(label for label, _ in lexicon.pronouns.values())],
        *lexicon.confusable_labels.values(),
    )


def _find_type_errors(schema: Schema, labels: set[str], corpus: CorpusSample) -> list[str]:
    """Return the errors of relations whose types are neither in `labels` nor on the corpus's given spans."""

    def list_errors(span_labels: set[str]) -> list[str]:
        return [message for is_fatal, message in find_missing_types(schema, labels | span_labels) if is_fatal]

    if not list_errors(corpus.span_labels) or not all(map(list_errors, corpus.iter_later_span_labels())):
        return []
    limit = MAX_SAMPLE_FACTOR * MAX_READ_CHARACTERS
    note = "" if corpus.is_exhausted else f" Only the corpus's first {limit:,} characters were searched."
    return [message + note for message in list_errors(corpus.span_labels)]


class _SampleStatistics:
    def __init__(self, components: CheckComponents) -> None:
        self.components = components
        self.rule_counts, self.zero_shot_counts = (MatchCounter(components.schema) for _ in range(2))
        self.triggers = TriggerCounter(components.rules.analyzer, components.rules.lexicon)
        self.entity_labels: set[str] = set()

    def add_passages(self, passages: list[Record], min_characters: int | None = None) -> bool:
        """Return whether all were added. With `min_characters`, stop after that many once there is a candidate."""
        components, character_count = self.components, 0
        for index, doc in enumerate(components.parse_records(passages), 1):
            prediction = components.rules.predict([doc])
            [document] = prediction.table.documents
            matches = group_matches(prediction, prediction.is_decided & prediction.table.primary_mask)
            self.rule_counts.add_document(document, matches)
            self.triggers.add_document(document, matches)
            self.entity_labels.update(label for mention in document.mentions for label in mention.labels)
            # A smaller remainder would leave most entries of a passage unqueried.
            if components.zero_shot and (budget := MAX_QUERIES - components.query_count) > MAX_QUERIES // 20:
                self.zero_shot_counts.add_document(document, components.predict_zero_shot(doc, budget))
            character_count += len(document.parse.text)
            if min_characters and character_count >= min_characters and self.rule_counts.has_candidates:
                return index == len(passages)
        return True

    def build_findings(self, is_partial: bool) -> Findings:
        counts = self.zero_shot_counts if self.components.zero_shot else self.rule_counts
        for label, relation in counts.relations.items():
            if self.rule_counts.relations[label].pair_count:
                relation.unused_triggers = self.triggers.list_unused_triggers(label)
                relation.suggested_triggers = self.triggers.suggest_triggers(label)
        return Findings(
            counts.relations,
            counts.sentence_count,
            is_partial or counts.sentence_count < self.rule_counts.sentence_count,
            [
                *self._describe_unmatched_relations(),
                *self.rule_counts.describe_conflicts(self.triggers.triggers),
            ],
            query_count=self.components.query_count if self.components.zero_shot else None,
        )

    def _describe_unmatched_relations(self) -> Iterator[str]:
        for label, relation in self.rule_counts.relations.items():
            if not relation.pair_count:
                yield f'relation "{label}": no sentence checked has both of its types. Add text that states it.'
            elif not relation.match_count and not self.zero_shot_counts.relations[label].match_count:
                yield (
                    f'relation "{label}": no pattern matches, so only the NLI model can label it. Add triggers, '
                    "or text that states it."
                )

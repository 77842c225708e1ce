"""Merging the facts of many documents into the facts of one graph."""

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any

from ..corpus import Record, read_facts
from ..data.details import NO_DETAILS, group_by_details
from ..errors import RclusError, suggest_choice
from ..garbage_collection import pause_garbage_collector
from ..schema import Schema
from .aliases import AliasTable
from .documents import EvidenceBuilder, read_document_facts
from .facts import DocumentEntity, DropReason, Evidence, Fact, FactList, Node
from .kb import set_status
from .nodes import NodeIndex
from .records import Extracted, iterate_records

type _Triple = tuple[Node, str, Node, bool]
"""Head, relation, tail, and whether the relation is symmetric."""


def merge_facts(
    extracted: Extracted,
    *,
    schema: str | Path | dict[str, Any] | Schema | None = None,
    kb: str | Path | None = None,
    one_value: Iterable[str] | None = None,
    min_score: float = 0.0,
    aliases: str | Path | None = None,
) -> FactList:
    """Return the facts in outputs of `rclus extract`, in such records or in processed Docs, by score.

    With `kb`, a file of facts, each fact gets a status. Only a functional relation can conflict: one that is
    listed in `one_value` or, if that is None, declared `functional` in `schema` or in the extraction's schema.
    `aliases` is the path of the alias table, which is read if it exists, and then extended with the new names.
    """
    relations = Schema.load(schema).relations
    if kb is not None and not Path(kb).is_file():
        raise RclusError(f"{kb}: no such file. The knowledge base is a file of head, relation and tail.")
    symmetric_labels = {label for label, relation in relations.items() if relation.symmetric}
    # Any other iterable may run a pipeline, which needs the garbage collector.
    with pause_garbage_collector() if isinstance(extracted, str | Path | list) else nullcontext():
        alias_table = None if aliases is None else AliasTable(Path(aliases))
        nodes = NodeIndex(alias_table.aliases if alias_table else ())
        merger = _FactMerger(nodes, symmetric_labels, min_score)
        for location, record in iterate_records(extracted):
            merger.add_record(record, location)
        facts = merger.build_facts()
        if kb is not None:
            labels = {*relations, *merger.labels}
            if one_value is None:
                one_value = merger.functional_labels | {
                    label for label, r in relations.items() if r.functional
                }
            functional_labels = set(one_value)
            for label in sorted(functional_labels - labels):
                raise RclusError(f'--one-value: no relation "{label}". {suggest_choice(label, labels)}')
            set_status(facts, read_facts(kb, labels), functional_labels)
        if alias_table:
            alias_table.append_aliases(list(nodes.list_new_aliases()))
    return facts


class _FactMerger:
    """Stores nodes and evidence but no documents, so memory grows with the graph rather than the corpus."""

    def __init__(self, nodes: NodeIndex, symmetric_labels: set[str], min_score: float) -> None:
        self.labels: set[str] = set()
        self.functional_labels: set[str] = set()
        self._nodes, self._symmetric_labels, self._min_score = nodes, symmetric_labels, min_score
        self._facts: list[Fact] = []
        """One for each fact of each document."""
        self._dropped: Counter[DropReason] = Counter()

    def add_record(self, record: Record, location: str) -> None:
        """`location` starts an error message."""
        if not isinstance(record.get("relations"), list):
            raise RclusError(f'{location} "{record["id"]}" has no "relations". Run `rclus extract` first.')
        try:
            self.labels.update(map(itemgetter("label"), record["relations"]))
            self._link_facts(record)
        except (AttributeError, KeyError, IndexError, TypeError, ValueError) as error:
            raise RclusError(
                f'{location} "{record["id"]}" has a malformed fact, relation or mention ({type(error).__name__}: '
                f'{error}). A relation needs a "label", and "head" and "tail" as [start, end] in the text.'
            ) from None

    def _link_facts(self, record: Record) -> None:
        if not (facts := read_document_facts(record, self._dropped)):
            return
        builder, get_node = EvidenceBuilder(record), self._nodes.get_or_create
        nodes: dict[DocumentEntity, Node] = {}
        for head, label, tail, score, is_symmetric, is_functional, details, evidence in facts:
            self.labels.add(label)
            if is_functional:
                self.functional_labels.add(label)
            if score < self._min_score:
                self._dropped["low_score"] += len(evidence)
                continue
            head_node = nodes.get(head) or nodes.setdefault(head, get_node(head, record["id"]))
            tail_node = nodes.get(tail) or nodes.setdefault(tail, get_node(tail, record["id"]))
            is_symmetric = is_symmetric or label in self._symmetric_labels
            items = list(map(builder.build_evidence, evidence))
            fact = Fact(head_node, sys.intern(label), tail_node, score, len(items), items, is_symmetric)
            if details is not NO_DETAILS:
                fact.details = details
            self._facts.append(fact)

    def build_facts(self) -> FactList:
        replacements = self._nodes.merge_nodes((fact.head, fact.tail) for fact in self._facts)
        first_facts: dict[_Triple, Fact] = {}
        repeats: dict[_Triple, list[Fact]] = {}
        for fact in self._facts:
            head, tail = replacements.get(fact.head, fact.head), replacements.get(fact.tail, fact.tail)
            if fact.symmetric and head.id > tail.id:
                head, tail, fact.evidence = tail, head, [item.swap_arguments() for item in fact.evidence]
            fact.head, fact.tail, triple = head, tail, (head, fact.relation, tail, fact.symmetric)
            if head is tail:
                self._dropped["self_loop"] += fact.count
            elif (first := first_facts.setdefault(triple, fact)) is not fact:
                repeats.setdefault(triple, [first]).append(fact)
        facts = FactList(first_facts.values())
        facts.dropped = self._dropped
        for triple_facts in repeats.values():
            facts += _merge_repeats(triple_facts)[1:]
        for fact in facts:
            if len(fact.evidence) > 1:
                fact.evidence = _select_best_evidence(fact.evidence)
                fact.count = len(fact.evidence)
        facts.sort(key=attrgetter("count"), reverse=True)
        facts.sort(key=attrgetter("score"), reverse=True)
        return facts


def _merge_repeats(facts: list[Fact]) -> list[Fact]:
    """Merge each fact of one triple into the first whose details do not conflict, and return those that remain."""
    merged = []
    for details, (first, *others) in group_by_details(facts, attrgetter("details")):
        first.details = details
        for other in others:
            first.score = max(first.score, other.score)
            first.evidence += other.evidence
        merged.append(first)
    return merged


def _select_best_evidence(evidence: list[Evidence]) -> list[Evidence]:
    """Return the best item of each sentence, in descending order of score."""
    by_sentence: dict[tuple[str, int], Evidence] = {}
    for item in sorted(evidence, key=attrgetter("score"), reverse=True):
        by_sentence.setdefault((item.document, item.sentence_start), item)
    return list(by_sentence.values())

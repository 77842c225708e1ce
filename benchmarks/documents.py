"""Precision, recall and F1 of the named facts that a pipeline finds in whole documents.

A gold record has "entities", each with the offsets of its "mentions"; "facts" and optionally "arguable", as
[head index, label, tail index]; and "scope", the labels that it was checked for. The pipeline reads only "id"
and "text". The predictions are the facts of the graph, and each counts once for a document in its evidence.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, Literal

from pipeline_options import create_parser, load_selected_pipeline
from tables import format_prf, print_table

from spacy_rclus.corpus import Record, read_records, to_record
from spacy_rclus.extraction.evaluation import format_scores
from spacy_rclus.extraction.pipelines import annotate_records
from spacy_rclus.graph import Fact, merge_facts
from spacy_rclus.pipeline.scorer import score_counts

type Triple = tuple[str, str, str]
type Outcome = Literal["true positive", "false positive", "false negative"]
ARTICLES = ("the", "a", "an")
SYMMETRIC_LABELS = ("spouse", "sibling")
"""Part of the metric's definition, so it is independent of the pipeline's schema."""


def tokenize_name(name: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"\w+", name.casefold()) if word not in ARTICLES)


def is_partial_match(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """Whether the shorter name is a contiguous part of the longer one, and at least half of its words."""
    shorter, longer = sorted((first, second), key=len)
    return 0 < len(longer) <= 2 * len(shorter) and f" {' '.join(shorter)} " in f" {' '.join(longer)} "


def match_facts(record: Record, predicted: Collection[Triple]) -> Iterator[tuple[Outcome, Triple]]:
    """Yield each outcome. An arguable fact, or another name for a matched fact, has none."""
    names = [[record["text"][start:end] for start, end in e["mentions"]] for e in record["entities"]]
    tokenized_names = [set(map(tokenize_name, entity_names)) for entity_names in names]

    def find_entities(name: str) -> list[int]:
        words = tokenize_name(name)
        return [i for i, known in enumerate(tokenized_names) if words in known] or [
            i for i, known in enumerate(tokenized_names) if any(is_partial_match(words, k) for k in known)
        ]

    unmatched = set(map(tuple, record["facts"]))
    accepted = unmatched.union(map(tuple, record.get("arguable", ())))
    for head, label, tail in sorted(triple for triple in predicted if triple[1] in record["scope"]):
        keys = set(product(find_entities(head), [label], find_entities(tail)))
        if label in SYMMETRIC_LABELS:
            keys |= {key[::-1] for key in keys}
        if matches := keys & unmatched:
            unmatched.remove(min(matches))
            yield "true positive", (head, label, tail)
        elif keys.isdisjoint(accepted):
            yield "false positive", (head, label, tail)
    for head_index, label, tail_index in sorted(unmatched):
        yield "false negative", (names[head_index][0], label, names[tail_index][0])


def list_outcomes(gold: Iterable[Record], facts: Iterable[Fact]) -> list[tuple[str, Outcome, Triple]]:
    """Return the document id, outcome and triple of each scored fact."""
    predicted: defaultdict[str, set[Triple]] = defaultdict(set)
    for fact in facts:
        for evidence in fact.evidence:
            predicted[evidence.document].add((fact.head.name, fact.relation, fact.tail.name))
    return [(str(r["id"]), *outcome) for r in gold for outcome in match_facts(r, predicted[str(r["id"])])]


def score_outcomes(outcomes: Sequence[tuple[str, Outcome, Triple]]) -> dict[str, Any]:
    def count_labels(*kinds: Outcome) -> Counter[str]:
        return Counter(label for _, kind, (_, label, _) in outcomes if kind in kinds)

    return score_counts(
        count_labels("true positive"),
        count_labels("true positive", "false positive"),
        count_labels("true positive", "false negative"),
    )


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("gold", type=Path, nargs="+", help="files such as redocred/documents.jsonl")
    parser.add_argument("--step", type=int, default=1, help="score only every STEP-th document")
    args = parser.parse_args()
    nlp, rows = load_selected_pipeline(args), []
    for path in args.gold:
        gold = list(read_records(path))[:: args.step]
        inputs = ({"id": record["id"], "text": record["text"]} for record in gold)
        extracted = [to_record(doc, record) for doc, record in annotate_records(nlp, inputs)]
        outcomes = list_outcomes(gold, merge_facts(extracted))
        for document_id, kind, triple in outcomes if args.errors else ():
            if kind != "true positive":
                print(document_id, kind, *triple, sep="\t")
        scores = score_outcomes(outcomes)
        print(f"\n{path}\n{format_scores(scores)}\n")
        rows.append([f"{path.parent.name}/{path.name}", f"{len(gold):,}", format_prf(scores)])
    print_table(["Data", "Documents", "P / R / F1"], rows)


if __name__ == "__main__":
    main()

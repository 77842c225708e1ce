"""Measure `rclus discover`: the KnowledgeNet relations that its draft covers, and its time against the parse.

Discovery reads the unlabelled training text. The gold labels only score the result.
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from tables import print_table

from spacy_rclus.corpus import Record, read_records
from spacy_rclus.discovery.relations import DiscoveredRelation
from spacy_rclus.discovery.run import discover_corpus
from spacy_rclus.pipeline.scorer import is_argument_match
from spacy_rclus.text.sampling import sample_passages

MIN_LABELLED_MEMBERS = 5
MIN_PRECISION = 0.5
type Member = tuple[str, Sequence[int], Sequence[int]]
"""A text, and the offsets of two mentions in it."""


def find_majority_label(members: Iterable[Member], gold: dict[str, list[Record]]) -> tuple[str, int, int]:
    """Return the members' most frequent gold label, its count, and how many members were checked for it.

    Either direction counts, since a draft has no way to know that of the gold schema.
    """
    label_counts, checked_counts = Counter[str](), Counter[str]()
    for text, first, second in members:
        checked_counts.update({label for record in gold[text] for label in record["scope"]})
        label_counts.update(
            {
                relation["label"]
                for record in gold[text]
                for relation in record["relations"]
                for head, tail in ((first, second), (second, first))
                if is_argument_match(relation["head"], head, True)
                and is_argument_match(relation["tail"], tail, True)
            }
        )
    [(label, count)] = label_counts.most_common(1) or [("", 0)]
    return label, count, checked_counts[label]


def print_coverage(relations: Sequence[DiscoveredRelation], gold_records: Iterable[Record]) -> None:
    gold = defaultdict(list)
    for record in gold_records:
        gold[record["text"]].append(record)
    rows, covered = [], set()
    for relation in relations:
        members = (
            (s.document.parse.text, *map(s.document.get_offsets, s.candidate[:2]))
            for s in relation.statements
        )
        label, count, checked_count = find_majority_label(members, gold)
        if is_covering := count >= max(MIN_LABELLED_MEMBERS, MIN_PRECISION * checked_count):
            covered.add(label)
        share = f"{count} of {checked_count}"
        rows.append([relation.name, str(relation.sentence_count), label, share, "yes" if is_covering else ""])
    print_table(["Relation", "Sentences", "Gold label", "Of those checked for it", "Covers"], rows)
    labels = {label for records in gold.values() for record in records for label in record["scope"]}
    print(f"\nCovered: {len(covered)} of {len(labels)}. Missing: {', '.join(sorted(labels - covered))}.")


def print_times(nlp: Language, records: Sequence[Record], character_count: int) -> None:
    passages = sample_passages(records, character_count)
    start = time.process_time()
    for _ in nlp.pipe((p["text"] for p in passages), disable=["rclus_triples"], batch_size=8):
        pass
    parse_seconds = time.process_time() - start
    relations = discover_corpus(nlp, passages, sample=character_count)
    seconds = time.process_time() - start - parse_seconds
    print(f"\n{sum(len(p['text']) for p in passages):,} characters: {', '.join(r.name for r in relations)}")
    print(
        f"Parse {parse_seconds:.1f} s, discover {seconds:.1f} s of CPU: {seconds / parse_seconds:.2f} times."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The directory with knowledgenet/ and wikipedia/.")
    parser.add_argument("--only", choices=("time", "coverage"))
    parser.add_argument("--base", default="en_core_web_md")
    args = parser.parse_args()
    nlp = spacy.load(args.base)
    nlp.add_pipe("rclus_triples")
    if args.only != "coverage":  # First, so that the time includes loading the encoder.
        print_times(nlp, list(read_records(args.data / "wikipedia/biographies.jsonl.gz")), 1_000_000)
    if args.only != "time":
        relations = discover_corpus(nlp, read_records(args.data / "knowledgenet/train.jsonl"))
        print_coverage(relations, read_records(args.data / "knowledgenet/train.gold.jsonl"))


if __name__ == "__main__":
    main()

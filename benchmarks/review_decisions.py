"""The F1 gain of 100 review decisions, which are simulated from the training split's gold labels.

The simulation decides on the items that `rclus review` selects, and sees only what a user would: one mention, or
a pattern's few examples. Mentions outside a record's "scope" are excluded. Each row trains the ReHession
extractor, before distillation.
"""

from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from builds import create_project, run_stages
from data_sets import DataSet, parse_arguments
from evaluation import compute_training_labels, run_components, score_components
from tables import format_prf, print_table

from spacy_rclus.corpus import Record, read_records, to_record
from spacy_rclus.data.table import CandidateTable
from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.labeling.gold import GOLD
from spacy_rclus.pipeline.rehession import ReHession
from spacy_rclus.pipeline.scorer import is_argument_match
from spacy_rclus.review.decisions import Answer, Decision, save_decision
from spacy_rclus.review.selection import (
    Extraction,
    PathGroup,
    choose_mentions,
    choose_paths,
    draw_sample,
    read_extractions,
)
from spacy_rclus.review.votes import DecisionVotes
from spacy_rclus.training.aggregation import aggregate_votes, collect_matrix
from spacy_rclus.training.corpus import TrainingCorpus

DECISION_COUNT = 100
THRESHOLD = 0.2
"""Low, so that the review includes patterns that the extractor misses."""


def is_correct(extraction: Extraction, record: Record) -> bool:
    overlap = "spans" not in record
    head, tail = ([extraction.start + i for i in offsets] for offsets in (extraction.head, extraction.tail))
    return any(
        gold["label"] == extraction.label
        and is_argument_match(gold["head"], first, overlap)
        and is_argument_match(gold["tail"], second, overlap)
        for gold in record["relations"]
        for first, second in [(head, tail), (tail, head)][: 1 + extraction.symmetric]
    )


def simulate_decision(item: Extraction | PathGroup, gold: dict[str, Record]) -> Decision:
    """Accept or reject if three quarters of the examples agree. A skip counts as a decision too."""
    examples = [item] if isinstance(item, Extraction) else item.examples
    share = sum(is_correct(extraction, gold[extraction.record]) for extraction in examples) / len(examples)
    answer: Answer = "accept" if share >= 0.75 else "reject" if share <= 0.25 else "skip"
    return item.make_decision(answer)


def apply_decisions(decisions: list[Decision], table: CandidateTable) -> LabelMatrix:
    with TemporaryDirectory() as directory:
        for decision in decisions:
            save_decision(Path(directory, "decisions.jsonl"), decision)
        return DecisionVotes(Path(directory, "decisions.jsonl"))(table)


def train_extractor(corpus: TrainingCorpus, *added: LabelMatrix) -> ReHession:
    """Return an extractor that is trained on the corpus's votes and the `added` ones."""
    corpus = copy(corpus)
    corpus.matrix = LabelMatrix.concatenate([corpus.matrix, *added])
    _, extractor, inputs = corpus.create_rehession()
    aggregate_votes(extractor, inputs, collect_matrix(corpus), corpus.label_model, corpus.project.preset.seed)
    return extractor


def measure_decisions(data_set: DataSet) -> dict[str, Any]:
    corpus = TrainingCorpus(run_stages(create_project(data_set), "cluster"))
    extractor, table = train_extractor(corpus), corpus.table
    scores = {"None": score_components(data_set.dev_path, extractor)}
    extractor.threshold = THRESHOLD
    records, docs = run_components(data_set.directory / "train.jsonl", extractor)
    gold = {str(record["id"]): record for record in read_records(data_set.directory / "train.gold.jsonl")}
    extractions = read_extractions(map(to_record, docs, records))
    in_scope = [e for e in extractions if e.label in gold[e.record].get("scope", [e.label])]
    paths, mentions = (
        apply_decisions([simulate_decision(item, gold) for item in items[:DECISION_COUNT]], table)
        for items in (choose_paths(in_scope), choose_mentions(draw_sample(in_scope)))
    )
    labels = compute_training_labels(data_set, table)
    gold_votes = LabelMatrix.from_array(table.label_mask, GOLD, 2 * labels - 1, ~np.isnan(labels))
    gold_votes = replace(gold_votes, overrides=frozenset([GOLD]))
    added = {
        f"{DECISION_COUNT} on patterns": paths,
        f"{DECISION_COUNT} on mentions": mentions,
        "Gold wherever those patterns vote": gold_votes.select_entries(paths.mark_entries()),
        "Every gold label": gold_votes,
    }
    return scores | {
        row: score_components(data_set.dev_path, train_extractor(corpus, matrix))
        for row, matrix in added.items()
    }


def main() -> None:
    rows = []
    for data_set in parse_arguments(__doc__, ("knowledgenet",))[0]:
        results = data_set.collect_results("review", {"all": partial(measure_decisions, data_set)}, None)[
            "all"
        ]
        rows += [[data_set.name, row, format_prf(scores)] for row, scores in results.items()]
    print_table(["Set", "Decisions", "P / R / F1"], rows)


if __name__ == "__main__":
    main()

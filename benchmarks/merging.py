"""A comparison of label models, and an ablation of the labeling functions.

Every row trains the ReHession extractor on the label model's output alone: without the rules as its prior, and
before distillation. The gold training labels are used only for scoring. Needs the `benchmarks` extra.
"""

from copy import copy
from functools import cached_property, partial

import numpy as np
from builds import create_project, load_preset, run_stages
from data_sets import DataSet, Measurement, parse_arguments
from evaluation import compute_gold_labels, compute_training_labels, run_components, score_docs
from tables import print_table

from spacy_rclus.corpus import read_facts
from spacy_rclus.label_model.baselines import predict_majority
from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.label_model.model import LabelModel
from spacy_rclus.labeling.kb import KnowledgeBase
from spacy_rclus.text.lexicon import get_lexicon
from spacy_rclus.training.aggregation import aggregate_votes, collect_matrix
from spacy_rclus.training.corpus import TrainingCorpus

METHODS = ("majority", "investment", "snorkel", "rehession", "weighted")
ABLATIONS = {
    "Without entailment": ("entailment", "estimate"),
    "Without path patterns": ("path", "cluster"),
    "Without surface patterns": ("surface",),
    "Without clustering": ("cluster",),
    "Without inverse functions": ("inverse",),
    "Without structure": ("structure",),
    "Without competing labels": ("rival",),
}
WITH_KB = "With kb.tsv"


class SnorkelModel(LabelModel):
    """Snorkel's label model for each relation, given the class balance of the majority vote."""

    def predict_proba(self, matrix: LabelMatrix) -> np.ndarray:
        from snorkel.labeling import model as snorkel

        probabilities, majority = (
            np.zeros(matrix.label_mask.shape, dtype=np.float32),
            predict_majority(matrix),
        )
        for column, rows in enumerate(matrix.label_mask.T):
            votes = matrix.select_votes(matrix.column == column)
            functions, function_indices = np.unique(votes.function, return_inverse=True)
            dense = np.full((len(rows), len(functions)), -1)
            dense[votes.row, function_indices] = votes.is_positive
            share = max(float(majority[rows, column].mean()), 0.005)
            model = snorkel.LabelModel(cardinality=2, verbose=False)
            model.fit(dense[rows], class_balance=[1 - share, share], n_epochs=300, seed=0, progress_bar=False)
            probabilities[rows, column] = model.predict_proba(dense[rows])[:, 1]
        return probabilities


class Comparison:
    """The rows of one data set. They share one build, which runs when the first row needs it."""

    def __init__(self, data_set: DataSet) -> None:
        self.data_set, self.kb_path = data_set, data_set.directory / "kb.tsv"

    @cached_property
    def corpus(self) -> TrainingCorpus:
        return TrainingCorpus(run_stages(create_project(self.data_set), "cluster"))

    def list_measurements(self) -> dict[str, Measurement]:
        measurements: dict[str, Measurement] = {m.title(): partial(self.measure, m) for m in METHODS}
        measurements |= {row: partial(self.measure, without=names) for row, names in ABLATIONS.items()}
        if self.kb_path.exists():
            measurements[WITH_KB] = partial(self.measure, use_kb=True)
        return measurements

    def measure(
        self, method: str = "weighted", *, without: tuple[str, ...] = (), use_kb: bool = False
    ) -> dict[str, float]:
        rehession = {"rules_weight": 0, "merge": "weighted" if method == "snorkel" else method}
        preset = load_preset(self.data_set, {"rehession": rehession, "training": {"without": without}})
        corpus = copy(self.corpus)
        corpus.project = corpus.project.model_copy(update={"preset": preset})
        if use_kb:
            facts = read_facts(self.kb_path, corpus.schema.labels)
            corpus.matrix += KnowledgeBase(facts, corpus.schema, get_lexicon("en"))(corpus.table)
        matrix, (_, extractor, inputs) = collect_matrix(corpus), corpus.create_rehession()
        label_model = SnorkelModel() if method == "snorkel" else corpus.label_model
        labels, _ = aggregate_votes(extractor, inputs, matrix, label_model, preset.seed)

        gold = compute_training_labels(self.data_set, corpus.table)
        is_labelled, is_true = ~np.isnan(gold), gold == 1
        is_predicted = is_labelled & (labels.probabilities >= extractor.threshold)
        has_conflict = matrix.mark_entries(matrix.is_positive) & matrix.mark_entries(~matrix.is_positive)
        records, docs = run_components(self.data_set.dev_path, extractor)
        dev_table = extractor.analyzer.build_table(docs)
        is_dev_true = compute_gold_labels(dev_table, records) == 1
        best = extractor.model.predict(extractor.build_inputs(dev_table)).argmax(axis=1)
        shares = {
            "accuracy": (is_predicted == is_true)[is_labelled & has_conflict].mean(),
            "label F1": 2 * (is_predicted & is_true).sum() / (is_predicted.sum() + is_true.sum()),
            "classification": is_dev_true[np.arange(len(best)), best].sum() / is_dev_true.any(axis=1).sum(),
        }
        return {name: 100 * float(share) for name, share in shares.items()} | {
            "F1": score_docs(records, docs)["f"]
        }


def main() -> None:
    data_sets, prefixes = parse_arguments(__doc__, ("knowledgenet", "conll04", "semeval"))
    results = {
        d.name: d.collect_results("label models", Comparison(d).list_measurements(), prefixes)
        for d in data_sets
    }
    print_table(
        ["Set", "Label model", "Accuracy on conflicts", "Label F1", "Accuracy without None", "Final F1"],
        (
            [name, row, *(f"{value:.1f}" for value in rows[row].values())]
            for name, rows in results.items()
            for row in map(str.title, METHODS)
            if rows[row]
        ),
    )
    print_table(
        ["Final F1", *results],
        (
            [row, *(f"{rows[row]['F1']:.1f}" if rows.get(row) else "" for rows in results.values())]
            for row in ("Weighted", *ABLATIONS, WITH_KB)
        ),
    )


if __name__ == "__main__":
    main()

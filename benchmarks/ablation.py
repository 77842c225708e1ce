"""The RClus paper's ablation and its few-shot comparison, with the default encoders and no entailment.

The gold rows train on gold labels. Elsewhere those are read only to score the matches that clustering keeps.
"""

from functools import partial
from typing import Any

import numpy as np
from builds import create_project, link_stages, load_component, run_stages
from caching import compute_key, compute_scripts_key
from data_sets import DataSet, Measurement, parse_arguments
from evaluation import compute_training_labels, score_components
from finetuning import FineTunedClassifier
from tables import format_prf, print_table

from spacy_rclus.training.aggregation import TrainingLabels
from spacy_rclus.training.clustering import Clusters
from spacy_rclus.training.corpus import TrainingCorpus
from spacy_rclus.training.project import Project
from spacy_rclus.training.selection import write_training_set

CLUSTERING = {"entailment": {"questions": 0}, "clustering": {"max_triples": 2000}}
CLASSIFIER = {
    "components.rclus_classifier.model.softmax": True,
    "components.rclus_classifier.threshold": 0.5,
}
MATCH_PRECISION = "Precision of training matches"


def build_clusters(data_set: DataSet) -> Project:
    project = create_project(data_set, CLUSTERING | {"training": {"examples": "clusters"}})
    return run_stages(link_stages(project, create_project(data_set), "label"), "cluster")


def create_clustered_project(data_set: DataSet, training: dict[str, Any], variant: str = "") -> Project:
    """Return a project with these `training` settings, which has run the stages up to `cluster`."""
    changes = CLUSTERING | {"training": training, "classifier": CLASSIFIER}
    return link_stages(
        create_project(data_set, changes, variant=variant), build_clusters(data_set), "cluster"
    )


def score_classifier(data_set: DataSet, project: Project) -> dict[str, Any]:
    return score_components(data_set.dev_path, load_component(run_stages(project, "train"), "classifier"))


def measure_prompt_tuning(data_set: DataSet, examples: str, k: int | None) -> dict[str, Any]:
    """Train on pattern matches, sampled from the clusters or at random."""
    training = {
        "examples": examples,
        "sampling": {"k": k, "interval": 3 if k else 1, "negatives_per_positive": 2 if k else 3},
        "epochs": 20 if k else 2,
        "max_steps": 60 if k else 130,
    }
    return score_classifier(data_set, create_clustered_project(data_set, training))


def measure_few_shot(data_set: DataSet, k: int, *, use_prompt: bool) -> dict[str, Any]:
    """Train on `k` gold examples a relation, and twice as many gold negatives."""
    variant = compute_key(k, data_set.directory / "train.gold.jsonl", compute_scripts_key())
    corpus = TrainingCorpus(create_clustered_project(data_set, {"epochs": 20, "max_steps": 60}, variant))
    gold, rng = compute_training_labels(data_set, corpus.table), np.random.default_rng(0)
    rows = [rng.permutation(np.flatnonzero(column == 1))[:k] for column in gold.T]
    rows.append(rng.permutation(np.flatnonzero(~(gold == 1).any(axis=1)))[: 2 * k * gold.shape[1]])
    is_selected = np.isin(np.arange(len(gold)), np.concatenate(rows))[:, None] & ~np.isnan(gold)
    targets = np.nan_to_num(gold)
    if not use_prompt:
        return score_components(data_set.dev_path, FineTunedClassifier(corpus, targets, is_selected))
    write_training_set(corpus, TrainingLabels(targets, is_selected, targets), targets, is_selected)
    return score_classifier(data_set, corpus.project)


def measure_match_precision(data_set: DataSet) -> str:
    """Return the precision of the training text's pattern matches that the clusterer keeps, and drops."""
    corpus = TrainingCorpus(build_clusters(data_set))
    matrix = Clusters.load(corpus.project).to_matrix(corpus.table.label_mask)
    gold = compute_training_labels(data_set, corpus.table)[matrix.row, matrix.column]
    return f"kept {np.nanmean(gold[matrix.is_positive]):.1%}, dropped {np.nanmean(gold[~matrix.is_positive]):.1%}"


def list_measurements(data_set: DataSet) -> dict[str, Measurement]:
    measurements: dict[str, Measurement] = {
        "Patterns": lambda: score_components(data_set.dev_path, data_set.create_labeler()),
        "Patterns + clustering": lambda: score_components(
            data_set.dev_path,
            data_set.create_labeler(),
            load_component(build_clusters(data_set), "clusterer"),
        ),
        "Patterns + prompt": partial(measure_prompt_tuning, data_set, "patterns", None),
        "Patterns + clustering + prompt": partial(measure_prompt_tuning, data_set, "clusters", None),
        MATCH_PRECISION: partial(measure_match_precision, data_set),
    }
    for k in (4, 8, 16) if data_set.name == "conll04" else ():
        measurements |= {
            f"K = {k}, RClus": partial(measure_prompt_tuning, data_set, "clusters", k),
            f"K = {k}, gold, prompt-tuning": partial(measure_few_shot, data_set, k, use_prompt=True),
            f"K = {k}, gold, fine-tuning": partial(measure_few_shot, data_set, k, use_prompt=False),
        }
    return measurements


def main() -> None:
    data_sets, prefixes = parse_arguments(__doc__, ("knowledgenet", "conll04"))
    results = {d.name: d.collect_results("ablation", list_measurements(d), prefixes) for d in data_sets}
    precisions = [rows.pop(MATCH_PRECISION) or "not run" for rows in results.values()]
    row_names = dict.fromkeys(row for rows in results.values() for row in rows)
    table = [[row, *(format_prf(rows.get(row)) for rows in results.values())] for row in row_names]
    print_table(["P / R / F1", *results], [*table, [MATCH_PRECISION, *precisions]])


if __name__ == "__main__":
    main()

"""Precision, recall and F1 on the dev sets: the rules, the NLI model, zero-shot `rclus`, and both pipelines.

Each set is scored with weights that were fitted without it. Only the "Gold" rows read its training labels.
"""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import Any

import spacy
from builds import create_project, run_stages
from caching import NLI_CACHE_DIRECTORY
from data_sets import NAMES, DataSet, Measurement, parse_arguments
from evaluation import build_predictions, run_components, score_docs, select_evenly
from spacy.tokens import Doc
from tables import format_prf, print_table

from spacy_rclus.corpus import Record
from spacy_rclus.data.table import CandidateTable
from spacy_rclus.extraction.calibration import compute_calibration
from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.label_model.model import LabelModel
from spacy_rclus.pipeline.analysis import Analyzer
from spacy_rclus.pipeline.extractor import Extractor
from spacy_rclus.pipeline.scorer import is_argument_match
from spacy_rclus.training.packaging import add_trained_component

SAMPLE_SIZES = {"knowledgenet": 200, "conll04": 231, "semeval": 300, "chemprot": 200}
"""The rows that query the NLI model are scored on an evenly spaced sample of this many records."""
PIPELINES = {"en_rclus_fast": ("rehession",), "en_rclus": ("rehession", "classifier")}
SEED_PREFIXES = {seed: f"Seed {seed}, " for seed in (1, 2)}
CANDIDATE_RECALL = "Candidate recall"


class TypesOnly(Extractor):
    """Predicts every relation that the most probable entity types allow."""

    def label_table(self, table: CandidateTable, earlier: LabelMatrix) -> tuple[LabelMatrix, None]:
        return LabelMatrix.from_array(table.label_mask, self.name, 1, table.primary_mask), None


def select_sample[T](data_set: DataSet, items: Sequence[T]) -> list[T]:
    return select_evenly(items, SAMPLE_SIZES[data_set.name])


def load_sample(data_set: DataSet) -> tuple[list[Record], list[Doc]]:
    records, docs = run_components(data_set.dev_path)
    return select_sample(data_set, records), select_sample(data_set, docs)


def score_views(records: list[Record], docs: list[Doc]) -> dict[str, Any]:
    return {"all": score_docs(records, docs), "named": score_docs(records, docs, named=True)}


def measure_components(data_set: DataSet, *components: Any) -> dict[str, Any]:
    records, docs = run_components(data_set.dev_path, *components)
    predicted = build_predictions(records, docs)
    return {
        "dev": score_views(records, docs),
        "sample": score_views(select_sample(data_set, records), select_sample(data_set, docs)),
        "calibration": compute_calibration(records, predicted, overlap="spans" not in records[0]),
    }


def measure_types_only(data_set: DataSet) -> dict[str, Any]:
    config = {"schema": str(data_set.schema_path), "threshold": 0.5, "thresholds": {}}
    return measure_components(data_set, TypesOnly(spacy.blank("en"), "types", config, LabelModel()))


def measure_nli_baseline(data_set: DataSet) -> dict[str, Any]:
    """Query the model on the labels in each record's "scope", which are the ones that are scored.

    This labeler has no fitted weight: its scores are the model's.
    """
    records, docs = load_sample(data_set)
    docs_by_scope: dict[tuple[str, ...], list[Doc]] = {}
    for record, doc in zip(records, docs):
        scope = tuple(label for label in data_set.schema.labels if label in record.get("scope", [label]))
        docs_by_scope.setdefault(scope, []).append(doc)
    labeler: Any = spacy.blank("en").add_pipe(
        "rclus_entailment_labeler", config={"cache": str(NLI_CACHE_DIRECTORY)}
    )
    schema = data_set.schema.to_dict()
    for scope in filter(None, docs_by_scope):
        labeler.schema = schema | {"relations": {label: schema["relations"][label] for label in scope}}
        list(labeler.pipe(docs_by_scope[scope]))
    return {"sample": score_views(records, docs)}


def measure_zero_shot(data_set: DataSet) -> dict[str, Any]:
    """Run `rclus` as a user does: with the whole schema on every record."""
    records, docs = load_sample(data_set)
    component = data_set.create_labeler("rclus", cache=str(NLI_CACHE_DIRECTORY))
    return {"sample": score_views(records, list(component.pipe(docs)))}


def measure_build(data_set: DataSet, components: Sequence[str], **options: Any) -> dict[str, Any]:
    project = run_stages(create_project(data_set, **options))
    nlp = spacy.blank("en")
    return measure_components(
        data_set, *(add_trained_component(nlp, project, f"rclus_{c}") for c in components)
    )


def measure_candidate_recall(data_set: DataSet) -> float:
    """Return the percentage of gold relations whose arguments are a candidate that allows their label."""
    records, docs = run_components(data_set.dev_path)
    is_recalled = [
        any(
            relation["label"] in candidate.labels
            and is_argument_match(
                relation["head"], document.get_offsets(candidate.head), "spans" not in record
            )
            and is_argument_match(
                relation["tail"], document.get_offsets(candidate.tail), "spans" not in record
            )
            for candidate in document.candidates
        )
        for record, document in zip(records, Analyzer(data_set.schema).build_table(docs).documents)
        for relation in record["relations"]
    ]
    return 100 * sum(is_recalled) / len(is_recalled)


def list_measurements(data_set: DataSet) -> dict[str, Measurement]:
    gold = {"changes": {"entailment": {"questions": 0}}, "gold": data_set.directory / "train.gold.jsonl"}
    builds: dict[str, dict[str, Any]] = {"": {}, "Gold, ": gold}
    if data_set.name == "conll04":
        builds |= {prefix: {"changes": {"seed": seed}} for seed, prefix in SEED_PREFIXES.items()}
    return {
        CANDIDATE_RECALL: partial(measure_candidate_recall, data_set),
        "Types only": partial(measure_types_only, data_set),
        "Rules": lambda: measure_components(data_set, data_set.create_labeler()),
        "NLI baseline": partial(measure_nli_baseline, data_set),
        "Zero-shot rclus": partial(measure_zero_shot, data_set),
    } | {
        prefix + name: partial(measure_build, data_set, components, **options)
        for prefix, options in builds.items()
        for name, components in PIPELINES.items()
    }


def average_seeds(rows: dict[str, Any]) -> dict[str, Any]:
    """Return a row for each pipeline that was built with every seed: the mean of its dev scores."""
    means = {}
    for name in PIPELINES:
        runs = [rows.get(prefix + name) for prefix in ("", *SEED_PREFIXES.values())]
        if all(runs):
            scores = {key: fmean(run["dev"]["all"][key] for run in runs) for key in "prf"}
            means[f"Mean of {len(runs)} seeds, {name}"] = {"dev": {"all": scores}}
    return means


def print_scores(results: dict[str, dict[str, Any]], subset: str) -> None:
    """Print the rows that have scores on `subset`, "dev" or "sample", for any data set."""
    scores: dict[str, dict[tuple[str, str], Any]] = {}
    for name, rows in results.items():
        for row, result in rows.items():
            for view, view_scores in (result or {}).get(subset, {}).items():
                scores.setdefault(row, {})[name, view] = view_scores
    columns = [(name, view) for name in results for view in ("all", "named")[: 1 + (name == "knowledgenet")]]
    if scores:
        print_table(
            [
                f"P / R / F1, {subset}",
                *(name + ", no pronouns" * (view == "named") for name, view in columns),
            ],
            ([row, *(format_prf(cells.get(column)) for column in columns)] for row, cells in scores.items()),
        )


def main() -> None:
    data_sets, prefixes = parse_arguments(__doc__, NAMES)
    results = {d.name: d.collect_results("accuracy", list_measurements(d), prefixes) for d in data_sets}
    recalls = {name: r for name, rows in results.items() if (r := rows.pop(CANDIDATE_RECALL)) is not None}
    results = {name: rows | average_seeds(rows) for name, rows in results.items()}
    for subset in ("dev", "sample"):
        print_scores(results, subset)
    if recalls:
        print_table(["", *recalls], [[CANDIDATE_RECALL, *(f"{recall:.1f}%" for recall in recalls.values())]])
    calibration = [
        [name, ", ".join(f"{b['score']:.2f}: {b['precision']:.2f}" for b in rows["en_rclus"]["calibration"])]
        for name, rows in results.items()
        if rows["en_rclus"]
    ]
    if calibration:
        print_table(["en_rclus", "Mean score: precision, for each bin of scores"], calibration)


if __name__ == "__main__":
    main()

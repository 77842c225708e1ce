"""Pipelines with the default schema on text that they were not trained on, and the F1 cost of their speed."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
from evaluation import run_components, score_components, score_docs
from tables import format_prf, print_table

from spacy_rclus.extraction.pipelines import get_extractors
from spacy_rclus.label_model.model import LabelModel


def load_extractors(pipeline: str) -> list[Any]:
    if pipeline != "Rules":
        return get_extractors(spacy.load(pipeline))
    labeler: Any = spacy.blank("en").add_pipe("rclus_pattern_labeler")
    labeler.label_model = LabelModel.load_fitted("knowledgenet")
    return [labeler]


def disable_optimizations(pipeline: str) -> Iterator[tuple[str, list[Any]]]:
    """Yield the same weights without quantization, and then also without the gate."""
    config = {"components.rclus_classifier.model.precision": "float32"}
    gate, classifier = get_extractors(spacy.load(pipeline, config=config))
    yield "In float32", [gate, classifier]
    gate.threshold = classifier.gate_threshold = 0
    yield "In float32, with no pair gated", [gate, classifier]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="a directory with the subdirectories knowledgenet and redocred"
    )
    parser.add_argument("pipelines", nargs="*", default=["en_rclus_fast", "en_rclus"], help="names or paths")
    parser.add_argument(
        "--slowed", action="store_true", help="also run the last one without its optimizations"
    )
    args = parser.parse_args()
    knowledgenet, redocred = (
        args.data.resolve() / name / "dev.jsonl" for name in ("knowledgenet", "redocred")
    )
    rows = []
    for name in ("Rules", *args.pipelines):
        components = load_extractors(name)
        precision = score_docs(*run_components(redocred, *components), named=True)["p"]
        rows.append([name, format_prf(score_components(knowledgenet, *components)), f"{precision:.1f}"])
    for name, components in disable_optimizations(args.pipelines[-1]) if args.slowed else ():
        rows.append([name, format_prf(score_components(knowledgenet, *components)), ""])
    print_table(["Pipeline", "KnowledgeNet P / R / F1", "Re-DocRED precision"], rows)


if __name__ == "__main__":
    main()

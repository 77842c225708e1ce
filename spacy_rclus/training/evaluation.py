"""The `evaluate` stage."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from ..corpus import Record, read_records, to_record
from ..extraction.calibration import compute_calibration
from ..extraction.evaluation import format_scores, get_symmetric_labels
from ..extraction.pipelines import annotate_records, load_pipeline
from ..extraction.scoring import score_records
from .project import Project

SENTENCE_BOUNDARY = re.compile(r"(?<=[.!?])\s+|\n\s*\n")


def evaluate_pipelines(project: Project) -> None:
    """Score each pipeline on `project.dev` as `rclus evaluate --every-mention` does, on the schema's labels."""
    gold = _read_dev_records(project)
    overlap = not all("spans" in record for record in gold)
    symmetric_labels = get_symmetric_labels(project.relations)
    options: dict[str, Any] = {"overlap": overlap, "symmetric_labels": symmetric_labels}
    scores: dict[str, Any] = {}
    for name in project.read_json("training/pipelines.json") if gold else ():
        nlp = load_pipeline(project.root / "training" / name, gpu=project.gpu)
        predicted = [
            to_record(doc, record, every_mention=True) for doc, record in annotate_records(nlp, gold)
        ]
        scores[name] = score_records(gold, predicted, **options)
        scores[name]["calibration"] = compute_calibration(gold, predicted, **options)
        project.write_json(f"metrics/{name}.predictions.json", predicted)
        print(f"\n{name} on {project.dev}\n{format_scores(scores[name])}")
    training_records = chain.from_iterable(map(read_records, filter(None, (project.corpus, project.gold))))
    leaked_count = count_leaked_records(gold, training_records) if gold else 0
    if leaked_count:
        print(
            f"\n{leaked_count} of {len(gold)} dev texts are also in the training data, which inflates the scores."
        )
    project.write_json(
        "metrics/scores.json",
        {
            "dev": project.dev.name if project.dev and gold else None,
            "dev_count": len(gold),
            "dev_in_training_count": leaked_count,
            "overlap": overlap,
            "pipelines": scores,
        },
    )


def _read_dev_records(project: Project) -> list[Record]:
    """Return the dev records with their "scope" limited to the schema, or none if they use none of its labels."""
    labels = set(project.relations.labels)
    records = list(read_records(project.dev)) if project.dev else []
    if records and labels.isdisjoint(r["label"] for record in records for r in record.get("relations", ())):
        print(f"{project.dev} has none of the schema's relations, so there are no scores.")
        return []
    return [
        record | {"scope": sorted(labels.intersection(record.get("scope", labels)))} for record in records
    ]


def count_leaked_records(dev_records: Sequence[Record], training_records: Iterable[Record]) -> int:
    """Count the dev records that have most of their text in sentences of `training_records`."""
    dev_sentences = [_split_sentences(record["text"]) for record in dev_records]
    unseen = set(chain.from_iterable(dev_sentences))
    for record in training_records:
        unseen.difference_update(_split_sentences(record["text"]))
    return sum(
        2 * sum(len(sentence) for sentence in sentences if sentence in unseen) < sum(map(len, sentences))
        for sentences in dev_sentences
    )


def _split_sentences(text: str) -> list[str]:
    """Split at punctuation, without a parser. Letter case and white space are dropped."""
    return ["".join(sentence.casefold().split()) for sentence in SENTENCE_BOUNDARY.split(text)]

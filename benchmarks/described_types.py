"""Entities and facts of pipelines that are built from raw text and a schema with described types.

Each data set is a directory with an unlabelled train.jsonl, and a dev.jsonl in the format of documents.py. Its
schema is SCHEMAS/NAME.yml. An entity is correct if its span and its type are exact. ADE lists only the
entities of its facts, so its entity precision is understated.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from shutil import copytree

from builds import PRESET, STAGE_OUTPUTS, run_stages
from caching import CACHE_DIRECTORY, CONFIGS_DIRECTORY, NLI_CACHE_DIRECTORY, compute_key, compute_source_key
from documents import list_outcomes, score_outcomes
from tables import format_prf, print_table

from spacy_rclus.corpus import Record, read_records, to_record
from spacy_rclus.extraction.pipelines import annotate_records, load_pipeline
from spacy_rclus.graph import merge_facts
from spacy_rclus.pipeline.scorer import score_counts
from spacy_rclus.training.entity_types import learn_entity_types
from spacy_rclus.training.packaging import assemble_pipelines
from spacy_rclus.training.project import Preset, Project


def build_pipelines(directory: Path, schema_path: Path, preset_name: str) -> list[Path]:
    """Return the paths of both pipelines. The CPU times that this prints exclude cached work."""
    preset, corpus = Preset.load(CONFIGS_DIRECTORY / "presets", preset_name), directory / "train.jsonl"
    key = compute_key(compute_source_key(), schema_path, corpus, preset.model_dump(mode="json"))
    root = CACHE_DIRECTORY / directory.name / "builds" / key
    copytree(CONFIGS_DIRECTORY, root / "configs", dirs_exist_ok=True)
    project = Project(
        root=root, preset=preset, schema_path=schema_path, corpus=corpus, cache=NLI_CACHE_DIRECTORY
    )
    start = time.process_time()
    run_stages(project, "parse")
    types_start = time.process_time()
    learn_entity_types(project)
    types_seconds = time.process_time() - types_start
    assemble_pipelines(run_stages(project, list(STAGE_OUTPUTS)[-1]))
    print(
        f"{directory.name}: the types took {types_seconds:.0f} of {time.process_time() - start:.0f} CPU seconds."
    )
    return [root / "training" / name for name in project.read_json("training/pipelines.json")]


def score_pipeline(path: Path, gold: list[Record]) -> list[str]:
    """Return the scores of the entities, and those of the facts."""
    inputs = ({"id": record["id"], "text": record["text"]} for record in gold)
    extracted, correct, predicted, expected = [], Counter(), Counter(), Counter()
    for (doc, record), gold_record in zip(annotate_records(load_pipeline(path), inputs), gold):
        spans = {(span.label_, span.start_char, span.end_char) for span in doc.spans["rclus_entities"]}
        gold_spans = {(e["label"], *offsets) for e in gold_record["entities"] for offsets in e["mentions"]}
        for counts, items in ((correct, spans & gold_spans), (predicted, spans), (expected, gold_spans)):
            counts.update(label for label, _, _ in items)
        extracted.append(to_record(doc, record))
    facts = score_outcomes(list_outcomes(gold, merge_facts(extracted)))
    return [format_prf(score_counts(correct, predicted, expected)), format_prf(facts)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory of the data sets")
    parser.add_argument("schemas", type=Path, help="the directory of their schemas")
    parser.add_argument("--sets", nargs="+", default=["cdr", "ade"])
    parser.add_argument("--preset", default=PRESET)
    args = parser.parse_args()
    rows = []
    for name in args.sets:
        directory, schema_path = (args.data / name).resolve(), (args.schemas / f"{name}.yml").resolve()
        gold = list(read_records(directory / "dev.jsonl"))
        for path in build_pipelines(directory, schema_path, args.preset):
            rows.append([name, path.name, *score_pipeline(path, gold)])
    print_table(["Data", "Pipeline", "Entities: P / R / F1", "Facts: P / R / F1"], rows)


if __name__ == "__main__":
    main()

"""Training the `rclus_entities` component on a project's corpus."""

import json
from pathlib import Path
from typing import Any

from ..corpus import read_facts
from ..entity_typing.corpus import TypedCorpus, label_corpus_spans
from ..entity_typing.decoding import THRESHOLD
from ..entity_typing.known_names import KnownName, list_argument_names, list_schema_names, select_overrides
from ..errors import RclusError
from ..files import write_atomically
from ..label_model.analysis import summarize_functions
from ..pipeline.entity_typers import TrainedTyper
from ..review.decisions import read_decisions
from ..review.names import convert_decisions
from ..text.parse import Parse
from .entity_types import FACTORY
from .parsing import load_base
from .project import Project
from .querying import open_nli_model
from .shards import deserialize_docs, read_shards

REPORT_SAMPLE_COUNT = 30


def list_known_names(project: Project) -> list[KnownName]:
    schema = project.relations
    names = list(list_schema_names(schema))
    if project.kb:
        names += list_argument_names(schema, read_facts(project.kb, schema.labels), "kb")
    if project.decisions:
        names += convert_decisions(read_decisions(project.decisions), schema.descriptions)
    return names


def train_typer(project: Project, names: list[KnownName], directory: Path, inputs: bytes) -> None:
    """Write the component to `directory`, with "summary.json", and with `inputs` as "inputs.json"."""
    nlp, schema, preset = load_base(project.base, project.gpu), project.relations, project.preset
    shards = read_shards(project.root / "corpus/parsed")
    parses = [Parse(doc) for shard in shards for doc in deserialize_docs(shard, nlp.vocab)]
    with open_nli_model(project) as model:
        corpus = label_corpus_spans(parses, schema, model, preset.entity_types, names=names, seed=preset.seed)
    problems = list(corpus.coverage.describe_problems())
    if not any(corpus.spans):
        raise RclusError(f"{project.schema_path}:\n  " + "\n  ".join(problems))
    for problem in problems:
        print(f"Warning: {problem}")
    has_vectors = bool(nlp.vocab.vectors.size)
    config = {"model": {"@architectures": "rclus.SpanClassifier.v1", "static_vectors": has_vectors}}
    typer = nlp.create_pipe(FACTORY, config=config)
    assert isinstance(typer, TrainedTyper)
    typer.overrides = select_overrides(names)
    predictions = list(zip(parses, corpus.spans))
    typer.fit(predictions, list(schema.descriptions), steps=preset.entity_types.steps, seed=preset.seed)
    summary: dict[str, Any] = _summarize_corpus(corpus) | {"warnings": problems}
    with write_atomically(directory) as temporary_directory:
        typer.to_disk(temporary_directory / FACTORY)
        (temporary_directory / "inputs.json").write_bytes(inputs)
        for name, data in (("config.json", config), ("summary.json", summary)):
            (temporary_directory / name).write_text(json.dumps(data, indent=2), encoding="utf8")
    counts = ", ".join(f"{row['name_count']:,} of {name}" for name, row in summary["types"].items())
    print(f"Learnt from these distinct names: {counts}. Ran {model.inference_count:,} new NLI queries.")


def _summarize_corpus(corpus: TypedCorpus) -> dict[str, Any]:
    coverage, (_, votes, probabilities) = corpus.coverage, corpus.labeled
    is_correct = votes.is_positive == (probabilities[votes.row, votes.column] >= THRESHOLD)
    return {
        "types": {
            name: {
                "description": description,
                "mention_count": coverage.name_counts[name].total(),
                "name_count": len(coverage.name_counts[name]),
                "samples": coverage.list_samples(name, REPORT_SAMPLE_COUNT),
            }
            for name, description in coverage.descriptions.items()
        },
        "functions": [summary._asdict() for summary in summarize_functions(votes, is_correct)],
    }

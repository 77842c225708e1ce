"""A project's report: one HTML page that needs no other file."""

import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..errors import RclusError
from ..files import write_atomically
from ..label_model.matrix import get_source
from ..review.sentences import count_sentences
from ..schema import Schema
from ..text.parse import Parse
from ..training.aggregation import TrainingLabels, collect_matrix
from ..training.clustering import Clusters
from ..training.corpus import TrainingCorpus
from ..training.entity_types import SUMMARY_PATH
from ..training.project import Project
from ..training.shards import deserialize_docs, read_shards
from .cluster_map import compute_label_positions, compute_map_points
from .clusters import describe_clusters
from .diagnosis import diagnose_relations
from .errors import collect_pipeline_errors
from .learnt_patterns import format_schema_fragment, learn_patterns
from .missing import find_missing_relations
from .noise import summarize_noise

REQUIRED_PATHS = (
    "corpus/parsed",
    "corpus/candidates",
    "corpus/labelled",
    "corpus/entailment.npz",
    "corpus/clusters.npz",
    "corpus/selected/labels.npz",
    "metrics/labeling.json",
)
REBUILD_ADVICE = "Run `python -m spacy project run all` there."


class _BuiltProject(Project):
    """A project as it was built, even if its directory has moved or its schema file has changed."""

    @classmethod
    def load_relocated(cls, root: Path) -> Project:
        project = cls.load(root)
        dev = project.dev
        if dev and dev.is_relative_to(project.root):
            dev = root / dev.relative_to(project.root)
        return project.model_copy(update={"root": root, "dev": dev, "gpu": -1})

    @cached_property
    def relations(self) -> Schema:
        return Schema.load(self.read_json("training/inputs/schema.json"))


def write_report(root: Path) -> Path:
    """Write metrics/report.html and metrics/learnt_patterns.yml, and return the page's path.

    The project must have been built as far as `select`.
    """
    project = _BuiltProject.load_relocated(root)
    for name in REQUIRED_PATHS:
        if not (root / name).exists():
            raise RclusError(f"{root} is only partly built: it has no {name}. {REBUILD_ADVICE}")
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format}
    context = _build_context(project)
    page = environment.get_template("report.html.jinja").render(context)
    page_path = root / "metrics/report.html"
    for path, text in ((root / "metrics/learnt_patterns.yml", context["learnt_yaml"]), (page_path, page)):
        with write_atomically(path) as temporary_path:
            temporary_path.write_text(text, encoding="utf8")
    return page_path


def _build_context(project: Project) -> dict[str, Any]:
    corpus, labels, clusters = TrainingCorpus(project), TrainingLabels.load(project), Clusters.load(project)
    if labels.probabilities.shape != corpus.matrix.label_mask.shape:
        raise RclusError(f"The files in {project.root} come from different builds. {REBUILD_ADVICE}")
    labeling = project.read_json("metrics/labeling.json")
    sentence_count = sum(map(count_sentences, _read_parses(project)))
    is_scored = (project.root / "metrics/scores.json").exists()
    scores = project.read_json("metrics/scores.json") if is_scored else {"pipelines": {}}
    votes = collect_matrix(corpus)
    learnt = learn_patterns(corpus.table, votes, labels.probabilities)
    noise = summarize_noise(corpus, votes, clusters, labels.probabilities)
    errors, pipelines = collect_pipeline_errors(project, scores), scores["pipelines"]
    best = max(pipelines, key=lambda name: pipelines[name]["f"], default="")
    relation_scores = pipelines[best]["per_relation"] if best else {}
    points = compute_map_points(corpus, clusters, project.preset.seed)
    return {
        "project": project,
        "best_pipeline": best,
        "relations": diagnose_relations(
            corpus.table, labels, relation_scores, errors.get(best, ()), noise, learnt
        ),
        "types": project.read_json(SUMMARY_PATH) if (project.root / SUMMARY_PATH).exists() else None,
        "funnel": {"sentences parsed": sentence_count, **labeling["funnel"]},
        "sources": _group_by_source(labeling["functions"]),
        "clusters": describe_clusters(corpus, clusters),
        "points": points,
        "map_labels": compute_label_positions(points),
        "noise": noise,
        "learnt": learnt,
        "learnt_yaml": format_schema_fragment(learnt),
        "missing": find_missing_relations(
            _read_parses(project), corpus.table, labels.probabilities, project.preset.clustering.encoder
        ),
        "curves": _read_learning_curves(project.root / "metrics/training.jsonl"),
        "scores": scores,
        "errors": errors,
    }


def _read_parses(project: Project) -> Iterator[Parse]:
    """Yield the parsed documents: the gold ones, and then the others in random order."""
    vocab = spacy.blank(project.language).vocab
    for shard in read_shards(project.root / "corpus/parsed"):
        yield from map(Parse, deserialize_docs(shard, vocab))


def _group_by_source(functions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the functions of each source, with their total votes and mean reliability."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for function in functions:
        groups.setdefault(get_source(function["name"]), []).append(function)
    return [
        {
            "name": name,
            "functions": group,
            "votes": (votes := sum(f["votes"] for f in group)),
            "reliability": sum(f["votes"] * f["reliability"] for f in group) / votes,
        }
        for name, group in groups.items()
    ]


def _read_learning_curves(log_path: Path) -> dict[str, list[tuple[int, float]]]:
    """Return the "loss" and the "agreement" with machine labels at each step that `spacy train` logged."""
    rows = [json.loads(line) for line in log_path.read_bytes().splitlines()] if log_path.exists() else []
    previous_steps = [-1, *(row["step"] for row in rows)]
    return {
        # spaCy logs the sum since the row before, and the first row covers a single step.
        "loss": [
            (r["step"], sum(r["losses"].values()) / (r["step"] - e)) for r, e in zip(rows, previous_steps)
        ],
        "agreement": [(row["step"], 100 * row["score"]) for row in rows],
    }

"""The `select` stage: aggregates the votes, and selects the classifier's training set."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..errors import RclusError
from ..files import write_atomically
from ..label_model.analysis import FunctionSummary, summarize_functions
from ..label_model.matrix import LabelMatrix
from ..models.clustering.sampling import sample_negatives, sample_positives
from ..models.labels import blend_log_odds
from .aggregation import (
    LABELS_PATH,
    MIN_PLAUSIBLE_PROBABILITY,
    TrainingLabels,
    aggregate_votes,
    collect_matrix,
    select_evidence,
)
from .clustering import Clusters
from .corpus import TrainingCorpus
from .examples import build_examples, write_classifier_config
from .project import Project
from .shards import serialize_docs

EASY_NEGATIVE_RATE = 0.05
MIN_POSITIVE_TARGET = 0.4
DEV_SIZE = 48


def select_examples(project: Project) -> None:
    corpus, preset = TrainingCorpus(project), project.preset
    rng, matrix, table = np.random.default_rng(preset.seed), collect_matrix(corpus), corpus.table
    _, extractor, inputs = corpus.create_rehession()
    labels, correctness = aggregate_votes(extractor, inputs, matrix, corpus.label_model, preset.seed)
    if preset.training.examples == "votes":
        targets, is_selected = _select_by_votes(labels, matrix, rng)
    else:
        targets, is_selected = _select_by_patterns(project, matrix, rng)
    if not (is_positive := is_selected & (targets >= MIN_POSITIVE_TARGET)).any():
        raise RclusError(
            "The votes give no positive example to learn from. Run `rclus check`, and add triggers, patterns "
            "or examples to the schema, or more text to the corpus."
        )
    example_count = write_training_set(corpus, labels, targets, is_selected)
    summaries = summarize_functions(select_evidence(matrix), correctness)
    _print_summaries(summaries)
    funnel = {
        "sentences with a pair": sum(
            len({d.parse.sentence_ids[c.head.start] for c in d.candidates}) for d in table.documents
        ),
        "pairs": len(table),
        "pairs with a vote for a relation": len(np.unique(matrix.row[matrix.is_positive])),
        "training sentences": example_count,
        "training pairs": int(is_selected.any(axis=1).sum()),
        "positive training pairs": int(is_positive.any(axis=1).sum()),
    }
    project.write_json(
        "metrics/labeling.json", {"funnel": funnel, "functions": [s._asdict() for s in summaries]}
    )


def _select_by_votes(
    labels: TrainingLabels, matrix: LabelMatrix, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return soft targets, and a mask of the labelled entries of plausible or queried rows and a few others."""
    smoothing_weight = np.where(labels.is_imputed, 0.6, 0.25)
    targets = matrix.apply_gold(blend_log_odds(labels.probabilities, labels.smoothed, smoothing_weight))
    best = (np.maximum(targets, labels.smoothed) * matrix.label_mask).max(axis=1)
    rows = (best >= MIN_PLAUSIBLE_PROBABILITY) | (rng.random(len(targets)) < EASY_NEGATIVE_RATE)
    rows |= matrix.mark_entries(matrix.is_from("entailment")).any(axis=1)
    return targets, rows[:, None] & (labels.sample_weights > 0)


def _select_by_patterns(
    project: Project, matrix: LabelMatrix, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """RClus's sampling from the clusters or, for its ablation, as many pattern matches at random."""
    settings, clusters = project.preset.training.sampling, Clusters.load(project)
    is_matched, posterior = clusters.matches.any(axis=1), clusters.posterior
    matches, margins = clusters.matches, np.where(clusters.matches, clusters.margins, -np.inf).max(axis=1)
    if project.preset.training.examples == "patterns":
        posterior, margins = rng.random((len(posterior), 1)), rng.random(len(posterior))
        settings = settings.model_copy(update={"interval": 1, "negative_share": 1, "variant": "balanced"})
    elif settings.k is None:
        matches = matches & (clusters.margins >= 0)
    nearest = posterior.argmax(axis=1)
    positives = sample_positives(matches[is_matched], nearest[is_matched], margins[is_matched], settings, rng)
    positive_count = settings.k * positives.shape[1] if settings.k else positives.sum()
    negative_count = int(positive_count * settings.negatives_per_positive)
    negatives = sample_negatives(posterior[~is_matched], negative_count, settings, rng)
    targets = np.zeros(matrix.label_mask.shape, dtype=np.float32)
    targets[clusters.rows[is_matched]] = positives
    rows = np.asarray(targets.any(axis=1))
    rows[clusters.rows[~is_matched][negatives]] = True
    return matrix.apply_gold(targets), (rows[:, None] & matrix.label_mask) | ~np.isnan(matrix.gold)


def write_training_set(
    corpus: TrainingCorpus, labels: TrainingLabels, targets: np.ndarray, is_selected: np.ndarray
) -> int:
    """Write the sentences of the selected entries, and the config that trains on them. Return their count."""
    project, labels_path = corpus.project, Path(LABELS_PATH)
    examples = list(build_examples(corpus.table, targets, is_selected))
    examples = [examples[i] for i in np.random.default_rng(project.preset.seed).permutation(len(examples))]
    # The dev set only gives the learning curve, so a small training set keeps those sentences too.
    train = examples[:-DEV_SIZE] if len(examples) > 20 * DEV_SIZE else examples
    with write_atomically(project.root / labels_path.parent) as temporary_directory:
        temporary_directory.mkdir()
        np.savez(temporary_directory / labels_path.name, allow_pickle=False, **labels._asdict())
        (temporary_directory / "train.spacy").write_bytes(serialize_docs(train))
        (temporary_directory / "dev.spacy").write_bytes(serialize_docs(examples[-DEV_SIZE:]))
    write_classifier_config(project, len(train))
    return len(train)


def _print_summaries(summaries: Sequence[FunctionSummary]) -> None:
    table = Table("Labeling function", box=None)
    for heading in ("Votes", "Coverage", "Overlap", "Conflict", "Reliability"):
        table.add_column(heading, justify="right")
    for name, count, *shares in summaries:
        table.add_row(Text(name), f"{count:,}", *(f"{share:.1%}" for share in shares))
    Console(width=100).print(table)

"""The `cluster` stage."""

from typing import NamedTuple, Self

import numpy as np

from ..files import write_atomically
from ..label_model.matrix import LabelMatrix
from ..pipeline.clusterer import Clusterer, build_cluster_votes, find_matches
from .corpus import TrainingCorpus
from .project import Project

CLUSTERS_PATH = "corpus/clusters.npz"


class Clusters(NamedTuple):
    """The embedded candidates: first a sample of those that a pattern matches, then a sample of the others."""

    rows: np.ndarray
    matches: np.ndarray
    z: np.ndarray
    posterior: np.ndarray
    margins: np.ndarray
    """Each candidate's margin to the cutoff of each label. An outlier's is negative."""

    @classmethod
    def load(cls, project: Project) -> Self:
        with np.load(project.root / CLUSTERS_PATH) as arrays:
            return cls(**arrays)

    def to_matrix(self, label_mask: np.ndarray) -> LabelMatrix:
        margins, matches = np.zeros(label_mask.shape), np.zeros_like(label_mask)
        if len(self.rows):
            margins[self.rows], matches[self.rows] = self.margins, self.matches
        return build_cluster_votes(label_mask, margins, matches)


def cluster_matches(project: Project) -> None:
    corpus, settings, seed = TrainingCorpus(project), project.preset.clustering, project.preset.seed
    nlp, clusterer = corpus.create_component(
        "rclus_clusterer", Clusterer, settings=settings.model_dump(mode="json")
    )
    matches = find_matches(corpus.table, corpus.matrix)
    if matches.any():
        rows, inputs = clusterer.fit(corpus.table, corpus.matrix, seed)
        parts = [(rows, *clusterer.project_embeddings(inputs))]
        unmatched = np.random.default_rng(seed).permutation(np.flatnonzero(~matches.any(axis=1)))
        # The report needs only a few of these; min-max sampling needs many.
        ratio = 0.5 if project.preset.training.examples == "votes" else 3
        if len(rows := np.sort(unmatched[: int(ratio * settings.max_triples)])):
            parts.append((rows, *clusterer.project_embeddings(clusterer.embed_rows(corpus.table, rows))))
        rows, z, posterior = map(np.concatenate, zip(*parts))
        clusters = Clusters(rows, matches[rows], z, posterior, clusterer.compute_margins(z, posterior))
    else:
        print("No pattern matches any pair, so there is nothing to cluster.")
        clusters = Clusters(np.zeros(0, dtype=int), matches[:0], *(np.zeros((0, 1)),) * 3)
    with write_atomically(project.root / "training/clusterer") as temporary_path:
        nlp.to_disk(temporary_path)
    with write_atomically(project.root / CLUSTERS_PATH) as temporary_path:
        np.savez(temporary_path, allow_pickle=False, **clusters._asdict())

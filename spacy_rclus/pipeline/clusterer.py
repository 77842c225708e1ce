"""The `rclus_clusterer` component."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import safetensors.torch
import torch
from spacy.language import Language
from spacy.training import Example
from thinc.api import get_torch_default_device

from ..data.table import CandidateTable
from ..errors import RclusError
from ..label_model.matrix import LabelMatrix
from ..label_model.model import LabelModel, Weight
from ..labeling.stored_votes import MAX_LOG_ODDS, read_votes
from ..models.clustering.embedding import CandidateEmbedder
from ..models.clustering.model import SphericalClustering
from ..models.clustering.outliers import OutlierFilter
from ..models.settings import ClusterSettings
from .component import Part
from .extractor import Extractor

FILTER_MODEL = LabelModel({"cluster": Weight(MAX_LOG_ODDS / 2, -MAX_LOG_ODDS / 2)})
"""Leaves the score of a typical match (value 1) unchanged, and rejects an outlier (value -1)."""


def find_matches(
    table: CandidateTable, matrix: LabelMatrix, sources: tuple[str, ...] = ("surface", "path")
) -> np.ndarray:
    """Return a mask of the entries that these kinds of pattern match, on the most probable entity types."""
    return matrix.mark_entries(matrix.is_from(*sources)) & table.primary_mask


class Clusterer(Extractor):
    """Keeps the pattern matches that are typical of their relation, and rejects the outliers."""

    SETTINGS = (*Extractor.SETTINGS, "patterns")
    patterns: str

    def __init__(self, nlp: Language, name: str, config: dict[str, Any], settings: ClusterSettings) -> None:
        super().__init__(nlp, name, config, FILTER_MODEL)
        self.settings = settings
        self.embedder = CandidateEmbedder(settings.encoder)
        self.clustering: SphericalClustering | None = None
        self.filter: OutlierFilter | None = None

    def embed_rows(self, table: CandidateTable, rows: np.ndarray) -> list[torch.Tensor]:
        return self.embedder(table.get_rows(rows))

    def project_embeddings(self, inputs: list[torch.Tensor]) -> tuple[np.ndarray, np.ndarray]:
        """Return the points on the sphere, and their posteriors over the clusters."""
        if self.clustering is None:
            raise RclusError(
                f"{self.name} is not trained. Call nlp.initialize, or source training/clusterer."
            )
        with torch.no_grad():
            z = self.clustering.encode(inputs)
            return z.cpu().numpy(), self.clustering.compute_log_posterior(z).exp().cpu().numpy()

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Any = None, seed: int = 0
    ) -> None:
        """Cluster the pattern matches on the examples' reference Docs."""
        table = self.analyzer.build_table(example.reference for example in get_examples())
        self.fit(table, read_votes(table, [self.patterns]), seed)

    def fit(
        self, table: CandidateTable, matrix: LabelMatrix, seed: int
    ) -> tuple[np.ndarray, list[torch.Tensor]]:
        """Train on up to `max_triples` candidates with a pattern's vote. Return their rows and embeddings."""
        matches = find_matches(table, matrix)
        rows = np.random.default_rng(seed).permutation(np.flatnonzero(matches.any(axis=1)))
        rows = np.sort(rows[: self.settings.max_triples])
        if not len(rows):
            raise RclusError(f'{self.name} has nothing to cluster: "{self.patterns}" matched no pair.')
        inputs, matches = self.embed_rows(table, rows), matches[rows]
        # As in the paper, only candidates with exactly one match shape the clusters.
        is_single = matches.sum(axis=1) == 1
        is_single |= not is_single.any()
        present, labels = np.unique(matches[is_single].argmax(axis=1), return_inverse=True)
        torch.manual_seed(seed)
        self.clustering = SphericalClustering([x.shape[1] for x in inputs], len(present), self.settings)
        self.clustering.to(inputs[0].device).fit(
            [x[torch.from_numpy(is_single)] for x in inputs], torch.from_numpy(labels), seed
        )
        seeds = find_matches(table, matrix, ("surface",))[rows] & (self.settings.start == "labels")
        self.filter = OutlierFilter.fit(*self.project_embeddings(inputs), matches, seeds, self.settings.keep)
        return rows, inputs

    def compute_margins(self, z: np.ndarray, posterior: np.ndarray) -> np.ndarray:
        """Return each candidate's margin to the cutoff of each label. An outlier's is negative."""
        if self.filter is None:
            return np.zeros((len(z), len(self.labels)))
        return self.filter.compute_margins(z, posterior)

    def label_table(self, table: CandidateTable, earlier: LabelMatrix) -> tuple[LabelMatrix, None]:
        matches = find_matches(table, read_votes(table, [self.patterns]))
        margins = np.zeros(matches.shape)
        if len(rows := np.flatnonzero(matches.any(axis=1))):
            margins[rows] = self.compute_margins(*self.project_embeddings(self.embed_rows(table, rows)))
        return self.label_model.weigh_votes(build_cluster_votes(table.label_mask, margins, matches)), None

    def iter_parts(self) -> Iterator[Part]:
        yield Part("model.safetensors", self._dump_model, self._load_model)

    def migrate_state(self, state: dict[str, Any], config: dict[str, Any]) -> dict[str, Any]:
        return super().migrate_state(state, config) | {"label_model": FILTER_MODEL.to_dict()}

    def _dump_model(self) -> bytes:
        if self.clustering is None or self.filter is None:
            return safetensors.torch.save({})
        extra = {name: torch.from_numpy(value) for name, value in self.filter._asdict().items()}
        return safetensors.torch.save({**self.clustering.state_dict(), **extra})

    def _load_model(self, data: bytes) -> None:
        if state := safetensors.torch.load(data):
            self.filter = OutlierFilter(*(state.pop(name).numpy() for name in OutlierFilter._fields))
            widths = [state[f"encoders.{i}.0.weight"].shape[1] for i in range(3)]
            self.clustering = SphericalClustering(widths, len(state["means"]), self.settings)
            self.clustering.load_state_dict(state)
            self.clustering.to(get_torch_default_device())


def build_cluster_votes(label_mask: np.ndarray, margins: np.ndarray, matches: np.ndarray) -> LabelMatrix:
    """Vote for the typical pattern `matches`, and against the outliers."""
    return LabelMatrix.from_array(label_mask, "cluster", np.where(margins >= 0, 1, -1), matches)

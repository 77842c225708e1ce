"""The models' settings. `docs/components.md` describes each, and the `paper` preset has the papers' values."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ClusterSettings(_Settings):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    max_triples: int = 4000
    hidden: tuple[int, ...] = (256,)
    latent: int = 32
    start: Literal["labels", "kmeans"] = "labels"
    kappa: float = 10
    cluster_weight: float = 5
    pretrain_epochs: int = 20
    max_epochs: int = 20
    update_interval: int = 100
    tolerance: float = 0.001
    batch_size: int = 256
    learn_rate: float = 5e-4
    keep: float = Field(default=0.7, gt=0, le=1)


class SamplingSettings(_Settings):
    variant: Literal["rclus", "noisy", "balanced"] = "rclus"
    interval: int = Field(default=3, ge=1)
    k: int | None = Field(default=None, ge=1)
    """Examples per relation."""
    negative_share: float = Field(default=0.5, gt=0, le=1)
    """The paper's M_negative, as a share of the candidates that no pattern matches."""
    by_cluster: bool = True
    """Apply `negative_share` per cluster. Applied globally, as in the paper, some type pairs get none."""
    negatives_per_positive: float = 2


class ReHessionSettings(_Settings):
    merge: Literal["weighted", "rehession", "majority", "investment"] = "weighted"
    softmax: bool = False
    max_entropy: float = 0.8
    rules_weight: float = 1
    feature_width: int = 64
    mention_width: int = 128
    max_features: int = 200_000
    word_clusters: int = 400
    dropout: float = 0.3
    cooccurrence_weight: float = 0.02
    truth_weight: float = 0.02
    samples: int = 4
    negatives: int = 1
    learn_rate: float = 0.03
    epochs: int = 16
    batch_size: int = 256

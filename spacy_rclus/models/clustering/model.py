"""The autoencoder onto the sphere, and its training by EM."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from sklearn.cluster import KMeans
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm, trange

from ..settings import ClusterSettings


def _build_mlp(sizes: Sequence[int]) -> nn.Sequential:
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


class SphericalClustering(nn.Module):
    """The encoding f, the decodings g of head, path and tail, and a von Mises-Fisher mean for each cluster."""

    def __init__(self, widths: Sequence[int], cluster_count: int, settings: ClusterSettings) -> None:
        super().__init__()
        self.settings = settings
        sizes = [[width, *settings.hidden, settings.latent] for width in widths]
        self.encoders = nn.ModuleList(_build_mlp(size) for size in sizes)
        self.decoders = nn.ModuleList(_build_mlp(size[::-1]) for size in sizes)
        self.means = nn.Parameter(torch.randn(cluster_count, len(widths) * settings.latent))

    def encode(self, inputs: Sequence[Tensor]) -> Tensor:
        return functional.normalize(torch.cat([f(x) for f, x in zip(self.encoders, inputs)], dim=1))

    def compute_log_posterior(self, z: Tensor) -> Tensor:
        """Equation 2."""
        return (self.settings.kappa * z @ functional.normalize(self.means).T).log_softmax(dim=1)

    def score_reconstruction(self, inputs: Sequence[Tensor], z: Tensor) -> Tensor:
        """Equation 5, for each candidate."""
        parts = zip(self.decoders, z.chunk(len(inputs), dim=1), inputs)
        return torch.stack([functional.cosine_similarity(g(part), x) for g, part, x in parts]).sum(dim=0)

    @torch.no_grad()
    def compute_posterior(self, inputs: Sequence[Tensor]) -> Tensor:
        return self.compute_log_posterior(self.encode(inputs)).exp()

    def fit(self, inputs: Sequence[Tensor], labels: Tensor, seed: int) -> int:
        """Pre-train, then cluster until few assignments change. Returns the number of EM steps.

        `labels` are the patterns' labels, numbered from 0, and only initialize the means.
        """
        settings = self.settings
        optimizer = torch.optim.Adam(self.parameters(), settings.learn_rate, fused=True)
        generator = torch.Generator().manual_seed(seed)

        def shuffle_batches() -> tuple[Tensor, ...]:
            return torch.randperm(len(labels), generator=generator).split(settings.batch_size)

        def run_step(rows: Tensor, target: Tensor | None) -> None:
            batch = [x[rows] for x in inputs]
            z = self.encode(batch)
            objective = self.score_reconstruction(batch, z)
            if target is not None:  # Equation 4.
                objective = objective + settings.cluster_weight * (
                    target[rows] * self.compute_log_posterior(z)
                ).sum(1)
            optimizer.zero_grad()
            (-objective.mean()).backward()
            optimizer.step()

        for _ in trange(settings.pretrain_epochs, desc="Pre-training", leave=False, disable=None):
            for rows in shuffle_batches():
                run_step(rows, None)
        self._initialize_means(inputs, labels, seed)
        step_count, target = 0, None
        assigned: Tensor | None = None
        for _ in tqdm(range(settings.max_epochs), desc="Clustering", leave=False, disable=None):
            for rows in shuffle_batches():
                if step_count % settings.update_interval == 0:
                    posterior = self.compute_posterior(inputs)
                    previous, assigned = assigned, posterior.argmax(dim=1)
                    if previous is not None and (previous != assigned).float().mean() < settings.tolerance:
                        return step_count
                    target = sharpen_posterior(posterior)
                run_step(rows, target)
                step_count += 1
        return step_count

    @torch.no_grad()
    def _initialize_means(self, inputs: Sequence[Tensor], labels: Tensor, seed: int) -> None:
        z = self.encode(inputs)
        if self.settings.start == "kmeans":
            assignments = KMeans(len(self.means), n_init=4, random_state=seed).fit_predict(z.cpu().numpy())
            labels = torch.from_numpy(assignments).long()
        self.means.copy_(
            functional.normalize(torch.zeros_like(self.means).index_add_(0, labels.to(z.device), z))
        )


def sharpen_posterior(posterior: Tensor) -> Tensor:
    """The target distribution of equation 3."""
    weights = posterior**2 / posterior.sum(dim=0)
    return weights / weights.sum(dim=1, keepdim=True)

import numpy as np
import pytest
import torch

from spacy_rclus.models.clustering.model import SphericalClustering, sharpen_posterior
from spacy_rclus.models.clustering.outliers import OutlierFilter
from spacy_rclus.models.clustering.sampling import sample_negatives, sample_positives
from spacy_rclus.models.settings import ClusterSettings, SamplingSettings


def test_target_distribution_of_a_hand_worked_case():
    target = sharpen_posterior(torch.tensor([[0.8, 0.2], [0.4, 0.6]]))
    first = (0.64 / 1.2) / (0.64 / 1.2 + 0.04 / 0.8)
    assert target[0].tolist() == pytest.approx([first, 1 - first])


@pytest.mark.parametrize("start", ["labels", "kmeans"])
def test_planted_clusters_are_recovered_and_training_stops_early(start):
    torch.manual_seed(0)
    labels = torch.arange(150) % 3
    inputs = [torch.randn(3, width)[labels] + 0.2 * torch.randn(150, width) for width in (8, 16, 8)]
    settings = ClusterSettings(
        start=start, hidden=(32,), latent=4, update_interval=10, max_epochs=500, learn_rate=5e-3
    )
    model = SphericalClustering([8, 16, 8], 3, settings)
    assert model.fit(inputs, labels, seed=0) < 100
    assignments = model.compute_posterior(inputs).argmax(dim=1)
    assert len(set(assignments.tolist())) == len(set(zip(assignments.tolist(), labels.tolist()))) == 3
    assert model.encode(inputs).norm(dim=1).tolist() == pytest.approx([1] * 150, abs=1e-5)


def sample_indices(matches, **settings):
    """The candidates are in descending order of confidence, all in one cluster."""
    cluster, confidence = np.zeros(len(matches)), np.linspace(0.99, 0.6, len(matches))
    selected = sample_positives(
        np.array(matches, dtype=bool),
        cluster,
        confidence,
        SamplingSettings(**settings),
        np.random.default_rng(0),
    )
    return [np.flatnonzero(column).tolist() for column in selected.T]


def test_interval_sampling_takes_every_third_from_the_centre():
    assert sample_indices([[1, 0]] * 8) == [[0, 3, 6], []]
    assert sample_indices([[1, 0]] * 8, k=2) == [[0, 3], []]


def test_a_relation_is_filled_to_k():
    assert sample_indices([[1, 0]] * 6 + [[0, 1]] * 2, k=2) == [[0, 3], [6, 7]]


def test_only_noisy_keeps_candidates_with_several_matches():
    matches = [[1, 0], [1, 1]]
    assert (sample_indices(matches, k=2), sample_indices(matches, k=2, variant="noisy")) == (
        [[0], []],
        [[0, 1], []],
    )


def test_only_balanced_truncates_a_relation_to_k():
    matches, posterior = (
        np.ones((4, 1), dtype=bool),
        np.array([[0.9, 0.1], [0.8, 0.2], [0.05, 0.95], [0.3, 0.7]]),
    )
    counts = [
        sample_positives(
            matches,
            posterior.argmax(1),
            posterior.max(1),
            SamplingSettings(interval=1, k=2, variant=v),
            np.random.default_rng(0),
        ).sum()
        for v in ("rclus", "balanced")
    ]
    assert counts == [4, 2]


def test_negatives_come_from_the_outliers():
    posterior = np.array([[0.9, 0.1], [0.5, 0.5], [0.01, 0.99], [0.4, 0.6]])
    assert sorted(sample_negatives(posterior, 9, SamplingSettings(), np.random.default_rng(0))) == [1, 3]


def test_matches_like_the_seeds_are_kept_even_if_others_are_denser():
    z = np.array([[1, 0], [0.9, 0.1], [0, 1], [0, 1], [0, 1]], dtype=np.float32)
    posterior, matches = np.array([[0.5], [0.6], [0.9], [0.8], [0.7]]), np.ones((5, 2), dtype=bool)
    seeds = np.zeros((5, 2), dtype=bool)
    seeds[0, 0] = True
    kept = OutlierFilter.fit(z, posterior, matches, seeds, keep=0.4).compute_margins(z, posterior) >= 0
    assert [np.flatnonzero(column).tolist() for column in kept.T] == [[0, 1], [2, 3]]


@pytest.mark.parametrize(("by_cluster", "expected"), [(True, [0, 2]), (False, [0, 1])])
def test_negatives_are_sampled_per_cluster_or_globally(by_cluster, expected):
    posterior = np.array([[0.6, 0.4], [0.7, 0.3], [0.1, 0.9], [0.01, 0.99]])
    settings = SamplingSettings(by_cluster=by_cluster)
    assert sorted(sample_negatives(posterior, 9, settings, np.random.default_rng(0))) == expected

"""Sampling examples from the clusters (RClus, sections 4.1 and 4.2)."""

import numpy as np

from ..settings import SamplingSettings


def sample_positives(
    matches: np.ndarray,
    cluster: np.ndarray,
    confidence: np.ndarray,
    settings: SamplingSettings,
    rng: np.random.Generator,
) -> np.ndarray:
    """Interval sampling. `matches` says which patterns match each candidate; the result, which are selected.

    Each cluster gives every I-th candidate, from the most confident down, under its pattern's label.
    With K, a cluster gives K, and a relation left with fewer is filled from its patterns' matches.
    "balanced" also truncates each relation to K. Candidates with several matches are excluded, except that
    "noisy" fills with them too, under their first match.
    """
    match_counts, first_match = matches.sum(axis=1), matches.argmax(axis=1)
    ranked = np.argsort(-confidence, kind="stable")
    selected = np.zeros(len(matches), dtype=bool)
    for cluster_id in np.unique(cluster):
        selected[
            ranked[(cluster[ranked] == cluster_id) & (match_counts[ranked] == 1)][:: settings.interval][
                : settings.k
            ]
        ] = True
    usable = match_counts >= 1 if settings.variant == "noisy" else match_counts == 1
    if settings.k is None:
        selected |= usable & (match_counts > 1)
    else:
        for label in range(matches.shape[1]):
            selected_rows = ranked[selected[ranked] & (first_match[ranked] == label)]
            if settings.variant == "balanced":
                selected[selected_rows[settings.k :]] = False
            unselected_rows = rng.permutation(np.flatnonzero(usable & ~selected & (first_match == label)))
            selected[unselected_rows[: max(settings.k - len(selected_rows), 0)]] = True
    return selected[:, None] & (first_match[:, None] == np.arange(matches.shape[1]))


def sample_negatives(
    posterior: np.ndarray, count: int, settings: SamplingSettings, rng: np.random.Generator
) -> np.ndarray:
    """Min-max sampling: rows drawn uniformly from those whose nearest cluster is farthest.

    "noisy" takes any candidate that no pattern matches for a negative.
    """
    share = 1 if settings.variant == "noisy" else settings.negative_share
    ranked = np.argsort(posterior.max(axis=1), kind="stable")
    nearest = posterior.argmax(axis=1)[ranked] * settings.by_cluster
    groups = [ranked[nearest == cluster] for cluster in range(posterior.shape[1])]
    return rng.permutation(np.concatenate([rows[: round(share * len(rows))] for rows in groups]))[:count]

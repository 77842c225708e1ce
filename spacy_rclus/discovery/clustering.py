"""Merging the typed paths that state one relation, with RClus's latent space clustering (section 3.3).

The paper embeds each triple in its sentence, which costs many times the parse. Here each distinct path is embedded
once, as its phrase.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ..models.clustering.model import SphericalClustering
from ..models.phrase_embedding import embed_phrases
from ..models.settings import ClusterSettings
from ..text.lexicon import phrasing
from .paths import TypedPath, TypePair

MAX_PATHS = 600
"""Only this many of the most frequent paths are clustered."""
PATHS_PER_CLUSTER = 25
CONTEXT_WEIGHT = 0.75
"""The share of the phrase with its type names in a path's embedding. The rest is the phrase alone."""
MIN_SIMILARITY = 0.86
"""A path with a lower cosine similarity to each more frequent relation in its cluster starts a relation."""
SETTINGS = ClusterSettings(
    start="kmeans", hidden=(64,), pretrain_epochs=15, max_epochs=10, update_interval=10, learn_rate=3e-3
)
SEED = 0


def cluster_paths(paths: Sequence[TypedPath], encoder: str) -> list[list[TypedPath]]:
    """Return groups of synonymous paths, each in the order of `paths`, which is by descending frequency.

    The number of relations is unknown, so the clusters are coarse, and are then split by type and similarity.
    """
    paths = paths[:MAX_PATHS]
    if len({path.types for path in paths}) == len(paths):
        return [[path] for path in paths]
    inputs = _embed_paths(paths, encoder)
    similarities = (inputs[1] @ inputs[1].T).tolist()
    lemmas = [" ".join(path.predicate.key) for path in paths]
    groups: dict[tuple[int, TypePair], list[list[int]]] = defaultdict(list)
    for index, cluster in enumerate(_assign_clusters(inputs)):
        siblings = groups[cluster, paths[index].types]
        synonyms = [
            group
            for group in siblings
            if similarities[index][group[0]] >= MIN_SIMILARITY
            and not any(phrasing.are_opposite(lemmas[index], lemmas[other]) for other in group)
        ]
        if synonyms:
            max(synonyms, key=lambda group: similarities[index][group[0]]).append(index)
        else:
            siblings.append([index])
    return [
        [paths[i] for i in group] for group in sorted(g for siblings in groups.values() for g in siblings)
    ]


def _assign_clusters(inputs: list[Tensor]) -> list[int]:
    cluster_count = max(len(inputs[0]) // PATHS_PER_CLUSTER, 1)
    if cluster_count == 1:
        return [0] * len(inputs[0])
    # All phrases share a large component, which would dominate the reconstruction's cosine similarity.
    inputs = [inputs[0], functional.normalize(inputs[1] - inputs[1].mean(dim=0)), inputs[2]]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(SEED)
        model = SphericalClustering([x.shape[1] for x in inputs], cluster_count, SETTINGS)
        model.fit(inputs, torch.zeros(len(inputs[0]), dtype=torch.long), SEED)
    return model.compute_posterior(inputs).argmax(dim=1).tolist()


def _embed_paths(paths: Sequence[TypedPath], encoder: str) -> list[Tensor]:
    """Return the head, path and tail embeddings, as unit vectors with a row for each path."""
    rows = []
    for path in paths:
        head, tail = (f"{phrasing.DEFINITE_ARTICLE} {name}" for name in path.types)
        words = " ".join(path.predicate.active_words)
        rows.append((head, words, f"{head} {words} {tail}", tail))
    texts = list(dict.fromkeys(text for row in rows for text in row))
    vectors = dict(zip(texts, torch.from_numpy(embed_phrases(encoder, texts, max_length=None))))
    heads, alone, in_context, tails = (torch.stack([vectors[t] for t in column]) for column in zip(*rows))
    return [
        heads,
        torch.cat([(1 - CONTEXT_WEIGHT) ** 0.5 * alone, CONTEXT_WEIGHT**0.5 * in_context], 1),
        tails,
    ]

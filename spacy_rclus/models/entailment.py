"""Zero-shot scoring with a pretrained natural language inference (NLI) model."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import batched, groupby
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification

from ..errors import RclusError
from .deberta import UnpaddedDeberta, is_deberta_v3
from .int8 import quantize_model, supports_int8
from .loading import LazyModel, compute_fingerprint, load_for_inference
from .runtime import batch_by_length, map_batches, tokenize
from .score_cache import ScoreCache

type Query = tuple[str, str]
"""A premise and a hypothesis."""
type RemoteMap = Callable[[Iterable[Sequence[Query]]], Iterable[list[float]]]
"""Returns the scores of each batch of queries, from other processes."""

MAX_LENGTH = 512
MIN_BATCH_TOKENS, MAX_BATCH_TOKENS = 128, 512
REMOTE_BATCH_SIZE = 32
_COUNT_LOCK = threading.Lock()


class NLIModel:
    """Returns the probability that a premise entails a hypothesis. Thread-safe; loads on the first query."""

    def __init__(self, name: str, cache: str | Path | None = None, remote: RemoteMap | None = None) -> None:
        """`name` is a hub model or a directory. `cache` is a directory; if it is None, nothing is written.

        `remote`, if given, scores the queries that are not cached.
        """
        self.name, self.cache, self.remote = name, cache, remote
        self.inference_count = 0
        """The number of queries that were not served from the cache."""
        self._classifier = LazyModel(_PairClassifier, name)

    def __call__(self, queries: Sequence[Query], progress: Callable[[int], object] = int) -> list[float]:
        """Return a score for each query. `progress` receives each increment of distinct queries scored."""
        if not queries:
            return []
        cache = ScoreCache(self.cache, self._classifier.get().fingerprint) if self.cache else None
        distinct = dict.fromkeys(queries)
        scores = cache.read(distinct) if cache else {}
        progress(len(scores))
        for batch_scores in self._score_batches([query for query in distinct if query not in scores]):
            scores |= batch_scores
            if cache:
                cache.write(batch_scores)
            with _COUNT_LOCK:
                self.inference_count += len(batch_scores)
            progress(len(batch_scores))
        return [scores[query] for query in queries]

    def _score_batches(self, queries: list[Query]) -> Iterator[dict[Query, float]]:
        if self.remote is None:
            return self._classifier.get().score_batches(queries)
        batches = list(batched(queries, REMOTE_BATCH_SIZE, strict=False))
        return (dict(zip(batch, scores)) for scores, batch in zip(self.remote(batches), batches))


class _PairClassifier:
    """A loaded NLI model. No sequence is padded, so a score does not depend on the rest of its batch."""

    def __init__(self, name: str) -> None:
        self.tokenizer, model = load_for_inference(AutoModelForSequenceClassification, name)
        self.fingerprint = compute_fingerprint(name)
        label_indices = {label.lower(): i for i, label in model.config.id2label.items()}
        if "entailment" not in label_indices:
            raise RclusError(
                f'"{name}" is not an entailment model: its labels are {", ".join(label_indices)}.'
            )
        self.entailment_index = label_indices["entailment"]
        if model.dtype == torch.float32 and supports_int8(model.device):
            # The down projections have outlier inputs, on whose scale the other inputs would round to zero.
            model = quantize_model(model, lambda layer: layer.in_features <= layer.out_features)
        self.model = model
        self.max_length = min(MAX_LENGTH, self.tokenizer.model_max_length)
        self.deberta = UnpaddedDeberta(model, self.max_length) if is_deberta_v3(model.config) else None

    def score_batches(self, queries: Sequence[Query]) -> Iterator[dict[Query, float]]:
        """Yield the scores of one batch of `queries` at a time."""
        if not queries:
            return
        encoded = tokenize(
            self.tokenizer, *map(list, zip(*queries)), truncation=True, max_length=self.max_length
        )
        lengths = [len(ids) for ids in encoded["input_ids"]]
        device = self.model.device

        def stack_inputs(indices: list[int]) -> dict[str, Tensor]:
            return {
                key: torch.tensor([rows[i] for i in indices], device=device) for key, rows in encoded.items()
            }

        def score_batch(batch: list[int]) -> dict[Query, float]:
            groups = [stack_inputs(list(group)) for _, group in groupby(batch, lengths.__getitem__)]
            return dict(zip((queries[i] for i in batch), self._score_groups(groups)))

        # Few queries are split into smaller batches, so that each worker thread gets one.
        max_tokens = min(max(sum(lengths) // torch.get_num_threads(), MIN_BATCH_TOKENS), MAX_BATCH_TOKENS)
        yield from map_batches(score_batch, list(batch_by_length(lengths, max_tokens)), device)

    @torch.inference_mode()
    def _score_groups(self, groups: Sequence[Mapping[str, Tensor]]) -> list[float]:
        if self.deberta:
            logits = self.deberta(groups)
        else:
            logits = torch.cat([self.model(**group).logits for group in groups])
        return logits.float().softmax(-1)[:, self.entailment_index].tolist()

"""The embeddings of a candidate: its two type names, and its path both masked and in context."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from tqdm import tqdm
from transformers import AutoModel

from ...data.document import AnalyzedDoc
from ...data.types import Candidate
from ...text.lexicon import get_gloss
from ..loading import LazyModel, load_for_inference
from ..prompt.layout import Layout, build_sequences
from ..runtime import batch_by_length, map_batches, tokenize


class CandidateEmbedder:
    """Embeds candidates with a frozen pretrained encoder, which loads on first use. Thread-safe."""

    def __init__(self, name: str) -> None:
        self._model = LazyModel(partial(load_for_inference, AutoModel), name)

    @torch.no_grad()
    def __call__(self, requests: Sequence[tuple[AnalyzedDoc, Candidate]]) -> list[Tensor]:
        """Return the head, path and tail embeddings, with a row for each request, on the encoder's device."""
        tokenizer, encoder = self._model.get()
        paths = torch.zeros(len(requests), 2, encoder.config.hidden_size)
        # Each distinct sequence is encoded once, and lists the (row, variant, path) outputs that it fills.
        targets_by_sequence: dict[tuple[int, ...], list[tuple[int, int, list[int]]]] = {}
        for sequence in build_sequences(requests, tokenizer, Layout()):
            text = sequence.ids[: sequence.groups.count(0)]
            for row, _, (_, path, _) in sequence.prompts:
                masked = [tokenizer.mask_token_id if i in path else piece for i, piece in enumerate(text)]
                for variant, ids in enumerate((masked, text)):
                    targets_by_sequence.setdefault(tuple(ids), []).append((row, variant, path))
        sequences = list(targets_by_sequence)
        batches = list(batch_by_length([len(ids) for ids in sequences]))

        @torch.no_grad()
        def embed_batch(batch: list[int]) -> None:
            inputs = tokenizer.pad({"input_ids": [list(sequences[i]) for i in batch]}, return_tensors="pt")
            for i, states in zip(batch, encoder(**inputs.to(encoder.device)).last_hidden_state.float().cpu()):
                for row, variant, path in targets_by_sequence[sequences[i]]:
                    paths[row, variant] = states[path].mean(dim=0)

        results = map_batches(embed_batch, batches, encoder.device)
        list(tqdm(results, "Embedding paths", len(batches), leave=False, disable=None, delay=2))
        names = list(zip(*([get_gloss(c.parse.lexicon, m.labels[0]) for m in t[:2]] for c, t in requests)))
        embedding_table = encoder.get_input_embeddings().weight
        vectors = {
            name: embedding_table[tokenize(tokenizer, name, add_special_tokens=False)["input_ids"] or [0]]
            .float()
            .mean(dim=0)
            for name in {*names[0], *names[1]}
        }
        heads, tails = (torch.stack([vectors[name] for name in side]) for side in names)
        return [heads, paths.flatten(1).to(encoder.device), tails]

"""Embedding short texts with a frozen sentence encoder."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel

from .loading import load_for_inference
from .runtime import batch_by_length, map_batches, tokenize

MAX_LENGTH = 64


def embed_phrases(name: str, phrases: Sequence[str], max_length: int | None = MAX_LENGTH) -> np.ndarray:
    """Return a unit vector for each phrase: the mean of the last hidden states of the encoder `name`.

    A phrase is truncated to `max_length` wordpieces or, if that is None, to the encoder's limit.
    """
    tokenizer, encoder = load_for_inference(AutoModel, name)
    ids = tokenize(tokenizer, list(phrases), truncation=True, max_length=max_length)["input_ids"]
    vectors = np.zeros((len(phrases), encoder.config.hidden_size), dtype=np.float32)

    @torch.inference_mode()
    def embed_batch(batch: list[int]) -> None:
        inputs = tokenizer.pad({"input_ids": [ids[i] for i in batch]}, return_tensors="pt").to(encoder.device)
        states = encoder(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]
        vectors[batch] = torch.nn.functional.normalize(states.sum(dim=1)).cpu().numpy()

    list(map_batches(embed_batch, list(batch_by_length(list(map(len, ids)))), encoder.device))
    return vectors

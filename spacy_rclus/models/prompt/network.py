"""The torch side: encoding sequences, and scoring labels at their masks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..runtime import batch_by_length
from .layout import PromptSequence

PAD_MULTIPLE = 8
PADDING_GROUP = -1
TRAINING_ROW_LENGTH = 160
"""Longer rows need less padding, and more attention."""
Batch = list[list[PromptSequence]]
"""Rows of concatenated sequences, which do not attend to each other."""


def batch_for_inference(sequences: Sequence[PromptSequence]) -> Iterator[Batch]:
    """Yield batches of one padded length, so that a sequence's padding does not depend on its batch."""
    lengths = [_round_up_length(len(sequence.ids)) for sequence in sequences]
    for batch in batch_by_length(lengths, 768):
        groups: dict[int, Batch] = {}
        for i in batch:
            groups.setdefault(lengths[i], []).append([sequences[i]])
        yield from groups.values()


def batch_for_training(sequences: Sequence[PromptSequence], max_batches: int) -> list[Batch]:
    """Divide sequences evenly among batches, and concatenate those of a batch into rows with little padding."""
    return [_partition(shard, len(shard)) for shard in _partition(sequences, max_batches)]


def _partition(sequences: Sequence[PromptSequence], max_parts: int) -> list[list[PromptSequence]]:
    """Return at most `max_parts` parts with similar token counts, of about `TRAINING_ROW_LENGTH` or more."""
    sequences = sorted(sequences, key=lambda sequence: -len(sequence.ids))
    part_count = _count_tokens(sequences) // max(len(sequences[0].ids), TRAINING_ROW_LENGTH)
    parts: list[list[PromptSequence]] = [[] for _ in range(max(min(part_count, max_parts), 1))]
    for sequence in sequences:
        min(parts, key=_count_tokens).append(sequence)
    return parts


def _count_tokens(row: Sequence[PromptSequence]) -> int:
    return sum(len(sequence.ids) for sequence in row)


def _round_up_length(length: int) -> int:
    return -(-length // PAD_MULTIPLE) * PAD_MULTIPLE


def encode_batch(encoder: Any, batch: Batch) -> tuple[Tensor, Tensor]:
    """Return, for each prompt, the states at its masks, and the mean states of its head, path and tail."""
    length = _round_up_length(max(map(_count_tokens, batch)))
    inputs = np.zeros((4, len(batch) * length), dtype=np.int64)
    inputs[2] = PADDING_GROUP
    masks, pooled = [], []
    sizes: list[int] = []
    for i, row in enumerate(batch):
        start = i * length
        for sequence_index, sequence in enumerate(row):
            end = start + len(sequence.ids)
            inputs[:3, start:end], inputs[3, start:end] = (
                (sequence.ids, sequence.positions, sequence.groups),
                sequence_index,
            )
            for prompt in sequence.prompts:
                masks.append([start + mask for mask in prompt.masks])
                pooled += [start + piece for anchor in prompt.anchors for piece in anchor]
                sizes += map(len, prompt.anchors)
            start = end
    device = encoder.device
    ids, positions, groups, sequence_indices = torch.from_numpy(inputs).unflatten(1, (-1, length)).to(device)
    # RoBERTa counts positions from after its padding index.
    positions = positions + getattr(encoder.embeddings, "padding_idx", -1) + 1
    visible = (groups[:, None, :] == 0) | (groups[:, None, :] == groups[:, :, None])
    visible &= sequence_indices[:, None, :] == sequence_indices[:, :, None]
    states = (
        encoder(
            input_ids=ids,
            position_ids=positions.clamp_max(encoder.config.max_position_embeddings - 1),
            token_type_ids=torch.zeros_like(ids),
            attention_mask=torch.where(visible, 0.0, torch.finfo(torch.bfloat16).min)[:, None],
        )
        .last_hidden_state.flatten(end_dim=1)
        .float()
    )
    starts = torch.tensor(np.cumsum([0, *sizes[:-1]]), device=device)
    anchors = functional.embedding_bag(torch.tensor(pooled, device=device), states, starts)
    return states[torch.tensor(masks, device=device)], anchors.unflatten(0, (-1, 3))


def compute_logits(head: Mapping[str, Tensor], masks: Tensor, anchors: Tensor, *, packed: bool) -> Tensor:
    """Return the label words' logits at the masks, for each label and, last, for no relation."""
    hidden = functional.gelu(functional.linear(masks, head["dense"], head["dense_bias"]))
    hidden = functional.layer_norm(hidden, hidden.shape[-1:], head["norm"], head["norm_bias"])
    logits = torch.einsum("pmd,lmd->pl", hidden, head["label_words"]) / masks.shape[1] + head["bias"]
    if not packed:
        return logits
    # Packed prompts are new to the encoder. Their anchors' states make training converge sooner.
    joined = torch.cat([anchors.flatten(1), masks.mean(dim=1)], dim=1)
    joined = functional.layer_norm(joined, joined.shape[-1:])
    return logits + functional.linear(functional.gelu(functional.linear(joined, head["mix"])), head["out"])

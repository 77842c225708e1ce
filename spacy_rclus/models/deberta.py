"""Inference for DeBERTa-v3 sequence classifiers (He et al. 2021, section 3.1), without padding."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def is_deberta_v3(config: Any) -> bool:
    """Whether `config` has the architecture that `UnpaddedDeberta` implements."""
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
    )


class UnpaddedDeberta:
    """Computes the logits of a `DebertaV2ForSequenceClassification` in evaluation mode, from its modules.

    Linear layers run on all tokens of a batch at once, and attention on each group of equally long sequences.
    Calls write no state, so threads can share an instance.
    """

    @torch.inference_mode()
    def __init__(self, model: Any, max_length: int) -> None:
        self.model = model
        self.head_count = model.config.num_attention_heads
        encoder = model.base_model.encoder
        embeddings = encoder.get_rel_embedding()[None]
        self.distances = encoder.get_rel_pos(embeddings.new_empty(max_length, 0))[0]
        # The projections of the relative position embeddings do not depend on the input.
        self.position_projections = [
            [self._split_heads(project(embeddings)) for project in (attention.query_proj, attention.key_proj)]
            for attention in (layer.attention.self for layer in encoder.layer)
        ]

    def __call__(self, groups: Sequence[Mapping[str, Tensor]]) -> Tensor:
        """Return a row of logits for each sequence. A group is tokenizer output of one sequence length."""
        embedded = [self.model.base_model.embeddings(**group) for group in groups]
        shapes = [group.shape[:2] for group in embedded]
        token_counts = [shape.numel() for shape in shapes]
        states = torch.cat([group.flatten(end_dim=1) for group in embedded])

        def split_groups(tokens: Tensor) -> list[Tensor]:
            return [group.unflatten(0, shape) for group, shape in zip(tokens.split(token_counts), shapes)]

        layers = self.model.base_model.encoder.layer
        for layer, positions in zip(layers, self.position_projections):
            attention = layer.attention.self
            projections = (attention.query_proj, attention.key_proj, attention.value_proj)
            inputs = zip(*(split_groups(project(states)) for project in projections))
            context = torch.cat([self._attend(*map(self._split_heads, qkv), *positions) for qkv in inputs])
            if layer is layers[-1]:
                # The classifier reads only the first token of each sequence.
                context, states = (
                    torch.cat([group[:, 0] for group in split_groups(tokens)]) for tokens in (context, states)
                )
            states = layer.attention.output(context, states)
            states = layer.output(layer.intermediate(states), states)
        return self.model.classifier(self.model.pooler(states[:, None]))

    def _split_heads(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.head_count, -1)).transpose(1, 2)

    def _attend(
        self, query: Tensor, key: Tensor, value: Tensor, position_query: Tensor, position_key: Tensor
    ) -> Tensor:
        """Equation 4, for inputs of shape (sequence, head, token, width). Returns a row for each token."""
        length, center = query.shape[2], position_key.shape[2] // 2
        # A short sequence has only the relative positions around the center.
        span = min(length, center)
        window = slice(center - span, center + span)
        index = (self.distances[:length, :length] + span).clamp(0, 2 * span - 1).expand(*query.shape[:3], -1)
        content_to_position = (query @ position_key[:, :, window].mT).gather(-1, index)
        position_to_content = (key @ position_query[:, :, window].mT).gather(-1, index.mT).mT
        scale = (3 * query.shape[-1]) ** -0.5
        bias = (content_to_position + position_to_content) * scale
        context = functional.scaled_dot_product_attention(query, key, value, bias, scale=scale)
        return context.transpose(1, 2).flatten(2).flatten(end_dim=1)

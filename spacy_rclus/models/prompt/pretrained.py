"""Loading a masked language model, and checking that the prompt layout can run on it."""

from typing import Any, NamedTuple

import torch
from torch import nn
from transformers import AutoModel, AutoModelForMaskedLM

from ...errors import RclusError
from ..loading import load_pretrained, load_tokenizer
from .layout import Prompt, PromptSequence
from .network import encode_batch


class MaskedLM(NamedTuple):
    tokenizer: Any
    encoder: Any
    dense: nn.Linear
    """With `norm`, the transform of the masked LM head."""
    norm: nn.LayerNorm


def load_masked_lm(name: str) -> MaskedLM:
    """Load the model `name` on the CPU. Raises `RclusError` unless it has BERT's interface."""
    masked_lm = load_pretrained(AutoModelForMaskedLM, name, dtype=torch.float32)
    # spacy-transformers restores an AutoModel, which has a pooler that the masked LM's own encoder lacks.
    encoder = load_pretrained(AutoModel, name, dtype=torch.float32)
    # The config is saved with the component, and must not contain the path of the user's cache.
    encoder.config.name_or_path = name
    tokenizer = load_tokenizer(name)
    encoder_modules = set(masked_lm.base_model.modules())
    head_modules = [module for module in masked_lm.modules() if module not in encoder_modules]
    dense = next((module for module in head_modules if isinstance(module, nn.Linear)), None)
    norm = next((module for module in head_modules if isinstance(module, nn.LayerNorm)), None)
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.mask_token_id):
        cause = "its tokenizer lacks a CLS, SEP or mask token"
    elif dense is None or norm is None:
        cause = "its masked LM head is not a dense layer and a layer norm"
    elif not _supports_packing(encoder):
        cause = "it does not support position ids and a 4D attention mask"
    else:
        return MaskedLM(tokenizer, encoder, dense, norm)
    raise RclusError(
        f'rclus.PromptModel.v1: "{name}" (model type {encoder.config.model_type}) cannot be the classifier: '
        f'{cause}. Set "name" to a BERT, DistilBERT, RoBERTa, XLM-RoBERTa, ALBERT or ELECTRA model.'
    )


@torch.no_grad()
def _supports_packing(encoder: Any) -> bool:
    """Whether a reordered sequence that shares its row with another gets the states of a plain forward pass."""
    ids, order = [5, 6, 7, 8, 9, 10], [3, 0, 5, 1, 4, 2]
    prompt = Prompt(0, [order.index(i) for i in range(len(ids))], ([0], [0], [0]))
    reordered = PromptSequence([ids[i] for i in order], order, [0] * len(ids), [prompt])
    other = PromptSequence([11, 12], [0, 1], [0, 0])
    try:
        expected = encoder(input_ids=torch.tensor([ids])).last_hidden_state
        actual, _ = encode_batch(encoder, [[other, reordered]])
    # Each architecture rejects unsupported inputs in its own way.
    except AttributeError, IndexError, RuntimeError, TypeError, ValueError:
        return False
    return torch.allclose(actual, expected, atol=1e-3)


def freeze_layers(encoder: Any, layer_count: int) -> None:
    """Freeze the embeddings and the first `layer_count` layers. Layers that share weights stay trainable."""
    encoder.embeddings.requires_grad_(False)
    for module in encoder.modules():
        if isinstance(module, nn.ModuleList) and len(module) == encoder.config.num_hidden_layers:
            module[:layer_count].requires_grad_(False)
            break

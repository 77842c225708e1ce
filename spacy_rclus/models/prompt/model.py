"""The Thinc model: a spacy-transformers encoder, and a head that starts as the masked LM's own."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers import TransformerModel
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Model, get_torch_default_device, torch2xp, xp2torch
from transformers.initialization import no_init_weights

from ...data.document import AnalyzedDoc
from ...data.types import Candidate
from ...errors import RclusError, suggest_choice
from ..int8 import quantize_model, supports_int8
from ..loading import LOADING_LOCK
from ..runtime import get_compute_dtype, map_batches, tokenize
from .layout import Layout, build_sequences
from .network import Batch, batch_for_inference, batch_for_training, compute_logits, encode_batch
from .pretrained import freeze_layers, load_masked_lm

Requests = Sequence[tuple[AnalyzedDoc, Candidate]]
HEAD_PARAMS = ("dense", "dense_bias", "norm", "norm_bias", "label_words", "bias", "mix", "out")
PRECISIONS = ("auto", "float32", "int8")
MAX_TRAINING_WORKERS = 4
"""Each worker allocates its own gradients."""
MIX_WIDTH = 256
OUT_GAIN = 8
"""Scales the new output weights, so that they converge at the encoder's low learning rate."""


class _QuantizedEncoderCache:
    """Keeps the int8 copy of an encoder for as long as the encoder is unchanged."""

    source: Any = None
    copy: Any = None

    def __call__(self, encoder: Any, precision: str) -> Any:
        if precision == "float32" or not supports_int8(encoder.device):
            return encoder.eval()
        if self.source is not encoder:
            with LOADING_LOCK:
                if self.source is not encoder:
                    self.copy = quantize_model(encoder)
                    self.source = encoder
        return self.copy

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Packed weights cannot be copied to another process, which packs its own."""
        return _QuantizedEncoderCache, ()


class _ByValueShim(HFShim):
    """Is copied to a child process as bytes.

    torch would pass a file descriptor for each tensor, more than the fork server accepts for 24 layers.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_shim, (self.to_bytes(),)


def _load_shim(data: bytes | None = None) -> _ByValueShim:
    shim = _ByValueShim(HFObjects(None, None, None, {}, {}))
    with LOADING_LOCK, no_init_weights():
        return shim.from_bytes(data) if data else shim


def build_prompt_model(name: str, layout: Layout, *, softmax: bool, precision: str) -> Model:
    """Maps requested candidates to logits: one for each label, and last one for no relation."""
    if precision not in PRECISIONS:
        raise RclusError(
            f'rclus.PromptModel.v1: no precision "{precision}". {suggest_choice(precision, PRECISIONS)}'
        )
    transformer = TransformerModel(name, get_spans=list)
    transformer.layers[0].shims[0] = _load_shim()
    model: Model = Model(
        "prompt",
        _forward,
        layers=[transformer],
        params=dict.fromkeys(HEAD_PARAMS),
        attrs={"layout": layout._asdict(), "softmax": softmax, "run": (precision, _QuantizedEncoderCache())},
    )
    return model


def load_weights(model: Model, label_words: Sequence[tuple[str, str, str]], frozen_layers: int) -> None:
    """Start from the pretrained model. Each label, and last no relation, has words for its three sub-prompts."""
    transformer = cast(TransformerModel, model.layers[0])
    tokenizer, encoder, dense, norm = load_masked_lm(transformer.attrs["name"])
    embeddings = encoder.get_input_embeddings().weight

    def embed_words(words: str) -> torch.Tensor:
        ids = tokenize(tokenizer, " " + words, add_special_tokens=False)["input_ids"]
        return embeddings[ids or [0]].mean(dim=0)

    count = model.attrs["layout"]["relation_masks"]
    slots = [[head, *_split_phrase(phrase, count), tail] for head, phrase, tail in label_words]
    width = dense.in_features
    head = {
        "dense": dense.weight,
        "dense_bias": torch.zeros(dense.out_features) if dense.bias is None else dense.bias,
        "norm": norm.weight,
        "norm_bias": torch.zeros(dense.out_features) if norm.bias is None else norm.bias,
        "label_words": torch.stack([torch.stack([embed_words(words) for words in label]) for label in slots]),
        # Most pairs hold no relation.
        "bias": torch.tensor([0.0] * (len(slots) - 1) + [2.0]),
        "mix": torch.randn(MIX_WIDTH, 4 * width) * (4 * width) ** -0.5,
        "out": torch.zeros(len(slots), MIX_WIDTH),
    }
    for key, value in head.items():
        model.set_param(key, model.ops.asarray_f(cast(Any, value.detach().numpy().copy())))
    freeze_layers(encoder, frozen_layers)
    transformer.attrs["has_transformer"] = False
    vocab_file = getattr(tokenizer, "vocab_file", None)
    contents = Path(vocab_file).read_bytes() if vocab_file else None
    transformer.attrs["set_transformer"](
        transformer, HFObjects(tokenizer, encoder.to(get_torch_default_device()), contents)
    )


def restore_weights(model: Model, data: bytes) -> None:
    """Load saved weights, skipping the random initialization that they replace."""
    with LOADING_LOCK, no_init_weights():
        model.from_bytes(data)


def set_dropout(model: Model, rate: float) -> None:
    for layer in cast(TransformerModel, model.layers[0]).transformer.modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = rate


def _split_phrase(phrase: str, count: int) -> list[str]:
    """Split a phrase's words into `count` groups; a short phrase repeats its words."""
    words = phrase.split() or [phrase]
    edges = [i * len(words) // count for i in range(count + 1)]
    return [" ".join(words[start : max(end, start + 1)]) for start, end in zip(edges, edges[1:])]


def _forward(
    model: Model, requests: Requests, is_train: bool
) -> tuple[np.ndarray, Callable[[np.ndarray], Any]]:
    transformer = cast(TransformerModel, model.layers[0])
    layout = Layout(**model.attrs["layout"])
    precision, inference = model.attrs["run"]
    if is_train:
        inference.source = None
    encoder = transformer.transformer.train() if is_train else inference(transformer.transformer, precision)
    device = encoder.device
    use_bfloat16 = get_compute_dtype(device) == torch.bfloat16 and (
        is_train or (device.type == "cuda" and precision == "auto")
    )
    weights = {
        key: xp2torch(model.get_param(key), requires_grad=is_train, device=device) for key in HEAD_PARAMS
    }

    def score_batch(batch: Batch) -> torch.Tensor:
        with torch.set_grad_enabled(is_train):
            with torch.autocast(device.type, torch.bfloat16, enabled=use_bfloat16):
                masks, anchors = encode_batch(encoder, batch)
            head = weights | {"out": OUT_GAIN * weights["out"]}
            return compute_logits(head, masks, anchors, packed=layout.packed)

    sequences = build_sequences(requests, transformer.tokenizer, layout)
    if is_train:
        batches = batch_for_training(sequences, _count_training_workers(encoder))
    else:
        batches = list(batch_for_inference(sequences))
    rows = np.array([prompt.row for batch in batches for row in batch for s in row for prompt in s.prompts])
    batch_logits = list(map_batches(score_batch, batches, device, use_all_threads=is_train))

    def backprop(d_logits: np.ndarray) -> Requests:
        parameters = [p for p in (*weights.values(), *encoder.parameters()) if p.requires_grad]
        d_batches = torch.from_numpy(d_logits[rows]).to(batch_logits[0]).split(list(map(len, batch_logits)))

        def compute_gradients(i: int) -> Sequence[torch.Tensor | None]:
            return torch.autograd.grad(batch_logits[i], parameters, d_batches[i], allow_unused=True)

        # Summed in batch order, so that training is reproducible.
        for gradients in map_batches(compute_gradients, range(len(batches)), device, use_all_threads=True):
            for parameter, gradient in zip(parameters, gradients):
                if gradient is not None:
                    if parameter.grad is None:
                        parameter.grad = torch.zeros_like(parameter)
                    parameter.grad += gradient
        for key, weight in weights.items():
            if weight.grad is not None:
                model.inc_grad(key, cast(Any, torch2xp(weight.grad)))
        return requests

    return torch.cat(batch_logits).detach().cpu().numpy()[rows.argsort()], backprop


def _count_training_workers(encoder: Any) -> int:
    """Return 1 with dropout: threads would draw from torch's generator in an unpredictable order."""
    has_dropout = any(isinstance(module, torch.nn.Dropout) and module.p for module in encoder.modules())
    is_parallel = encoder.device.type == "cpu" and not has_dropout
    return min(torch.get_num_threads(), MAX_TRAINING_WORKERS) if is_parallel else 1

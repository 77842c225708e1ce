"""The optimized models give the outputs of the reference models."""

import pytest
import torch
from transformers import DebertaV2ForSequenceClassification

from spacy_rclus.models.deberta import UnpaddedDeberta
from spacy_rclus.models.int8 import Int8Linear, quantize_model, supports_int8

from .tiny_models import DEBERTA_V3, build_config

needs_int8 = pytest.mark.skipif(not supports_int8(torch.device("cpu")), reason="needs an x86 CPU with AVX2")


@torch.inference_mode()
def test_unpadded_deberta_gives_the_same_logits():
    torch.manual_seed(0)
    model = DebertaV2ForSequenceClassification(build_config("deberta-v2", **DEBERTA_V3)).eval()
    groups = [{"input_ids": torch.randint(1, 50, (2, length))} for length in (3, 40, 8, 12, 16, 17, 512)]
    expected = torch.cat([model(**group).logits for group in groups])
    torch.testing.assert_close(UnpaddedDeberta(model, 512)(groups), expected, atol=1e-4, rtol=1e-4)


@needs_int8
@pytest.mark.parametrize("weights", [[1, 1], [-1, -1], [1, 0], [1, -1], [1, 0, 0, 1]])
def test_int8_does_not_overflow_on_the_largest_values(weights):
    linear = torch.nn.Linear(64, 4).requires_grad_(False)
    linear.weight[:] = torch.tensor(weights).repeat(64 // len(weights))
    x = torch.stack([torch.full((64,), 3.0), torch.full((64,), -300.0), torch.zeros(64)])
    torch.testing.assert_close(Int8Linear(linear)(x), linear(x), atol=1e-2, rtol=0.02)


@needs_int8
def test_only_the_selected_layers_of_a_copy_are_quantized():
    model = torch.nn.Sequential(torch.nn.Linear(8, 16), torch.nn.Linear(16, 8))
    copy = quantize_model(model, lambda layer: layer.in_features == 8)
    assert [type(layer) for layer in (*copy, model[0])] == [Int8Linear, torch.nn.Linear, torch.nn.Linear]
    assert copy[1].weight is model[1].weight

"""Inference in 8-bit integers, on x86 CPUs."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

ZERO_POINT = 128
"""Inputs are unsigned."""


def supports_int8(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))


class Int8Linear(nn.Module):
    """A linear layer in integers. Each token has its own scale, so a result does not depend on its batch."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        # A CPU without VNNI adds neighbouring products in 16 bits, so two weights must fit in one byte.
        sums = weight + functional.pad(weight[:, 1:], (0, 1))
        scale = torch.maximum(weight.abs(), sums.abs()).amax(dim=1).clamp_min(1e-8) / 127
        integers = (weight / scale[:, None]).round()
        packed = torch.ops.onednn.qlinear_prepack(integers.to(torch.int8), None)
        self.operands = (
            packed,
            scale,
            torch.zeros(len(weight), dtype=torch.long),
            -ZERO_POINT * integers.sum(1) * scale,
        )
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        flat = x.flatten(end_dim=-2)
        scale = torch.maximum(flat.amax(1, keepdim=True), -flat.amin(1, keepdim=True)).clamp_min_(1e-8) / 127
        integers = torch.addcmul(torch.tensor(ZERO_POINT + 0.5), flat, 1 / scale).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, 0, *self.operands, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, product, scale, out=product).unflatten(0, x.shape[:-1])


def quantize_model(
    model: nn.Module, should_quantize: Callable[[nn.Linear], bool] = lambda _: True
) -> nn.Module:
    """Return an inference copy with the selected linear layers in int8. It shares all other parameters."""
    layers = [layer for layer in model.modules() if isinstance(layer, nn.Linear) and should_quantize(layer)]
    shared: dict[int, Any] = {id(parameter): parameter for parameter in model.parameters()}
    return deepcopy(model, shared | {id(layer): Int8Linear(layer) for layer in layers}).eval()

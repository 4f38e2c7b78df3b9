"""Selects the device, and replaces a network's layers with equivalent ones that run faster on it."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import torch
from torch import nn

from gardenpath.errors import GardenpathError

# Far above timing noise, so that a machine always selects the same kernel.
MIN_ONEDNN_SPEEDUP = 1.3


def select_device(requested_device: str) -> torch.device:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if requested_device == "auto":
        return accelerator or torch.device("cpu")
    device = torch.device(requested_device)
    if device.type != "cpu" and (accelerator is None or accelerator.type != device.type):
        raise GardenpathError(f"device {requested_device} is not available on this machine")
    return device


def has_bfloat16_instructions(device: torch.device) -> bool:
    """Check whether `device` is a CPU with bfloat16 instructions. Other CPUs multiply float32 faster."""
    return (
        device.type == "cpu"
        and has_onednn_linear()
        and torch.cpu.get_capabilities().get("avx512_bf16", False)
    )


def optimize_layers(network: nn.Module, use_bfloat16: bool = False) -> None:
    """Fuse GELU, and use oneDNN for linear layers on a CPU where it is faster than torch's default kernel.

    With `use_bfloat16`, linear layers multiply in bfloat16, which changes their results.
    """
    for parent in list(network.modules()):
        for name, layer in parent.named_children():
            class_name = type(layer).__name__
            if class_name in ("NewGELUActivation", "FastGELUActivation"):
                setattr(parent, name, TanhGelu())
            elif class_name in ("Linear", "Conv1D") and (
                use_bfloat16 or is_onednn_preferred(layer.get_parameter("weight"))
            ):
                parameters = {
                    key: value.bfloat16() if use_bfloat16 else value
                    for key, value in layer.named_parameters()
                }
                weight = parameters["weight"].T if class_name == "Conv1D" else parameters["weight"]
                setattr(parent, name, FastLinear(weight, parameters.get("bias"), use_onednn=True))


def compute_in_float32(network: Any) -> AbstractContextManager:
    """Return a context in which this thread runs `network` in float32, without copying the network."""
    return nullcontext() if network.dtype == torch.float32 else _UpcastMode()


class _UpcastMode(torch.overrides.TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        upcast_kwargs = {name: _upcast_argument(value) for name, value in (kwargs or {}).items()}
        return func(*map(_upcast_argument, args), **upcast_kwargs)


def _upcast_argument(value: Any) -> Any:
    if isinstance(value, torch.Tensor) and value.dtype == torch.bfloat16:
        return value.float()
    return torch.float32 if value is torch.bfloat16 else value


class TanhGelu(nn.Module):
    """GPT-2's activation, computed as (1 + tanh u) / 2 = 1 / (1 + exp(-2u)), since exp2 is a fast kernel."""

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        if x.device.type != "cpu" or x.dtype != torch.float32:
            return nn.functional.gelu(x, approximate="tanh")
        scale = -2 * math.sqrt(2 / math.pi) / math.log(2)
        divisor = torch.addcmul(torch.tensor(scale), x, x, value=0.044715 * scale).mul_(x).exp2_().add_(1)
        return torch.div(x, divisor, out=divisor)


class FastLinear(nn.Module):
    """A linear layer that uses this machine's faster matrix kernel, unless `use_onednn` specifies one."""

    def __init__(
        self, weight: torch.Tensor, bias: torch.Tensor | None, use_onednn: bool | None = None
    ) -> None:
        super().__init__()
        self.weight = weight.detach()
        self.bias = None if bias is None else bias.detach()
        self.packed_weight = None
        if use_onednn is None:
            use_onednn = is_onednn_preferred(weight)
        if use_onednn:
            self.packed_weight = torch.ops.mkldnn._reorder_linear_weight(self.weight.contiguous(), 256)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        if self.packed_weight is None:
            return nn.functional.linear(x, self.weight, self.bias)
        inputs = x.to(self.weight.dtype).contiguous()
        outputs = torch.ops.mkldnn._linear_pointwise(inputs, self.packed_weight, self.bias, "none", [], "")
        return outputs.to(x.dtype)


def has_onednn_linear() -> bool:
    """Check whether torch has the private operators that `FastLinear` calls. Any release may remove them."""
    return torch.backends.mkldnn.is_available() and all(
        hasattr(torch.ops.mkldnn, name) for name in ("_reorder_linear_weight", "_linear_pointwise")
    )


def is_onednn_preferred(weight: torch.Tensor) -> bool:
    return weight.device.type == "cpu" and weight.dtype == torch.float32 and _is_onednn_faster()


@cache
def _is_onednn_faster() -> bool:
    # torch's default kernel does not use AVX-512 on AMD CPUs. On a CPU without AVX-512 it is the fastest.
    if not has_onednn_linear() or torch.backends.cpu.get_cpu_capability() != "AVX512":
        return False
    x, weight = torch.ones(256, 768), torch.ones(768, 768)
    default_layer = FastLinear(weight, None, use_onednn=False)
    onednn_layer = FastLinear(weight, None, use_onednn=True)
    thread_count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        default_seconds = _measure_min_seconds(lambda: default_layer(x))
        return default_seconds > MIN_ONEDNN_SPEEDUP * _measure_min_seconds(lambda: onednn_layer(x))
    finally:
        torch.set_num_threads(thread_count)


def _measure_min_seconds(function: Callable[[], object]) -> float:
    durations = []
    for _ in range(8):
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return min(durations)

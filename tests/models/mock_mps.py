"""A mock of Apple's MPS device. The CPU runs each operation, and records those that MPS would reject."""

from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import torch
import torchgen
import yaml
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

MPS, CPU = torch.device("mps"), torch.device("cpu")
Tensor = torch.Tensor
# These also accept their indices or their source tensor from the CPU.
CROSS_DEVICE_FUNCTIONS = (
    "__getitem__",
    "__setitem__",
    "__set__",
    "copy_",
    "_has_compatible_shallow_copy_type",
)


@cache
def load_kernel_backends():
    """Return the backends that have a kernel for each operator, from the table that torch is built from."""
    path = Path(torchgen.__file__).parent / "packaged/ATen/native/native_functions.yaml"
    entries = {
        entry["func"].partition("(")[0]: entry for entry in yaml.load(path.read_bytes(), yaml.CSafeLoader)
    }

    def list_backends(entry):
        backends = " ".join(entry.get("dispatch", ())).replace(",", " ").split()
        if delegate := entry.get("structured_delegate"):
            return backends + list_backends(entries[delegate])
        return backends or ["CompositeImplicitAutograd"]

    return {name: list_backends(entry) for name, entry in entries.items()}


def list_tensors(value):
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, Tensor)]


def is_on_mps(tensor):
    return not tensor.is_mkldnn and getattr(tensor.untyped_storage(), "is_on_mps", False)


def is_mps_device(value):
    return isinstance(value, str | torch.device) and str(value).startswith("mps")


class OperatorRecorder(TorchDispatchMode):
    def __init__(self, device):
        super().__init__()
        self.device = device

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        name = func.name().removeprefix("aten::")
        # Attention selects its kernel by device, and falls back to matrix products and a softmax.
        if name != "scaled_dot_product_attention":
            with self:
                if (result := func.decompose(*args, **kwargs or {})) is not NotImplemented:
                    return result
        self.device.operators.add(name)
        backends = load_kernel_backends().get(name, ())
        if not any(backend == "MPS" or backend.startswith("Composite") for backend in backends):
            self.device.errors.add(f"{name} has no MPS kernel")
        return func(*args, **kwargs or {})


class MockDevice(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.operators, self.errors = set(), set()

    def __torch_function__(self, func, types, args=(), kwargs=None):
        name, inputs = func.__name__, list_tensors((args, kwargs))
        inputs_on_mps = list(map(is_on_mps, inputs))
        has_mps_argument = any(map(is_mps_device, tree_leaves((args, kwargs))))
        if func is torch.device or name == "_parse_to" or not (has_mps_argument or any(inputs_on_mps)):
            return func(*args, **kwargs or {})
        if func == Tensor.device.__get__:
            return MPS
        if name == "cpu" or (name == "to" and any(target in ("cpu", CPU) for target in args[1:2])):
            return args[0].clone()
        if name in ("numpy", "__array__"):
            self.errors.add("numpy cannot read an MPS tensor")
        has_cpu_input = any(tensor.dim() and not is_on_mps(tensor) for tensor in inputs)
        if has_cpu_input and name not in (*CROSS_DEVICE_FUNCTIONS, "to"):
            self.errors.add(f"{name} received tensors on two devices")
        args, kwargs = tree_map(lambda value: CPU if is_mps_device(value) else value, (args, kwargs or {}))
        with OperatorRecorder(self):
            result = func(*args, **kwargs)
        if name == "to" and not inputs_on_mps[0]:
            result = result.clone()
        for tensor in list_tensors(result):
            tensor.untyped_storage().is_on_mps = True
            if tensor.dtype == torch.float64:
                self.errors.add(f"{name} returns float64, which MPS does not support")
        return result


@contextmanager
def mock_mps():
    with patch("torch.accelerator.current_accelerator", return_value=MPS), MockDevice() as device:
        yield device

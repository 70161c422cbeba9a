"""Arrays on a GPU, through PyTorch and the array API. Work runs where its arrays are."""

import re
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np


def check_device(name: str) -> None:
    if name != "cpu":
        _torch_device(name)


def to_device(array: np.ndarray, name: str) -> Any:
    return array if name == "cpu" else _tensor(array, _torch_device(name))


def beside(other: Any, array: np.ndarray) -> Any:
    """The array, on the device that has the other."""
    return array if is_on_host(other) else _tensor(array, other.device)


def to_host(array: Any) -> np.ndarray:
    return array if is_on_host(array) else array.cpu().resolve_conj().numpy()


def is_on_host(array: Any) -> bool:
    return isinstance(array, np.ndarray)


def namespace(array: Any) -> Any:
    """The array API's functions for this array."""
    return np if is_on_host(array) else import_module("array_api_compat").array_namespace(array)


def _tensor(array: np.ndarray, device: Any) -> Any:
    return import_module("torch").asarray(np.require(array, requirements=["C", "W"]), device=device)


@cache
def _torch_device(name: str) -> str:
    if not (match := re.fullmatch(r"cuda(?::(\d+))?", str(name))):
        raise ValueError(f"device must be cpu, cuda or cuda:N, not {name!r}")
    try:
        torch = import_module("torch")
        import_module("array_api_compat.torch")
    except ImportError as error:
        raise ValueError(f'device {name} needs {error.name}. In the checkout: pip install ".[gpu]"') from None
    if (found := torch.cuda.device_count()) <= int(match[1] or 0):
        raise ValueError(f"device {name} is not available: PyTorch finds {found} CUDA GPU(s). Use device cpu")
    return name

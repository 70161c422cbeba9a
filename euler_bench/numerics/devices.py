"""Where the heavy array work runs: the CPU, or a GPU through PyTorch and the array API."""

import re
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np


class Device(NamedTuple):
    """`library` is the module with the array API's functions. Without one, the CPU's compiled loops run."""

    library: str | None = None
    name: str = "cpu"

    @property
    def is_host(self) -> bool:
        return self.library is None

    def put(self, array: np.ndarray) -> Any:
        if self.library is None:
            return array
        return import_module(self.library).asarray(
            np.require(array, requirements=["C", "W"]), device=self.name
        )

    def get(self, array: Any) -> np.ndarray:
        return array if isinstance(array, np.ndarray) else array.cpu().resolve_conj().numpy()

    def product(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        if self.is_host:
            return first @ second
        common = np.result_type(first, second)  # PyTorch promotes nothing in a matrix product
        return self.get(self.put(np.asarray(first, common)) @ self.put(np.asarray(second, common)))

    def eigh(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        there = self.put(matrix)
        values, vectors = namespace(there).linalg.eigh(there)
        return self.get(values), self.get(vectors)


CPU = Device()


@cache
def find_device(name: str) -> Device:
    if name == "cpu":
        return CPU
    if not (match := re.fullmatch(r"cuda(?::(\d+))?", str(name))):
        raise ValueError(f"device must be cpu, cuda or cuda:N, not {name!r}")
    try:
        torch = import_module("torch")
        import_module("array_api_compat.torch")
    except ImportError as error:
        raise ValueError(f'device {name} needs {error.name}. In the checkout: pip install ".[gpu]"') from None
    if (found := torch.cuda.device_count()) <= int(match[1] or 0):
        raise ValueError(f"device {name} is not available: PyTorch finds {found} CUDA GPU(s). Use device cpu")
    return Device("array_api_compat.torch", name)


def namespace(array: Any) -> Any:
    """The array API's functions for this array."""
    return np if isinstance(array, np.ndarray) else import_module("array_api_compat").array_namespace(array)

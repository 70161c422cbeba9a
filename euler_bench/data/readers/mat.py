"""MATLAB's .mat files: v5 to v7 through SciPy, and v7.3, which is HDF5."""

import math
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from euler_bench.data.limits import check_values

_HDF5_MARK = b"\x89HDF"
_MATLAB_HEADER = 512
_MATLAB_OBJECT = "a MATLAB object such as a string, categorical or table; save it with cellstr() or double()"


def mat_variables(stream: IO[bytes], where: str) -> Iterator[tuple[str, np.ndarray | str]]:
    head = stream.read(_MATLAB_HEADER + len(_HDF5_MARK))
    stream.seek(0)
    is_hdf5 = head.startswith(_HDF5_MARK) or head[_MATLAB_HEADER:] == _HDF5_MARK
    return (_hdf5_variables if is_hdf5 else _v5_variables)(stream, where)


def _v5_variables(stream: IO[bytes], where: str) -> Iterator[tuple[str, np.ndarray | str]]:
    import scipy.io

    try:
        listed = scipy.io.whosmat(stream)
    except TypeError:  # it fails on MATLAB's objects, which loadmat does read
        listed = []
    check_values(where, sum(math.prod(shape) for _, shape, _ in listed))
    stream.seek(0)
    for name, value in scipy.io.loadmat(stream).items():
        if not name.startswith("__"):
            yield from _v5_fields(name, value)


def _v5_fields(name: str, value: Any) -> Iterator[tuple[str, np.ndarray | str]]:
    """A variable or, for a struct, each of its fields as `struct.field`."""
    if hasattr(value, "toarray"):
        check_values(name, math.prod(value.shape))
        yield name, value.toarray()
    elif type(value) is not np.ndarray:
        yield name, _MATLAB_OBJECT
    elif value.dtype.names:
        for field in value.dtype.names:
            yield from _v5_fields(f"{name}.{field}", value[field].item() if value.size == 1 else value[field])
    else:
        yield name, _stack_cells(list(value.ravel(order="F"))) if value.dtype.hasobject else value


def _hdf5_variables(stream: IO[bytes], where: str) -> Iterator[tuple[str, np.ndarray | str]]:
    import h5py

    nodes: dict[str, Any] = {}
    with h5py.File(stream) as file:
        file.visititems(nodes.__setitem__)  # it follows no link to another file
        arrays = {name: node for name, node in nodes.items() if isinstance(node, h5py.Dataset)}
        check_values(where, sum(node.size or 0 for node in arrays.values()))
        for name, node in arrays.items():
            if not name.startswith("#"):  # MATLAB keeps the contents of cells under #refs#
                yield name.replace("/", "."), _hdf5_value(node)


def _hdf5_value(node: Any) -> np.ndarray | str:
    if node.external or node.is_virtual:
        return "stored in another file"
    if "MATLAB_object_decode" in node.attrs:
        return _MATLAB_OBJECT
    value = np.asarray(node[()]).T  # HDF5 lists MATLAB's axes backwards
    kind = node.attrs.get("MATLAB_class")
    if kind in (b"char", "char"):
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in np.atleast_2d(value)])
    if kind in (b"cell", "cell"):
        return _stack_cells([_hdf5_value(node.file[reference]) for reference in value.ravel(order="F")])
    return value


def _stack_cells(cells: list[Any]) -> np.ndarray | str:
    """A cell array of one image or one label a cell, with the cells along the first axis."""
    if not cells or not all(isinstance(cell, np.ndarray) and not cell.dtype.hasobject for cell in cells):
        return "a cell array that holds neither plain numbers nor text"
    if len({cell.shape for cell in cells}) > 1:
        return "a cell array whose cells differ in size; save them at one size, or as image files"
    return np.stack(cells)

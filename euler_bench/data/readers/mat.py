"""MATLAB's .mat files, v5 to v7 through SciPy and v7.3 through HDF5; and plain HDF5."""

import math
import warnings
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from euler_bench.data.limits import check_values

CELL_NUMBERS = "{}"  # after a variable's name: the cell that each of its samples came from

_HDF5_MARK = b"\x89HDF"
_MATLAB_HEADER = 512
_MOST_VIEWS = 32
_MATLAB_OBJECT = "a MATLAB object such as a string, categorical or table; save it with cellstr() or double()"


def mat_variables(stream: IO[bytes], where: str) -> Iterator[tuple[str, np.ndarray | str]]:
    head = stream.read(_MATLAB_HEADER + len(_HDF5_MARK))
    stream.seek(0)
    is_hdf5 = head.startswith(_HDF5_MARK) or head[_MATLAB_HEADER:] == _HDF5_MARK
    return hdf5_variables(stream, where, is_matlabs=True) if is_hdf5 else _v5_variables(stream, where)


def _v5_variables(stream: IO[bytes], where: str) -> Iterator[tuple[str, np.ndarray | str]]:
    import scipy.io

    try:
        listed = scipy.io.whosmat(stream)
    except TypeError:  # it fails on MATLAB's objects, which loadmat does read
        listed = []
    check_values(where, sum(math.prod(shape) for _, shape, _ in listed))
    stream.seek(0)
    with warnings.catch_warnings(action="ignore"):  # SciPy calls each object None, and warns of the second
        variables = scipy.io.loadmat(stream)
    for name, value in variables.items():
        if name == "None" and "s0" in (value.dtype.names or ()):
            name = value["s0"][0].decode()
        if not name.startswith("__"):
            yield from _v5_fields(name, value)


def _v5_fields(name: str, value: Any) -> Iterator[tuple[str, np.ndarray | str]]:
    """A variable or, for a struct, each of its fields as `struct.field`."""
    if hasattr(value, "toarray"):
        yield name, _dense(name, value)
    elif type(value) is not np.ndarray:
        yield name, _MATLAB_OBJECT
    elif value.dtype.names:
        for field in value.dtype.names:
            yield from _v5_fields(f"{name}.{field}", value[field].item() if value.size == 1 else value[field])
    elif value.dtype.hasobject:
        cells = value.ravel(order="F")
        yield from _cell_array(
            name, [_dense(name, each) if hasattr(each, "toarray") else each for each in cells]
        )
    else:
        yield name, value


def _dense(name: str, sparse: Any) -> np.ndarray:
    check_values(name, math.prod(sparse.shape))
    return sparse.toarray()


def hdf5_variables(
    stream: IO[bytes], where: str, is_matlabs: bool = False
) -> Iterator[tuple[str, np.ndarray | str]]:
    import h5py

    nodes: dict[str, Any] = {}
    with h5py.File(stream) as file:
        file.visititems(nodes.__setitem__)  # it follows no link to another file
        arrays = [node for node in nodes.values() if isinstance(node, h5py.Dataset)]
        check_values(where, sum(node.size or 0 for node in arrays))
        if any(node.external or node.is_virtual for node in arrays):
            raise ValueError("a part of it is stored in another file")
        for name, node in nodes.items():
            is_value = _is_sparse(node) if isinstance(node, h5py.Group) else not _is_sparse(node.parent)
            if is_value and not name.startswith("#"):  # MATLAB keeps the contents of cells under #refs#
                value = (
                    _hdf5_value(node, nodes) if is_matlabs or "MATLAB_class" in node.attrs else _plain(node)
                )
                name = name.replace("/", ".")
                yield from _cell_array(name, value) if isinstance(value, list) else [(name, value)]


def _plain(node: Any) -> np.ndarray | str:
    value = np.asarray(node[()])
    if value.dtype.hasobject and all(isinstance(each, bytes) for each in value.flat):
        return value.astype(bytes)
    return "an HDF5 type that is neither numbers nor text" if value.dtype.hasobject else value


def _is_sparse(node: Any) -> bool:
    return "MATLAB_sparse" in node.attrs


def _hdf5_value(node: Any, nodes: dict[str, Any]) -> np.ndarray | str | list[Any]:
    """A list stands for a cell array, or for one field of a struct array."""
    if _is_sparse(node):
        from scipy.sparse import csc_array

        data, rows, starts = (
            nodes.get(f"{node.name[1:]}/{part}", np.zeros(0))[()] for part in ("data", "ir", "jc")
        )
        shape = int(node.attrs["MATLAB_sparse"]), len(starts) - 1
        sparse = csc_array((data, rows.astype(np.int64), starts.astype(np.int64)), shape)
        sparse.check_format()
        return _dense(node.name[1:], sparse)
    if "MATLAB_object_decode" in node.attrs or not hasattr(node, "dtype"):
        return _MATLAB_OBJECT
    if "MATLAB_empty" in node.attrs:  # it holds its shape
        return np.zeros(0)
    value = np.asarray(node[()]).T  # HDF5 lists MATLAB's axes backwards
    if node.attrs.get("MATLAB_class") in (b"char", "char"):
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in np.atleast_2d(value)])
    if (node.dtype.metadata or {}).get("ref"):
        return [_hdf5_value(node.file[reference], nodes) for reference in value.ravel(order="F")]
    return value


def _cell_array(name: str, cells: list[Any]) -> Iterator[tuple[str, np.ndarray | str]]:
    """Cells of one size are stacked. Those that differ along one end are joined there, as the samples of
    each class would be. Each cell also goes by its name in MATLAB, since it may be one view of the set."""
    if not cells or not all(isinstance(cell, np.ndarray) and not cell.dtype.hasobject for cell in cells):
        yield name, "a cell array that holds neither plain numbers nor text"
        return
    rank = max(cell.ndim for cell in cells)
    whole = [cell.reshape(cell.shape + (1,) * (rank - cell.ndim)) for cell in cells]  # MATLAB drops a last 1
    uneven = [axis for axis in range(rank) if len({cell.shape[axis] for cell in whole}) > 1]
    if not uneven:
        yield name, np.stack(whole)
    elif uneven in ([0], [rank - 1]):
        yield name, np.concatenate([np.moveaxis(cell, uneven[0], 0) for cell in whole])
        yield (
            name + CELL_NUMBERS,
            np.repeat(np.arange(len(whole)) + 1, [cell.shape[uneven[0]] for cell in whole]),
        )
    else:
        yield name, "a cell array whose cells differ in size; save them at one size, or as image files"
    if len(cells) <= _MOST_VIEWS:
        yield from ((f"{name}{{{number}}}", cell) for number, cell in enumerate(cells, 1) if cell.size > 1)

"""Explicit vector registers for numba.

The solvers' rows are too short for LLVM's own vectoriser, whose remainder loops would take most of
the time. Rows are padded to whole registers instead (see `rows.padded`). Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, codegen, config
from numba.extending import models, register_model

# Callers leave out an intrinsic's first parameter, which a type checker cannot know.
intrinsic: Callable[..., Callable[..., Any]] = extending.intrinsic

# Data is laid out for the widest register on every CPU, so that models and compiled code can travel.
WIDEST_REGISTER_BYTES = 64
_TARGET = vars(config)["CPU_FEATURES"]  # None, unless numba compiles for another CPU than this one
_FEATURES = codegen.get_host_cpu_features() if _TARGET is None else _TARGET
REGISTER_BYTES = WIDEST_REGISTER_BYTES if "+avx512f" in _FEATURES else 32


class Register(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype = dtype
        self.lanes = REGISTER_BYTES * 8 // dtype.bitwidth
        super().__init__(f"Register({dtype})")


@register_model(Register)
class _RegisterModel(models.PrimitiveModel):
    def __init__(self, manager: Any, register: Register) -> None:
        scalar = manager.lookup(register.dtype).get_value_type()
        super().__init__(manager, register, ir.VectorType(scalar, register.lanes))


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(Register(array_type.dtype))
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


@intrinsic
def lanes(_typing: Any, array: Any) -> Any:
    """How many of the array's elements one register holds."""
    return types.intp(array), lambda context, *_: context.get_constant(
        types.intp, Register(array.dtype).lanes
    )


@intrinsic
def load(_typing: Any, array: Any, offset: Any) -> Any:
    """The register that starts at a flat offset into a contiguous array."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=array.dtype.bitwidth // 8)

    return Register(array.dtype)(array, types.intp), generate


@intrinsic
def store(_typing: Any, array: Any, offset: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=array.dtype.bitwidth // 8)

    return types.void(array, types.intp, value), generate


@intrinsic
def splat(_typing: Any, like: Any, value: Any) -> Any:
    """A register of the array's precision with `value` in every lane."""
    register = Register(like.dtype)

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        empty = ir.Constant(context.get_value_type(register), None)
        first = builder.insert_element(empty, args[1], ir.IntType(32)(0))
        return builder.shuffle_vector(
            first, empty, ir.Constant(ir.VectorType(ir.IntType(32), register.lanes), None)
        )

    return register(like, like.dtype), generate


@intrinsic
def multiply_add(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a·b + c."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.fadd(builder.fmul(*args[:2], flags=["contract"]), args[2], flags=["contract"])

    return a(a, b, c), generate


@intrinsic
def total(_typing: Any, register: Any) -> Any:
    """The sum of the lanes."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        scalar = args[0].type.element
        name = f"llvm.vector.reduce.fadd.v{register.lanes}f{register.dtype.bitwidth}"
        reduce = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(scalar, [scalar, args[0].type]), name
        )
        return builder.call(reduce, [scalar(-0.0), args[0]], fastmath=["reassoc"])

    return register.dtype(register), generate


@intrinsic
def add(_typing: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda _context, builder, _signature, args: builder.fadd(*args)


@intrinsic
def subtract(_typing: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda _context, builder, _signature, args: builder.fsub(*args)

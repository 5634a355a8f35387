"""A run of numbers that a kernel keeps in vector registers, with + − * / >> and &.

A sum over rows in an array would go through memory once per row. LLVM cuts these vectors to the
width of whatever processor it finds. Nothing here checks bounds or can be called outside a kernel.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from recboot_gui.core.arrays import Floats

LINE = 16  # float32s in a cache line.
LANES = 4 * LINE  # Enough additions side by side to hide the delay of each.

_intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic(prefer_literal=True)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


def _model(manager: Any, kind: _Lanes) -> Any:
    vector = ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.width)
    return extending.models.PrimitiveModel(manager, kind, vector)


extending.register_model(_Lanes)(_model)


def aligned_zeros(rows: int, width: int) -> Floats:
    """Return float32 rows, padded to whole cache lines, that each start on one."""
    width += -width % LINE
    room = np.zeros(rows * width + LINE, np.float32)
    skipped = -room.ctypes.data // room.itemsize % LINE
    return room[skipped : skipped + rows * width].reshape(rows, width)


def _address(context: Any, builder: Any, signature: Any, given: Any, lanes: _Lanes) -> Any:
    data = context.make_array(signature.args[0])(context, builder, given[0]).data
    return builder.bitcast(
        builder.gep(data, [given[1]]), context.get_value_type(lanes).as_pointer()
    )


@_intrinsic
def load(_: Any, array: Any, first: Any, width: Any) -> Any:
    """Return entries of a contiguous array, from flat index `first` on."""
    lanes = _Lanes(array.dtype, width.literal_value)

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.load(_address(context, builder, signature, given, lanes), align=4)

    return lanes(array, types.int64, width), emit


@_intrinsic
def store(_: Any, array: Any, first: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        builder.store(given[2], _address(context, builder, signature, given, lanes), align=4)

    return types.void(array, types.int64, _Lanes(array.dtype, lanes.width)), emit


@_intrinsic
def repeated(_: Any, number: Any, width: Any) -> Any:
    lanes = _Lanes(number, width.literal_value)

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        empty, firsts = context.get_value_type(lanes), ir.VectorType(cgutils.int32_t, lanes.width)
        one = builder.insert_element(empty(None), given[0], cgutils.int32_t(0))
        return builder.shuffle_vector(one, one, firsts(None))

    return lanes(number, width), emit


@_intrinsic
def as_floats(_: Any, integers: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.sitofp(given[0], context.get_value_type(signature.return_type))

    return _Lanes(types.float32, integers.width)(integers), emit


@_intrinsic
def larger(_: Any, one: Any, other: Any) -> Any:
    """It takes plain floats too."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *given), *given)

    return one(one, one), emit


@_intrinsic
def total(_: Any, floats: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        sums, width = given[0], floats.width
        while width := width // 2:
            places = ir.VectorType(cgutils.int32_t, width)
            halves = (places(list(range(first, first + width))) for first in (0, width))
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, half) for half in halves))
        return builder.extract_element(sums, cgutils.int32_t(0))

    return floats.dtype(floats), emit


def _define(operation: Callable[..., Any], on_integers: str, on_floats: str) -> None:
    def typer(one: Any, other: Any) -> Any:
        return one if isinstance(one, _Lanes) and one == other else None

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        if signature.return_type.dtype in types.integer_domain:
            return getattr(builder, on_integers)(*given)
        return getattr(builder, on_floats)(*given)

    extending.type_callable(operation)(lambda _: typer)
    extending.lower_builtin(operation, _Lanes, _Lanes)(emit)


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "", "fdiv")
_define(operator.rshift, "ashr", "")
_define(operator.and_, "and_", "")

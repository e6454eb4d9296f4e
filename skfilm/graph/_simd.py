"""Blocks of floats that compiled code keeps in the processor's vector registers.

numba has no such type. Its loops over a row store every partial sum, and test at each
start whether two rows overlap. LLVM maps a block to whatever registers there are.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

# Three blocks fit in AVX2's sixteen registers.
BLOCK = 32
_CACHE_LINE, _PAGE = 64, 4096  # bytes
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, BLOCK)


class _BlockType(types.Type):
    pass


@register_model(_BlockType)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, block_type: _BlockType) -> None:
        super().__init__(manager, block_type, _VECTOR)


_block = _BlockType("block")


def new_table(n_rows: int, n_columns: int) -> np.ndarray:
    """Make rows of zeros in whole blocks, from the start of a page of memory."""
    width = -(-n_columns // BLOCK) * BLOCK
    buffer = np.zeros(n_rows * width + _PAGE, dtype=np.float32)
    start = -buffer.ctypes.data % _PAGE // buffer.itemsize
    return buffer[start : start + n_rows * width].reshape(n_rows, width)


@intrinsic
def load(_: Any, table: Any, row: Any, column: Any) -> Any:
    """Give ``table[row, column : column + BLOCK]``."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, table, *arguments), align=4)

    return _block(table, types.intp, types.intp), generate


@intrinsic
def store(_: Any, table: Any, row: Any, column: Any, block: Any) -> Any:
    """Write a block to where `load` reads."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        address = _address(context, builder, table, *arguments[:3])
        builder.store(arguments[3], address, align=4)

    return types.void(table, types.intp, types.intp, _block), generate


@intrinsic
def prefetch(_: Any, table: Any, row: Any, column: Any) -> Any:
    """Ask the processor to start loading a block. It is a hint, and cannot fault."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        address = _address(context, builder, table, *arguments)
        start = builder.bitcast(address, ir.IntType(8).as_pointer())
        write, keep_close, data_cache = _INT(1), _INT(3), _INT(1)
        for offset in range(0, 4 * BLOCK, _CACHE_LINE):
            hint = builder.gep(start, [_INT(offset)]), write, keep_close, data_cache
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), *hint)

    return types.void(table, types.intp, types.intp), generate


@intrinsic
def filled(_: Any, value: Any) -> Any:
    """Give a block of one value."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, BLOCK)(None))

    return _block(types.float32), generate


@intrinsic
def multiply_add(_: Any, first: Any, second: Any, addend: Any) -> Any:
    """Give ``first * second + addend``."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{BLOCK}f32", _VECTOR, *arguments)

    return _block(_block, _block, _block), generate


@intrinsic
def total(_: Any, block: Any) -> Any:
    """Give the sum of a block, added up in any order."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{BLOCK}f32"
        return _call(builder, name, _FLOAT, _FLOAT(-0.0), *arguments, flags=["reassoc"])

    return types.float32(_block), generate


def _address(
    context: Any, builder: Any, table_type: Any, table: Any, row: Any, column: Any
) -> Any:
    array = context.make_array(table_type)(context, builder, table)
    offset = builder.add(
        builder.mul(row, builder.extract_value(array.shape, 1)), column
    )
    return builder.bitcast(builder.gep(array.data, [offset]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, *values: Any, flags: Any = ()) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    function = get_or_insert_function(builder.module, signature, name)
    return builder.call(function, values, fastmath=flags)

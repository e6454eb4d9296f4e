"""What the compiled walks and the compiled skip-gram share."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

# Without the GIL, plain Python threads run kernels side by side. Unlike numba's own
# pool, they have no process-wide setting, and are safe in a threaded or forked search.
_OPTIONS = {"cache": True, "nogil": True, "error_model": "numpy"}
kernel = numba.njit(**_OPTIONS)
# Sums may be reordered here, so that they run on the vector units.
arithmetic_kernel = numba.njit(**_OPTIONS, fastmath={"reassoc", "contract", "nsz"})


@kernel
def random_bits(seed: np.uint64, index: int) -> np.uint64:
    """Give the `index`-th number of the SplitMix64 stream that starts at `seed`.

    There is no state, so a draw doesn't depend on which thread makes it, or when.
    """
    bits = seed + (np.uint64(index) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def uniform(seed: np.uint64, index: int) -> np.float64:
    """Give the `index`-th number of the stream at `seed`, as a float in [0, 1)."""
    return np.int64(random_bits(seed, index) >> np.uint64(11)) * 2.0**-53


@kernel
def prefetch_row(table: np.ndarray, row: int) -> None:
    """Ask the processor to start loading a row. It is a hint, and cannot fault."""
    for offset in range(0, table.strides[0], 64):
        _prefetch(table.ctypes.data + row * table.strides[0] + offset)


@intrinsic
def _prefetch(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = builder.inttoptr(arguments[0], ir.IntType(8).as_pointer())
        flag = ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [pointer.type, flag, flag, flag])
        function = builder.module.declare_intrinsic(
            "llvm.prefetch.p0", fnty=function_type
        )
        read, keep_close, data_cache = flag(0), flag(3), flag(1)
        builder.call(function, [pointer, read, keep_close, data_cache])

    return numba.void(numba.intp), generate

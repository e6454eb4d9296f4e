"""What the compiled walks and the compiled skip-gram share."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache


class _OptionalCache(FunctionCache):
    """numba's cache of compiled code, which would raise if damaged or read-only."""

    def load_overload(self, *arguments: Any) -> Any:
        with suppress(Exception):  # A damaged pickle can raise anything.
            return super().load_overload(*arguments)
        with suppress(OSError):
            self.flush()  # So that the next save replaces it.
        return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on its first call, and keep the result on disk if possible."""
    # Without the GIL, plain Python threads run kernels side by side. Unlike numba's own
    # pool, they have no global setting, and are safe in a threaded or forked search.
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError, OSError):  # There is no folder to write to.
        compiled._cache = _OptionalCache(function)
    return compiled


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

import runpy
import shutil

import numba
import numpy as np
import pytest

from skfilm.graph._simd import (
    BLOCK,
    filled,
    load,
    multiply_add,
    new_table,
    store,
    total,
)

SOURCE = """
from skfilm.graph._kernels import kernel

@kernel
def double(number):
    return 2 * number
"""


@pytest.fixture
def new_kernel(tmp_path, monkeypatch):
    """Give a function that defines one kernel afresh, as a new process would."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "source.py").write_text(SOURCE)
    return lambda: runpy.run_path(str(tmp_path / "source.py"), run_name=__name__)[
        "double"
    ]


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
@pytest.mark.parametrize("kept", [0, 30])
def test_a_damaged_cache_is_replaced(new_kernel, tmp_path, suffix, kept):
    new_kernel()(1)
    (file,) = tmp_path.rglob(f"*{suffix}")
    file.write_bytes(file.read_bytes()[:kept])
    assert new_kernel()(2) == 4

    mended = new_kernel()
    assert mended(3) == 6
    assert mended.stats.cache_hits


def test_no_place_for_a_cache(new_kernel, tmp_path):
    # Files in the folders' places, as permissions don't stop root.
    for name in ("__pycache__", "home"):
        (tmp_path / name).touch()
    assert new_kernel()(2) == 4


def test_a_cache_that_goes_after_the_import(new_kernel, tmp_path):
    double = new_kernel()
    shutil.rmtree(tmp_path / "__pycache__")
    (tmp_path / "__pycache__").touch()
    assert double(2) == 4


def test_blocks_compute_what_numpy_does():
    @numba.njit
    def update(table):
        block = multiply_add(filled(3), load(table, 0, BLOCK), load(table, 1, 0))
        store(table, 2, BLOCK, block)
        return total(block)

    table = new_table(3, BLOCK + 1)
    table[:] = np.arange(table.size).reshape(3, 2 * BLOCK)
    expected = table.copy()
    expected[2, BLOCK:] = 3 * table[0, BLOCK:] + table[1, :BLOCK]
    assert update(table) == expected[2, BLOCK:].sum()
    np.testing.assert_array_equal(table, expected)
    assert table.ctypes.data % 64 == 0

"""Caches that can't go stale, and whose failure never stops the work."""

import hashlib
import json
import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import joblib
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_memory

from skfilm._version import __version__

Result = TypeVar("Result")

# Loaded models can take gigabytes, so only the latest few of each kind stay.
_MODELS_KEPT = 3
_PROBED_CELLS = 20


def file_version(path: str | os.PathLike[str]) -> list[tuple[int, int, int]]:
    """Return what changes when a file, or any file in a folder, is replaced."""
    with suppress(OSError, ValueError):  # Most texts are not paths.
        path = Path(path).expanduser()
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        # A copy can keep its modification time, but not its change time.
        return [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, files)]
    return []


def loaded_once(load: Callable[..., Result]) -> Callable[..., Result]:
    """Share the result of ``load(path, *options)`` until the path's files change."""

    @lru_cache(_MODELS_KEPT)
    def load_version(version: Any, *arguments: Any) -> Result:
        return load(*arguments)

    @wraps(load)
    def load_latest(path: Any, *options: Any) -> Result:
        return load_version(tuple(file_version(path)), path, *options)

    return load_latest


def cached(memory: Any, inputs: Any, compute: Callable[[], Result]) -> Result:
    """Return ``compute()``, from ``memory`` if it has a result for the same inputs.

    ``inputs`` is all that the result depends on: estimators, tables, arrays and plain
    values, in any nesting of lists. The files that they name count by their version.
    """
    if memory is None:
        return compute()
    outcomes: list[Result] = []
    has_started = False

    def compute_once() -> Result:
        nonlocal has_started
        has_started = True
        outcomes.append(compute())
        return outcomes[0]

    try:
        store = check_memory(os.fspath(memory) if isinstance(memory, Path) else memory)
    except OSError:
        return compute()
    try:
        key = joblib.hash([__version__, _describe(inputs)])
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="joblib")
            return store.cache(_result, ignore=["compute"])(key, compute_once)
    except Exception:  # A damaged entry, or an input that can't be hashed.
        if has_started and not outcomes:  # The work's own error, not the cache's.
            raise
    return outcomes[0] if outcomes else compute()


def _result(key: str, compute: Callable[[], Any]) -> Any:
    return compute()


def _describe(value: Any) -> Any:
    """Return a stand-in that is quick to hash, and changes with any file named."""
    if isinstance(value, pd.DataFrame):
        return [_describe(column) for _, column in value.items()]
    if isinstance(value, pd.Series):
        return value.name, str(value.dtype), _describe_cells(value)
    if isinstance(value, list | tuple):
        return [_describe(item) for item in value]
    if isinstance(value, BaseEstimator):
        parameters = value.get_params(deep=False)
        for name in ("memory", "verbose", "n_jobs"):
            parameters.pop(name, None)
        # What has no parameters to speak for it, such as a FrozenEstimator's state.
        rest = {k: v for k, v in vars(value).items() if k.endswith("_") or k[0] == "_"}
        return type(value), _describe(sorted(parameters.items())), rest
    if isinstance(value, FunctionType):  # Pickled by name, which survives an edit.
        constants = [c for c in value.__code__.co_consts if not hasattr(c, "co_code")]
        return value, value.__code__.co_code, value.__code__.co_names, repr(constants)
    # Of folders, only a model's: a separator of "/" names one too.
    if isinstance(value, str | os.PathLike) and (
        _is_file(value) or _is_file(Path(value, "config.json"))
    ):
        return os.fspath(value), file_version(value)
    return value


def _describe_cells(column: pd.Series) -> Any:
    if column.dtype.kind in "biufM":
        return pd.util.hash_pandas_object(column, index=False).to_numpy()
    cells = column.tolist()
    first = column.dropna()[:_PROBED_CELLS]
    if column.name == "poster" or any(_is_file(cell) for cell in first):
        cells = [[cell, _is_file(cell) and file_version(cell)] for cell in cells]
    # joblib hashes lists of names in Python, as slowly as the steps read them.
    return hashlib.sha256(json.dumps(cells, default=joblib.hash).encode()).hexdigest()


def _is_file(cell: Any) -> bool:
    is_name = isinstance(cell, str | os.PathLike)
    return is_name and os.path.isfile(os.path.expanduser(cell))  # noqa: PTH111, PTH113

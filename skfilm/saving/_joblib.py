"""Reading a joblib file whose classes may since have moved, changed or gone."""

import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from joblib.numpy_pickle import NumpyUnpickler
from joblib.numpy_pickle_utils import _validate_fileobject_and_memmap
from sklearn.base import BaseEstimator

from skfilm.saving._migrations import ALWAYS_MIGRATED, find_today, migrate


def read_joblib(path: Path) -> tuple[Any, Callable[[], None]]:
    """Return what a file holds, and a function that brings its estimators to life.

    They come apart, so that a fault in a migration isn't taken for damage to the file.
    """
    with (
        path.open("rb") as file,
        _validate_fileobject_and_memmap(file, str(path), None) as (stream, _),
    ):
        unpickler = _Unpickler(str(path), stream, ensure_native_byte_order=True)
        return unpickler.load(), unpickler.finish


class _Unpickler(NumpyUnpickler):
    """Keep each estimator's state aside, until all that it holds has been read."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._pending: list[tuple[Any, dict[str, Any]]] = []
        self._is_format_0 = False
        self._placeholder = cache(self._make_placeholder)

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("sklearn.pipeline", "Pipeline"):
            return self._placeholder(super().find_class(module, name), name)
        if not module.startswith("skfilm."):
            return super().find_class(module, name)
        today = find_today(module, name)
        self._is_format_0 |= getattr(today, "__module__", None) != module
        is_estimator = isinstance(today, type) and issubclass(today, BaseEstimator)
        # One with no parameters may have no state, and would stay a placeholder.
        if is_estimator and inspect.signature(today).parameters:
            return self._placeholder(today, name)
        return today

    def finish(self) -> None:
        """Give each estimator its class and state, the innermost first."""
        is_format_0 = self._is_format_0 or any(
            inspect.signature(placeholder.today).parameters.keys() - state.keys()
            for placeholder, state in self._pending
        )
        for estimator, state in self._pending:
            old_name, estimator.__class__ = type(estimator).__name__, estimator.today
            if is_format_0 or old_name in ALWAYS_MIGRATED:
                migrate(estimator, old_name, state)
            else:
                estimator.__setstate__(state)

    def _make_placeholder(self, today: type, name: str) -> type:
        def keep(placeholder: Any, state: dict[str, Any]) -> None:
            self._pending.append((placeholder, state))

        return type(name, (), {"today": today, "__setstate__": keep})

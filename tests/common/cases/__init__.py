"""Quick instances of every public estimator and system, for the common checks.

Each module in this folder has a list ``CASES``. A test fails if a public estimator or
``make_*`` function has no case.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from skfilm.datasets import make_films


@dataclass(frozen=True)
class Case:
    name: str
    """The public name, then an optional variant: "make_genre_classifier-paper"."""
    make: Callable
    """Returns a new, seeded, quick estimator."""
    data: Callable
    """Takes a scratch folder, and returns (X, y); y may be None."""
    tolerance: float = 1e-6
    """Relative and absolute, between batches: float32 networks need about 1e-4."""
    slow: bool = False
    """Whether only CI runs it."""

    @property
    def public_name(self):
        return self.name.split("-")[0]


def films_and(target, columns=None, n_films=150):
    """Return a ``data`` function: generated films, or some columns, and a target.

    The target is a column's name, a function of the films, or None.
    """

    def data(folder):
        films = make_films(n_films)
        X = films if columns is None else films[columns]
        if callable(target):
            return X, target(films)
        return X, None if target is None else films[target]

    return data


@cache
def cases_by_area():
    return {
        module.name: importlib.import_module(f"{__name__}.{module.name}").CASES
        for module in pkgutil.iter_modules(__path__)
    }


def all_cases():
    return [case for cases in cases_by_area().values() for case in cases]

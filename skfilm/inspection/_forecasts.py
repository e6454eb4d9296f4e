"""What the questions share: the films asked about, and what a model reads and gives."""

import inspect
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from skfilm._fitted import best_estimator, last_step, steps_of, unwrap
from skfilm.compose._budgets import BudgetWarning
from skfilm.table._columns import FilmColumns
from skfilm.table._name_warning import NameWarning
from skfilm.table._validation import as_frame

Array = NDArray[np.float64]

# No rating scale goes higher.
_HIGHEST_RATING = 100


def as_slate_table(films: Any) -> pd.DataFrame:
    """Return a table, or one film as a Series or dict, as a frame with some rows."""
    if isinstance(films, Mapping | pd.Series):
        films = pd.DataFrame([dict(films)], index=[getattr(films, "name", None) or 0])
    films = as_frame(films)
    if len(films) == 0:
        raise ValueError("The slate is empty. Give a table with at least one film.")
    return films


def as_one_film(film: Any) -> pd.DataFrame:
    """Return one film as a frame of one row."""
    film = as_slate_table(film)
    if len(film) > 1:
        raise ValueError(
            f"Expected one film, but got {len(film)}. Select it as films.iloc[[row]]."
        )
    return film


def film_titles(films: pd.DataFrame) -> list[str]:
    """Return each film's title or, where it has none, its index."""
    titles = films.get("title", pd.Series([None] * len(films))).astype("str").fillna("")
    return [
        title.strip() or f"Row {label}"
        for title, label in zip(titles, films.index, strict=True)
    ]


def check_regressor(model: Any) -> None:
    """Refuse a model that is unfitted, or that gives classes."""
    check_is_fitted(model)
    if is_classifier(last_step(model)):
        raise TypeError(
            f"Expected a regressor, but got a {type(last_step(model)).__name__}, which "
            "gives classes. Use make_box_office_regressor or make_rating_regressor."
        )


def columns_read(model: Any, films: pd.DataFrame) -> list[str]:
    """Return the columns of a film table on which a model's forecasts may depend."""
    first = steps_of(model)[0]
    if isinstance(first, FilmColumns):
        is_stated = "sequel" in first.get_feature_names_out() and "sequel" in films
        return list(dict.fromkeys([*first.columns_, *["sequel"] * is_stated]))
    known = pd.Index(getattr(first, "feature_names_in_", films.columns))
    if not isinstance(first, ColumnTransformer):
        return known.tolist()
    selected = [
        np.atleast_1d(_select(known, columns))
        for _, branch, columns in first.transformers_
        if branch != "drop"
    ]
    return known[known.isin(np.concatenate(selected))].tolist()


def _select(known: pd.Index, columns: Any) -> Any:
    """Resolve a ``ColumnTransformer``'s names, positions, mask or slice to names."""
    names = known.to_series()
    key = (columns.start or columns.stop) if isinstance(columns, slice) else columns
    is_named = np.asarray(key).dtype.kind in "UO"
    return names.loc[columns] if is_named else names.iloc[columns]


def with_columns(films: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Return the films with a blank column for each of these that they lack."""
    return films.assign(**{name: np.nan for name in columns if name not in films})


def is_revenue(model: Any, forecasts: Array) -> bool:
    """Tell whether a model forecasts amounts, which compare by ratio, or ratings."""
    if name := getattr(last_step(model), "outcome_name", None):
        return name == "revenue"
    return bool(forecasts.min() > 0 and forecasts.max() > _HIGHEST_RATING)


def has_quantiles(model: Any) -> bool:
    """Tell whether a model's ``predict`` takes ``quantiles``."""
    return "quantiles" in inspect.signature(last_step(model).predict).parameters


def predict_quantiles(model: Any, films: pd.DataFrame, levels: Any) -> Array:
    """Return a column for each quantile, through any search or pipeline."""
    check_regressor(model)
    if not has_quantiles(model):
        raise TypeError(
            f"A {type(last_step(model)).__name__} gives no range, as its predict takes "
            "no quantiles. Use make_box_office_regressor, or end your Pipeline with "
            "RevenueRegressor(features, learner=your_regressor)."
        )
    prepare, last = unwrap(model, needs="predict", source="make_box_office_regressor")
    return last.predict(prepare(films), quantiles=levels)


def range_levels(coverage: float) -> list[float]:
    """Return the quantiles of a range's low end, its median and its high end."""
    check_scalar(
        coverage, "coverage", Real, min_val=0, max_val=1, include_boundaries="neither"
    )
    return [(1 - coverage) / 2, 0.5, (1 + coverage) / 2]


def predict(model: Any, films: pd.DataFrame, undecided: Any = None) -> Array:
    """Return one number a film.

    A model that tells released films from planned ones takes the ``undecided`` rows
    as planned, however full they are.
    """
    if undecided is not None and hasattr(last_step(model), "is_undecided"):
        prepare, last = unwrap(model, needs="predict", source="skfilm")
        return last.predict(prepare(films), undecided=undecided)
    return np.asarray(best_estimator(model).predict(films), dtype=float).reshape(-1)


@contextmanager
def already_warned() -> Iterator[None]:
    """Keep inner calls from repeating the warnings about a slate's cells."""
    with warnings.catch_warnings(action="ignore", category=NameWarning):
        warnings.simplefilter("ignore", BudgetWarning)
        warnings.filterwarnings("ignore", "The table lacks")
        yield

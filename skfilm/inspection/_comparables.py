"""The past films that a new one most resembles."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from skfilm._fitted import last_step, unwrap
from skfilm.inspection._forecasts import as_slate_table, columns_read, with_columns
from skfilm.inspection._similarity import nearest_films
from skfilm.table._columns import FilmColumns
from skfilm.table._schema import PREPRODUCTION_COLUMNS
from skfilm.table._validation import as_frame

_Tables = tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]


def comparables(
    model: Any, films: Any, k: int = 5, *, past: Any = None
) -> pd.DataFrame:
    """Return the training films most like each film, with what they earned.

    Likeness is judged on the columns that the model reads: shared genres, words and
    names, the rarer the better, and a similar budget and era. Only films that opened
    earlier count, so a film is never its own comparable.

    Parameters
    ----------
    model : estimator
        A fitted box-office or rating model, or a search over one. With ``past``, any
        fitted model of a film table.
    films : DataFrame
        The films to find comparables for.
    k : int, default=5
        How many to find for each.
    past : DataFrame, default=None
        The films to search, with their ``revenue`` or ``rating``. By default, those
        that the model was fitted on, if it keeps them.

    Returns
    -------
    DataFrame
        Up to k rows a film, the most similar first, under the film's own index:
        ``film`` (its title), ``rank``, ``similarity`` (0 to 1), and the comparable's
        ``training_index``, ``title``, ``year``, ``budget`` and ``revenue``, where
        known. A classifier has seen no revenue, and gives the ``class``; a
        rating regressor gives the ``rating``.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import comparables
    >>> films = make_films(100)
    >>> model = make_box_office_regressor().fit(films, films["revenue"])
    >>> remake = films.loc[[41]].assign(title="Remake", release_date="2030-06-01")
    >>> comparables(model, remake, k=1)[["film", "title"]]
          film    title
    41  Remake  Film 42
    """
    check_scalar(k, "k", Integral, min_val=1)
    check_is_fitted(model)
    films = as_slate_table(films)
    if past is None:
        slate, past, results = _training_films(model, films)
    else:
        slate, past, results = _given_films(model, films, as_frame(past))
    positions, similarity = nearest_films(slate, past, k, earlier_only=True)
    rows, ranks = np.nonzero(np.isfinite(similarity))
    found = positions[rows, ranks]

    table = {"film": slate["title"].array[rows]} if "title" in slate else {}
    table |= {"rank": ranks + 1, "similarity": similarity[rows, ranks]}
    table["training_index"] = past.index[found].to_flat_index()
    table |= {
        name: past[name].array[found]
        for name in ("title", "year", "budget")
        if name in past
    }
    table |= {name: values[found] for name, values in results.items()}
    return pd.DataFrame(table, index=slate.index[rows])


def _training_films(model: Any, films: pd.DataFrame) -> _Tables:
    """Return the slate and the past films, in one form, and those films' results."""
    if not hasattr(last_step(model), "films_"):
        raise TypeError(
            f"A {type(last_step(model)).__name__} doesn't keep its training films, as "
            "make_box_office_regressor does. Pass them as past=."
        )
    prepare, last = unwrap(model, needs="films_", source="make_box_office_regressor")
    if is_classifier(last):
        return prepare(films), last.films_, {"class": last.classes_[last.outcomes_]}
    return prepare(films), last.films_, {last.outcome_name: last.outcomes_}


def _given_films(model: Any, films: pd.DataFrame, past: pd.DataFrame) -> _Tables:
    read = {*columns_read(model, past), "year", "release_date"}
    gate = FilmColumns(exclude=[c for c in PREPRODUCTION_COLUMNS if c not in read])
    clean = gate.fit_transform(past)
    results = {name: past[name].array for name in ("revenue", "rating") if name in past}
    return gate.transform(with_columns(films, gate.columns_)), clean, results

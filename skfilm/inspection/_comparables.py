"""The past films that a new one most resembles."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.utils import check_scalar

from skfilm._fitted import unwrap
from skfilm.inspection._similarity import nearest_films


def comparables(model: Any, films: pd.DataFrame, k: int = 5) -> pd.DataFrame:
    """Return the training films most like each film, with what they earned.

    Likeness is judged on the columns that the model reads: shared genres, words and
    names, the rarer the better, and a similar budget and era. Only films that opened
    earlier count, so a film is never its own comparable.

    Parameters
    ----------
    model : estimator
        A fitted box-office regressor or default classifier, or a search over one.
    films : DataFrame
        The films to find comparables for.
    k : int, default=5
        How many to find for each.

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
    prepare, last = unwrap(
        model,
        needs="films_",
        source="make_box_office_regressor, or the default make_box_office_classifier",
    )
    slate, past = prepare(films), last.films_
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
    if is_classifier(last):
        table["class"] = last.classes_[last.outcomes_[found]]
    else:
        table[last.outcome_name] = last.outcomes_[found]
    return pd.DataFrame(table, index=slate.index[rows])

"""Films that are listed more than once, and would vouch for themselves across folds."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from skfilm.table._validation import as_frame

# With fewer distinct rows than this, or more listings of each, equal rows are a
# pattern (one studio, one year) and not one film.
_FEWEST_FILMS = 30
_MOST_LISTINGS = 5


def first_listings(X: Any, y: Any) -> NDArray[np.intp]:
    """Return the position at which each row's film is first listed.

    Rows are one film if they share their synopsis, or else every cell, and y.
    """
    rows = np.arange(X.shape[0] if hasattr(X, "shape") else len(X))
    films, has_synopses = _film_codes(X)
    n_films = films.max(initial=-1) + 1
    is_pattern = not has_synopses and len(rows) > _MOST_LISTINGS * n_films
    if n_films < _FEWEST_FILMS or n_films == len(rows) or is_pattern:
        return rows
    targets = pd.Series(_film_codes(y)[0])
    agrees = targets.groupby(films).transform("nunique").to_numpy() == 1
    return np.where(agrees, np.unique(films, return_index=True)[1][films], rows)


def _film_codes(X: Any) -> tuple[NDArray[np.intp], bool]:
    if sparse.issparse(X):
        X = X @ np.random.default_rng(0).random((X.shape[1], 2))
    films = as_frame(X).drop(columns="imdb_id", errors="ignore")
    synopses = films["synopsis"] if "synopsis" in films else pd.Series("", films.index)
    keys = pd.util.hash_pandas_object(synopses, index=False).to_numpy(copy=True)
    is_blank = (synopses.fillna("") == "").to_numpy()
    cells = films[is_blank]
    lists = cells.select_dtypes(object, exclude="str").columns
    cells = cells.astype(dict.fromkeys(lists, "str"))
    keys[is_blank] = pd.util.hash_pandas_object(cells, index=False)
    return pd.factorize(keys)[0], not is_blank.all()

"""What to watch next."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_scalar

from skfilm._fitted import unwrap
from skfilm.inspection._similarity import nearest_films
from skfilm.table._gc import collector_paused
from skfilm.table._matching import is_seen
from skfilm.table._validation import as_frame

_NAMES = ["imdb_id", "title", "year"]
_N_RESEMBLED = 3


@collector_paused()
def recommend(
    model: Any,
    films: pd.DataFrame,
    k: int = 10,
    seen: Any = None,
    min_rating: float | None = None,
) -> pd.DataFrame:
    """Return the unseen films that a person should rate highest.

    Parameters
    ----------
    model : estimator
        A fitted `make_personal_regressor`, or a search over one.
    films : DataFrame
        The films to choose from: a catalogue or a watchlist.
    k : int, default=10
        The most films to return.
    seen : DataFrame or sequence of str, default=None
        Films to leave out, besides those that the model was fitted on: the result of
        ``read_ratings``, any table with ``imdb_id`` or ``title`` and ``year``, or a
        list of IMDb ids or titles.
    min_rating : float, default=None
        Leave out films with a lower predicted rating, on the person's own scale.

    Returns
    -------
    DataFrame
        The best film first, under its index in ``films``: its ``imdb_id``, ``title``
        and ``year``, where known; ``predicted_rating``; and ``resembles``, the titles
        of the person's three films that are most like it.

    Examples
    --------
    >>> from skfilm import make_personal_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import recommend
    >>> films = make_films(100)
    >>> person = make_personal_regressor().fit(films[:40], films["rating"][:40].round())
    >>> recommend(person, films, k=2).columns.tolist()
    ['imdb_id', 'title', 'year', 'predicted_rating', 'resembles']
    """
    check_scalar(k, "k", Integral, min_val=1)
    prepare, person = unwrap(model, needs="levels_", source="make_personal_regressor")
    if len(person.levels_) == 1:
        raise ValueError(
            f"All {len(person.ratings_)} of the person's ratings are equal "
            f"({person.levels_[0]:g}), so they can't tell which films are better. "
            "Add ratings of films that they liked more, or less."
        )
    if not isinstance(films, pd.DataFrame):
        raise TypeError(
            f"films must be a DataFrame, not a {type(films).__name__}. Load a "
            "catalogue or a watchlist with skfilm.datasets.read_films."
        )
    clean = prepare(films)
    ratings = person.predict(clean)

    is_wanted = ~is_seen(films, person.own_films_) & ~_is_listed(films, seen)
    if min_rating is not None:
        is_wanted &= ratings >= check_scalar(min_rating, "min_rating", Real)
    ranked = np.argsort(-ratings, kind="stable")
    best = _first_distinct(films, ranked[is_wanted[ranked]], k)
    return (
        films.iloc[best]
        .filter(_NAMES)
        .assign(
            predicted_rating=ratings[best],
            resembles=_resembled(clean.iloc[best], person.own_films_),
        )
    )


def _is_listed(films: pd.DataFrame, seen: Any) -> NDArray[np.bool_]:
    if seen is None:
        return np.zeros(len(films), dtype=bool)
    if not isinstance(seen, pd.DataFrame):
        names = as_frame(seen).iloc[:, 0].dropna()
        if not all(isinstance(name, str) for name in names):
            raise ValueError(
                f"seen holds {names.iloc[0]!r}. Give IMDb ids, titles, or the films' "
                "rows, such as films.loc[labels]."
            )
        is_id = names.astype("str").str.fullmatch(r"tt\d+")
        seen = pd.DataFrame({"imdb_id": names.where(is_id), "title": names.mask(is_id)})
    if not {"imdb_id", "title"} & set(seen.columns) & set(films.columns):
        raise ValueError(
            "To leave out seen films, both tables need an 'imdb_id' or a 'title', but "
            f"seen has {list(seen.columns)[:8]} and films {list(films.columns)[:8]}."
        )
    return is_seen(films, seen)


def _first_distinct(films: pd.DataFrame, ranked: NDArray[np.intp], k: int) -> Any:
    """Return the first k positions, less any film that the table lists again."""
    names = films.filter(_NAMES).iloc[ranked]
    is_named = names.filter(["imdb_id", "title"]).notna().any(axis=1).to_numpy()
    return (
        ranked[~(is_named & names.duplicated().to_numpy())][:k]
        if is_named.any()
        else ranked[:k]
    )


def _resembled(films: pd.DataFrame, own: pd.DataFrame) -> NDArray[np.object_]:
    labels = own.get("title", own.get("imdb_id", own.index)).to_numpy()
    nearest: Any = nearest_films(films, own, _N_RESEMBLED)[0] if len(films) else []
    return np.fromiter((labels[row].tolist() for row in nearest), dtype=object)

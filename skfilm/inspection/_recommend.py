"""What to watch next."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_scalar

from skfilm._fitted import last_step, unwrap
from skfilm.compose._ranking import Ranking
from skfilm.inspection._by_rating import rank_by_rating
from skfilm.inspection._choice import SHORTLIST, passes_filters, rerank
from skfilm.inspection._reasons import reasons
from skfilm.table._gc import collector_paused
from skfilm.table._validation import as_frame

_NAMES = ["imdb_id", "title", "year"]


@collector_paused()
def recommend(
    model: Any,
    films: Any,
    k: int = 10,
    seen: Any = None,
    min_rating: float | None = None,
    *,
    variety: float = 0.0,
    novelty: float = 0.0,
    years: Any = None,
    runtime: Any = None,
    genres: Any = (),
    exclude_genres: Any = (),
) -> pd.DataFrame:
    """Return the unseen films that suit a person best, each with its reason.

    Parameters
    ----------
    model : estimator
        A fitted `make_recommender`, which ranks by what the person would pick and like;
        a `make_personal_regressor` or, given ``seen``, any regressor of their ratings,
        which rank by the predicted rating; or a search over one.
    films : DataFrame
        The films to choose from: a catalogue or a watchlist.
    k : int, default=10
        The most films to return.
    seen : DataFrame or sequence of str, default=None
        The person's films, which are left out: the result of ``read_ratings``, any
        table with ``imdb_id`` or ``title`` and ``year``, or a list of IMDb ids or
        titles. A recommender knows the person by these, and takes unrated ones as
        liked. A personal regressor also leaves out the films that it was fitted on.
    min_rating : float, default=None
        Leave out films with a lower predicted rating, on the person's own scale.
    variety : float, default=0
        From 0 to 1: how far to avoid films that are like those higher in the list.
    novelty : float, default=0
        From 0 to 1: how far to prefer less famous films.
    years, runtime : (first, last), default=None
        The limits of the year, and of the minutes. Either may be None.
    genres, exclude_genres : str or sequence of str, default=()
        Keep films that have any of the first, and none of the second.

    Returns
    -------
    DataFrame
        The best film first, under its index in ``films``: its ``imdb_id``, ``title``
        and ``year``, where known; ``predicted_rating``; ``resembles``, the titles of up
        to three films that the person liked; and ``reason``, a line on what it shares
        with one. ``attrs["unmatched"]`` lists the films of ``seen`` that a recommender
        found neither in ``films`` nor among the crowd's.

    Examples
    --------
    >>> from skfilm import make_personal_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import recommend
    >>> films = make_films(100)
    >>> person = make_personal_regressor().fit(films[:40], films["rating"][:40].round())
    >>> recommend(person, films, k=2, genres="Drama").columns.tolist()
    ['imdb_id', 'title', 'year', 'predicted_rating', 'resembles', 'reason']
    """
    check_scalar(k, "k", Integral, min_val=1)
    for name, value in {"variety": variety, "novelty": novelty}.items():
        check_scalar(value, name, Real, min_val=0, max_val=1)
    if not hasattr(films, "columns"):
        raise TypeError(
            f"films must be a DataFrame, not a {type(films).__name__}. Load a "
            "catalogue or a watchlist with skfilm.datasets.read_films."
        )
    films = as_frame(films)
    is_wanted = passes_filters(films, years, runtime, genres, exclude_genres)
    ranking = _rank(model, films, _as_table(seen, films))

    is_wanted &= ~ranking.is_seen
    ratings = np.where(ranking.is_known, ranking.predicted_ratings, np.nan)
    if min_rating is not None:
        if np.isnan(ranking.own_ratings).all() and np.isnan(ratings).all():
            raise ValueError("min_rating needs seen to have a 'user_rating' column.")
        is_wanted &= ratings >= check_scalar(min_rating, "min_rating", Real)
    wanted = np.flatnonzero(is_wanted)
    ranked = wanted[np.lexsort((-ranking.scores[wanted], ~ranking.is_known[wanted]))]
    best = rerank(
        _first_distinct(films, ranked, k + SHORTLIST), ranking, k, variety, novelty
    )
    picks = films.filter(_NAMES).iloc[best]
    picks = picks.assign(predicted_rating=ratings[best], **reasons(ranking, best))
    picks.attrs = {"unmatched": ranking.unmatched}
    return picks


def _rank(model: Any, films: pd.DataFrame, seen: pd.DataFrame | None) -> Ranking:
    if not hasattr(last_step(model), "rank"):
        return rank_by_rating(model, films, seen)
    prepare, recommender = unwrap(model, needs="rank", source="make_recommender")
    if seen is None:
        raise ValueError(
            "A recommender knows a person only by their films. Pass them as "
            "seen=read_ratings(path), or as a list of titles that they liked."
        )
    return recommender.rank(prepare(films), seen)


def _as_table(seen: Any, films: pd.DataFrame) -> pd.DataFrame | None:
    if seen is None:
        return None
    if not hasattr(seen, "columns"):
        names = as_frame(seen).iloc[:, 0].dropna()
        if not all(isinstance(name, str) for name in names):
            raise ValueError(
                f"seen holds {names.iloc[0]!r}. Give IMDb ids, titles, or the films' "
                "rows, such as films.loc[labels]."
            )
        is_id = (names := names.astype("str")).str.fullmatch(r"tt\d+")
        seen = names.mask(is_id).str.extract(
            r"(?s)^(?P<title>.*?)(?: \((?P<year>\d{4})\))?$"
        )
        seen["imdb_id"] = names.where(is_id)
    seen = as_frame(seen)
    if not {"imdb_id", "title"} & set(seen.columns) & set(films.columns):
        raise ValueError(
            "To leave out seen films, both tables need an 'imdb_id' or a 'title', but "
            f"seen has {list(seen.columns)[:8]} and films {list(films.columns)[:8]}."
        )
    return seen


def _first_distinct(films: pd.DataFrame, ranked: Any, n_wanted: int) -> Any:
    """Return the first positions, less any film that the table lists again."""
    names = films.filter(_NAMES).iloc[ranked[: 2 * n_wanted]]
    is_named = names.filter(["imdb_id", "title"]).notna().any(axis=1).to_numpy()
    is_repeat = is_named & names.duplicated().to_numpy() if is_named.any() else is_named
    distinct = ranked[: len(names)][~is_repeat]
    if len(distinct) < n_wanted and len(names) < len(ranked):
        return _first_distinct(films, ranked, len(ranked))
    return distinct

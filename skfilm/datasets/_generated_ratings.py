"""Generated ratings by many people, for tests and demonstrations."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from skfilm.table._names import numbered, read_credits
from skfilm.table._validation import as_frame


def make_ratings(
    films: Any, n_people: int = 100, *, n_ratings: int = 20, random_state: Any = 0
) -> pd.DataFrame:
    """Generate many people's ratings of some films, as ``read_ratings`` gives them.

    Each person loves one genre. They tend to pick its films and those with many votes,
    and rate a film by the public's rating and its genres.

    Parameters
    ----------
    films : DataFrame
        A film table with ``genres``, ``rating`` and ``votes``, such as `make_films`'s.
    n_people : int, default=100
        The number of people.
    n_ratings : int, default=20
        The number of films that each rates.
    random_state : int, RandomState or None, default=0
        Seeds the ratings.

    Returns
    -------
    DataFrame
        ``user``, ``user_rating`` from 1 to 10, ``rated_on``, and the film's columns.

    Examples
    --------
    >>> from skfilm.datasets import make_films, make_ratings
    >>> make_ratings(make_films(50), n_people=3).groupby("user").size().tolist()
    [20, 20, 20]
    """
    rng, films = check_random_state(random_state), as_frame(films)
    if not {"genres", "rating", "votes"} <= {*films} or len(films) < n_ratings:
        raise ValueError(
            f"make_ratings needs at least {n_ratings} films, with 'genres', 'rating' "
            f"and 'votes', but got {len(films)} with {list(films.columns)[:12]}."
        )
    genres = read_credits(films["genres"])
    of_genre = genres.matrix(numbered(genres.names)).T.toarray()
    fame = np.log1p(films["votes"].fillna(0).to_numpy(float))
    quality = films["rating"].fillna(films["rating"].mean()).to_numpy(float)
    rows, opinions = [], []
    for genre in rng.choice(genres.codes, n_people):
        appeal = fame + 3 * of_genre[genre] + rng.gumbel(size=len(films))
        rows.append(own := rng.permutation(np.argsort(-appeal)[:n_ratings]))
        opinions.append(rng.normal(quality[own] + 2 * of_genre[genre, own] - 0.5, 0.8))
    days = np.cumsum(rng.randint(1, 15, (n_people, n_ratings)), axis=1).ravel()
    ratings = {
        "user": np.repeat(np.arange(1, n_people + 1), n_ratings),
        "user_rating": np.concatenate(opinions).round().clip(1, 10),
        "rated_on": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"),
    }
    return films.iloc[np.concatenate(rows)].reset_index(drop=True).assign(**ratings)

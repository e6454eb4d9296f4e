"""A generated film table, for tests and demonstrations."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from skfilm.table._schema import FILM_COLUMNS

# Each genre's effect on ln(revenue) and on the rating, and the words of its synopses.
_GENRES = {
    "Action": (0.5, -0.4, "chase agent explosion mission fight rescue"),
    "Animation": (0.7, 0.3, "animal friendship magical kingdom talking toy"),
    "Comedy": (0.2, -0.2, "wedding prank awkward roommate holiday mishap"),
    "Documentary": (-1.2, 0.8, "interview archive footage history portrait witness"),
    "Drama": (-0.4, 0.5, "grief family struggle memory illness daughter"),
    "Horror": (0.3, -0.8, "haunted demon curse cabin ghost nightmare"),
    "Romance": (0.0, 0.0, "love heart affair kiss longing sweetheart"),
    "Science Fiction": (0.4, -0.1, "alien planet robot future spaceship galaxy"),
}
_PLAIN_WORDS = "young town night journey secret life world stranger city home"
_COUNTRIES = {"United States": "English", "France": "French", "Japan": "Japanese"}


def make_films(n_films: int = 1000, *, random_state: Any = 0) -> pd.DataFrame:
    """Generate a film table with every column, and signal to learn.

    Revenue follows the budget, genres, season and sequel status, and the hidden
    strength of the film's studios and people. The rating follows its genres, writers
    and directors, and the synopsis uses the words of its genres. No film has a poster.

    Parameters
    ----------
    n_films : int, default=1000
        The number of films. They open from 1995 to 2019.
    random_state : int, RandomState or None, default=0
        Seeds the table.

    Returns
    -------
    DataFrame
        One row a film, in order of release.

    Examples
    --------
    >>> from skfilm.datasets import make_films
    >>> make_films(50).shape
    (50, 21)
    """
    rng = check_random_state(random_state)
    days = np.sort(rng.randint(0, 25 * 365, n_films))
    dates = pd.Series(np.datetime64("1995-01-01", "s") + days.astype("timedelta64[D]"))
    genres = [
        rng.choice(list(_GENRES), size, replace=False).tolist()
        for size in rng.randint(1, 4, n_films)
    ]
    effects = [
        np.sum([_GENRES[name][:2] for name in names], axis=0) for names in genres
    ]
    genre_revenue, genre_rating = np.reshape(effects, (n_films, 2)).T
    studios, studio_strength = _credits("Studio", n_films, 30, 2, rng)
    directors, director_strength = _credits("Director", n_films, 6, 1, rng)
    writers, writer_strength = _credits("Writer", n_films, 6, 2, rng)
    cast, cast_strength = _credits("Actor", n_films, 3, 6, rng)
    countries = rng.choice(list(_COUNTRIES), n_films, p=[0.7, 0.2, 0.1]).tolist()
    series = pd.Series(rng.randint(0, 1 + n_films // 12, n_films))
    collections = ("Collection " + series.astype("str")).where(rng.rand(n_films) < 0.2)
    is_sequel = collections.notna() & collections.duplicated()

    log_budget = rng.normal(16.5 + 0.4 * studio_strength + 0.4 * genre_revenue, 0.9)
    talent = 0.5 * director_strength + 0.3 * writer_strength
    log_revenue = rng.normal(
        log_budget
        + 0.7 * studio_strength
        + 0.3 * cast_strength
        + talent
        + genre_revenue
        + 0.6 * is_sequel
        + 0.3 * dates.dt.month.isin([6, 7, 12]),
        # As in life, small films are the least predictable.
        0.4 + 0.2 * np.clip(18 - log_budget, 0, 4),
    )
    numbers = range(1, n_films + 1)
    films = {
        "imdb_id": [f"tt{number:07d}" for number in numbers],
        "title": [f"Film {number}" for number in numbers],
        "year": dates.dt.year.astype("int64"),
        "synopsis": [_synopsis(names, rng) for names in genres],
        "genres": genres,
        "writers": writers,
        "studios": studios,
        "collection": collections,
        "sequel": is_sequel,
        "countries": [[country] for country in countries],
        "languages": [[_COUNTRIES[country]] for country in countries],
        "release_date": dates,
        "budget": np.exp(log_budget).round(-3),
        "directors": directors,
        "cast": cast,
        "runtime": rng.normal(105 + 4 * (log_budget - 16.5), 12).round(),
        "certificate": rng.choice(["G", "PG", "PG-13", "R"], n_films),
        "poster": pd.Series([None] * n_films, dtype="str"),
        "revenue": np.ceil(np.exp(log_revenue)),
        "rating": rng.normal(6.3 + genre_rating + talent, 0.4).clip(1, 10).round(1),
        "votes": np.ceil(np.exp(rng.normal(0.7 * log_revenue - 2, 0.6))),
    }
    return pd.DataFrame(films)[list(FILM_COLUMNS)]


def _credits(
    role: str, n_films: int, films_a_name: int, size: int, rng: np.random.RandomState
) -> tuple[list[list[str]], NDArray[np.float64]]:
    """Draw each film's names, and return them with their joint hidden strength."""
    strengths = rng.normal(size=5 + n_films // films_a_name)
    drawn = rng.randint(0, len(strengths), (n_films, size))
    names = [[f"{role} {n + 1}" for n in dict.fromkeys(row)] for row in drawn.tolist()]
    return names, strengths[drawn].sum(axis=1) / np.sqrt(size)


def _synopsis(genres: list[str], rng: np.random.RandomState) -> str:
    vocabulary = " ".join(
        [_PLAIN_WORDS, *(_GENRES[name][2] for name in genres)]
    ).split()
    words = [
        vocabulary[n] for n in rng.randint(0, len(vocabulary), rng.randint(10, 20))
    ]
    return f"A story of {' '.join(words)}."

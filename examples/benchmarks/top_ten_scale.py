"""The recommender's fit on generated ratings, up to the size of MovieLens 32M.

Times are CPU seconds on one thread.
"""

import argparse
import resource
from functools import partial

import numpy as np
import pandas as pd
from _protocol import Timer, best_times
from threadpoolctl import threadpool_limits

from skfilm import make_recommender
from skfilm.datasets import make_films
from skfilm.inspection import recommend


def generated_ratings(n_millions: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Generate films and ratings as skewed as MovieLens's, and at 32 as many."""
    rng, share = np.random.default_rng(0), n_millions / 32
    n_people, n_films = round(200_000 * share), round(85_000 * share**0.5 / 20) * 20
    films = make_films(n_films).filter(
        [
            "imdb_id",
            "title",
            "year",
            "genres",
            "directors",
            "cast",
            "synopsis",
            "rating",
            "votes",
        ]
    )
    films = films.astype(dict.fromkeys(["imdb_id", "title", "synopsis"], object))
    fame = np.cumsum((np.arange(n_films) + 150.0) ** -1.5)
    sizes = np.minimum(20 + rng.lognormal(4.3, 1.15, n_people), n_films / 10)
    rows = []
    for size in np.ceil(sizes * 160 / sizes.mean()).astype(int):
        drawn = np.searchsorted(fame, fame[-1] * rng.random(3 * size))
        drawn[::2] += rng.integers(20) - drawn[::2] % 20  # One of twenty tastes.
        rows.append(pd.unique(drawn.astype(np.int32))[:size])
    users = np.repeat(np.arange(n_people), [len(own) for own in rows])
    ratings = films.take(np.concatenate(rows)).reset_index(drop=True)
    opinions = rng.normal(ratings["rating"] + 0.8, 1.7).round().clip(1, 10)
    times = rng.integers(9e8, 17e8, len(users)).astype("datetime64[s]")
    return films, ratings.assign(user=users, user_rating=opinions, rated_on=times)


def scale(n_millions: float) -> None:
    films, ratings = generated_ratings(n_millions)
    with Timer() as timer:
        model = make_recommender().fit(ratings)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(
        f"{len(ratings):,} ratings, {ratings['user'].nunique():,} people, "
        f"{len(model[-1].films_):,} films: {timer.cpu:.0f} s; {peak:.1f} GB at most, "
        f"of which the table is {ratings.memory_usage().sum() / 1e9:.1f}"
    )
    top_ten = partial(
        recommend, model, films[:25_000], seen=ratings[:300].assign(user=0)
    )
    print(f"a top ten from 25,000 films: {1000 * best_times(top_ten)[0]:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("millions", type=float, help="of ratings, such as 32")
    with threadpool_limits(1):
        scale(parser.parse_args().millions)

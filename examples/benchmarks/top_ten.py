"""Each person's top ten from a catalogue, beside EASE and implicit's ALS.

Needs implicit. Times are CPU seconds on one thread.
"""

import warnings
from collections.abc import Callable
from functools import cached_property, partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser, best_times
from scipy import linalg, sparse
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from skfilm import make_personal_regressor, make_recommender
from skfilm.datasets import ReadWarning, read_films, read_ratings
from skfilm.inspection import recommend
from skfilm.model_selection import PersonSplit

LIKED = 8
BARE = ["user", "title", "year", "user_rating", "rated_on"]
GAINS = 1 / np.log2(np.arange(2, 12))
Lists = dict[int, np.ndarray]


class Task:
    """The films, and everyone's earlier and later ratings of them."""

    def __init__(self, data: Path, validation: bool) -> None:
        self.catalogue = read_films(data / "films.csv.gz")
        with warnings.catch_warnings(action="ignore", category=ReadWarning):
            path = data / "movielens" / "ml-latest-small.zip"
            self.everything = ratings = read_ratings(path, self.catalogue)
        is_rated = self.catalogue["imdb_id"].isin(ratings["imdb_id"])
        self.films = self.catalogue[is_rated].reset_index(drop=True)
        row = pd.Index(self.films["imdb_id"]).get_indexer(ratings["imdb_id"])
        ratings = ratings.assign(row=row, title=self.films["title"].array[row])[
            row >= 0
        ]
        ratings["year"] = self.films["year"].array[ratings["row"]]
        self.shape = ratings["user"].max() + 1, len(self.films)
        folds = PersonSplit(3 if validation else 2).split(ratings)
        self.tuning, (self.train, self.test), *_ = (
            (ratings.iloc[train], ratings.iloc[test]) for train, test in folds
        )

    def matrix(self, ratings: pd.DataFrame, least: float = 0) -> sparse.csr_matrix:
        some = ratings[ratings["user_rating"] >= least]
        cells = np.ones(len(some), np.float32), (some["user"], some["row"])
        return sparse.csr_matrix(cells, self.shape)

    def best(self, scores: np.ndarray, train: pd.DataFrame) -> Lists:
        scores = np.where(self.matrix(train).toarray(), -np.inf, scores)
        top = np.argpartition(-scores, 10)[:, :10]
        order = np.argsort(-np.take_along_axis(scores, top, 1))
        return dict(enumerate(np.take_along_axis(top, order, 1)))

    def lists(
        self,
        model: Pipeline,
        films: pd.DataFrame,
        people: pd.DataFrame,
        **options: float,
    ) -> Lists:
        return {
            user: recommend(model, films, seen=own, **options).index.to_numpy()
            for user, own in people.groupby("user")
            if user in self.liked
        }

    @cached_property
    def liked(self) -> Lists:
        return liked_by(self.test)


def liked_by(test: pd.DataFrame) -> Lists:
    liked = test[test["user_rating"] >= LIKED].groupby("user")["row"]
    return {user: rows.to_numpy() for user, rows in liked}


def judge(lists: Lists, liked: Lists) -> pd.DataFrame:
    """Return each person's NDCG and precision at 10."""
    hits = {user: np.isin(lists[user], rows) for user, rows in liked.items()}
    return pd.DataFrame(
        [
            (own @ GAINS / GAINS[: len(liked[user])].sum(), own.mean())
            for user, own in hits.items()
        ],
        columns=["ndcg", "precision"],
    )


def ease(liked: sparse.csr_matrix, alpha: float) -> np.ndarray:
    """Return EASE's scores, by a people-by-people system, as people are fewer."""
    gram = (liked @ liked.T).toarray()
    solved = liked.T @ linalg.inv(gram + alpha * np.eye(len(gram), dtype=np.float32))
    own_shares = np.asarray(liked.T.multiply(solved).sum(axis=1)).ravel()
    return (solved @ gram).T / (1 - own_shares)


def als(
    liked: sparse.csr_matrix, factors: int, penalty: float, alpha: float
) -> np.ndarray:
    from implicit.cpu.als import AlternatingLeastSquares

    model = AlternatingLeastSquares(
        factors, penalty, alpha, num_threads=1, random_state=0
    )
    model.fit(liked, show_progress=False)
    return model.user_factors @ model.item_factors.T


def tuned(task: Task, peer: Callable[..., np.ndarray], *grid: tuple) -> Lists:
    """Choose a peer's least rating and settings on the tuning rows, and list by it."""

    def lists(train: pd.DataFrame, least: float, *settings: float) -> Lists:
        return task.best(peer(task.matrix(train, least), *settings), train)

    train, liked = task.tuning[0], liked_by(task.tuning[1])
    settings = max(
        product(*grid),
        key=lambda each: judge(lists(train, *each), liked)["ndcg"].mean(),
    )
    with Timer() as timer:
        result = lists(task.train, *settings)
    print(f"{peer.__name__} chose {settings}; it fits and lists in {timer.cpu:.1f} s")
    return result


def report(task: Task, results: dict[str, Lists]) -> None:
    """Print each model's figures, and its paired difference from the first."""
    first = judge(next(iter(results.values())), task.liked)["ndcg"]
    for name, lists in results.items():
        own = judge(lists, task.liked)
        films = pd.Series(np.concatenate([lists[user] for user in task.liked]))
        gain = own["ndcg"] - first
        print(
            f"{name:28} NDCG {own['ndcg'].mean():.4f} ({gain.mean():+.4f} +- "
            f"{gain.sem():.4f})  precision {own['precision'].mean():.4f}  "
            f"films {films.nunique()}  median votes "
            f"{task.films['votes'][films].median():,.0f}"
        )


def accuracy(task: Task) -> None:
    popularity = task.matrix(task.train, LIKED).sum(axis=0).A
    results = {
        "EASE": tuned(task, ease, (0, 7, LIKED), (30, 60, 100, 200, 400)),
        "implicit ALS": tuned(task, als, (7, LIKED), (32, 64), (10, 30, 60), (2, 5)),
        "most liked": task.best(popularity, task.train),
    }
    with Timer() as timer:
        model = make_recommender().fit(task.train)
    print(f"skfilm fits in {timer.cpu:.1f} s")
    results["skfilm"] = task.lists(model, task.films, task.train)
    model = make_recommender().fit(task.train[BARE])
    titles = task.films[["title", "year"]]
    results["skfilm, titles only"] = task.lists(model, titles, task.train[BARE])
    report(task, results)


def strangers(task: Task) -> None:
    """Rank for every fifth person, by a model that never saw them, and by their own."""
    task.liked = dict(list(task.liked.items())[::5])
    model = make_recommender().fit(task.train[~task.train["user"].isin(task.liked)])
    lists = partial(task.lists, model, task.films, task.train)
    results = {"skfilm": lists(), "make_personal_regressor": {}}
    results |= {f"{name}=0.5": lists(**{name: 0.5}) for name in ("variety", "novelty")}
    results["EASE, which saw them"] = task.best(
        ease(task.matrix(task.train, 7), 200), task.train
    )
    for user in task.liked:
        own = task.train[task.train["user"] == user]
        person = make_personal_regressor().fit(own, own["user_rating"])
        scores = person.predict(task.films)
        scores[own["row"]] = -np.inf
        results["make_personal_regressor"][user] = np.argsort(-scores)[:10]
    report(task, results)


def hidden(task: Task) -> None:
    """Take a tenth of the films out of the training ratings, and look for them."""
    films = task.films.sample(frac=0.1, random_state=0)
    train = task.train[~task.train["row"].isin(films.index)]
    model = make_recommender().fit(train)
    liked = task.liked = liked_by(task.test[task.test["row"].isin(films.index)])
    n_liked = np.array([len(rows) for rows in liked.values()])
    n_seen = task.train.groupby("user")["row"]
    unrated = films.assign(rating=np.nan, votes=np.nan)
    for name, candidates in {
        "among all films": task.films,
        "among the hidden": films,
        "with no rating or votes": unrated,
    }.items():
        lists = task.lists(model, candidates, task.train)
        found = judge(lists, liked)["precision"].sum() * 10
        n_unseen = n_seen.agg(lambda rows, c=candidates: (~c.index.isin(rows)).sum())
        by_chance = np.sum(10 * n_liked / n_unseen[list(liked)])
        print(f"{name:28} {found:.0f} found, {found / by_chance:.1f} times chance")


def speed(task: Task) -> None:
    model = make_recommender().fit(task.everything)
    films, people = task.catalogue[-25_000:], task.everything.groupby("user")
    with Timer() as timer:
        recommend(model, films, seen=people.get_group(1))
    print(f"the first call on a catalogue: {timer.cpu:.1f} s")
    sizes = people.size().sort_values()
    for user in sizes.index[
        [len(sizes) // 2, -len(sizes) // 10, -len(sizes) // 50, -1]
    ]:
        own = people.get_group(user)
        times = best_times(
            *(partial(recommend, model, films, seen=s) for s in (own, own[BARE]))
        )
        print(
            f"{len(own):5} ratings: {1000 * times[0]:.0f} ms, "
            f"or by title {1000 * times[1]:.0f} ms"
        )


def read(task: Task) -> None:
    """Print ten people's favourites and top tens. The model hasn't seen them."""
    users = [3, 20, 43, 105, 175, 184, 312, 567, 571, 599]
    is_read = task.everything["user"].isin(users)
    model = make_recommender().fit(task.everything[~is_read])
    for user, own in task.everything[is_read].groupby("user"):
        favourites = own.sample(frac=1, random_state=0).nlargest(8, "user_rating")
        print(f"\n{user}: {'; '.join(favourites['title'])}")
        for film in recommend(model, task.catalogue, seen=own).itertuples():
            print(f"  {film.predicted_rating:4.1f} {film.title}: {film.reason}")


def main() -> None:
    parts = {f.__name__: f for f in (accuracy, strangers, hidden, speed, read)}
    parser = argument_parser(__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument(
        "--validation", action="store_true", help="test on the latest training rows"
    )
    arguments = parser.parse_args()
    with threadpool_limits(1):
        parts[arguments.part](Task(arguments.data, arguments.validation))


if __name__ == "__main__":
    main()

"""The model of one person's ratings, beside its peers.

Needs scikit-surprise. Times are CPU seconds on one thread.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import check_scoring, root_mean_squared_error
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from skfilm import (
    MultiLabelBinarizer,
    NameWarning,
    make_personal_regressor,
    make_rating_regressor,
)
from skfilm.inspection import chance_above, recommend
from skfilm.metrics import make_ranking_scorer, make_threshold_scorer

RESULTS = ["rating", "votes"]
NAMES = [
    "genres",
    "directors",
    "writers",
    "cast",
    "studios",
    "countries",
    "certificate",
]
LIKED = 3.75  # Four stars or more.
SCORERS = {
    "precision": make_threshold_scorer(LIKED, metric="precision"),
    "recall": make_threshold_scorer(LIKED, metric="recall"),
    "F1": make_threshold_scorer(LIKED),
    "NDCG at 10": make_ranking_scorer(10),
    "precision at 10": make_ranking_scorer(10, threshold=LIKED),
}


def load(data: Path, validation: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the films and the people's ratings, each with a ``split`` column."""
    films = pd.read_csv(data / "films.csv.gz", parse_dates=["release_date"])
    films = films.drop(columns=["revenue", "budget"])
    path = data / "movielens" / "user_ratings.csv.gz"
    ratings = pd.read_csv(path, parse_dates=["rated_on"]).merge(films, on="imdb_id")
    films = films.dropna(subset=["synopsis", "genres", "rating"])
    last_year = 2012
    if validation:
        films, last_year = films[films["year"] <= last_year], 2007
        ratings = ratings[ratings["split"] == "train"]
        place = ratings.groupby("user")["rated_on"].rank(method="first", pct=True)
        ratings = ratings.assign(split=np.where(place > 0.8, "test", "train"))
    split = np.where(films["year"] > last_year, "test", "train")
    return films.assign(split=split), ratings


def halves(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    is_test = table["split"] == "test"
    return table[~is_test].drop(columns="split"), table[is_test].drop(columns="split")


def people(ratings: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    return (halves(own) for _, own in ratings.groupby("user"))


def time_crowd(name: str, model: Pipeline, films: pd.DataFrame) -> Timer:
    train, test = halves(films)
    with Timer() as fit:
        model.fit(train.drop(columns=RESULTS), train["rating"])
    with Timer() as predict:
        predicted = model.predict(test.drop(columns=RESULTS))
    error = root_mean_squared_error(test["rating"], predicted)
    print(f"{name:44} {error:.3f}  fit {fit.cpu:.1f} s, predict {predict.cpu:.2f} s")
    return fit


def print_errors(errors: dict[str, list[np.ndarray]]) -> None:
    for name, parts in errors.items():
        print(f"{name:44} {np.sqrt(np.mean(np.concatenate(parts) ** 2)):.3f}")


def speed(films: pd.DataFrame, ratings: pd.DataFrame) -> None:
    crowd = make_rating_regressor()
    crowd_fit = time_crowd("the crowd", crowd, films)
    own = ratings[ratings["user"] == ratings["user"].mode()[0]][:1000]
    catalogue = films[-25_000:]
    with Timer() as fit:
        person = make_personal_regressor(crowd).fit(own, own["user_rating"])
    with Timer() as rank:
        recommend(person, catalogue)
    with Timer() as predict:
        person.predict(catalogue)
    with Timer() as rank_unrated:
        recommend(person, catalogue.assign(rating=np.nan, votes=np.nan))
    with Timer() as one:
        person.predict(catalogue[:1])
    for name, timer in {
        "copy the crowd, and fit 1,000 ratings": fit,
        "rank 25,000 films": rank,
        "predict 25,000 films": predict,
        "rank 25,000 films, none of them rated": rank_unrated,
        "predict one film": one,
    }.items():
        print(f"{name:44} {timer.cpu:.2f} s, {timer.cpu / crowd_fit.cpu:.3f} of that")


def surprise_errors(ratings: pd.DataFrame) -> dict[str, list[np.ndarray]]:
    import surprise

    train, test = halves(ratings[["user", "imdb_id", "user_rating", "split"]])
    reader = surprise.Reader(rating_scale=(0.5, 5))
    everyone = surprise.Dataset.load_from_df(train, reader).build_full_trainset()
    errors = {}
    for peer in (
        surprise.SVD(random_state=0),
        surprise.KNNBaseline(verbose=False),
        surprise.KNNBaseline(
            sim_options={"name": "pearson_baseline", "user_based": False}, verbose=False
        ),
    ):
        answers = peer.fit(everyone).test(test.itertuples(index=False))
        by_film = "" if peer.sim_options["user_based"] else ", by film"
        name = f"Surprise {type(peer).__name__}{by_film}"
        errors[name] = [np.array([answer.est - answer.r_ui for answer in answers])]
    return errors


def content_ridge() -> Pipeline:
    features = make_column_transformer(
        (MultiLabelBinarizer(sparse_output=True), NAMES),
        (make_pipeline(SimpleImputer(), StandardScaler()), ["year", "runtime"]),
    )
    return make_pipeline(features, Ridge(20))


def crowd_without_test_films(
    films: pd.DataFrame, ratings: pd.DataFrame
) -> FrozenEstimator:
    others = films[~films["imdb_id"].isin(halves(ratings)[1]["imdb_id"])]
    return FrozenEstimator(make_rating_regressor().fit(others, others["rating"]))


def one_person(films: pd.DataFrame, ratings: pd.DataFrame) -> None:
    crowd = crowd_without_test_films(films, ratings)
    errors = defaultdict(list, surprise_errors(ratings))
    scores, chances = [], []
    for train, test in people(ratings):
        stars, unrated = train["user_rating"], test.assign(rating=np.nan, votes=np.nan)
        line = LinearRegression().fit(train[["rating"]], stars)
        person = make_personal_regressor(crowd).fit(train, stars)
        predictions = {
            "the person's mean": stars.mean(),
            "a line through the public's rating": line.predict(test[["rating"]]),
            "skfilm": person.predict(test),
            "unrated: ridge": content_ridge().fit(train, stars).predict(test),
            "unrated: skfilm": person.predict(unrated),
        }
        for name, predicted in predictions.items():
            errors[name].append(predicted - test["user_rating"])
        actual = test["user_rating"]
        scores.append(check_scoring(scoring=SCORERS)(person, test, actual))
        chance = chance_above(person, test, LIKED)
        chances.append(pd.DataFrame({"chance": chance, "liked": actual > LIKED}))
    print_errors(errors)
    print(pd.DataFrame(scores).mean().round(3).to_string())
    pooled = pd.concat(chances)
    fifths = pd.cut(pooled["chance"], np.linspace(0, 1, 6), include_lowest=True)
    print(pooled.groupby(fifths).mean().round(2).to_string())


def transfer(films: pd.DataFrame, ratings: pd.DataFrame) -> None:
    crowd = crowd_without_test_films(films, ratings)
    errors = defaultdict(list)
    for train, test in list(people(ratings))[::4]:
        actual, unrated = test["user_rating"], test.assign(rating=np.nan, votes=np.nan)
        for n_ratings in (5, 20, None):
            own = train.sort_values("rated_on", kind="stable")[-(n_ratings or 0) :]
            stars = own["user_rating"]
            person = make_personal_regressor(crowd).fit(own, stars)
            alone = make_personal_regressor().fit(own, stars)
            for name, predicted in {
                "the person's mean": stars.mean(),
                "unrated, alone": alone.predict(unrated),
                "unrated, with the crowd": person.predict(unrated),
                "rated": person.predict(test),
            }.items():
                errors[f"{n_ratings or 'all'} ratings: {name}"].append(
                    predicted - actual
                )
    print_errors(errors)


def paper(films: pd.DataFrame, ratings: pd.DataFrame, network: str) -> None:
    crowd = make_rating_regressor("paper", network=network)
    time_crowd(f"paper, {network}", crowd, films)
    errors = defaultdict(list)
    for train, test in list(people(ratings))[::12]:
        stars = train["user_rating"]
        tuned = make_personal_regressor(FrozenEstimator(crowd)).fit(train, stars)
        alone = clone(crowd[-1]).fit(crowd[:-1].transform(train), stars)
        for name, predicted in {
            "the person's mean": stars.mean(),
            "a new network on the same features": alone.predict(
                crowd[:-1].transform(test)
            ),
            "the crowd's network, fine-tuned": tuned.predict(test),
        }.items():
            errors[name].append(predicted.clip(0.5, 5) - test["user_rating"])
    print_errors(errors)


def main() -> None:
    parts = {"person": one_person, "transfer": transfer, "speed": speed}
    parser = argument_parser(__doc__)
    parser.add_argument("part", choices=[*parts, "autoencoder", "word2vec", "rnn"])
    parser.add_argument(
        "--validation", action="store_true", help="test on the latest training rows"
    )
    options = parser.parse_args()
    films, ratings = load(options.data, options.validation)
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=NameWarning),
    ):
        if options.part in parts:
            parts[options.part](films, ratings)
        else:
            paper(films, ratings, options.part)


if __name__ == "__main__":
    main()

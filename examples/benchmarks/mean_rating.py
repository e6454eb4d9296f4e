"""The model of the public's mean rating, beside skrub, on the latest five years.

Needs skrub. Times are CPU seconds on one thread.
"""

import warnings

import numpy as np
import pandas as pd
import skrub
from _protocol import Timer, argument_parser
from sklearn.metrics import root_mean_squared_error
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from skfilm import NameWarning, make_rating_regressor
from skfilm.model_selection import as_slate

TEXT = ["synopsis", "genres"]


def score(name: str, model: Pipeline, train: pd.DataFrame, test: pd.DataFrame) -> None:
    with Timer() as timer:
        model.fit(train.drop(columns="rating"), train["rating"])
    predicted = model.predict(test.drop(columns="rating"))
    error = root_mean_squared_error(test["rating"], predicted)
    print(f"{name:32} RMSE {error:.3f}, fit {timer.cpu:.1f} s")


def accuracy(train: pd.DataFrame, test: pd.DataFrame) -> None:
    errors = test["rating"] - train["rating"].mean()
    print(f"The training mean: {np.sqrt(np.mean(errors**2)):.3f}")
    for label, columns in {"": train.columns, ", text": [*TEXT, "rating"]}.items():
        tables = train[columns], test[columns]
        score(f"skrub{label}", skrub.tabular_pipeline("regressor"), *tables)
        score(f"skfilm{label}", make_rating_regressor(), *tables)


def refits(train: pd.DataFrame, test: pd.DataFrame) -> None:
    """Print a film's highest forecast less its lowest, among three like fits."""
    samples = [train.sample(frac=0.99, random_state=seed) for seed in range(3)]
    models = [
        make_rating_regressor(random_state=seed).fit(past, past["rating"])
        for seed, past in enumerate(samples)
    ]
    for shape, rows in {"full": test, "slate": as_slate(test)}.items():
        forecasts = np.array([model.predict(rows) for model in models])
        median, high = np.quantile(np.ptp(forecasts, axis=0), [0.5, 0.95])
        error = root_mean_squared_error(test["rating"], forecasts[0])
        print(f"{shape:6} median {median:.3f}, 95th {high:.3f}; RMSE {error:.3f}")


def paper(train: pd.DataFrame, test: pd.DataFrame) -> None:
    for network in ("autoencoder", "word2vec", "rnn"):
        model = make_rating_regressor("paper", network=network)
        score(f"skfilm, paper, {network}", model, train, test)


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, refits, paper)}
    parser = argument_parser(__doc__)
    parser.add_argument("part", choices=list(parts))
    parser.add_argument(
        "--validation", action="store_true", help="test on 2008 to 2012"
    )
    options = parser.parse_args()
    films = pd.read_csv(options.data / "films.csv.gz", parse_dates=["release_date"])
    films = films.drop(columns=["revenue", "budget", "votes"])
    films = films.dropna(subset=[*TEXT, "rating"])
    if options.validation:
        films = films[films["year"] <= 2012]
    is_test = films["year"] > (2007 if options.validation else 2012)
    warnings.simplefilter("ignore", NameWarning)
    with threadpool_limits(1):
        parts[options.part](films[~is_test], films[is_test])


if __name__ == "__main__":
    main()

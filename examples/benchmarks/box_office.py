"""The default box-office recipe beside its peers, on three later periods.

Needs skrub. Every model has one thread.
"""

import warnings
from collections import defaultdict
from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
import skrub
from _protocol import (
    Timer,
    argument_parser,
    best_times,
    box_office_films,
    box_office_folds,
)
from lightgbm import LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.linear_model import QuantileRegressor
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder
from threadpoolctl import threadpool_limits

from skfilm import (
    BudgetWarning,
    MultiLabelBinarizer,
    NameWarning,
    RevenueDiscretizer,
    make_box_office_classifier,
    make_box_office_regressor,
)
from skfilm.metrics import log_error, one_away_accuracy
from skfilm.model_selection import as_slate

# The peers get no `collection`: its mere presence tells a first film's future.
DEVELOPMENT = [
    "year",
    "synopsis",
    "genres",
    "writers",
    "studios",
    "countries",
    "languages",
]
PREPRODUCTION = [
    "release_date",
    "budget",
    "directors",
    "cast",
    "runtime",
    "certificate",
]
COLUMNS = {"preproduction": DEVELOPMENT + PREPRODUCTION, "development": DEVELOPMENT}
CREDITS = ["writers", "studios", "countries", "languages", "directors", "cast"]
LEVELS = np.r_[0.0001, 0.001, 0.003, np.arange(1, 100) / 100, 0.997, 0.999, 0.9999]

Forecast = Callable[[pd.DataFrame, pd.DataFrame, str], np.ndarray]


def budget_alone(train: pd.DataFrame, test: pd.DataFrame, stage: str) -> np.ndarray:
    line = QuantileRegressor(alpha=0, solver="highs-ipm")
    line.fit(np.log(train[["budget"]]), np.log(train["revenue"]))
    return np.exp(line.predict(np.log(test[["budget"]])))


def skrub_pipeline(train: pd.DataFrame, test: pd.DataFrame, stage: str) -> np.ndarray:
    model = skrub.tabular_pipeline("regressor")
    model.fit(train[COLUMNS[stage]], np.log(train["revenue"]))
    return np.exp(model.predict(test[COLUMNS[stage]]))


def encoded_lightgbm(train: pd.DataFrame, test: pd.DataFrame, stage: str) -> np.ndarray:
    filled = [column for column in COLUMNS[stage] if train[column].notna().any()]

    def flatten(films: pd.DataFrame) -> pd.DataFrame:
        flat = films[filled].drop(columns="synopsis")
        for column in flat.columns.intersection(CREDITS):
            names = flat[column].str.split("|")
            flat[column], flat[f"n_{column}"] = names.str[0], names.str.len()
        if "release_date" in flat:
            dates = flat.pop("release_date").dt
            flat["month"], flat["weekday"] = dates.month, dates.day_of_week
        return flat

    named = [column for column in [*CREDITS, "certificate"] if column in filled]
    encoder = TargetEncoder(
        target_type="continuous", cv=KFold(shuffle=True, random_state=0)
    )
    features = make_column_transformer(
        (encoder, named), (MultiLabelBinarizer(), "genres"), remainder="passthrough"
    )
    trees = LGBMRegressor(
        objective="l1", n_estimators=500, learning_rate=0.03, n_jobs=1, verbose=-1
    )
    model = make_pipeline(features, trees).fit(flatten(train), np.log(train["revenue"]))
    return np.exp(model.predict(flatten(test)))


def as_bare(films: pd.DataFrame) -> pd.DataFrame:
    return as_slate(films).assign(budget=np.nan, cast=None, release_date=pd.NaT)


SHAPES = {"full": lambda films: films, "slate": as_slate, "bare": as_bare}


def pooled(parts: dict) -> dict:
    return {key: np.concatenate(arrays) for key, arrays in parts.items()}


def accuracy(films: pd.DataFrame, stage: str) -> None:
    """Print each model's error, classes and time, then skfilm's ranges."""
    peers: dict[str, Forecast] = {"skrub": skrub_pipeline, "LightGBM": encoded_lightgbm}
    if stage == "preproduction":
        peers = {"budget alone": budget_alone, **peers}
    timers, parts = defaultdict(Timer), defaultdict(list)
    for train, test in box_office_folds(films):
        forecasts = {"actual": test["revenue"].to_numpy()}
        for name, peer in peers.items():
            with timers[name]:
                forecasts[name] = peer(train, test, stage)
        with timers["skfilm"]:
            model = make_box_office_regressor(stage).fit(train, train["revenue"])
            forecasts["skfilm"] = model.predict(test)
        for name, forecast in forecasts.items():
            parts[name].append(forecast)
            for n in (2, 9):
                classes = RevenueDiscretizer(n).fit(train["revenue"])
                parts[name, n].append(classes.transform(forecast))
        parts["peer"].append(encoded_lightgbm(as_slate(train), as_slate(test), stage))
        for shape, cut in SHAPES.items():
            parts[shape].append(model.predict(cut(test), quantiles=LEVELS))
        for change, rows in changed_slates(test, model["columns"].columns_).items():
            parts["changed", change].append(model.predict(rows))
    results = pooled(parts)

    rows = {
        name: {
            "error": log_error(results["actual"], results[name]),
            **class_scores(results, name),
            "CPU s": timer.cpu,
        }
        for name, timer in timers.items()
    }
    print(pd.DataFrame(rows).T.round(3))
    print(
        f"LightGBM on slate rows: {log_error(results['actual'], results['peer']):.3f}"
    )
    shapes = {
        shape: range_scores(results["actual"], results[shape]) for shape in SHAPES
    }
    print(pd.DataFrame(shapes).T.round(3).to_string())
    median = results["slate"][:, len(LEVELS) // 2]
    for key, forecasts in results.items():
        if key[0] == "changed":
            print(f"{key[1]:40} {np.median(forecasts / median):.2f}")
    one = as_slate(test[:1])
    print(f"One slate row: {1000 * best_times(lambda: model.predict(one))[0]:.0f} ms")


def changed_slates(films: pd.DataFrame, columns: list[str]) -> dict[str, pd.DataFrame]:
    """Return slate rows with one true cell told, or one cell withheld."""
    slate, changes = as_slate(films), {}
    for column in set(columns).difference(["year", "collection", "sequel"]):
        if not slate[column].equals(films[column]):
            changes[f"telling {column}"] = slate.assign(**{column: films[column]})
        if slate[column].notna().any():
            changes[f"withholding {column}"] = slate.assign(**{column: None})
    firsts = {c: films[c].str.split("|").str[0] for c in ("countries", "languages")}
    changes["telling the first country and language"] = slate.assign(**firsts)
    return dict(sorted(changes.items()))


def class_scores(results: dict, name: str) -> dict[str, float]:
    return {
        "2 classes": 100 * np.mean(results[name, 2] == results["actual", 2]),
        "9 classes": 100 * np.mean(results[name, 9] == results["actual", 9]),
        "within one": 100 * one_away_accuracy(results["actual", 9], results[name, 9]),
    }


def range_scores(actual: np.ndarray, quantiles: np.ndarray) -> dict[str, float]:
    low, median, high = quantiles[
        :, np.searchsorted(LEVELS, [0.0999, 0.4999, 0.8999])
    ].T
    is_inside = (low <= actual) & (actual <= high)
    thirds = np.array_split(is_inside[np.argsort(median)], 3)
    return {
        "error": log_error(actual, median),
        "80% width": np.log(high / low).mean(),
        "holds": is_inside.mean(),
        **{f"third {n}": third.mean() for n, third in enumerate(thirds, start=1)},
        "means / real": np.trapezoid(quantiles, LEVELS).sum() / actual.sum(),
    }


def classes(films: pd.DataFrame, stage: str) -> None:
    """Print the classifier's accuracy."""
    parts = defaultdict(list)
    for (train, test), n in product(box_office_folds(films), (2, 9)):
        edges = RevenueDiscretizer(n).fit(train["revenue"])
        model = make_box_office_classifier(stage)
        model.fit(train, edges.transform(train["revenue"]))
        parts["actual", n].append(edges.transform(test["revenue"]))
        parts["classifier", n].append(model.predict(test))
    print(pd.Series(class_scores(pooled(parts), "classifier")).round(1))


def refits(films: pd.DataFrame, stage: str) -> None:
    """Print a film's highest forecast over its lowest, among three like fits."""
    parts = defaultdict(list)
    for train, test in box_office_folds(films):
        samples = [train.sample(frac=0.99, random_state=seed) for seed in range(3)]
        models = [
            make_box_office_regressor(stage, random_state=seed).fit(
                past, past["revenue"]
            )
            for seed, past in enumerate(samples)
        ]
        for shape, cut in SHAPES.items():
            forecasts = np.array([model.predict(cut(test)) for model in models])
            parts[shape].append(forecasts.max(axis=0) / forecasts.min(axis=0))
    for shape, swings in pooled(parts).items():
        median, high = np.quantile(swings, [0.5, 0.95])
        print(f"{shape:6} median {median:.3f}, 95th percentile {high:.3f}")


def small_tables(films: pd.DataFrame, stage: str) -> None:
    """Print how often the ranges hold, when learnt from a few of the earlier films."""
    for n_films in (30, 40, 100, 400):
        is_inside = []
        for (train, test), seed in product(box_office_folds(films), range(4)):
            past = train.sample(n_films, random_state=seed)
            model = make_box_office_regressor(stage).fit(past, past["revenue"])
            ranges = model.predict(test, quantiles=[0.1, 0.005, 0.9, 0.995])
            actual = test[["revenue"]].to_numpy()
            is_inside.append((ranges[:, :2] <= actual) & (actual <= ranges[:, 2:]))
        usual, wide = np.concatenate(is_inside).mean(axis=0)
        print(f"{n_films:4} films: the 80% range holds {usual:.1%}, the 99% {wide:.1%}")


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, classes, refits, small_tables)}
    parser = argument_parser(__doc__)
    parser.add_argument("--part", choices=list(parts), help="default: all")
    parser.add_argument("--stage", choices=list(COLUMNS), help="default: both")
    options = parser.parse_args()
    films = box_office_films(options.data)
    warnings.simplefilter("ignore", NameWarning)
    warnings.simplefilter("ignore", BudgetWarning)
    with threadpool_limits(1):
        for stage in [options.stage] if options.stage else COLUMNS:
            for part in [options.part] if options.part else parts:
                print(f"\n{stage}: {part}")
                parts[part](films, stage)


if __name__ == "__main__":
    main()

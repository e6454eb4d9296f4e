"""The default box-office recipe beside its peers, on three later periods.

Needs skrub. Every model has one thread.
"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd
import skrub
from _protocol import Timer, argument_parser, box_office_films, box_office_folds
from lightgbm import LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.linear_model import QuantileRegressor
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder
from threadpoolctl import threadpool_limits

from skfilm import (
    MultiLabelBinarizer,
    RevenueDiscretizer,
    make_box_office_classifier,
    make_box_office_regressor,
)
from skfilm.metrics import log_error, one_away_accuracy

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
    def flatten(films: pd.DataFrame) -> pd.DataFrame:
        flat = films[COLUMNS[stage]].drop(columns="synopsis")
        for column in flat.columns.intersection(CREDITS):
            names = flat[column].str.split("|")
            flat[column], flat[f"n_{column}"] = names.str[0], names.str.len()
        if "release_date" in flat:
            dates = flat.pop("release_date").dt
            flat["month"], flat["weekday"] = dates.month, dates.day_of_week
        return flat

    named = [column for column in [*CREDITS, "certificate"] if column in COLUMNS[stage]]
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


def as_slate(films: pd.DataFrame) -> pd.DataFrame:
    """Keep two actors and one studio, and no runtime or certificate."""
    cast, studios = (films[column].str.split("|") for column in ("cast", "studios"))
    return films.assign(
        cast=cast.str[:2], studios=studios.str[:1], runtime=np.nan, certificate=None
    )


def run_stage(films: pd.DataFrame, stage: str) -> None:
    peers: dict[str, Forecast] = {"skrub": skrub_pipeline, "LightGBM": encoded_lightgbm}
    if stage == "preproduction":
        peers = {"budget alone": budget_alone, **peers}
    timers, pooled = defaultdict(Timer), defaultdict(list)

    for train, test in box_office_folds(films):
        forecasts = {"actual": test["revenue"].to_numpy()}
        for name, peer in peers.items():
            with timers[name]:
                forecasts[name] = peer(train, test, stage)
        with timers["skfilm"]:
            model = make_box_office_regressor(stage).fit(train, train["revenue"])
            forecasts["skfilm"] = model.predict(test)
        pooled["range"].append(model.predict(test, quantiles=[0.1, 0.9]))
        pooled["slate"].append(model.predict(as_slate(test)))
        for name, forecast in forecasts.items():
            pooled[name].append(forecast)
        for n in (2, 9):
            classes = RevenueDiscretizer(n).fit(train["revenue"])
            for name, forecast in forecasts.items():
                pooled[name, n].append(classes.transform(forecast))
            classifier = make_box_office_classifier(stage)
            classifier.fit(train, classes.transform(train["revenue"]))
            pooled["skfilm classifier", n].append(classifier.predict(test))

    report(stage, {key: np.concatenate(parts) for key, parts in pooled.items()}, timers)


def report(stage: str, pooled: dict, timers: dict[str, Timer]) -> None:
    actual = pooled["actual"]
    rows = {
        name: {
            "error": log_error(actual, pooled[name]) if name in timers else np.nan,
            "2 classes": 100 * np.mean(pooled[name, 2] == pooled["actual", 2]),
            "9 classes": 100 * np.mean(pooled[name, 9] == pooled["actual", 9]),
            "within one": 100 * one_away_accuracy(pooled["actual", 9], pooled[name, 9]),
            "CPU s": timers[name].cpu if name in timers else np.nan,
        }
        for name in [*timers, "skfilm classifier"]
    }
    print(f"\n{stage}, {len(actual)} test films")
    print(pd.DataFrame(rows).T.round(3).to_string(na_rep=""))

    low, high = pooled["range"].T
    is_inside = (low <= actual) & (actual <= high)
    thirds = np.array_split(is_inside[np.argsort(pooled["skfilm"])], 3)
    print(
        f"80% range: {np.log(high / low).mean():.2f} wide,",
        f"covers {is_inside.mean():.1%}; by third of the forecast:",
        ", ".join(f"{third.mean():.1%}" for third in thirds),
    )
    print(
        f"Slates: error {log_error(actual, pooled['slate']):.3f},",
        f"median ratio {np.median(pooled['slate'] / pooled['skfilm']):.2f}",
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--stage", choices=list(COLUMNS), help="default: both")
    options = parser.parse_args()
    films = box_office_films(options.data)
    with threadpool_limits(1):
        for stage in [options.stage] if options.stage else COLUMNS:
            run_stage(films, stage)


if __name__ == "__main__":
    main()

"""How well a slate's total is forecast, and how long the committee's questions take."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser, box_office_films, box_office_folds
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from skfilm import NameWarning, make_box_office_regressor, make_rating_regressor
from skfilm.inspection import explain, simulate, slate_outcomes, what_if
from skfilm.model_selection import as_slate

N_SLATES, N_DRAWS = 200, 4000
SIZES = (10, 50)


def score_year(model: Any, films: pd.DataFrame) -> dict[str, float]:
    """Score random slates of one year's films."""
    rng = np.random.default_rng(0)
    slate, actual = as_slate(films), films["revenue"].to_numpy()
    together = simulate(model, slate, N_DRAWS)
    draws = {"shared market": together, "independent": rng.permuted(together, axis=0)}
    scores = {}
    for size in SIZES:
        members = np.arange(len(films))[:, None].repeat(N_SLATES, axis=1) < size
        members = rng.permuted(members, axis=0)
        totals = actual @ members
        for name, revenues in draws.items():
            low, high = np.quantile(revenues @ members, [0.1, 0.9], axis=0)
            scores[f"{size}, {name}"] = 100 * np.mean(
                (low <= totals) & (totals <= high)
            )
    means = slate_outcomes(model, slate).loc["total", "mean"]
    return scores | {"means / real": means / actual.sum()}


def time_questions(model: Any, slate: pd.DataFrame) -> dict[str, float]:
    budgets = slate["budget"].iloc[0] * np.geomspace(0.5, 2, 20)
    questions = {
        "explain": lambda: explain(model, slate),
        "what_if": lambda: what_if(model, slate[:1], {"budget": budgets}),
        "simulate": lambda: simulate(model, slate),
        "slate_outcomes": lambda: slate_outcomes(model, slate),
    }
    times = {}
    for name, question in questions.items():
        with Timer() as timer:
            question()
        times[name] = timer.cpu
    return times


def agreement(model: Any, train: pd.DataFrame, test: pd.DataFrame, y: str) -> Any:
    """Return how often models of separate films agree on a change's direction."""
    train = train.dropna(subset=y).sample(frac=1, random_state=0)
    halves = [clone(model).fit(half, half[y]) for half in (train[::2], train[1::2])]
    slate, rng = as_slate(test), np.random.default_rng(0)
    answers = []
    for _, film in slate.sample(60, random_state=0).iterrows():
        others, weeks = slate.sample(10, random_state=rng), rng.integers(1, 26, 10)
        changes = {
            "cast": others["cast"],
            "directors": others["directors"],
            "budget": film["budget"] * 2 ** rng.uniform(-1, 1, 10),
            "release_date": film["release_date"] + pd.to_timedelta(7 * weeks, "D"),
        }
        first, second = (what_if(half, film, changes) for half in halves)
        agrees = 100 * ((first["ratio"] > 1) == (second["ratio"] > 1))
        answers += [table.assign(agrees=agrees) for table in (first, second)]
    table = pd.concat(answers, ignore_index=True).query("abs(ratio - 1) > 1e-6")
    table["trusted"] = table["verdict"] != "too small to trust"
    return table.pivot_table("agrees", "column", "trusted", ["mean", "size"])


def sampling_error(model: Any, slate: pd.DataFrame) -> float:
    """Return the root mean square of ln(part) less its exact value."""
    exact, sampled = explain(model, slate, n_forecasts=2**14), explain(model, slate)
    errors = np.log(sampled / exact).iloc[:, 1:]
    return np.sqrt(np.mean(errors.to_numpy()[exact.iloc[:, 1:] != 1] ** 2))


def run_totals(films: pd.DataFrame) -> None:
    scores, times = {}, {}
    for train, test in box_office_folds(films):
        with Timer() as timer:
            model = make_box_office_regressor().fit(train, train["revenue"])
        slate = as_slate(test.sample(12, random_state=0))
        times[len(train)] = {"fit": timer.cpu, **time_questions(model, slate)}
        for year, of_year in test.groupby(test["release_date"].dt.year):
            scores[year] = score_year(model, of_year)
    table = pd.DataFrame(scores).T
    table.loc["mean"] = table.mean()
    print("Totals inside their 80% range, in per cent, by the number of films")
    print(table.round(2).to_string())
    print("\nCPU seconds for 12 films, by the number of training films")
    print(pd.DataFrame(times).T.round(2).to_string())
    print(f"\nError of explain's parts: {sampling_error(model, slate):.3f}")


def run_changes(films: pd.DataFrame) -> None:
    *_, (train, test) = box_office_folds(films)
    for y, model in (
        ("revenue", make_box_office_regressor()),
        ("rating", make_rating_regressor()),
    ):
        print(f"\nHow often two models agree on the direction of a change in {y}")
        print(agreement(model, train, test, y).round().to_string())


def main() -> None:
    parts = {"totals": run_totals, "changes": run_changes}
    parser = argument_parser(__doc__)
    parser.add_argument("--part", choices=list(parts), help="default: both")
    options = parser.parse_args()
    films = box_office_films(options.data)
    for part in [options.part] if options.part else parts:
        parts[part](films)


if __name__ == "__main__":
    warnings.simplefilter("ignore", NameWarning)
    with threadpool_limits(1):
        main()

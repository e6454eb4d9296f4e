"""Run the published box-office experiment on a film table.

Two and nine classes of revenue, at both stages, with the three networks; and the base
network on the usual variables alone, with text, with the graph, and with both. Each
period is forecast from the films before it. With no FILE it tests on the latest five
years of the bundled films that have a budget.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from _output import output_path, write_csv
from box_office import usable_films
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import Pipeline
from tqdm.auto import tqdm

from skfilm import NameWarning, RevenueDiscretizer, make_box_office_classifier
from skfilm.datasets import load_films, read_films
from skfilm.metrics import one_away_accuracy
from skfilm.model_selection import TemporalSplit, backtest

STAGES = ("development", "preproduction")
# Rodríguez Fernández (2018), on other films: accuracy with two and nine classes.
PUBLISHED = {"development": (74.4, 32.9), "preproduction": (87.2, 46.9)}
USUAL = "base: usual variables"
DROPPED_BRANCHES = {
    USUAL: ["text", "graph"],
    "base: with text": ["graph"],
    "base: with graph": ["text"],
    "base: with both": [],
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="past films, with revenue")
    add("--stage", choices=STAGES, help="run only this half of the experiment")
    add("--periods", type=int, default=3, help="the number of test periods (3)")
    add("--test-years", type=int, help="their length (by default, equal in films)")
    add(
        "--years", type=int, nargs=2, metavar=("FIRST", "LAST"), help="the years to use"
    )
    add("--require", nargs="+", default=[], metavar="COLUMN", help="drop films without")
    add("--out", type=Path, help="a CSV file for the table")
    return parser.parse_args()


def chosen_films(options: argparse.Namespace) -> pd.DataFrame:
    films = read_films(options.file)
    if absent := [column for column in options.require if column not in films]:
        raise ValueError(f"--require names {absent}, but the file has {list(films)}.")
    films = films.dropna(subset=options.require)
    if options.years and "year" in films:
        first, last = options.years
        films = films[films["year"].between(first, last)]
        if "release_date" in films:
            films = films[~(films["release_date"].dt.year > last)]
    return usable_films(films)


def contestants(
    stage: str, earlier: pd.DataFrame, later: pd.DataFrame
) -> Iterator[tuple[str, Pipeline, Any, Any]]:
    """Yield each model's name, its steps that need the classes, and their two inputs.

    The paper's features don't depend on the classes, so they are computed once, here.
    """

    def paper(network: str) -> Pipeline:
        return make_box_office_classifier(stage, recipe="paper", network=network)

    base = paper("base")
    tables = base["columns"].fit_transform(earlier), base["columns"].transform(later)
    features = base["features"]
    sides = features.fit_transform(tables[0]), features.transform(tables[1])
    places = features.output_indices_
    for name, dropped in DROPPED_BRANCHES.items():
        if any(places[b].stop == 0 for b in ("text", "graph") if b not in dropped):
            continue  # The table has no column for that branch.
        unused = np.r_[(slice(0, 0), *(places[branch] for branch in dropped))]
        yield name, base[2:], *(np.delete(side, unused, axis=1) for side in sides)
    if "synopsis" in tables[0]:
        texts = [table[["synopsis"]].to_numpy(object) for table in tables]
        yield "rnn", paper("rnn")[2:], *texts
        joined = map(np.hstack, zip(sides, texts, strict=True))
        yield "base+rnn", paper("base+rnn")[2:], *joined
    yield "default recipe", make_box_office_classifier(stage), earlier, later


def forecast(stage: str, films: pd.DataFrame, periods: TemporalSplit) -> pd.DataFrame:
    """Return each model's class for each test film, out of two and out of nine."""
    forecasts = []
    for train, test in tqdm(periods.split(films), stage, periods.get_n_splits()):
        earlier, later = films.iloc[train], films.iloc[test]
        for name, steps, X, X_later in contestants(stage, earlier, later):
            columns = {"model": name}
            for n_classes in (2, 9):
                classes = RevenueDiscretizer(n_classes).fit(earlier["revenue"])
                model = clone(steps).fit(X, classes.transform(earlier["revenue"]))
                chances = model.predict_proba(X_later)
                columns[f"actual_{n_classes}"] = classes.transform(later["revenue"])
                columns[f"forecast_{n_classes}"] = chances.argmax(axis=1)
                columns[f"chance_{n_classes}"] = chances[:, -1]
            forecasts.append(pd.DataFrame(columns, index=test))
    return pd.concat(forecasts)


def budget_alone(films: pd.DataFrame, periods: TemporalSplit) -> pd.DataFrame:
    """Return the same for a line from ln(budget) to ln(revenue), given budgets."""
    columns = {}
    for n_classes in (2, 9):
        baselines = backtest({}, films, cv=periods, n_classes=n_classes).predictions
        rows = baselines.query("model == 'budget alone'").set_index("row")
        columns[f"actual_{n_classes}"] = rows["actual_class"]
        columns[f"forecast_{n_classes}"] = rows["forecast_class"]
    return pd.DataFrame(columns).assign(model="budget alone", chance_2=rows["forecast"])


def is_right(rows: pd.DataFrame, n_classes: int) -> pd.Series:
    return 100.0 * (rows[f"actual_{n_classes}"] == rows[f"forecast_{n_classes}"])


def scores(stage: str, forecasts: pd.DataFrame) -> pd.DataFrame:
    table = {
        name: {
            "2 classes": is_right(rows, 2).mean(),
            "ROC AUC": 100 * roc_auc_score(rows["actual_2"], rows["chance_2"]),
            "9 classes": is_right(rows, 9).mean(),
            "within one": 100 * one_away_accuracy(rows["actual_9"], rows["forecast_9"]),
        }
        for name, rows in forecasts.groupby("model", sort=False)
    }
    table["published, on other films"] = dict(
        zip(("2 classes", "9 classes"), PUBLISHED[stage], strict=True)
    )
    return pd.DataFrame.from_dict(table, orient="index").rename_axis("model").round(1)


def print_gains(forecasts: pd.DataFrame) -> None:
    print("Points gained on the usual variables, with one standard error:")
    by_model = dict(list(forecasts.groupby("model")))
    for name in list(DROPPED_BRANCHES)[1:]:
        for n_classes in (2, 9) if name in by_model else ():
            gain = is_right(by_model[name], n_classes) - is_right(
                by_model[USUAL], n_classes
            )
            verdict = "helped" if gain.mean() > 0 else "hurt"
            if abs(gain.mean()) <= 2 * gain.sem():
                verdict = "no clear effect"
            print(
                f"  {name}, {n_classes} classes: {gain.mean():+.1f} ± "
                f"{gain.sem():.1f}, {verdict}"
            )


def main(options: argparse.Namespace) -> None:
    if options.file:
        films = chosen_films(options)
        periods = TemporalSplit(options.periods, test_years=options.test_years)
    else:
        films = load_films().dropna(subset=["budget", "revenue"])
        periods = TemporalSplit(1, test_years=5)
        print(
            f"No FILE: using {len(films):,} bundled films, of which few are flops.\n"
            "They have no synopsis, so the text and recurrent variants are left out.\n"
            "Guessing gets 50% right with two classes, and 11% with nine."
        )
    tables = {}
    for stage in [options.stage] if options.stage else STAGES:
        forecasts = forecast(stage, films, periods)
        if stage == "preproduction":
            forecasts = pd.concat([budget_alone(films, periods), forecasts])
        tables[stage] = scores(stage, forecasts)
        print(f"\n{stage}: percent, over {forecasts.index.nunique():,} test films")
        print(tables[stage].to_string(na_rep=""))
        print_gains(forecasts)
    if options.out:
        write_csv(
            pd.concat(tables, names=["stage"]).reset_index(), output_path(options)
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", NameWarning)  # Later films always bring new names.
    try:
        main(parse_options())
    except (OSError, ValueError) as error:
        raise SystemExit(f"Error: {error}") from error

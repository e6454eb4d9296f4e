"""Backtest a box-office model on past films, then forecast a slate of new ones.

With no FILE it uses the bundled films. With no slate, the latest films stand in for
one, and the model doesn't see them.
"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from _output import write_csv
from sklearn.base import clone
from sklearn.inspection import permutation_importance
from sklearn.pipeline import Pipeline

from skfilm import make_box_office_regressor, plotting
from skfilm.datasets import load_films, read_films
from skfilm.inspection import chance_above, comparables, unknown_names
from skfilm.metrics import log_error_scorer, picked_return
from skfilm.model_selection import (
    Backtest,
    TemporalSplit,
    backtest,
    temporal_train_test_split,
)

STAND_IN_FILMS = 15
PICKED_SHARE = 0.2
FILMS_A_PERIOD = 60


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="past films, with revenue")
    parser.add_argument(
        "--slate", type=Path, help="new films, as far as they are decided"
    )
    parser.add_argument(
        "--column",
        nargs=2,
        action="append",
        default=[],
        metavar=("HEADER", "COLUMN"),
        help="read a header of FILE as a film column: --column Takings revenue",
    )
    parser.add_argument("--out", type=Path, default=Path("box-office-output"))
    parser.add_argument(
        "--stage", choices=["preproduction", "development"], default="preproduction"
    )
    parser.add_argument(
        "--multiple",
        type=float,
        default=2.5,
        help="the multiple of its budget that a film must gross to break even (2.5)",
    )
    return parser.parse_args()


def usable_films(films: pd.DataFrame) -> pd.DataFrame:
    """Keep the films that have a revenue and a place in time."""
    timing = films.columns.intersection(["release_date", "year"])
    if "revenue" not in films or timing.empty:
        raise ValueError(
            "Past films need a 'revenue' column, and 'release_date' or 'year'. "
            f"The file has {list(films.columns)}. To use one of them as the revenue, "
            "add: --column HEADER revenue"
        )
    usable = films[films["revenue"] > 0].dropna(subset=timing, how="all")
    print(f"{len(usable):,} of {len(films):,} films have a revenue and a date or year.")
    if len(usable) < 2 * FILMS_A_PERIOD:
        raise ValueError(f"A backtest needs at least {2 * FILMS_A_PERIOD} such films.")
    return usable


def has_budgets(films: pd.DataFrame) -> bool:
    return "budget" in films and films["budget"].notna().any()


def run_backtest(model: Pipeline, films: pd.DataFrame, multiple: float) -> Backtest:
    periods = TemporalSplit(min(3, len(films) // FILMS_A_PERIOD - 1))
    break_even = multiple * films["budget"] if has_budgets(films) else None
    result = backtest(
        {"skfilm": model}, films, cv=periods, amount=break_even, verbose=True
    )
    print("\nBacktest: each period is forecast from the films before it.")
    print(result.scores.round(3).to_string(na_rep=""))

    tested = result.predictions.query("model == 'skfilm'")
    if "chance" in tested and tested["chance"].notna().any():
        budget = films["budget"].iloc[tested["row"]]
        picked, every = (
            picked_return(
                tested["actual"], tested["chance"], budget=budget, share=share
            )
            for share in (PICKED_SHARE, 1)
        )
        print(
            f"\nThe {PICKED_SHARE:.0%} of films with the best chance of grossing "
            f"{multiple:g} times their budget made ${picked:.2f} for each $1 of "
            f"budget. All films made ${every:.2f}."
        )
    return result


def with_every_column(slate: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Leave blank, and name, the columns that the model reads and the slate lacks."""
    absent = [column for column in columns if column not in slate]
    if absent == columns:
        raise ValueError(f"The slate has none of the columns {', '.join(columns)}.")
    if absent:
        print(f"\nUndecided, as the slate has no such column: {', '.join(absent)}.")
    return slate.assign(**dict.fromkeys(absent, np.nan))


def forecast_slate(
    model: Pipeline, slate: pd.DataFrame, multiple: float
) -> pd.DataFrame:
    table = slate.filter(["title", "budget"])
    table[["low", "forecast", "high"]] = model.predict(
        slate, quantiles=[0.1, 0.5, 0.9]
    ).round()
    if has_budgets(slate):
        table[f"chance_of_{multiple:g}x"] = chance_above(
            model, slate, multiple * slate["budget"]
        ).round(2)
    similar = comparables(model, slate, k=3)
    titles = similar.get("title", similar["training_index"]).astype("str")
    labels = titles + " (" + similar["revenue"].map(dollars).astype("str") + ")"
    table["comparables"] = labels.groupby(level=0).agg("; ".join)
    return table.sort_values("forecast", ascending=False)


def dollars(amount: float) -> str:
    if np.isnan(amount):
        return ""
    if amount < 1e6:
        return f"${amount / 1e3:.0f}K"
    return f"${amount / 1e6:,.{1 if amount < 1e7 else 0}f}M"


def print_slate(table: pd.DataFrame, unknown: pd.DataFrame) -> None:
    print(
        "\nThe slate: each film's median forecast, and a range that holds 4 films in 5."
    )
    money = dict.fromkeys(["budget", "low", "forecast", "high"], dollars)
    print(
        table.drop(columns="comparables").to_string(
            index=False, formatters=money, na_rep=""
        )
    )
    print("\nThe most similar past films:")
    for title, similar in zip(
        table.get("title", table.index), table["comparables"], strict=True
    ):
        print(f"  {title}: {similar}")
    if len(unknown):
        print(f"\nNames new to the model: {len(unknown)}. See unknown_names.csv.")


def save_plots(
    model: Pipeline,
    films: pd.DataFrame,
    slate: pd.DataFrame,
    result: Backtest,
    out: Path,
) -> None:
    columns = model["columns"].columns_
    earlier, later = temporal_train_test_split(films)
    later = later.sample(min(len(later), 500), random_state=0)
    importance = permutation_importance(
        clone(model).fit(earlier.filter(columns), earlier["revenue"]),
        later.filter(columns),
        later["revenue"],
        scoring=log_error_scorer,
        n_repeats=3,
        random_state=0,
    )
    tested = result.predictions.query("model == 'skfilm'")
    plots = {
        "slate": plotting.plot_slate(model, slate),
        "forecast_against_actual": plotting.plot_forecasts(
            tested["actual"], tested["forecast"]
        ),
        "backtest": plotting.plot_backtest(result),
        "importance": plotting.plot_importance(
            importance, later.filter(columns).columns
        ),
    }
    for name, ax in plots.items():
        ax.figure.savefig(out / f"{name}.png", dpi=110)
    plt.close("all")


def main() -> None:
    options = parse_options()
    if options.file:
        films = usable_films(read_films(options.file, columns=dict(options.column)))
    else:
        films = usable_films(load_films())
    slate = read_films(options.slate) if options.slate else None
    model = make_box_office_regressor(options.stage)
    result = run_backtest(model, films, options.multiple)

    if slate is None:
        films, latest = temporal_train_test_split(films, test_size=STAND_IN_FILMS)
        slate = latest.sample(min(len(latest), STAND_IN_FILMS), random_state=0)
        print(f"\nWith no --slate, {len(slate)} of the latest films stand in for one.")
    model.fit(films, films["revenue"])
    slate = with_every_column(slate, model["columns"].columns_)
    table = forecast_slate(model, slate, options.multiple)
    unknown = unknown_names(model, slate)
    print_slate(table, unknown)

    write_csv(table, options.out / "slate.csv")
    write_csv(
        slate.filter(["title"]).join(unknown, how="inner"),
        options.out / "unknown_names.csv",
    )
    write_csv(result.scores.reset_index(), options.out / "backtest.csv")
    save_plots(model, films, slate, result, options.out)
    print(f"\nThe tables and plots are in {options.out}.")


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError) as error:
        raise SystemExit(f"Error: {error}") from error

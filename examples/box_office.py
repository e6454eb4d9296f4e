"""Backtest a box-office model on past films, then report on a slate of new ones.

With no FILE it uses the bundled films. With no slate, some of the latest films stand in
for one, and the model doesn't see them.
"""

import argparse
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
from _output import output_path, write_csv
from matplotlib.axes import Axes
from sklearn.base import clone
from sklearn.inspection import permutation_importance
from sklearn.pipeline import Pipeline

from skfilm import NameWarning, make_box_office_regressor, plotting
from skfilm.datasets import load_films, read_films
from skfilm.inspection import unknown_names, write_report
from skfilm.metrics import log_error_scorer, picked_return
from skfilm.model_selection import (
    Backtest,
    as_slate,
    backtest,
    temporal_train_test_split,
)

STAND_IN_FILMS = 12
FILMS_A_PERIOD = 60
BUNDLED_NOTE = (
    "The past films are skfilm's bundled ones, from Wikidata's contributors (CC0), "
    "with budgets from FiveThirtyEight (CC BY 4.0). Flops are scarce among them, so "
    "forecasts and profits run high, most of all for cheap films."
)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="past films, with revenue")
    add("--slate", type=Path, help="new films, as far as they are decided")
    header = {"nargs": 2, "action": "append", "metavar": ("HEADER", "COLUMN")}
    add("--column", default=[], help="rename a header of FILE", **header)
    add("--out", type=Path, default=Path("box-office-output"))
    add("--stage", choices=["preproduction", "development"], default="preproduction")
    add("--currency", default="USD", help="that of both files (USD)")
    add("--multiple", type=float, default=2.5, help="budgets to break even (2.5)")
    add("--marketing", type=float, default=0.5, help="as a share of budget (0.5)")
    add("--stake", type=float, default=1.0, help="your share of each film (1)")
    add("--market-change", type=float, default=0.0, help="-0.2 is 20%% down (0)")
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


def stand_in_slate(films: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split off films of the last year that has budgets, as a slate knows them."""
    has_budget = films.reindex(columns=["budget"])["budget"].notna()
    pool = films[has_budget] if has_budget.any() else films
    years = films["year"]
    latest = pool[pool["year"] == (last := pool["year"].max())]
    slate = latest.sample(min(len(latest), STAND_IN_FILMS), random_state=0)
    print(f"With no --slate, {len(slate)} films of {last:.0f} stand in for one.")
    return films[years < last], as_slate(slate)


def print_backtest(result: Backtest, budgets: pd.Series | None) -> None:
    print("\nBacktest: each period is forecast from the films before it, both as they")
    print("were listed after release and as a slate knows them.")
    shown = ["n_films", "slate_log_error", "slate_coverage", "log_error", "coverage"]
    print(result.scores[shown].round(3).to_string(na_rep=""))
    tested = result.predictions.query("model == 'skfilm'")
    if budgets is not None and tested["slate_chance"].notna().any():
        picks = tested["actual"], tested["slate_chance"]
        gross = partial(picked_return, *picks, budget=budgets.iloc[tested["row"]])
        print(
            f"The fifth of films that were likeliest to break even grossed "
            f"{gross(share=0.2):.2f} times their budgets, and all {gross(share=1):.2f}."
        )


def slate_table(tables: dict, slate: pd.DataFrame, multiple: float) -> pd.DataFrame:
    """Return a row a film, the largest first, and then the total."""
    outcomes, similar = tables["outcomes"], tables["comparables"].query("rank <= 3")
    table = outcomes[["title"]].join(slate.reset_index().filter(["budget"]))
    table = table.join(outcomes.filter(["low", "forecast", "high", "profit"]).round())
    if "chance_of_loss" in outcomes:
        table[f"chance_of_{multiple:g}x"] = (1 - outcomes["chance_of_loss"]).round(2)
    titles = similar.get("title", similar["training_index"]).astype("str").dropna()
    table["comparables"] = titles.groupby(level=0).agg("; ".join)
    return pd.concat([table[:-1].sort_values("forecast", ascending=False), table[-1:]])


def plot_importance(model: Pipeline, films: pd.DataFrame) -> Axes:
    columns = films.columns.intersection(model["columns"].columns_)
    earlier, later = temporal_train_test_split(films)
    later = later.sample(min(len(later), 300), random_state=0)
    model = clone(model).fit(earlier[columns], earlier["revenue"])
    options = {"scoring": log_error_scorer, "n_repeats": 2, "random_state": 0}
    drops = permutation_importance(model, later[columns], later["revenue"], **options)
    return plotting.plot_importance(drops, columns)


def main(options: argparse.Namespace) -> None:
    read, out = (
        partial(read_films, currency=options.currency),
        partial(output_path, options),
    )
    past = (
        read(options.file, columns=dict(options.column))
        if options.file
        else load_films()
    )
    past = usable_films(past)
    films, slate = (
        (past, read(options.slate)) if options.slate else stand_in_slate(past)
    )
    unit = "$" if options.currency.upper() == "USD" else options.currency
    terms = {key: vars(options)[key] for key in ("marketing", "stake", "market_change")}
    terms["gross_share"] = (1 + options.marketing) / options.multiple
    notes = [] if options.file else [BUNDLED_NOTE]

    model = make_box_office_regressor(options.stage).fit(films, films["revenue"])
    budgets = past["budget"] if "budget" in model["columns"].columns_ else None
    amount = None if budgets is None else options.multiple * budgets
    cv = min(3, len(past) // FILMS_A_PERIOD - 1)
    result = backtest({"skfilm": model}, past, cv=cv, amount=amount, verbose=True)
    print_backtest(result, budgets)

    report = out("report.html")
    tables = write_report(
        model,
        slate,
        report,
        past=past,
        backtest=result,
        unit=unit,
        notes=notes,
        **terms,
    )
    if absent := [name for name in model["columns"].columns_ if name not in slate]:
        print(f"\nUndecided, as the slate has no such column: {', '.join(absent)}.")
    slate = slate.reindex(columns=[*slate, *absent])
    table = slate_table(tables, slate, options.multiple)
    print(f"\nMedian forecasts, 80% ranges and mean profits, in {options.currency}:")
    shown = table.drop(columns="comparables")
    print(shown.to_string(index=False, na_rep="", float_format="{:,.12g}".format))
    if budgets is None:
        print("The model saw no budgets, so it gives no chance of breaking even.")

    unknown = slate.filter(["title"]).join(unknown_names(model, slate), how="inner")
    write_csv(table[:-1], out("slate.csv"))
    write_csv(unknown, out("unknown_names.csv"))
    write_csv(tables["doubtful_cells"], out("doubtful_cells.csv"))
    write_csv(result.scores.reset_index(), out("backtest.csv"))
    tested = result.predictions.query("model == 'skfilm'")
    largest = slate.iloc[[table.index[0]]]
    plots = {
        "slate": plotting.plot_slate(model, slate, unit=unit),
        "explanation": plotting.plot_explanation(model, largest, unit=unit),
        "forecast_against_actual": plotting.plot_forecasts(
            tested["actual"], tested["slate_forecast"], unit=unit
        ),
        "backtest": plotting.plot_backtest(result),
        "importance": plot_importance(model, films),
    }
    for name, ax in plots.items():
        ax.figure.savefig(out(f"{name}.png"), dpi=110)
    print("", *notes, f"Open {report}. The tables and plots are beside it.", sep="\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore", NameWarning)  # The report lists them.
    try:
        main(parse_options())
    except (ValueError, OSError) as error:
        raise SystemExit(f"Error: {error}") from error

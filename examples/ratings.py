"""Predict the public's mean rating of the latest films from the films before them.

With no FILE it uses the bundled films, whose ratings are critics' scores.
"""

import argparse
from pathlib import Path

import pandas as pd
from _output import output_path, write_csv
from matplotlib.ticker import AutoLocator
from sklearn.metrics import PredictionErrorDisplay, root_mean_squared_error
from sklearn.model_selection import train_test_split

from skfilm import make_rating_regressor
from skfilm.datasets import load_films, read_films
from skfilm.model_selection import temporal_train_test_split


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="films, with a rating")
    parser.add_argument(
        "--paper",
        choices=["autoencoder", "word2vec", "rnn"],
        help="also fit the published system, with this network",
    )
    parser.add_argument("--out", type=Path, default=Path("ratings-output"))
    return parser.parse_args()


def split(films: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Hold out the latest rated films or, if none has a date, a random fifth."""
    if "rating" not in films or films["rating"].isna().all():
        raise ValueError(f"No film has a 'rating'. The file has {list(films.columns)}.")
    rated = films.dropna(subset="rating")
    dated = rated[rated.filter(["release_date", "year"]).notna().any(axis=1)]
    print(f"{len(rated):,} of {len(films):,} films have a rating.")
    if dated.filter(["release_date", "year"]).nunique().gt(1).any():
        train, test = temporal_train_test_split(dated)
        print(f"Learning from {len(train):,}, and testing on {len(test):,} later ones.")
    else:
        train, test = train_test_split(rated, test_size=0.2, random_state=0)
        print("No dates set them in order, so a random fifth is held out.")
    return train, test


def main() -> None:
    options = parse_options()
    train, test = split(read_films(options.file) if options.file else load_films())
    models = {"skfilm": make_rating_regressor()}
    if options.paper:
        models["paper"] = make_rating_regressor("paper", network=options.paper)

    table = test.filter(["title", "year", "rating"])
    predictions = {"the training mean": [train["rating"].mean()] * len(test)}
    for name, model in models.items():
        predictions[name] = model.fit(train, train["rating"]).predict(test)
    print("\nRoot mean squared error:")
    for name, predicted in predictions.items():
        print(f"  {name:18} {root_mean_squared_error(test['rating'], predicted):.3f}")

    table = table.assign(predicted=predictions["skfilm"].round(2))
    table = table.sort_values("predicted", ascending=False)
    print("\nThe held-out films that it expected most of:")
    print(table.head(10).to_string(index=False, na_rep=""))

    write_csv(table, output_path(options, "predictions.csv"))
    plot = PredictionErrorDisplay.from_predictions(
        table["rating"],
        table["predicted"],
        kind="actual_vs_predicted",
        scatter_kwargs={"alpha": 0.3, "s": 12},
        random_state=0,
    )
    plot.ax_.set(xlabel="Predicted rating", ylabel="Actual rating")
    plot.ax_.set_adjustable("box")
    for axis in (plot.ax_.xaxis, plot.ax_.yaxis):
        axis.set_major_locator(AutoLocator())
    plot.figure_.savefig(
        output_path(options, "ratings.png"), dpi=90, bbox_inches="tight"
    )
    print(f"\nThe table and plot are in {options.out}.")


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError) as error:
        raise SystemExit(f"Error: {error}") from error

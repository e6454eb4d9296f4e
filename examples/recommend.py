"""Learn one person's taste from their IMDb or Letterboxd export, and recommend films.

It first shows how well it predicts their latest ratings. With no EXPORT the viewer is
generated. With no catalogue it chooses from the bundled films, which end in 2014.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from _output import write_csv
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.pipeline import Pipeline

from skfilm import make_personal_regressor, make_rating_regressor
from skfilm.datasets import load_films, read_films, read_ratings
from skfilm.inspection import chance_above, recommend

FEWEST_TO_TEST = 20
FEWEST_FOR_A_CROWD = 500


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", nargs="?", type=Path, help="the person's ratings")
    parser.add_argument(
        "--catalogue", type=Path, help="the films to choose from, such as a watchlist"
    )
    parser.add_argument("--user", help="whose ratings, if the file has several people")
    parser.add_argument("-k", type=int, default=10, help="how many films (10)")
    parser.add_argument("--min-rating", type=float, help="the least, from 0 to 10")
    parser.add_argument("--out", type=Path, default=Path("recommend-output"))
    return parser.parse_args()


def generated_viewer(catalogue: pd.DataFrame) -> pd.DataFrame:
    """Rate 300 well-known films as someone would who half agrees with the public."""
    if not {"rating", "genres"} <= set(catalogue.columns):
        raise ValueError("A generated viewer needs a catalogue with rating and genres.")
    print("A generated viewer, who loves science fiction and dislikes romance.")
    rng = np.random.default_rng(0)
    films = catalogue.dropna(subset="rating")
    known = films.nlargest(2000, "votes") if "votes" in films else films
    films = known.sample(min(300, len(known) // 2), random_state=0)
    genres = films["genres"].str.join("|").str.lower()
    taste = 2 * genres.str.contains("sci") - 1.5 * genres.str.contains("roman")
    opinions = rng.normal(3 + films["rating"] / 2 + taste, 0.8)
    return films.assign(user_rating=opinions.round().clip(1, 10))


def read_viewer(options: argparse.Namespace, catalogue: pd.DataFrame) -> pd.DataFrame:
    ratings = read_ratings(options.export, catalogue)
    if options.catalogue is None:
        # IMDb's ratings and votes don't compare with the critics' in the bundled films.
        listed = catalogue.drop_duplicates("imdb_id").set_index("imdb_id")
        for column in ("rating", "votes"):
            ratings[column] = ratings["imdb_id"].map(listed[column])
    if "user" in ratings and ratings["user"].nunique() > 1:
        users = ratings["user"].astype("str")
        if options.user not in set(users):
            raise ValueError(
                f"The file holds {users.nunique()} people's ratings. Choose one with "
                f"--user, such as --user {users.iloc[0]}."
            )
        ratings = ratings[users == options.user]
    return ratings


def fit_crowd(catalogue: pd.DataFrame) -> Pipeline | None:
    """Learn the public's rating, for the films that have none, if there is enough."""
    rated = catalogue.dropna(subset="rating") if "rating" in catalogue else []
    if len(rated) < FEWEST_FOR_A_CROWD:
        return None
    print(f"Learning the public's taste from {len(rated):,} films...")
    return make_rating_regressor().fit(rated, rated["rating"])


def try_on_latest(model: Pipeline, ratings: pd.DataFrame) -> None:
    if len(ratings) < FEWEST_TO_TEST:
        print(f"\n{len(ratings)} ratings are too few to hold some out for a test.")
        return
    is_dated = "rated_on" in ratings and ratings["rated_on"].notna().any()
    if is_dated:
        ratings = ratings.sort_values("rated_on", kind="stable", na_position="first")
    n_held = len(ratings) // 5
    earlier, latest = ratings[:-n_held], ratings[-n_held:]
    given = earlier["user_rating"]
    predictions = {"your mean rating": [given.mean()] * n_held}
    if "rating" in earlier and earlier["rating"].notna().any():
        public = ratings[["rating"]].fillna(earlier["rating"].mean())
        line = LinearRegression().fit(public[:-n_held], given)
        predictions["a line through the public's"] = line.predict(public[-n_held:])
    predictions["skfilm"] = clone(model).fit(earlier, given).predict(latest)

    which = "latest ratings" if is_dated else "last rows"
    print(f"\nRoot mean squared error on your {n_held} {which}, of {len(ratings)}:")
    for name, predicted in predictions.items():
        error = root_mean_squared_error(latest["user_rating"], predicted)
        print(f"  {name:28} {error:.2f}")


def main() -> None:
    options = parse_options()
    catalogue = read_films(options.catalogue) if options.catalogue else load_films()
    if options.export:
        ratings = read_viewer(options, catalogue)
    else:
        ratings = generated_viewer(catalogue)
    model = make_personal_regressor(fit_crowd(catalogue))
    try_on_latest(model, ratings)

    model.fit(ratings, ratings["user_rating"])
    picks = recommend(model, catalogue, options.k, ratings, options.min_rating)
    if picks.empty:
        print("\nNo unseen film of the catalogue qualifies.")
        return
    picks["chance_of_8_or_more"] = chance_above(model, catalogue.loc[picks.index], 7.5)
    print("\nWhat to watch next: the predicted rating, and the chance of 8 or more.")
    for film in picks.to_dict("records"):
        year = f" ({film['year']:.0f})" if pd.notna(film.get("year")) else ""
        name = film.get("title", film.get("imdb_id"))
        rating, chance = film["predicted_rating"], film["chance_of_8_or_more"]
        print(f"  {rating:4.1f} {chance:4.0%}  {name}{year}")
        print(f"{'':13}like {'; '.join(map(str, film['resembles']))}")
    write_csv(picks.round(2), options.out / "recommendations.csv")
    print(f"\nThe table is in {options.out}.")


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError) as error:
        raise SystemExit(f"Error: {error}") from error

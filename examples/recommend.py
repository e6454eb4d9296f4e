"""Recommend films to one person, from their IMDb or Letterboxd export.

With --crowd it ranks by what they would pick and like, and without by the rating that
they would give. It first tests itself on their latest ratings. With no EXPORT the
viewer is generated. With no other films it chooses from the bundled ones, to 2014.
"""

import argparse
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from _output import output_path, write_csv
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.pipeline import Pipeline

from skfilm import make_personal_regressor, make_rating_regressor, make_recommender
from skfilm.datasets import ReadWarning, load_films, read_films, read_ratings
from skfilm.inspection import chance_above, recommend

FEWEST_TO_TEST = 20
FEWEST_FOR_THE_PUBLIC = 500
CHOICES = ("min_rating", "variety", "novelty", "years", "runtime", "genres")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("export", nargs="?", type=Path, help="the person's ratings")
    add("--catalogue", type=Path, help="a film table, to describe and choose from")
    add("--crowd", type=Path, help="many people's ratings, such as MovieLens's zip")
    add("--watchlist", type=Path, help="choose only among these films")
    add("--user", help="whose ratings, if the export has several people")
    add("-k", type=int, default=10, help="how many films (10)")
    add("--min-rating", type=float, help="the least predicted rating, from 0 to 10")
    add("--variety", type=float, default=0, help="from 0 to 1: films unlike each other")
    add("--novelty", type=float, default=0, help="from 0 to 1: less famous films")
    add("--years", type=int, nargs=2, metavar=("FIRST", "LAST"))
    add("--runtime", type=int, nargs=2, metavar=("SHORTEST", "LONGEST"))
    add("--genres", nargs="+", default=(), help="films of any of these")
    add("--out", type=Path, default=Path("recommend-output"))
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


def read(
    reader: Callable, path: Path, catalogue: pd.DataFrame | None
) -> tuple[pd.DataFrame, list[str]]:
    """Return a file's table, and the titles that the catalogue lacks."""
    with warnings.catch_warnings(
        record=True, action="always", category=ReadWarning
    ) as notes:
        table = reader(path, catalogue=catalogue)
    for note in notes:
        print(f"{path.name}: {note.message}\n")
    return table, [name for n in notes for name in getattr(n.message, "unmatched", [])]


def with_bundled_results(films: pd.DataFrame, bundled: pd.DataFrame) -> pd.DataFrame:
    """Blank IMDb's ratings and votes, which don't compare with the bundled critics'."""
    listed = bundled.drop_duplicates("imdb_id").set_index("imdb_id")
    return films.assign(
        **{c: films["imdb_id"].map(listed[c]) for c in ("rating", "votes")}
    )


def one_person(ratings: pd.DataFrame, user: str | None) -> pd.DataFrame:
    if "user" not in ratings or ratings["user"].nunique() < 2:
        return ratings
    users = ratings["user"].astype("str")
    if user not in set(users):
        raise ValueError(
            f"The file holds {users.nunique()} people's ratings. Choose one with "
            f"--user, such as --user {users.iloc[0]}."
        )
    return ratings[users == user]


def choose_catalogue(options: argparse.Namespace) -> pd.DataFrame | None:
    if options.catalogue:
        return read_films(options.catalogue)
    if options.export and options.crowd:
        return None
    if options.export and options.watchlist:
        with warnings.catch_warnings(action="ignore", category=ReadWarning):
            if "genres" in read_ratings(options.export):  # IMDb's describe themselves.
                return None
    return load_films()


def fit_public(catalogue: pd.DataFrame | None) -> Pipeline | None:
    """Learn the public's rating, for the films that have none, if there is enough."""
    has_ratings = catalogue is not None and "rating" in catalogue
    rated = catalogue.dropna(subset="rating") if has_ratings else []
    if len(rated) < FEWEST_FOR_THE_PUBLIC:
        return None
    print(f"Learning the public's taste from {len(rated):,} films...")
    return make_rating_regressor().fit(rated, rated["rating"])


def fit_recommender(
    options: argparse.Namespace, catalogue: pd.DataFrame | None
) -> Pipeline:
    with warnings.catch_warnings(action="ignore", category=ReadWarning):
        crowd = read_ratings(options.crowd, catalogue)
    if options.export and options.export.samefile(options.crowd) and "user" in crowd:
        crowd = crowd[crowd["user"].astype("str") != options.user]
    print(f"Learning from {len(crowd):,} ratings...")
    return make_recommender().fit(crowd)


def earlier_and_latest(ratings: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    is_dated = "rated_on" in ratings and ratings["rated_on"].notna().any()
    if is_dated:
        ratings = ratings.sort_values("rated_on", kind="stable", na_position="first")
    n_held = len(ratings) // 5
    which = (
        f"{n_held} {'latest ratings' if is_dated else 'last rows'}, of {len(ratings)}"
    )
    return ratings[:-n_held], ratings[-n_held:], which


def try_list(model: Pipeline, ratings: pd.DataFrame, films: pd.DataFrame) -> None:
    earlier, _, which = earlier_and_latest(ratings)
    # A film was watched next if knowing the latest ratings takes it off the list.
    picks = recommend(model, films, 10, seen=earlier)
    left = recommend(model, films.loc[picks.index], 10, seen=ratings).index
    watched = picks[~picks.index.isin(left)]
    print(f"\nWithout your {which}, it picks ten of {len(films):,} films.")
    print(f"You went on to watch {len(watched)}. {'; '.join(labels(watched))}")


def try_ratings(model: Pipeline, ratings: pd.DataFrame) -> None:
    earlier, latest, which = earlier_and_latest(ratings)
    given = earlier["user_rating"]
    predictions = {"your mean rating": [given.mean()] * len(latest)}
    if "rating" in earlier and earlier["rating"].notna().any():
        before, after = (
            part[["rating"]].fillna(earlier["rating"].mean())
            for part in (earlier, latest)
        )
        line = LinearRegression().fit(before, given)
        predictions["a line through the public's"] = line.predict(after)
    predictions["skfilm"] = clone(model).fit(earlier, given).predict(latest)

    print(f"\nRoot mean squared error on your {which}:")
    for name, predicted in predictions.items():
        error = root_mean_squared_error(latest["user_rating"], predicted)
        print(f"  {name:28} {error:.2f}")


def labels(films: pd.DataFrame) -> list[str]:
    return [
        str(film.get("title", film.get("imdb_id")))
        + (f" ({film['year']:.0f})" if pd.notna(film.get("year")) else "")
        for film in films.to_dict("records")
    ]


def main() -> None:
    options = parse_options()
    films = catalogue = choose_catalogue(options)
    unmatched, unlisted = [], []
    if options.export:
        ratings, unmatched = read(read_ratings, options.export, catalogue)
        ratings = one_person(ratings, options.user)
    else:
        ratings = generated_viewer(catalogue)
    if options.watchlist:
        films, unlisted = read(read_films, options.watchlist, catalogue)
    if catalogue is not None and not options.catalogue:
        ratings, films = (with_bundled_results(t, catalogue) for t in (ratings, films))

    if options.crowd:
        model = fit_recommender(options, catalogue)
        everything = model["model"].films_ if catalogue is None else catalogue
        films = everything if films is None else films
    else:
        model = make_personal_regressor(fit_public(catalogue))
        model.fit(ratings, ratings["user_rating"])
    if len(ratings) < FEWEST_TO_TEST:
        print(f"\n{len(ratings)} ratings are too few to hold some out for a test.")
    elif options.crowd:
        try_list(model, ratings, everything)
    else:
        try_ratings(model, ratings)

    choices = {name: getattr(options, name) for name in CHOICES}
    picks = recommend(model, films, options.k, ratings, **choices)
    if unmatched := [
        *dict.fromkeys([*unmatched, *picks.attrs["unmatched"], *unlisted])
    ]:
        path = output_path(options, "unmatched.csv")
        write_csv(pd.DataFrame({"title": unmatched}), path)
        print(f"\n{len(unmatched)} of your titles were not found. They are in {path}.")
    if picks.empty:
        print("\nNo unseen film qualifies.")
        return
    if not options.crowd:
        chances = chance_above(model, films.loc[picks.index], 7.5)
        picks["chance_of_8_or_more"] = np.where(
            picks["predicted_rating"].isna(), np.nan, chances
        )
    print("\nWhat to watch next, with your predicted rating:")
    for label, film in zip(labels(picks), picks.itertuples(), strict=True):
        rating = f"{film.predicted_rating:4.1f}".replace("nan", "  ?")
        print(f"  {rating}  {label}\n{'':8}{film.reason}")
    path = output_path(options, "recommendations.csv")
    write_csv(picks.round(2), path)
    print(f"\nThe table is in {path}.")


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError) as error:
        raise SystemExit(f"Error: {error}") from error

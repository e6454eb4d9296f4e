"""Learn genres from the tagged films of a table, evaluate, then tag the rest.

A --synopsis, or a table with next to no genres, is tagged with no training. With no
arguments it uses the bundled films, which have titles and people but no synopses.
"""

import argparse
import sys
from collections.abc import Iterable
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from _output import output_path, write_csv
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from skfilm import (
    FilmColumns,
    MultiLabelBinarizer,
    load_genre_classifier,
    make_genre_classifier,
)
from skfilm.datasets import drop_untaggable, load_films, read_films
from skfilm.metrics import label_accuracy
from skfilm.plotting import plot_genre_scores

LEAST_TAGGED = 20
FILMS_SHOWN = 8


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="films, some with genres")
    parser.add_argument("--synopsis", help="one synopsis to tag, in place of a file")
    parser.add_argument("--labels", nargs="+", help="names to tag with, untrained")
    parser.add_argument("--model", help="a sentence model's folder, for those two")
    parser.add_argument("--out", type=Path, default=Path("genres-output"))
    parser.add_argument(
        "--script", help="learn only from synopses in this script: Han, Latin..."
    )
    options = parser.parse_args()
    if options.file and options.synopsis is not None:
        parser.error("give a file or --synopsis, not both")
    return options


def evaluate(
    films: pd.DataFrame, y: np.ndarray, names: np.ndarray, picture: Path
) -> None:
    train, test, y_train, y_test = train_test_split(
        films, y, test_size=0.2, random_state=0
    )
    model = make_genre_classifier().fit(train, y_train)
    print(f"Reading {', '.join(model['columns'].columns_)}.")
    commonest = np.zeros_like(y_test)
    commonest[:, y_train.sum(axis=0).argmax()] = 1
    predictions = {"skfilm": model.predict(test), "commonest genre": commonest}
    scores = {
        name: {
            "micro F1": f1_score(y_test, predicted, average="micro", zero_division=0),
            "macro F1": f1_score(y_test, predicted, average="macro", zero_division=0),
            "label accuracy": label_accuracy(y_test, predicted),
        }
        for name, predicted in predictions.items()
    }
    print(f"\nOn {len(test):,} tagged films that were held out:")
    print(pd.DataFrame(scores).T.round(3).to_string())
    print("\nSome of them, with their listed genres in brackets:")
    show(tag(test[:FILMS_SHOWN], model, names), test["genres"])
    plot_genre_scores(y_test, predictions["skfilm"], names).figure.savefig(picture)
    print(f"\nWrote the scores of each genre to {picture}.")


def tag(untagged: pd.DataFrame, model: Any, names: np.ndarray) -> pd.DataFrame:
    """Return the untagged films with genres, likeliest first, and probabilities."""
    chosen = [
        pd.Series(chances, names)[given == 1].sort_values(ascending=False)
        for chances, given in zip(
            model.predict_proba(untagged), model.predict(untagged), strict=True
        )
    ]
    return untagged.assign(
        genres=[genres.index.tolist() for genres in chosen],
        genre_probabilities=[genres.round(2).tolist() for genres in chosen],
    )


def show(tagged: pd.DataFrame, listed: Iterable[list[str]] = ()) -> None:
    notes = chain((f" [{', '.join(genres)}]" for genres in listed), repeat(""))
    for (_, film), note in zip(tagged[:FILMS_SHOWN].iterrows(), notes, strict=False):
        chances = zip(film["genres"], film["genre_probabilities"], strict=True)
        genres = ", ".join(f"{genre} {chance:.0%}" for genre, chance in chances)
        name = str(film.get("title", film.get("synopsis", "A film")))
        print(f"  {name[:50]}: {genres or 'none of the labels'}{note}")


def tag_untrained(films: pd.DataFrame, options: argparse.Namespace) -> pd.DataFrame:
    if "synopsis" not in films:
        raise ValueError(
            f"Give a 'synopsis' column, or a 'genres' column with at least "
            f"{LEAST_TAGGED} tagged films. The columns are {list(films.columns)}."
        )
    source = {"model": options.model} if options.model else {}
    model = load_genre_classifier(options.labels, verbose=len(films) > 100, **source)
    tagged = tag(films, model, model.classes_)
    show(tagged)
    return tagged


def write(tagged: pd.DataFrame, options: argparse.Namespace) -> None:
    path = output_path(options, "predicted_genres.csv")
    write_csv(tagged, path)
    print(f"\nWrote genres for {len(tagged):,} films to {path}.")


def main() -> None:
    options = parse_options()
    if options.synopsis is not None:
        tag_untrained(pd.DataFrame({"synopsis": [options.synopsis]}), options)
        return
    films = load_films() if options.file is None else read_films(options.file)
    genres_of = films.get("genres", pd.Series(None, films.index, dtype=object))
    has_genres = genres_of.str.len() > 0
    tagged, untagged = films[has_genres], films[~has_genres]
    print(f"{len(tagged):,} of {len(films):,} films have genres.")
    if options.labels or len(tagged) < LEAST_TAGGED:
        print("Tagging from the synopsis, with no training.")
        wanted = films if options.labels or untagged.empty else untagged
        write(tag_untrained(wanted, options), options)
        return
    if options.script:
        tagged, dropped = drop_untaggable(tagged, options.script)
        print(f"Not learning from:\n{dropped[dropped > 0].to_string()}")
        if len(tagged) < LEAST_TAGGED:
            raise ValueError(f"Only {len(tagged)} films are left. Check --script.")

    # FilmColumns gives "Sci-Fi" and "sci-fi" one spelling.
    genres = MultiLabelBinarizer()
    y = genres.fit_transform(FilmColumns().fit_transform(tagged[["genres"]]))
    if y.shape[1] < 2:
        raise ValueError(
            f"Every tagged film is {genres.classes_[0]!r}. Tag other genres too."
        )
    evaluate(tagged, y, genres.classes_, output_path(options, "genre_scores.png"))
    if options.file is None:
        print('\nFor your own, give a file of films, or --synopsis "A shark..."')
    elif untagged.empty:
        print("\nNo film lacks genres, so there is nothing to tag.")
    else:
        model = make_genre_classifier().fit(tagged, y)
        write(tag(untagged, model, genres.classes_), options)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, ModuleNotFoundError) as error:
        sys.exit(f"Error: {error}")

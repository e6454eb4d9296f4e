"""Learn genres from the tagged films of a table, evaluate, then tag the rest.

With no FILE it uses the bundled films, which have titles and people but no synopses.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from _output import write_csv
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from skfilm import FilmColumns, MultiLabelBinarizer, make_genre_classifier
from skfilm.datasets import drop_untaggable, load_films, read_films
from skfilm.metrics import label_accuracy
from skfilm.plotting import plot_genre_scores

LEAST_TAGGED = 20


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="films, some with genres")
    parser.add_argument("--out", type=Path, default=Path("genres-output"))
    parser.add_argument(
        "--script", help="learn only from synopses in this script: Han, Latin..."
    )
    return parser.parse_args()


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
    picture.parent.mkdir(parents=True, exist_ok=True)
    plot_genre_scores(y_test, predictions["skfilm"], names).figure.savefig(picture)
    print(f"Wrote the scores of each genre to {picture}.")


def tag(
    untagged: pd.DataFrame, tagged: pd.DataFrame, y: np.ndarray, names: np.ndarray
) -> pd.DataFrame:
    """Return the untagged films with genres, likeliest first, and probabilities."""
    model = make_genre_classifier().fit(tagged, y)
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


def main() -> None:
    options = parse_options()
    films = load_films() if options.file is None else read_films(options.file)
    has_genres = films.get("genres", pd.Series([], dtype=object)).str.len() > 0
    if has_genres.sum() < LEAST_TAGGED:
        raise ValueError(
            f"At least {LEAST_TAGGED} films need a genre in a 'genres' column, but "
            f"{has_genres.sum()} have one. The columns are {list(films.columns)}."
        )
    tagged, untagged = films[has_genres], films[~has_genres]
    print(f"{len(tagged):,} of {len(films):,} films have genres.")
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
    evaluate(tagged, y, genres.classes_, options.out / "genre_scores.png")
    if untagged.empty:
        print("\nNo film lacks genres, so there is nothing to tag.")
        return
    path = options.out / "predicted_genres.csv"
    write_csv(tag(untagged, tagged, y, genres.classes_), path)
    print(f"\nWrote genres for the {len(untagged):,} films without any to {path}.")


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")

"""Score and time the genre recipes beside TF-IDF with logistic regression.

Times are the CPU seconds of ``fit``, with every library already imported.
"""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import gensim  # noqa: F401  Imported now, so that no fit pays for it.
import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

from skfilm import (
    MultiLabelBinarizer,
    SentenceEncoder,
    TextCleaner,
    make_genre_classifier,
)
from skfilm.datasets import drop_untaggable, read_films
from skfilm.metrics import label_accuracy

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
COLUMN_SETS = {
    "title": ["title"],
    "people": ["directors", "writers", "cast"],
    "studios, countries, languages": ["studios", "countries", "languages"],
    "year, runtime": ["year", "runtime"],
}
Folds = list[tuple[np.ndarray, np.ndarray]]


def load(language: str, data: Path) -> tuple[pd.DataFrame, Folds]:
    if language == "spanish":
        films, _ = drop_untaggable(read_films(data / "raw/filmaffinity.csv"), "Latin")
        return films, list(KFold(5, shuffle=True, random_state=0).split(films))
    if language == "english":
        films = pd.read_csv(data / "films.csv.gz").dropna(subset=["synopsis", "genres"])
        is_train = films["year"] <= 2012
    else:
        films = pd.read_csv(data / "douban.csv.gz")
        is_train = films["split"] == "train"
    return films, [(np.flatnonzero(is_train), np.flatnonzero(~is_train))]


def measure(model: Any, X: Any, y: np.ndarray, folds: Folds) -> dict[str, float]:
    timer, predictions = Timer(), []
    for train, test in folds:
        with timer:
            fitted = clone(model).fit(X.iloc[train], y[train])
        predictions.append(fitted.predict(X.iloc[test]))
    truth, predicted = np.vstack([y[test] for _, test in folds]), np.vstack(predictions)
    return {
        "micro F1": f1_score(truth, predicted, average="micro"),
        "macro F1": f1_score(truth, predicted, average="macro", zero_division=0),
        "label accuracy": label_accuracy(truth, predicted),
        "fit seconds": timer.cpu / len(folds),
    }


def contenders(
    part: str, films: pd.DataFrame, encoder: SentenceEncoder
) -> Iterable[tuple[str, Any, Any]]:
    synopses = films["synopsis"]
    if part == "recipes":
        peer = make_pipeline(
            TextCleaner(stop_words=False),
            TfidfVectorizer(analyzer=str.split, sublinear_tf=True, min_df=2),
            OneVsRestClassifier(
                LogisticRegression(class_weight="balanced", solver="liblinear")
            ),
        )
        yield "TF-IDF and logistic regression", peer, synopses
        yield "paper", make_genre_classifier(recipe="paper"), synopses
        yield "default", make_genre_classifier(), synopses
    elif part == "minilm":
        with Timer() as timer:
            encoder.fit_transform(synopses)
        print(f"Encoding, or reading the cache, took {timer.cpu:.0f} s.")
        yield (
            "default with MiniLM",
            make_genre_classifier(text_encoder=encoder),
            synopses,
        )
    else:
        for name, columns in COLUMN_SETS.items():
            if present := [column for column in columns if column in films]:
                yield (
                    f"synopsis and {name}",
                    make_genre_classifier(),
                    films[["synopsis", *present]],
                )
        yield "every column", make_genre_classifier(), films
        yield (
            "every column but the synopsis",
            make_genre_classifier(),
            films.drop(columns="synopsis"),
        )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("language", choices=["english", "chinese", "spanish"])
    parser.add_argument(
        "--part", choices=["recipes", "minilm", "columns"], default="recipes"
    )
    parser.add_argument("--cache", help="a folder in which to keep MiniLM's vectors")
    options = parser.parse_args()
    # The peer says so for each genre that a fold lacks.
    warnings.filterwarnings("ignore", "Label not")

    films, folds = load(options.language, options.data)
    y = MultiLabelBinarizer().fit_transform(films["genres"])
    print(f"{options.language}: {len(films):,} films, {y.shape[1]} genres")
    encoder = SentenceEncoder(memory=options.cache)
    if options.language != "english":
        encoder.set_params(model=MULTILINGUAL)
    scores = {
        name: measure(model, X, y, folds)
        for name, model, X in contenders(options.part, films, encoder)
    }
    print(pd.DataFrame(scores).T.round(3).to_string())


if __name__ == "__main__":
    main()

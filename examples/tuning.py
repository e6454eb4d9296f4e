"""Compose a box-office network by hand, and tune it under a temporal split.

With no FILE it runs on generated films. A file needs revenue, a date or year, genres,
studios, cast, budget and a synopsis.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from skfilm import (
    SVD,
    FilmColumns,
    FilmFeatures,
    GraphNode2Vec,
    KerasDenseClassifier,
    MultiLabelBinarizer,
    RevenueDiscretizer,
    TextCleaner,
    Word2VecMean,
)
from skfilm.datasets import make_films, read_films
from skfilm.model_selection import TemporalSplit, temporal_train_test_split

NEEDED = ["revenue", "genres", "studios", "cast", "budget", "synopsis"]
GRID = {"features__graph__q": [0.5, 2], "model__dropout": [0.2, 0.5]}


def make_model(memory: str | None = None) -> Pipeline:
    budget = make_pipeline(
        FunctionTransformer(np.log), SimpleImputer(), StandardScaler()
    )
    topics = make_pipeline(TextCleaner(), TfidfVectorizer(analyzer=str.split), SVD(32))
    vectors = make_pipeline(TextCleaner(), Word2VecMean(32, random_state=0))
    features = FilmFeatures(
        [
            ("numbers", budget, ["budget"]),
            ("labels", MultiLabelBinarizer(10), ["genres", "studios"]),
            ("topics", topics, "synopsis"),
            ("vectors", vectors, "synopsis"),
            ("graph", GraphNode2Vec(random_state=0), ["genres", "studios", "cast"]),
        ],
        memory=memory,
    )
    network = KerasDenseClassifier((64,), epochs=15, batch_size=64, random_state=0)
    steps = [("columns", FilmColumns()), ("features", features), ("model", network)]
    return Pipeline(steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a film table")
    parser.add_argument("--n-jobs", type=int, help="how many fits to run at once")
    options = parser.parse_args()
    films = read_films(options.file) if options.file else make_films(1500)
    if absent := [column for column in NEEDED if column not in films]:
        raise SystemExit(f"Error: the table lacks {', '.join(absent)}.")
    films = films.dropna(subset="revenue")
    films = films.dropna(
        subset=films.filter(["release_date", "year"]).columns, how="all"
    )
    kind = "films" if options.file else "generated films"
    print(f"{len(films):,} {kind}, in 2 revenue classes")

    train, test = temporal_train_test_split(films)
    classes = RevenueDiscretizer(2).fit(train["revenue"])
    # With a cache, each fold's features are computed once for each value of q.
    with tempfile.TemporaryDirectory() as cache:
        search = GridSearchCV(
            make_model(cache), GRID, cv=TemporalSplit(2), n_jobs=options.n_jobs
        )
        search.fit(train, classes.transform(train["revenue"]))

    results = pd.DataFrame(search.cv_results_["params"])
    results["accuracy"] = search.cv_results_["mean_test_score"]
    print(
        results.sort_values("accuracy", ascending=False).round(3).to_string(index=False)
    )
    accuracy = search.score(test, classes.transform(test["revenue"]))
    print(
        f"\nOn the {len(test)} latest films, which the search never saw: {accuracy:.3f}"
    )


if __name__ == "__main__":
    main()

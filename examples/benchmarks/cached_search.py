"""Searches over the last step's parameters, with and without cached features."""

import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser, box_office_films
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sklearn.pipeline import Pipeline

from skfilm import (
    MultiLabelBinarizer,
    RevenueDiscretizer,
    make_box_office_classifier,
    make_box_office_regressor,
    make_genre_classifier,
)
from skfilm.model_selection import TemporalSplit

DROPOUTS, PENALTIES = [0.3, 0.5, 0.7], [1e-4, 1e-3, 1e-2]


def compare(
    name: str,
    make: Callable[..., Pipeline],
    grid: dict,
    cv: Any,
    films: pd.DataFrame,
    y: Any,
) -> None:
    make().fit(films[:200], y[:200])  # Imports and compiles, outside the clock.
    seconds, scores = [], []
    with tempfile.TemporaryDirectory() as cache:
        for memory in (None, cache):
            search = GridSearchCV(make(memory=memory), grid, cv=cv, refit=False)
            with Timer() as timer:
                search.fit(films, y)
            seconds.append(timer.cpu)
            scores.append(search.cv_results_["mean_test_score"])
    print(
        f"{name}: uncached {seconds[0]:.1f} CPU s, cached {seconds[1]:.1f},",
        f"{seconds[0] / seconds[1]:.1f}x; the same scores: {np.allclose(*scores)}",
    )


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    films = box_office_films(data)
    compare(
        "Box office, default recipe",
        make_box_office_regressor,
        {"model__learner__C": [1, 3, 9]},
        TemporalSplit(1, test_years=3),
        films,
        films["revenue"],
    )
    compare(
        "Box office, paper recipe",
        partial(make_box_office_classifier, recipe="paper"),
        {"model__dropout": DROPOUTS, "model__l2": PENALTIES},
        TemporalSplit(1, test_years=3),
        films,
        RevenueDiscretizer(9).fit_transform(films["revenue"]),
    )
    films = pd.read_csv(data / "douban.csv.gz").query("split == 'train'")
    compare(
        "Chinese genres, paper recipe",
        partial(make_genre_classifier, recipe="paper"),
        {"model__estimator__dropout": DROPOUTS, "model__estimator__l2": PENALTIES},
        ShuffleSplit(1, test_size=0.2, random_state=0),
        films,
        MultiLabelBinarizer().fit_transform(films["genres"]),
    )


if __name__ == "__main__":
    main()

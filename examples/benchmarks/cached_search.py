"""A search over the last step's parameters, with and without cached features."""

import tempfile

import numpy as np
from _protocol import Timer, argument_parser, box_office_films
from sklearn.model_selection import GridSearchCV

from skfilm import RevenueDiscretizer, make_box_office_classifier
from skfilm.model_selection import TemporalSplit


def main() -> None:
    films = box_office_films(argument_parser(__doc__).parse_args().data)
    classes = RevenueDiscretizer(9).fit_transform(films["revenue"])
    grid = {"model__dropout": [0.3, 0.5, 0.7], "model__l2": [1e-4, 1e-3, 1e-2]}
    # Compiles the graph engine and loads TensorFlow, outside the clock.
    make_box_office_classifier(recipe="paper").fit(films[:200], classes[:200])

    seconds, scores = [], []
    with tempfile.TemporaryDirectory() as cache:
        for memory in (None, cache):
            model = make_box_office_classifier(recipe="paper", memory=memory)
            search = GridSearchCV(
                model, grid, cv=TemporalSplit(1, test_years=3), refit=False
            )
            with Timer() as timer:
                search.fit(films, classes)
            seconds.append(timer.cpu)
            scores.append(search.cv_results_["mean_test_score"])
    print(
        f"uncached {seconds[0]:.1f} CPU s, cached {seconds[1]:.1f}:",
        f"{seconds[0] / seconds[1]:.1f}x; the same scores: {np.allclose(*scores)}",
    )


if __name__ == "__main__":
    main()

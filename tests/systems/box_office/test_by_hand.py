"""The default box-office and rating systems, rebuilt from public names."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import Pipeline

import skfilm
from skfilm import PastEffects, Present, TrackRecord
from skfilm.datasets import make_films
from skfilm.model_selection import as_slate

FILMS = make_films(100)
PAST, ROWS = FILMS[:80], pd.concat([FILMS[80:], as_slate(FILMS[80:])])
TIME = ("year", "release_date")
LISTS = ("genres", "writers", "studios", "countries", "languages", "directors", "cast")
MAKERS = ("writers", "studios", "directors", "cast", "collection")


def features(*branches):
    numbers = Present("year", "sequel", "budget", "runtime", *LISTS, "certificate")
    labels = Present("genres", "countries", "languages", "certificate")
    return skfilm.FilmFeatures(
        [
            ("numbers", skfilm.FilmNumbers(), numbers),
            ("labels", skfilm.MultiLabelBinarizer(10, max_labels=24), labels),
            ("calendar", skfilm.ReleaseCalendar(), ["release_date"]),
            *branches,
        ]
    )


def records(**options):
    return [
        ("history", TrackRecord(**options), [*LISTS, "collection", *TIME, "sequel"]),
        ("leads", TrackRecord(leads_only=True, **options), ["studios", *TIME]),
    ]


def regressor():
    returns = TrackRecord(target_transform="log", relative_to="budget", shrinkage=3)
    branches = features(
        *records(target_transform="log"),
        ("returns", returns, [*MAKERS, *TIME, "sequel", "budget"]),
        ("text", skfilm.TextTopics(10), "synopsis"),
    )
    learner = skfilm.TreeKernelRegressor(random_state=0)
    return skfilm.RevenueRegressor(branches, learner=learner)


def classifier():
    branches = features(*records(), ("text", skfilm.TextTopics(10), "synopsis"))
    learner = skfilm.TreeKernelRegressor(random_state=0)
    return skfilm.RevenueClassifier(branches, learner=learner)


def rating():
    others = ["studios", "genres", "countries", "languages", "certificate"]
    weights = {"directors": 0.8, "writers": 0.8, "cast": 1.4} | dict.fromkeys(others, 1)
    branches = features(
        ("history", TrackRecord(), [*MAKERS, *TIME, "sequel"]),
        ("names", PastEffects(weights), [*weights, *TIME]),
        ("text", PastEffects({"synopsis": 1.5}), ["synopsis", *TIME]),
    )
    learner = skfilm.TreeKernelRegressor(
        learning_rate=0.035,
        num_leaves=31,
        C=1.0,
        kernel_share=0.6,
        huber_delta=None,
        random_state=0,
    )
    return skfilm.FilmRegressor(branches, learner=learner, half_life=12)


@pytest.mark.parametrize(
    ("by_hand", "make", "y", "method"),
    [
        (regressor, skfilm.make_box_office_regressor, PAST["revenue"], "predict"),
        (
            classifier,
            skfilm.make_box_office_classifier,
            PAST["revenue"] > 2e7,
            "predict_proba",
        ),
        (rating, skfilm.make_rating_regressor, PAST["rating"], "predict"),
    ],
    ids=["revenue", "class", "rating"],
)
def test_same_predictions(by_hand, make, y, method):
    rebuilt = Pipeline([("columns", skfilm.FilmColumns()), ("model", by_hand())])
    ours, theirs = (getattr(m.fit(PAST, y), method)(ROWS) for m in (make(), rebuilt))
    np.testing.assert_array_equal(ours, theirs)

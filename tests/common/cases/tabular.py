import numpy as np

import skfilm
from tests.common.cases import Case, films_and

CASES = [
    Case("FilmColumns", lambda: skfilm.FilmColumns(), films_and(None)),
    Case(
        "MultiLabelBinarizer",
        lambda: skfilm.MultiLabelBinarizer(),
        films_and(None, "genres"),
    ),
    Case(
        "SVD",
        lambda: skfilm.SVD(2),
        lambda folder: (np.random.default_rng(0).normal(size=(30, 6)), None),
    ),
    Case(
        "RevenueDiscretizer",
        lambda: skfilm.RevenueDiscretizer(),
        films_and(None, "revenue"),
    ),
    Case(
        "ReleaseCalendar",
        lambda: skfilm.ReleaseCalendar(),
        films_and(None, "release_date"),
    ),
    Case(
        "TrackRecord",
        lambda: skfilm.TrackRecord(target_transform="log"),
        films_and("revenue"),
    ),
    Case(
        "NameWeights",
        lambda: skfilm.NameWeights({"cast": 1.0, "synopsis": 0.5}),
        films_and(None),
    ),
    Case(
        "PastEffects",
        lambda: skfilm.PastEffects({"cast": 1.0, "synopsis": 0.5}, n_periods=3),
        films_and("rating"),
    ),
    Case(
        "OwnColumns",
        skfilm.OwnColumns,
        films_and(None, ["runtime", "release_date", "certificate", "genres"]),
    ),
    Case(
        "FilmFeatures",
        lambda: skfilm.FilmFeatures(
            [
                ("names", skfilm.NameWeights({"cast": 1.0}), skfilm.Present("cast")),
                ("history", skfilm.TrackRecord(), ["studios", "release_date"]),
            ]
        ),
        films_and("rating"),
    ),
]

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
]

import skfilm
from tests.common.cases import Case, films_and

QUICK = {"model__learner__n_estimators": 20}

CASES = [
    Case(
        "make_box_office_regressor",
        lambda: skfilm.make_box_office_regressor().set_params(**QUICK),
        films_and("revenue"),
    ),
    Case(
        "make_box_office_classifier",
        lambda: skfilm.make_box_office_classifier("development").set_params(**QUICK),
        films_and(lambda films: films["revenue"] > 2e7),
    ),
]

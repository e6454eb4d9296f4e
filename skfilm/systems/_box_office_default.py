"""The default box-office recipe."""

from typing import Any

from sklearn.compose import ColumnTransformer

from skfilm.compose._revenue_classifier import RevenueClassifier
from skfilm.compose._revenue_regressor import RevenueRegressor
from skfilm.learners._tree_kernel import TreeKernelRegressor
from skfilm.systems._branches import (
    MAKERS,
    TIME,
    dated_credits,
    encoder_branches,
    label_columns,
    number_columns,
)
from skfilm.table._present import Present
from skfilm.tabular._calendar import ReleaseCalendar
from skfilm.tabular._labels import MultiLabelBinarizer
from skfilm.tabular._numbers import FilmNumbers
from skfilm.tabular._track_record import TrackRecord
from skfilm.text._topics import TextTopics

_budgeted_credits = Present(
    *MAKERS, *TIME, "sequel", "budget", needs=[MAKERS, TIME, "budget"]
)


def default_steps(
    *,
    task: str,
    stage: str,
    text_encoder: Any,
    poster_encoder: Any,
    memory: Any,
    n_jobs: int | None,
    random_state: Any,
    verbose: bool,
) -> list[tuple[str, Any]]:
    """Return the steps that follow ``columns``."""
    is_regression = task == "regression"
    history = TrackRecord(target_transform="log" if is_regression else None)
    returns = TrackRecord(target_transform="log", relative_to="budget", shrinkage=3)
    features = ColumnTransformer(
        [
            ("numbers", FilmNumbers(constant_dollars=is_regression), number_columns),
            ("labels", MultiLabelBinarizer(10, max_labels=24), label_columns),
            ("calendar", ReleaseCalendar(), Present("release_date")),
            ("history", history, dated_credits),
            ("returns", returns if is_regression else "drop", _budgeted_credits),
            ("text", TextTopics(16), Present("synopsis")),
            *encoder_branches(text_encoder, poster_encoder),
        ]
    )
    learner = TreeKernelRegressor(n_jobs=n_jobs, random_state=random_state)
    if stage == "development":  # Less is known, so outcomes are noisier.
        learner.set_params(C=0.7, forest_share=1 / 3)
    model = (RevenueRegressor if is_regression else RevenueClassifier)(
        features,
        learner=learner,
        # In development, little but the list of studios can be left open.
        undecided_share=0.1 if stage == "development" else 0.25,
        memory=memory,
        random_state=random_state,
        verbose=verbose,
    )
    return [("model", model)]

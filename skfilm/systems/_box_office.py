"""The box-office systems, by stage and recipe."""

from collections.abc import Mapping, Sequence
from typing import Any

from sklearn.base import clone
from sklearn.pipeline import Pipeline

from skfilm.compose._features import FilmFeatures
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
    own_branch,
    unused_columns,
)
from skfilm.table._columns import FilmColumns
from skfilm.table._present import Present
from skfilm.table._time import MARGIN_DAYS
from skfilm.tabular._calendar import ReleaseCalendar
from skfilm.tabular._labels import MultiLabelBinarizer
from skfilm.tabular._numbers import FilmNumbers
from skfilm.tabular._track_record import TrackRecord
from skfilm.text._topics import TextTopics

_budgeted_credits = Present(
    *MAKERS, *TIME, "sequel", "budget", needs=[MAKERS, TIME, "budget"]
)


def make_box_office_regressor(
    stage: str = "preproduction",
    *,
    recipe: str = "default",
    network: str = "base",
    include: str | Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    prices: Any = None,
    margin_days: int = MARGIN_DAYS,
    text_encoder: Any = None,
    poster_encoder: Any = None,
    memory: Any = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
    verbose: bool = False,
) -> Pipeline:
    """Make a model that forecasts a film's revenue before it is shot.

    X is a film table, of which only the stage's columns are read, and y is revenue.
    ``predict(X)`` gives the median, and ``predict(X, quantiles=[...])`` one column a
    quantile, calibrated on the latest training films. ``score`` is the R² of
    ln(revenue).

    Parameters
    ----------
    stage : {"preproduction", "development"}, default="preproduction"
        How much is known. In development there is no budget, date, director or cast.
    recipe : {"default", "paper"}, default="default"
        Track records into boosted trees and kernel ridge, or the published system.
    network : {"base", "rnn", "base+rnn"}, default="base"
        The published system's network.
    include : str or sequence of str, default=()
        Columns of your own to learn from: numbers, categories or lists.
    aliases : mapping, default=None
        From a typed name to the table's, as in `FilmColumns`.
    prices : Series or dict, default=None
        A price index by year, such as ``datasets.load_us_prices()``. By default the
        model assumes no currency and no inflation.
    margin_days : int, default=30
        How long after its release a film's result counts as known.
    text_encoder : transformer, default=None
        Adds features from the synopsis, such as ``SentenceEncoder()``.
    poster_encoder : transformer, default=None
        Adds features from the poster, such as ``ImageEmbedder()``.
    memory : str or joblib.Memory, default=None
        Where to cache fitted features, for searches over the learner's parameters.
    n_jobs : int, default=None
        The number of threads.
    random_state : int, RandomState or None, default=0
        Seeds the model.
    verbose : bool, default=False
        Whether to show progress.

    Returns
    -------
    Pipeline
        ``columns``, then ``model``, which holds ``features`` and ``learner``.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> films = make_films(200)
    >>> past, slate = films[:195], films[195:]
    >>> model = make_box_office_regressor().fit(past, past["revenue"])
    >>> model.predict(slate, quantiles=[0.1, 0.5, 0.9]).shape
    (5, 3)
    """
    return _make_system(
        stage,
        recipe,
        network,
        task="regression",
        include=include,
        aliases=aliases,
        prices=prices,
        margin_days=margin_days,
        text_encoder=text_encoder,
        poster_encoder=poster_encoder,
        memory=memory,
        n_jobs=n_jobs,
        random_state=random_state,
        verbose=verbose,
    )


def make_box_office_classifier(
    stage: str = "preproduction",
    *,
    recipe: str = "default",
    network: str = "base",
    include: str | Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    prices: Any = None,
    margin_days: int = MARGIN_DAYS,
    text_encoder: Any = None,
    poster_encoder: Any = None,
    memory: Any = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
    verbose: bool = False,
) -> Pipeline:
    """Make a model that forecasts a film's revenue class before it is shot.

    y holds integer or boolean classes in rising order, such as those of
    ``RevenueDiscretizer``. The default recipe uses their order, and calibrates its
    probabilities on the latest training films.

    Parameters
    ----------
    stage, recipe, network : str
        As in `make_box_office_regressor`.
    include, aliases, prices, margin_days
        As in `make_box_office_regressor`.
    text_encoder, poster_encoder : transformer, default=None
        As in `make_box_office_regressor`.
    memory, n_jobs, random_state, verbose
        As in `make_box_office_regressor`.

    Returns
    -------
    Pipeline
        The default is ``columns``, then ``model``, which holds ``features`` and
        ``learner``. The paper's is ``columns``, ``features``, ``select`` and a network
        as ``model``.

    Examples
    --------
    >>> from skfilm import RevenueDiscretizer, make_box_office_classifier
    >>> from skfilm.datasets import make_films
    >>> films = make_films(200)
    >>> past, slate = films[:195], films[195:]
    >>> classes = RevenueDiscretizer(3).fit_transform(past["revenue"])
    >>> make_box_office_classifier().fit(past, classes).predict_proba(slate).shape
    (5, 3)
    """
    return _make_system(
        stage,
        recipe,
        network,
        task="classification",
        include=include,
        aliases=aliases,
        prices=prices,
        margin_days=margin_days,
        text_encoder=text_encoder,
        poster_encoder=poster_encoder,
        memory=memory,
        n_jobs=n_jobs,
        random_state=random_state,
        verbose=verbose,
    )


def _make_system(
    stage: str,
    recipe: str,
    network: str,
    *,
    aliases: Any,
    margin_days: int,
    **options: Any,
) -> Pipeline:
    if recipe == "paper":  # None of its steps reads past results, so it has no margin.
        # Imported here, as it loads TensorFlow.
        from skfilm.systems._box_office_paper import paper_steps

        steps = paper_steps(network=network, **options)
    elif recipe != "default":
        raise ValueError(f"recipe must be 'default' or 'paper', not {recipe!r}.")
    elif network != "base":
        raise ValueError(
            f"network={network!r} needs recipe='paper': the default has none."
        )
    else:
        steps = [
            ("model", _default_model(stage=stage, margin_days=margin_days, **options))
        ]
    columns = FilmColumns(
        stage,
        include=options["include"],
        exclude=unused_columns(options["poster_encoder"]),
        aliases=aliases,
    )
    return Pipeline([("columns", columns), *steps])


def _default_model(
    *,
    stage: str,
    task: str,
    include: Any,
    prices: Any,
    margin_days: int,
    text_encoder: Any,
    poster_encoder: Any,
    memory: Any,
    n_jobs: int | None,
    random_state: Any,
    verbose: bool,
) -> RevenueRegressor | RevenueClassifier:
    is_regression = task == "regression"
    history = TrackRecord(
        target_transform="log" if is_regression else None, margin_days=margin_days
    )
    # A company's films do better when it leads them than when it only joins.
    leads = clone(history).set_params(leads_only=True)
    returns = TrackRecord(
        target_transform="log",
        relative_to="budget",
        shrinkage=3,
        margin_days=margin_days,
    )
    features = FilmFeatures(
        [
            ("numbers", FilmNumbers(), number_columns),
            ("labels", MultiLabelBinarizer(10, max_labels=24), label_columns),
            ("calendar", ReleaseCalendar(), Present("release_date")),
            ("history", history, dated_credits),
            ("leads", leads, Present("studios", *TIME, needs=["studios", TIME])),
            ("returns", returns if is_regression else "drop", _budgeted_credits),
            ("text", TextTopics(10), Present("synopsis")),
            own_branch(include),
            *encoder_branches(text_encoder, poster_encoder),
        ],
        memory=memory,
    )
    learner = TreeKernelRegressor(n_jobs=n_jobs, random_state=random_state)
    system = RevenueRegressor if is_regression else RevenueClassifier
    model = system(features, learner=learner, prices=prices, verbose=verbose)
    if stage == "development":  # Less is known, so outcomes are noisier.
        model.set_params(
            half_life=8.0,
            learner__C=1.5,
            learner__num_leaves=26,
            learner__n_estimators=400,
            learner__learning_rate=0.02,
            learner__kernel_share=0.75,
        )
    return model

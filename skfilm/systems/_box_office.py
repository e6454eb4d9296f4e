"""The box-office systems, by stage and recipe."""

from typing import Any

from sklearn.pipeline import Pipeline

from skfilm.systems._box_office_default import default_steps
from skfilm.systems._branches import unused_columns
from skfilm.table._columns import FilmColumns


def make_box_office_regressor(
    stage: str = "preproduction",
    *,
    recipe: str = "default",
    network: str = "base",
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
        Track records into boosted trees and a kernel machine, or the published system.
    network : {"base", "rnn", "base+rnn"}, default="base"
        The published system's network.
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
        text_encoder=text_encoder,
        poster_encoder=poster_encoder,
        memory=memory,
        n_jobs=n_jobs,
        random_state=random_state,
        verbose=verbose,
    )


def _make_system(stage: str, recipe: str, network: str, **options: Any) -> Pipeline:
    if recipe == "paper":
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
        steps = default_steps(stage=stage, **options)
    columns = FilmColumns(stage, exclude=unused_columns(options["poster_encoder"]))
    return Pipeline([("columns", columns), *steps], memory=options["memory"])

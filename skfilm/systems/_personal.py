"""The model of one person's ratings."""

import copy
from typing import Any

from sklearn.base import is_regressor
from sklearn.compose import make_column_selector
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from skfilm._fitted import best_estimator, last_step
from skfilm.compose._features import FilmFeatures
from skfilm.compose._fine_tuned import FineTunedRegressor
from skfilm.compose._taste import TasteRegressor
from skfilm.systems._branches import encoder_branches
from skfilm.table._columns import FilmColumns
from skfilm.table._present import Present
from skfilm.table._schema import FILM_COLUMNS
from skfilm.table._validation import as_column_names
from skfilm.table._viewer_columns import ViewerColumns
from skfilm.tabular._name_weights import NameWeights
from skfilm.tabular._own_columns import OwnColumns
from skfilm.tabular._quantile_indicators import QuantileIndicators

# How much each column sways a person, beside the noise in their ratings. Chosen on the
# training ratings of 230 MovieLens people; the user's own columns count as studios do.
LABEL_WEIGHTS = {
    "genres": 0.55,
    "directors": 0.35,
    "writers": 0.6,
    "cast": 0.8,
    "studios": 0.35,
    "countries": 0.2,
    "languages": 0.2,
    "certificate": 0.15,
}
_BRANCH_WEIGHTS = {
    "text": 0.3,
    "era": 0.8,
    "runtime": 0.25,
    "fame": 0.5,
    "drift": 0.45,
    "own": 0.35,
}
_READ = (*LABEL_WEIGHTS, "synopsis", "year", "runtime", "rating", "votes", "rated_on")


def make_personal_regressor(
    crowd: Any = None,
    *,
    include: Any = (),
    text_encoder: Any = None,
    poster_encoder: Any = None,
    memory: Any = None,
    n_jobs: int | None = None,
    random_state: Any = 0,
    verbose: bool = False,
) -> Pipeline:
    """Make a model of one person's ratings, which starts from the public's.

    X is a film table, and y one person's ratings on any scale. Predictions lie between
    their lowest rating and their highest.

    Over the default crowd it learns how the person departs from a film's ``rating``,
    shrunk by its ``votes``, or from the crowd's prediction where there is none. If X
    has ``rated_on``, it allows for their standards having drifted. Over the published
    system it fine-tunes a copy of the network.

    Parameters
    ----------
    crowd : estimator, default=None
        A fitted `make_rating_regressor`, or a search over one. The model holds a frozen
        copy, which its clones share; a ``FrozenEstimator`` is held as it is. With None,
        a film that has no ``rating`` is judged by its content alone.
    include : str or sequence of str, default=()
        Columns of your own to learn from, over the default crowd.
    text_encoder, poster_encoder : transformer, default=None
        Add features from the synopsis or the poster, over the default crowd. Their rows
        should have a length of about one, as ``SentenceEncoder``'s do.
    memory : str or joblib.Memory, default=None
        Where to cache the fitted features.
    n_jobs : int, default=None
        The number of feature branches to compute at once.
    random_state : int, RandomState or None, default=0
        Seeds the fine-tuning.
    verbose : bool, default=False
        Whether to show the progress of the fine-tuning.

    Returns
    -------
    Pipeline
        ``columns``, then ``model``.

    Examples
    --------
    >>> from skfilm import make_personal_regressor, make_rating_regressor
    >>> from skfilm.datasets import make_films
    >>> films = make_films(100)
    >>> crowd = make_rating_regressor().fit(films, films["rating"])
    >>> person = make_personal_regressor(crowd).fit(films[:5], [4, 5, 2, 3, 4])
    >>> stars = person.predict(films[5:])
    >>> bool(2 <= stars.min() < stars.max() <= 5)
    True
    """
    crowd = None if crowd is None else _frozen_copy(crowd)
    encoders = encoder_branches(text_encoder, poster_encoder)
    include = as_column_names(include)
    is_published = crowd is not None and hasattr(last_step(crowd), "history_")
    crowd_columns, crowd = _split_off_columns(crowd)
    model: Any
    if is_published:
        if encoders or include:
            raise ValueError(
                "Give a published crowd its encoders and include=, not the person."
            )
        model = FineTunedRegressor(crowd, random_state=random_state, verbose=verbose)
    else:
        others = "|".join([*_READ, *(c for c in FILM_COLUMNS if c not in include)])
        features = FilmFeatures(
            [
                ("labels", NameWeights(LABEL_WEIGHTS), Present(*LABEL_WEIGHTS)),
                ("text", NameWeights({"synopsis": 1.0}), Present("synopsis")),
                ("era", QuantileIndicators(10), Present("year")),
                ("runtime", QuantileIndicators(5), Present("runtime")),
                ("fame", QuantileIndicators(5), Present("votes")),
                ("drift", QuantileIndicators(25), Present("rated_on")),
                ("own", OwnColumns(1), make_column_selector(f"^(?!(?:{others})$)")),
                *encoders,
            ],
            transformer_weights=dict(_BRANCH_WEIGHTS),
            sparse_threshold=1.0,
            memory=memory,
            n_jobs=n_jobs,
        )
        model = TasteRegressor(crowd, features=features)
    columns = ViewerColumns(
        include=("rating", "votes", *include), crowd_columns=crowd_columns
    )
    return Pipeline([("columns", columns), ("model", model)])


def _split_off_columns(crowd: Any) -> tuple[Any, Any]:
    """Return a crowd's ``FilmColumns`` and its later steps, to clean a table once."""
    steps = best_estimator(crowd)
    if isinstance(steps, Pipeline) and isinstance(steps[0], FilmColumns):
        return FrozenEstimator(steps[0]), FrozenEstimator(steps[1:])
    return None, crowd


def _frozen_copy(crowd: Any) -> FrozenEstimator:
    if not hasattr(crowd, "fit") or not is_regressor(crowd):
        raise TypeError(
            f"crowd must be a model from make_rating_regressor, not {crowd!r:.60}."
        )
    check_is_fitted(crowd, msg="Fit the crowd on the public's ratings first.")
    if isinstance(crowd, FrozenEstimator):
        return crowd
    return FrozenEstimator(copy.deepcopy(best_estimator(crowd)))
